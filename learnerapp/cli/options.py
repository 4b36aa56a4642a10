"""The options that commands share, and how their values are read."""

from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from learnerapp.api.inputs import Source, as_source
from learnerapp.cli.output import json_option
from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import check_writable, note_input
from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.data.io.options import DateOrder, ReadOptions
from learnerapp.data.table import Kind
from learnerapp.export.model_formats import MODEL_FORMATS
from learnerapp.jobs.pool import MOST_WORKERS
from learnerapp.study.thresholds import parse_threshold

Command = Callable[..., None]


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


class _InputFile(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx)))
        note_input(path)
        return path


FILE = _InputFile(dir_okay=False)


class OutputFile(click.Path):
    """Checked before the work starts, so that no result is lost to a typing error."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, path_type=Path)
        self._suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx)))
        if path.suffix.lower() not in self._suffixes:
            raise InputError(
                "bad-suffix",
                "{path} must end in one of: {suffixes}.",
                path=str(path),
                suffixes=", ".join(self._suffixes),
            )
        if not path.parent.is_dir():
            raise FileError("no-folder", "The folder {path} does not exist.", path=str(path.parent))
        check_writable(path)
        if path.suffix.lower() in MODEL_FORMATS:
            MODEL_FORMATS[path.suffix.lower()].check(path)
        return path


TABLE_OUTPUT = OutputFile(".csv", ".xlsx", ".mat")


def _outputs_by_set(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[tuple[str, Path]]:
    parts = (text.partition("=") if "=" in text else ("", "", text) for text in texts)
    return [(name, TABLE_OUTPUT.convert(path, option, context)) for name, _equals, path in parts]


table_options = _together(
    click.argument("table", type=FILE),
    click.option("--sheet", help=_("The sheet of a workbook.")),
    click.option("--encoding", help=_("The encoding of a text file, such as gbk.")),
    click.option("--header-row", type=click.IntRange(0), help=_("The row with the column names, or 0 for none.")),
    click.option("--separator", help=_("The character between the cells of a text file.")),
    click.option("--decimal", type=click.Choice([".", ","]), help=_("The decimal mark.")),
    click.option(
        "--date-order", type=click.Choice([order.value for order in DateOrder]), help=_("For dates like 03/04/2024.")
    ),
    click.option("--variable", help=_("The variable of a MAT file that holds the table.")),
    click.option("--response-variable", help=_("The variable of a MAT file that holds the response.")),
    click.option(
        "--type",
        "types",
        type=(str, click.Choice([kind.value for kind in Kind])),
        multiple=True,
        metavar="COL number|category|date",
        help=_("Read a column as this type."),
    ),
    click.option("--steps", type=FILE, metavar="FILE.json", help=_("A list of steps to do to the table first.")),
    click.option("--answer", multiple=True, metavar="ID=CHOICE", help=_("Answer a question, or turn a repair off.")),
    json_option,
)

lookup_option = click.option(
    "--lookup",
    multiple=True,
    metavar="TABLE=FILE",
    help=_("For new rows: the file that takes the place of a joined table."),
)

column_options = _together(
    click.option(
        "--response",
        multiple=True,
        metavar="COL",
        help=_("The column to predict; by default the last. For train, it can be repeated."),
    ),
    click.option(
        "--task", type=click.Choice([task.value for task in Task]), help=_("By default it follows from the response.")
    ),
    click.option("--predictors", multiple=True, metavar="COL,COL", help=_("Use these columns only.")),
    click.option("--exclude", multiple=True, metavar="COL,COL", help=_("Leave these columns out.")),
)

session_options = _together(
    table_options,
    column_options,
    click.option(
        "--validation",
        default="kfold:5",
        show_default=True,
        help="kfold:5 | repeated:5x3 | holdout:0.25 | loo | group:COL | time | time:COL | none",
    ),
    click.option("--folds", type=int, help=_("The number of folds of grouped or time-ordered validation.")),
    click.option(
        "--test",
        multiple=True,
        metavar="SHARE|[NAME=]FILE",
        is_eager=True,
        callback=lambda context, option, texts: list(map(_share_or_table, texts)),
        help=_("A share of the rows to test on, or a test table. It can be repeated."),
    ),
    click.option(
        "--external",
        multiple=True,
        metavar="[NAME=]FILE",
        is_eager=True,
        callback=lambda context, option, texts: list(map(_named_file, texts)),
        help=_("A test table that the exported model does not learn from. It can be repeated."),
    ),
    click.option(
        "--seed", type=click.IntRange(0, 2**31 - 1), default=0, help=_("Decides the split and all other chance.")
    ),
    click.option(
        "--jobs", type=click.IntRange(1, MOST_WORKERS), help=_("Worker processes; by default one for each core.")
    ),
    lookup_option,
    click.option("--save", type=OutputFile(".lsession"), help=_("Save the session to this file.")),
)

cluster_options = _together(
    click.option("--cluster", metavar="ADDRESS", help=_("A Dask scheduler whose workers validate the models.")),
    click.option("--tls-ca-file", type=FILE, help=_("For the cluster: the authority's certificate.")),
    click.option("--tls-cert", type=FILE, help=_("For the cluster: your certificate.")),
    click.option("--tls-key", type=FILE, help=_("For the cluster: your key.")),
)

saved_model_option = click.option(
    "--model", metavar="N", help=_("The number of the model to describe. By default, the best.")
)

select_option = click.option(
    "--select", metavar="METHOD:N", help=_("Keep the N best predictors, ranked inside each fold.")
)

model_options = _together(
    select_option,
    click.option(
        "--option", multiple=True, metavar="NAME=VALUE", help=_("A preparation option, such as pca=variance.")
    ),
    click.option("--positive", metavar="CLASS", help=_("The positive class; by default the rarest.")),
    click.option(
        "--threshold",
        metavar="RULE",
        callback=lambda context, option, text: parse_threshold(text),
        help=_("With two classes: a number, youden, sensitivity:0.9 or specificity:0.9."),
    ),
    click.option("--beta", type=float, default=2.0, help=_("The beta of the F-beta score; by default 2.")),
    click.option(
        "--held-out", type=TABLE_OUTPUT, help=_("Save the best model's held-out predictions, with their folds.")
    ),
    click.option(
        "--test-predictions",
        multiple=True,
        callback=_outputs_by_set,
        metavar="[SET=]FILE",
        help=_("Save the best model's predictions for a test set. It can be repeated."),
    ),
    click.option("--export", type=OutputFile(*MODEL_FORMATS), help=_("Save the best model, retrained on all rows.")),
)


def accepting(*names: str) -> Callable[[Command], Command]:
    """--seed or --jobs, for a command that has no chance or uses one core, so that scripts can pass them to all."""
    return _together(*(click.option(name, type=click.IntRange(0), hidden=True, expose_value=False) for name in names))


def reading_options(options: dict[str, Any]) -> dict[str, Any]:
    chosen = {field.name: options[field.name] for field in fields(ReadOptions) if options.get(field.name) is not None}
    return chosen | {"kinds": dict(options["types"])}


def read(options: dict[str, Any]) -> Source:
    return as_source(options["table"], options["steps"], assignments(options["answer"]), **reading_options(options))


def column_names(known: Collection[str], given: tuple[str, ...]) -> list[str]:
    """Names are separated by commas, Chinese ones too, unless the text that holds them is the name of a column."""
    names = list(given)
    for comma in ",，、":
        names = [part.strip() for text in names for part in ([text] if text in known else text.split(comma))]
    return [name for name in names if name]


def assignments(texts: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or name.strip() in found:
            raise InputError("bad-assignment", "“{text}” must have the form NAME=VALUE, once for each name.", text=text)
        found[name.strip()] = value
    return found


def _share_or_table(text: str) -> float | dict[str, Path]:
    try:
        return float(text)
    except ValueError:
        return dict([_named_file(text)])


def _named_file(text: str) -> tuple[str, Path]:
    """From NAME=FILE, unless the whole text is the path of a file."""
    name, equals, rest = text.partition("=")
    name, path = (name, Path(rest)) if equals and not Path(text).exists() else ("", Path(text))
    note_input(path)
    return name, path
