"""Saving a table from any panel."""

from pathlib import Path
from typing import TYPE_CHECKING

from learnerapp.common.i18n import _
from learnerapp.common.lazy import Lazy
from learnerapp.gui.context import Context
from learnerapp.gui.prompts import ask_to_save, output_formats
from learnerapp.jobs.job import Job, Urgency

if TYPE_CHECKING:
    from learnerapp.data.table import Table


def save_table(context: Context, table: "Table", stem: str, clean: bool = False) -> None:
    """Ask for a file, and have a worker write it."""

    def write(path: Path) -> None:
        job = Job(
            Lazy("learnerapp.export.tables:write_table"), (table, path, clean), urgency=Urgency.NOW, reports=False
        )
        write_file(context, path, job)

    ask_to_save(context, _("Save Table"), stem, output_formats(), write)


def write_file(context: Context, path: Path, job: Job) -> None:
    title = _("Saving {name}").format(name=path.name)
    context.runner.run_job(title, job, lambda result: announce_saved(context, path), context.report)


def announce_saved(context: Context, path: Path) -> None:
    context.notify(_("Saved {path}").format(path=path.name))


def file_stem(context: Context, what: str = "") -> str:
    """A name to suggest for something made from the session."""
    return f"{(context.path or Path(context.study.table.name)).stem} {what}".strip()
