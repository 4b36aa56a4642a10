"""Saving a report, which asks only for the file, and adding to its contents."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_, _
from learnerapp.common.lazy import Lazy
from learnerapp.export.reports.items import Contents, added, contents, item_name
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, write_file
from learnerapp.gui.model_actions import with_chosen
from learnerapp.gui.prompts import ask_to_save
from learnerapp.jobs.job import Call, job_progress
from learnerapp.study.report_items import ReportItem

if TYPE_CHECKING:
    from learnerapp.export.reports import writing
else:
    writing = Lazy("learnerapp.export.reports.writing")

REPORT_ICON = "mdi6.file-document-edit-outline"


def export_report(context: Context) -> None:
    if any(study.trained for study in context.project.studies):
        with_chosen(context, lambda chosen: _export_report(context))
    else:
        _export_report(context)


def _export_report(context: Context) -> None:
    chosen = [
        (session.study, session.chosen.number if session.chosen else None) for session in context.project.sessions
    ]

    def export(path: Path) -> None:
        write_file(context, path, Call(writing.write_report, chosen, path, progress=job_progress))

    formats = {_("Word document"): [".docx"], _("PDF file"): [".pdf"], _("Web page"): [".html"]}
    ask_to_save(context, _("Save Report"), file_stem(context, _("Report")), formats, export)


def set_contents(context: Context, change: str, items: Contents | None) -> None:
    """As one step of Undo, whose untranslated name is `change`. None is the default list."""
    if items != context.study.report:
        with context.project.undoable(change):
            context.session.update(replace(context.study, report=items))


def add_to_report(context: Context, item: ReportItem) -> None:
    set_contents(context, N_("Add to Report"), added(contents(context.study), item))
    context.notify(
        _("“{name}” is in the report. Report contents lists it.").format(name=item_name(context.study, item))
    )
