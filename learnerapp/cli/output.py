"""Results on standard output; progress on standard error."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click

from learnerapp.common.i18n import _
from learnerapp.jobs.runner import Runner

json_option = click.option("--json", "as_json", is_flag=True, help=_("Print the result as one JSON object."))


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(_without_nan(result), indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[int] = ()) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index in numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    # Users' names are not markup, and piped output is not wrapped.
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 1000).print(table)


@contextmanager
def showing_progress(runner: Runner) -> Iterator[None]:
    """A bar for the running work, where standard error is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task("", total=1, visible=False)

        def show() -> None:
            activity = next((activity for activity in runner.activities if activity.title), None)
            if activity:
                progress.update(bar, description=activity.title, completed=activity.share or 0)
            progress.update(bar, visible=activity is not None)

        runner.changed.connect(show)
        yield


def _without_nan(value: Any) -> Any:
    """JSON has no NaN; an undefined metric is null."""
    if isinstance(value, Mapping):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
