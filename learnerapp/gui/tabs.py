"""One group of the workspace's tabs, with the buttons in its corner."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QTabWidget

from learnerapp.common.i18n import _
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.widgets.parts import holder, menu_button, row, tip, tool_button

_LEAST_WIDTH = 240
_LEAST_CONTENT = 330
"""Where the options would leave a panel's content less width than this, they start hidden."""
_MOST_IN_BAR = 7
_TAB_TRIM = 48
"""A tab's padding and its close button."""


class Tabs(QTabWidget):
    """The bar shows the first tab and those seen last, as many as fit. The others stay open, in the corner's list."""

    pin_toggled = Signal()
    move_requested = Signal()
    close_requested = Signal(Panel)

    def __init__(self) -> None:
        super().__init__(tabsClosable=True, movable=True)
        self.setAccessibleName(_("Panels"))
        self._options_wanted: bool | None = None
        self._seen: list[Panel] = []
        """The latest first."""
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.pin = tool_button(
            _("Pin to this model, to compare it with another"), "mdi6.pin-outline", self.pin_toggled.emit
        )
        self.split = tool_button(
            _("Move this tab to the other side"), "mdi6.view-split-vertical", self.move_requested.emit
        )
        self.options = tool_button(_("Show or hide the options"), "mdi6.cog-outline", self._toggle_options)
        self.pin.setCheckable(True)
        self.options.setCheckable(True)
        self.listing = menu_button(_("Open tabs"), "mdi6.chevron-down", self.menu)
        self.listing.setFixedWidth(self.fontMetrics().horizontalAdvance("+00") + 36)
        self.setCornerWidget(holder(row(self.listing, self.pin, self.split, self.options, margin=2, gap=0)))
        self.tabCloseRequested.connect(lambda index: self.close_requested.emit(self.panels[index]))
        self.currentChanged.connect(self._place_options)
        self.currentChanged.connect(self.fit_bar)

    @property
    def panels(self) -> list[Panel]:
        return [panel for index in range(self.count()) if isinstance(panel := self.widget(index), Panel)]

    @property
    def front(self) -> Panel | None:
        panel = self.currentWidget()
        return panel if isinstance(panel, Panel) else None

    def allow_pin(self, allowed: bool) -> None:
        self.pin.setEnabled(allowed)
        self.pin.setToolTip(tip(self.pin.accessibleName(), "" if allowed else _("This tab is not about one model.")))

    def minimumSizeHint(self) -> QSize:
        """That of the tab in front, so that a wide one behind it does not squeeze the other side."""
        front = self.front.minimumSizeHint().width() if self.front else 0
        return QSize(max(front, _LEAST_WIDTH), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_options()
        self.fit_bar()

    def fit_bar(self) -> None:
        panels, bar = self.panels, self.tabBar()
        self._seen = [panel for panel in dict.fromkeys((self.front, *self._seen)) if panel and panel in panels]
        room = self.width() - self.cornerWidget().sizeHint().width()
        for place, panel in enumerate(dict.fromkeys((*self._seen[:1], *panels[:1], *self._seen, *panels))):
            index = self.indexOf(panel)
            room -= bar.fontMetrics().horizontalAdvance(self.tabText(index)) + _TAB_TRIM
            fits = not place or (room >= 0 and place < _MOST_IN_BAR)
            if fits != bar.isTabVisible(index):
                bar.setTabVisible(index, fits)
                bar.updateGeometry()
        waiting = sum(not bar.isTabVisible(index) for index in range(self.count()))
        self.listing.setText(f"+{waiting}")
        style = Qt.ToolButtonStyle
        self.listing.setToolButtonStyle(style.ToolButtonTextBesideIcon if waiting else style.ToolButtonIconOnly)

    def forget_seen(self) -> None:
        self._seen = []

    def _toggle_options(self) -> None:
        self._options_wanted = self.options.isChecked()
        self._place_options()

    def _place_options(self) -> None:
        options = self.front.side if self.front else None
        self.options.setEnabled(options is not None)
        self.options.setToolTip(tip(self.options.accessibleName(), "" if options else _("This tab has no options.")))
        if options:
            roomy = self.width() - options.maximumWidth() >= _LEAST_CONTENT
            options.setVisible(roomy if self._options_wanted is None else self._options_wanted)
        self.options.setChecked(options is not None and not options.isHidden())
        self.updateGeometry()

    def _fill_menu(self) -> None:
        self.menu.clear()
        for index in range(self.count()):
            self.menu.addAction(self.tabText(index), partial(self.setCurrentIndex, index))
        self.menu.addSeparator()
        self.menu.addAction(_("Close the Other Tabs"), self._close_others).setEnabled(self.count() > 1)

    def _close_others(self) -> None:
        for panel in [panel for panel in self.panels if panel is not self.front]:
            self.close_requested.emit(panel)
