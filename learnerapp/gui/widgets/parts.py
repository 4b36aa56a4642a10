"""Small widgets and layouts in the window's style."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QWidget,
)

from learnerapp.gui.icons import icon
from learnerapp.gui.style import GAP

STRETCH = None
Item = QWidget | QLayout | None


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Never rich text, so users' text stays text. The roles are those of window.qss."""
    widget = QLabel(wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    return widget


def set_role(widget: QWidget, value: object, name: str = "role") -> None:
    """Change a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def tip(*lines: str) -> str:
    """A tooltip that wraps, and in which users' text stays text."""
    return "".join(f"<p style='margin:2px'>{html.escape(line)}</p>" for line in lines if line)


def caption(text: str) -> str:
    """For a button, tab or menu item, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, on_click: Callable[[], object], icon_name: str = "", role: str = "") -> QPushButton:
    widget = QPushButton(caption(text), autoDefault=False)
    widget.setProperty("role", role)
    if icon_name:
        widget.setIcon(icon(icon_name, "on_accent" if role == "primary" else "accent"))
    widget.clicked.connect(lambda: on_click())
    return widget


def tool_button(name: str, icon_name: str, on_click: Callable[[], object]) -> QToolButton:
    """An icon alone."""
    widget = QToolButton()
    widget.setIcon(icon(icon_name, "muted"))
    widget.setToolTip(tip(name))
    widget.setAccessibleName(name)
    widget.clicked.connect(lambda: on_click())
    return widget


def menu_button(name: str, icon_name: str, menu: QMenu) -> QToolButton:
    widget = tool_button(name, icon_name, lambda: popup_below(menu, widget))
    return widget


def new_menu(parent: QWidget) -> QMenu:
    """It goes with its parent, so it is never about a table that has been replaced."""
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def offer(menu: QMenu, text: str, icon_name: str, run: Callable[[], object]) -> QAction:
    action = menu.addAction(icon(icon_name), caption(text))
    action.triggered.connect(lambda: run())
    return action


def popup_below(menu: QMenu, anchor: QWidget) -> None:
    menu.popup(anchor.mapToGlobal(anchor.rect().bottomLeft()))


def search_field(name: str, on_text: Callable[[str], object]) -> QLineEdit:
    field = QLineEdit(placeholderText=name, clearButtonEnabled=True)
    field.setAccessibleName(name)
    field.textChanged.connect(lambda text: on_text(text))
    return field


def splitter(orientation: Qt.Orientation, *panes: QWidget) -> QSplitter:
    widget = QSplitter(orientation, childrenCollapsible=False, handleWidth=GAP)
    widget.setProperty("role", "plain")
    for pane in panes:
        widget.addWidget(pane)
    return widget


def check_state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


def rule(vertical: bool = False) -> QFrame:
    line = QFrame()
    line.setProperty("role", "rule")
    (line.setFixedWidth if vertical else line.setFixedHeight)(1)
    return line


def row(*items: Item, margin: int = 0, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    """`grow` is the item that takes the spare room; STRETCH among the items is empty room."""
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, gap, grow)


def column(*items: Item, margin: int = 0, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, gap, grow)


def holder(layout: QLayout, ground: str = "none") -> QWidget:
    """`ground` is "surface", "side" or "none"."""
    widget = QWidget()
    widget.setProperty("ground", ground)
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def fill_page(widget: QWidget, least_height: int) -> None:
    """In a scrolling page, it takes the room that is left, and the page scrolls only once that is less than this."""
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
    widget.setMinimumHeight(least_height)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, gap: int, grow: Item) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item, int(item is grow))
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addStretch(1)
    return layout


class ElidedLabel(QLabel):
    """One line that shortens itself instead of making its window wider."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)
