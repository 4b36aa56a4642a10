"""The tabs of a session, in one group or two side by side."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QSplitter

from learnerapp.common import interpreter
from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel, PanelKind
from learnerapp.gui.panels.catalogue import PANELS, first_panels, tab_title
from learnerapp.gui.saved_tabs import SavedTab, read_layout, write_layout
from learnerapp.gui.tabs import Tabs
from learnerapp.gui.widgets.parts import caption, tip
from learnerapp.study.study import Study

_DELETING_INTERVAL_MS = 30
_PANELS_COLLECTED = 5
"""Closed plots leave cycles, and collecting those of more panels at once would stall the window."""


class Workspace(QSplitter):
    """A saved tab is a bare Panel that holds its state until it is first wanted: making all would stall the window."""

    def __init__(self, context: Context, layout: str) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.context, self._session = context, context.session
        self._kinds: dict[Panel, PanelKind] = {}
        self.groups = (Tabs(), Tabs())
        for tabs in self.groups:
            self.addWidget(tabs)
            tabs.pin_toggled.connect(partial(self.toggle_pin, tabs))
            tabs.move_requested.connect(partial(self.move_over, tabs))
            tabs.close_requested.connect(self.close_panel)
            tabs.currentChanged.connect(context.refresh_soon)
        self._first_panels = first_panels(context.study)
        for tab in read_layout(layout, context.session) or [SavedTab(PANELS[id]) for id in self._first_panels]:
            tabs = self.groups[tab.side]
            panel = self._add(tab.kind, tabs, Panel(context))
            panel.pinned = tab.pinned
            panel.restore(tab.state)
            if tab.front:
                tabs.setCurrentWidget(panel)
            # Qt measures every visible tab again as each is added. The bar is fitted afterward.
            tabs.setTabVisible(tabs.indexOf(panel), panel is tabs.front)
        for panel in filter(None, [tabs.front for tabs in self.groups]):
            self._made(panel)
        self._tidy()
        self.setSizes([context.window.width()] * 2)

    def panel(self, id: str) -> Panel | None:
        """The open panel of this kind that follows the selection."""
        panel = next((panel for panel, kind in self._kinds.items() if kind.id == id and not panel.pinned), None)
        return panel and self._made(panel)

    def open_panel(self, id: str, argument: object = None) -> Panel:
        panel = self.panel(id) or self._add(PANELS[id], self.groups[0])
        if argument is not None:
            panel.receive(argument)
        self._group_of(panel).setCurrentWidget(panel)
        self.refresh()
        return panel

    def close_panel(self, panel: Panel) -> None:
        self._remove(panel)
        if not self._kinds:
            self.open_panel(first_panels(self.context.study)[0])
        self._tidy()

    def close_front(self) -> None:
        if panel := self._focused_group().front:
            self.close_panel(panel)

    def turn(self, step: int) -> None:
        """To the next tab, or with -1 to the previous one."""
        tabs = self._focused_group()
        tabs.setCurrentIndex((tabs.currentIndex() + step) % tabs.count())
        self.refresh()

    def toggle_pin(self, tabs: Tabs) -> None:
        """A pinned panel moves aside, and a new one takes over following the selection."""
        panel = tabs.front
        if panel is None:
            return
        kind = self._kinds[panel]
        if panel.pinned:
            if follower := self.panel(kind.id):
                self._remove(follower)
            panel.pinned = None
        else:
            panel.pinned = self.context.session.selected
            follower = self._add(kind, self.groups[0])
            follower.restore(panel.state())
            if tabs is self.groups[0]:
                tabs.tabBar().moveTab(tabs.indexOf(follower), tabs.indexOf(panel))
            self._move(panel, self.groups[1])
            self.groups[0].setCurrentWidget(follower)
        self._tidy()
        self.refresh()

    def move_over(self, tabs: Tabs) -> None:
        if tabs.front:
            self._move(tabs.front, self.groups[tabs is self.groups[0]])
            self._tidy()

    def refresh(self) -> None:
        session = self.context.session
        for orphan in [panel for panel in self._kinds if panel.pinned and not session.find(panel.pinned)]:
            self.close_panel(orphan)
        for tabs in self.groups:
            if panel := tabs.front and self._made(tabs.front):
                tabs.allow_pin(self._kinds[panel].of_one_model and panel.card is not None)
                tabs.pin.setChecked(bool(panel.pinned))
                tabs.split.setEnabled(len(self._kinds) > 1)
                panel.refresh()

    def dispose(self, then: Callable[[], object] = lambda: None) -> None:
        """Its panels go one by one, the front ones last, and `then` is called once they are gone."""
        self.hide()
        fronts = [tabs.front for tabs in self.groups]
        panels = sorted((each for each in self._kinds if type(each) is not Panel), key=lambda each: each not in fronts)
        for panel in panels:
            panel.dispose()
        for tabs in self.groups:
            tabs.forget_seen()

        def delete_next() -> None:
            if len(panels) % _PANELS_COLLECTED == _PANELS_COLLECTED - 1:
                if self.context.runner.activities:
                    # Showing its result could follow the collection at once, and make one stall of the two.
                    QTimer.singleShot(_DELETING_INTERVAL_MS, self, delete_next)
                    return
                interpreter.collect_all()
            if panels:
                del self._kinds[panels[-1]]
                panels.pop().deleteLater()
                QTimer.singleShot(_DELETING_INTERVAL_MS, self, delete_next)
            else:
                then()

        QTimer.singleShot(_DELETING_INTERVAL_MS, self, delete_next)

    def saved_layout(self) -> str:
        return write_layout(self._saved_tabs(), self._session.test_set, self.context.project)

    def layout_for(self, study: Study) -> str:
        """The same tabs for other data or another response, with the first tabs of its task where that is new."""
        tabs = self._saved_tabs()
        known = {tab.kind.id for tab in tabs} | set(self._first_panels)
        tabs += [SavedTab(PANELS[id]) for id in first_panels(study) if id not in known]
        return write_layout(tabs, self._session.test_set)

    def _saved_tabs(self) -> list[SavedTab]:
        return [
            SavedTab(self._kinds[panel], side, panel is group.front, panel.pinned, panel.state())
            for side, group in enumerate(self.groups)
            for panel in group.panels
        ]

    def _add(self, kind: PanelKind, tabs: Tabs, panel: Panel | None = None, place: int = -1) -> Panel:
        panel = panel or kind.create(self.context)
        if kind.shares_options:
            panel.chosen = self._session.shared_options.setdefault(kind.gallery, {})
        self._kinds[panel] = kind
        tabs.insertTab(place, panel, "")
        self._name(panel)
        return panel

    def _made(self, bare: Panel) -> Panel:
        if type(bare) is not Panel:
            return bare
        tabs, kind = self._group_of(bare), self._kinds[bare]
        panel = kind.create(self.context)
        panel.pinned = bare.pinned
        panel.restore(bare.state())
        self._add(kind, tabs, panel, tabs.indexOf(bare))
        if tabs.front is bare:
            tabs.setCurrentWidget(panel)
        self._remove(bare)
        tabs.fit_bar()
        return panel

    def _remove(self, panel: Panel) -> None:
        tabs = self._group_of(panel)
        tabs.removeTab(tabs.indexOf(panel))
        del self._kinds[panel]
        panel.dispose()
        panel.deleteLater()

    def _move(self, panel: Panel, target: Tabs) -> None:
        source = self._group_of(panel)
        source.removeTab(source.indexOf(panel))
        target.setCurrentIndex(target.addTab(panel, ""))

    def _focused_group(self) -> Tabs:
        right = self.groups[1]
        return right if right.count() and right.isAncestorOf(QApplication.focusWidget() or self) else self.groups[0]

    def _group_of(self, panel: Panel) -> Tabs:
        return self.groups[self.groups[0].indexOf(panel) < 0]

    def _name(self, panel: Panel) -> None:
        tabs, kind = self._group_of(panel), self._kinds[panel]
        tabs.setTabText(tabs.indexOf(panel), caption(tab_title(kind, panel.pinned)))
        tabs.setTabToolTip(tabs.indexOf(panel), tip(_(kind.help)))

    def _tidy(self) -> None:
        """The left side is never empty, and the right side shows only while it has tabs."""
        left, right = self.groups
        if not left.count():
            for panel in right.panels:
                self._move(panel, left)
        if right.isHidden() and right.count():
            right.show()
            self.setSizes([self.width()] * 2)
        right.setVisible(right.count() > 0)
        for panel in self._kinds:
            self._name(panel)
        for tabs in self.groups:
            tabs.fit_bar()
