"""Saving a report, which asks only for the file."""

from pathlib import Path
from typing import TYPE_CHECKING

from learnerapp.common.i18n import _
from learnerapp.common.lazy import Lazy
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, write_file
from learnerapp.gui.model_actions import with_chosen
from learnerapp.gui.prompts import ask_to_save
from learnerapp.jobs.job import Call, job_progress

if TYPE_CHECKING:
    from learnerapp.export.reports import writing
else:
    writing = Lazy("learnerapp.export.reports.writing")


def export_report(context: Context) -> None:
    with_chosen(context, lambda chosen: _export_report(context))


def _export_report(context: Context) -> None:
    chosen = [
        (session.study, session.chosen.number if session.chosen else None) for session in context.project.sessions
    ]

    def export(path: Path) -> None:
        write_file(context, path, Call(writing.write_report, chosen, path, progress=job_progress))

    formats = {_("Web page"): [".html"], _("PDF file"): [".pdf"], _("Word document"): [".docx"]}
    ask_to_save(context, _("Save Report"), file_stem(context, _("Report")), formats, export)
