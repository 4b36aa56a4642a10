"""The list of what the report holds, where its items are ordered, captioned and removed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu

from learnerapp.common.i18n import N_, _
from learnerapp.export.reports import items
from learnerapp.export.reports.catalogue import PARTS
from learnerapp.gui import conditions
from learnerapp.gui.context import Context
from learnerapp.gui.icons import icon
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.reporting import add_to_report, export_report, set_contents
from learnerapp.gui.style import GAP, MARGIN
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, offer, popup_below, row
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.study.report_items import ReportItem

_PLACE = Qt.ItemDataRole.UserRole


class ReportPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self._captioned: int | None = None
        """The place of the item whose caption is in the box."""
        self.about = label(wrap=True)
        self.list = QListWidget()
        self.list.setSpacing(2)
        self.list.setAccessibleName(_("Report contents"))
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.model().rowsMoved.connect(self._dragged, Qt.ConnectionType.QueuedConnection)
        self.list.currentRowChanged.connect(self._show_current)
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self.caption = QLineEdit(placeholderText=_("Leave it empty for the automatic one."))
        self.caption.setAccessibleName(_("Own caption"))
        self.caption.editingFinished.connect(self._recaption)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.add_button = button(_("Add"), lambda: popup_below(self.menu, self.add_button), "mdi6.plus", "flat")
        self.up_button = button(_("Move Up"), partial(self._move, -1), "mdi6.arrow-up", "flat")
        self.down_button = button(_("Move Down"), partial(self._move, 1), "mdi6.arrow-down", "flat")
        self.remove_button = button(_("Remove"), self._remove, "mdi6.close", "flat")
        restore = partial(set_contents, context, N_("Restore the Default List"), None)
        self.restore_button = button(_("Restore the Default List"), restore, "mdi6.restore", "flat")
        self.save_button = button(_("Save Report…"), partial(export_report, context), role="primary")
        tools = column(
            self.add_button, self.up_button, self.down_button, self.remove_button, self.restore_button, gap=0
        )
        hint = label(_("To add a plot or a table, press Add to Report beside it, or right-click it."), "muted", True)
        captioning = row(label(_("Own caption")), self.caption)
        main = holder(column(self.about, self.list, captioning, margin=MARGIN, gap=GAP))
        self.setLayout(with_side(main, tools, hint, STRETCH, self.save_button))

    @property
    def _contents(self) -> items.Contents:
        return items.contents(self.session.study)

    @property
    def _places(self) -> list[int]:
        return [self.list.item(index).data(_PLACE) for index in range(self.list.count())]

    def refresh(self) -> None:
        study, card = self.session.study, self.session.chosen
        text = _("The report is on {model}. It has the Methods, and then these results:")
        self.about.setText(text.format(model=card.title) if card else _("Train a model to have its results listed."))
        self.save_button.setEnabled(not conditions.reportable(self.context))
        self.add_button.setEnabled(card is not None)
        self.restore_button.setEnabled(study.report is not None)
        listed = [(place, self._contents[place]) for place in items.shown_places(study, card)]
        shown = [(place, items.item_name(study, item), item.caption, _icon(item)) for place, item in listed]
        if shown != self._shown:
            self._shown, self._captioned, current = shown, None, self.list.currentRow()
            self.list.clear()
            for place, name, own, icon_name in shown:
                entry = QListWidgetItem(icon(icon_name), f"{name}  —  {own}" if own else name, self.list)
                entry.setData(_PLACE, place)
            self.list.setCurrentRow(min(max(current, 0), len(shown) - 1))
            self._show_current()

    def _show_current(self) -> None:
        index = self.list.currentRow()
        self._captioned = self._places[index] if index >= 0 and self._places[index] < len(self._contents) else None
        self.caption.setText("" if self._captioned is None else self._contents[self._captioned].caption)
        for widget in (self.caption, self.remove_button):
            widget.setEnabled(index >= 0)
        self.up_button.setEnabled(index > 0)
        self.down_button.setEnabled(0 <= index < self.list.count() - 1)

    def _change(self, change: str, contents: items.Contents) -> None:
        if contents != self._contents:
            set_contents(self.context, change, contents)
            self.refresh()

    def _recaption(self) -> None:
        if (place := self._captioned) is not None:
            item = replace(self._contents[place], caption=self.caption.text().strip())
            self._change(N_("Own caption"), items.changed(self._contents, place, item))

    def _move(self, by: int) -> None:
        index, places = self.list.currentRow(), self._places
        places.insert(index + by, places.pop(index))
        self._change(N_("Order of the report"), items.reordered(self._contents, places))
        self.list.setCurrentRow(index + by)

    def _dragged(self) -> None:
        self._change(N_("Order of the report"), items.reordered(self._contents, self._places))

    def _remove(self) -> None:
        if self._captioned is not None:
            self._change(N_("Remove from Report"), items.removed(self._contents, self._captioned, self.session.chosen))

    def _fill_menu(self) -> None:
        study, card = self.session.study, self.session.chosen
        listed = {item.part for item in (self._contents[place] for place in self._places) if not item.model}
        self.menu.clear()
        for part in (part for part in PARTS if card and part.offered(study, card)):
            item = ReportItem(part.id)
            action = offer(self.menu, _(part.name), _icon(item), partial(add_to_report, self.context, item))
            action.setEnabled(part.id not in listed)


def _icon(item: ReportItem) -> str:
    shows = "figure" if item.figure else next((part.shows for part in PARTS if part.id == item.part), "table")
    return {"table": "mdi6.table", "figure": "mdi6.chart-line", "text": "mdi6.text"}[shows]
