"""Saving a report, which asks only for the file, and adding to its contents."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QPushButton

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.lazy import Lazy
from learnerapp.export.reports.items import Contents, added, contents, item_name
from learnerapp.export.reports.tables import check_length
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, write_file
from learnerapp.gui.model_actions import with_chosen
from learnerapp.gui.prompts import ask_to_save
from learnerapp.gui.widgets.parts import button, offer
from learnerapp.gui.widgets.tables import TableView, heading_of
from learnerapp.jobs.job import Call, job_progress
from learnerapp.study.report_items import ReportItem

if TYPE_CHECKING:
    from learnerapp.export.reports import writing
else:
    writing = Lazy("learnerapp.export.reports.writing")

REPORT_ICON = "mdi6.file-document-edit-outline"
_MOST_COLUMNS = 40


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


def report_button(context: Context, item: Callable[[], ReportItem], role: str = "") -> QPushButton:
    return button(_("Add to Report"), lambda: add_to_report(context, item()), REPORT_ICON, role)


def offer_report(menu: QMenu, context: Context, item: Callable[[], ReportItem]) -> None:
    offer(menu, _("Add to Report"), REPORT_ICON, lambda: add_to_report(context, item()))


def copied_table(view: TableView) -> ReportItem:
    """The table as it reads now; or its selected rows and columns, if several rows are selected."""
    model, parts = view.model(), view.selection()
    boxes = [(range(part.top(), part.bottom() + 1), range(part.left(), part.right() + 1)) for part in parts]
    if sum(len(rows) for rows, _columns in boxes) < 2:
        boxes = [(range(model.rowCount()), range(model.columnCount()))]
    check_length(max(len(rows) for rows, _columns in boxes))
    rows, columns = (sorted({index for box in boxes for index in box[side]}) for side in (0, 1))
    check_length(len(rows))
    columns = [column for column in columns if not view.isColumnHidden(column)]
    if not 0 < len(columns) <= _MOST_COLUMNS:
        raise InputError(
            "too-wide-to-print", "Select from 1 to {most} columns to add them to the report.", most=_MOST_COLUMNS
        )
    cells = (tuple(str(model.index(row, column).data() or "") for column in columns) for row in rows)
    return ReportItem(
        cells=(tuple(heading_of(model, column) for column in columns), *cells), name=view.accessibleName()
    )
