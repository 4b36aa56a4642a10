"""Writing a file or a table from any panel, and saying so."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.prompts import ask_to_save, output_formats
from learnerapp.jobs.job import Call, Job, Urgency

if TYPE_CHECKING:
    from learnerapp.data.table import Table


def save_table(context: Context, table: "Table", stem: str, clean: bool = False) -> None:
    """Ask for a file, and have a worker write it."""

    def write(path: Path) -> None:
        from learnerapp.export.tables import write_table

        write_file(context, path, Call(write_table, table, path, clean))

    ask_to_save(context, _("Save Table"), stem, output_formats(), write)


def write_file(context: Context, path: Path, call: Call[Any]) -> None:
    title = _("Saving {name}").format(name=path.name)
    context.runner.run_job(title, Job(call, Urgency.NOW), lambda result: announce_saved(context, path), context.report)


def announce_saved(context: Context, path: Path) -> None:
    context.notify(_("Saved {path}").format(path=path.name))


def file_stem(context: Context, what: str = "") -> str:
    """A name to suggest for something made from the session."""
    return f"{(context.path or Path(context.study.table.name)).stem} {what}".strip()
