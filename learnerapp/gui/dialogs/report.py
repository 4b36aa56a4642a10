"""Saving a report, which asks only for the file."""

from pathlib import Path
from typing import TYPE_CHECKING

from learnerapp.common.i18n import _
from learnerapp.common.lazy import Lazy
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, write_file
from learnerapp.gui.prompts import ask_to_save
from learnerapp.jobs.job import Call, job_progress

if TYPE_CHECKING:
    from learnerapp.export.reports import writing
else:
    writing = Lazy("learnerapp.export.reports.writing")


def export_report(context: Context) -> None:
    """On the selected model, or on the best if that one is not trained."""
    study, card = context.study, context.session.card
    number = card.number if card and card.result else None

    def export(path: Path) -> None:
        write_file(context, path, Call(writing.write_report, study, path, number, progress=job_progress))

    formats = {_("Web page"): [".html"], _("PDF file"): [".pdf"], _("Word document"): [".docx"]}
    ask_to_save(context, _("Save Report"), file_stem(context, _("Report")), formats, export)
