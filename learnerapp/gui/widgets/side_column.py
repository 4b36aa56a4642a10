"""The column beside a panel's content: options that scroll, above buttons that stay in view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QPushButton, QWidget

from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.parts import Item, column, holder, row, rule, scrolling, set_role, tip

_LABELS_KEPT = 2


class OutputButtons(QWidget):
    """Those that copy or save what a panel shows."""

    options_height = 260
    """Where their labels would leave the options less room than this, several buttons give them up."""

    def __init__(self, *buttons: QPushButton) -> None:
        super().__init__()
        self._labels = {each: each.text() for each in buttons}
        self._box = column(*buttons, margin=MARGIN // 2, gap=0)
        self.setLayout(column(rule(), self._box, gap=0))
        for each in buttons:
            each.setAccessibleName(each.text())

    def fit(self, height: int) -> None:
        """To that of the whole column."""
        stacked = sum(each.sizeHint().height() for each in self._labels)
        as_icons = len(self._labels) > _LABELS_KEPT and height - stacked < self.options_height
        self._box.setDirection(QBoxLayout.Direction.LeftToRight if as_icons else QBoxLayout.Direction.TopToBottom)
        for each, text in self._labels.items():
            each.setText("" if as_icons else text)
            each.setToolTip(tip(text) if as_icons else "")
            set_role(each, as_icons, "bare")


class SideColumn(QWidget):
    def __init__(self, options: QLayout, outputs: OutputButtons | None) -> None:
        super().__init__()
        self._outputs, area = outputs, scrolling(holder(options))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(row(rule(vertical=True), column(area, *filter(None, [outputs]), gap=0, grow=area), gap=0))
        # Until its height is known: with their labels, the buttons would keep a window from being low.
        if outputs:
            outputs.fit(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._outputs:
            self._outputs.fit(self.height())


def with_side(main: QWidget, *options: Item, outputs: OutputButtons | None = None, width: int = 210) -> QLayout:
    """The usual layout of a panel."""
    side = SideColumn(column(*options, margin=MARGIN), outputs)
    side.setFixedWidth(width)
    return row(main, side, gap=0, grow=main)
