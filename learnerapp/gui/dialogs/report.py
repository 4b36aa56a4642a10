"""Saving a report, which asks only for the file."""

from pathlib import Path
from typing import TYPE_CHECKING

from learnerapp.common.i18n import _
from learnerapp.common.lazy import Lazy
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, write_file
from learnerapp.gui.prompts import ask_to_save
from learnerapp.jobs.job import Call, job_progress
from learnerapp.session.finishing import chosen_cards

if TYPE_CHECKING:
    from learnerapp.export.reports import writing
else:
    writing = Lazy("learnerapp.export.reports.writing")


def export_report(context: Context) -> None:
    """On each response's selected model, or on the best if that one is not trained."""
    chosen = [(session.study, card.number) for session, card in chosen_cards(context.project.sessions)]

    def export(path: Path) -> None:
        write_file(context, path, Call(writing.write_report, chosen, path, progress=job_progress))

    formats = {_("Web page"): [".html"], _("PDF file"): [".pdf"], _("Word document"): [".docx"]}
    ask_to_save(context, _("Save Report"), file_stem(context, _("Report")), formats, export)
