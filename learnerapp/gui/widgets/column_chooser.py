"""The popup in which the results table's columns are ticked."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QTreeWidget, QTreeWidgetItem, QWidget

from learnerapp.common.i18n import _
from learnerapp.gui.style import GAP
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import check_state, column, label, search_field, tip
from learnerapp.study.column_choices import Offer, OfferGroup


def _toggle(item: QTreeWidgetItem) -> None:
    item.setCheckState(0, check_state(item.checkState(0) != Qt.CheckState.Checked))


class ColumnChooser(QFrame):
    ticked = Signal(str, bool)
    """An offer's id, and whether it is now shown."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setProperty("ground", "surface")
        self._groups: Sequence[OfferGroup] = ()
        self.search = search_field(_("Search the columns"), lambda text: self._filter())
        self.search.returnPressed.connect(self._tick_first)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName(_("Columns"))
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.itemChanged.connect(self._changed)
        self.tree.itemPressed.connect(self._pressed)
        self.tree.itemClicked.connect(self._clicked)
        self._pressed_name: QTreeWidgetItem | None = None
        self._nothing = label(_("No column has that name."), "muted")
        self.form = ParameterForm()
        self.setLayout(column(self.search, self._nothing, self.tree, self.form, margin=GAP, grow=self.tree))

    def show_groups(self, groups: Sequence[OfferGroup]) -> None:
        self._groups, self._pressed_name = groups, None
        self.tree.clear()
        row = QSize(0, self.fontMetrics().height() + 6)
        for group in groups:
            heading = QTreeWidgetItem([group.name])
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            heading.setSizeHint(0, row)
            font = heading.font(0)
            font.setBold(True)
            heading.setFont(0, font)
            for offer in group.offers:
                item = QTreeWidgetItem(heading, [offer.label])
                item.setData(0, Qt.ItemDataRole.UserRole, offer.id)
                item.setSizeHint(0, row)
                item.setToolTip(0, tip(offer.help))
                item.setCheckState(0, check_state(offer.ticked))
            self.tree.addTopLevelItem(heading)
        self._filter()

    def open_below(self, anchor: QWidget) -> None:
        self.search.clear()
        corner, screen = anchor.mapToGlobal(anchor.rect().bottomLeft()), anchor.screen().availableGeometry()
        self.resize(320, min(540, screen.height()))
        self.move(min(corner.x(), screen.right() - self.width()), min(corner.y(), screen.bottom() - self.height()))
        self.show()
        self.search.setFocus()

    def items(self) -> list[tuple[Offer, QTreeWidgetItem]]:
        """Those that the search leaves."""
        return [(offer, item) for offer, item in self._all() if not item.isHidden()]

    def hideEvent(self, event: object) -> None:
        self.form.commit()

    def _headings(self) -> list[tuple[OfferGroup, QTreeWidgetItem]]:
        return [(group, item) for at, group in enumerate(self._groups) if (item := self.tree.topLevelItem(at))]

    def _all(self) -> list[tuple[Offer, QTreeWidgetItem]]:
        return [(offer, item.child(at)) for group, item in self._headings() for at, offer in enumerate(group.offers)]

    def _filter(self) -> None:
        text = self.search.text().strip()
        for offer, item in self._all():
            item.setHidden(not offer.matches(text))
        for group, heading in self._headings():
            heading.setHidden(not any(offer.matches(text) for offer in group.offers))
            heading.setExpanded(group.open or bool(text))
        self._nothing.setVisible(not self.items())

    def _tick_first(self) -> None:
        for _offer, item in self.items()[:1] if self.search.text().strip() else ():
            _toggle(item)

    def _pressed(self, item: QTreeWidgetItem) -> None:
        """Qt reports no press on a tick box."""
        self._pressed_name = item

    def _clicked(self, item: QTreeWidgetItem) -> None:
        """A click on a name does what one on its box or arrow does."""
        if item.childCount():
            item.setExpanded(not item.isExpanded())
        elif item is self._pressed_name:
            _toggle(item)
        self._pressed_name = None

    def _changed(self, item: QTreeWidgetItem) -> None:
        self.ticked.emit(item.data(0, Qt.ItemDataRole.UserRole), item.checkState(0) == Qt.CheckState.Checked)
