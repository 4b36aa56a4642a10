"""Add to Report, for the tables of any panel."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, QPoint, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QTableView

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.export.reports.tables import check_length
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.report import REPORT_ICON, add_to_report
from learnerapp.gui.icons import icon
from learnerapp.gui.widgets.parts import button
from learnerapp.study.report_items import ReportItem

_MOST_COLUMNS = 40


def report_button(context: Context, item: Callable[[], ReportItem], role: str = "") -> QPushButton:
    return button(_("Add to Report"), lambda: add_to_report(context, item()), REPORT_ICON, role)


def offer(context: Context, view: QTableView, item: Callable[[], ReportItem], at: QPoint) -> None:
    menu = QMenu(view)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction(icon(REPORT_ICON), _("Add to Report"), lambda: add_to_report(context, item()))
    menu.popup(at)


def copied_table(view: QTableView) -> ReportItem:
    """The table as it reads now; or its selected rows and columns, if several rows are selected."""
    model, selection = view.model(), view.selectionModel().selection()
    parts = [selection.at(index) for index in range(selection.count())]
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
    return ReportItem(cells=(tuple(_heading(model, column) for column in columns), *cells), name=view.accessibleName())


def _heading(model: QAbstractItemModel, column: int) -> str:
    return str(model.headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole) or "").partition("\n")[
        0
    ]
