"""The tabs of a session, in one group or two side by side."""

import json
from functools import partial
from typing import Any

from PySide6.QtWidgets import QApplication, QSplitter

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel, PanelKind
from learnerapp.gui.panels.catalogue import PANELS, applies, first_panels, tab_title
from learnerapp.gui.tabs import Tabs
from learnerapp.gui.widgets.parts import caption, tip


class Workspace(QSplitter):
    def __init__(self, context: Context, layout: str) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.context = context
        self._kinds: dict[Panel, PanelKind] = {}
        self.groups = (Tabs(), Tabs())
        for tabs in self.groups:
            self.addWidget(tabs)
            tabs.pin_toggled.connect(partial(self.toggle_pin, tabs))
            tabs.move_requested.connect(partial(self.move_over, tabs))
            tabs.close_requested.connect(self.close_panel)
            tabs.currentChanged.connect(context.refresh_soon)
        self._restore(layout)
        if not self._kinds:
            for id in first_panels(context.study):
                self._add(PANELS[id], self.groups[0])
        self._tidy()
        self.setSizes([context.window.width()] * 2)

    def panel(self, id: str) -> Panel | None:
        """The open panel of this kind that follows the selection."""
        return next((panel for panel, kind in self._kinds.items() if kind.id == id and not panel.pinned), None)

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
            if panel := tabs.front:
                tabs.allow_pin(self._kinds[panel].of_one_model and panel.card is not None)
                tabs.pin.setChecked(bool(panel.pinned))
                tabs.split.setEnabled(len(self._kinds) > 1)
                panel.refresh()

    def dispose(self) -> None:
        for panel in self._kinds:
            panel.dispose()
        self.hide()
        self.deleteLater()

    def saved_layout(self) -> str:
        tabs = [
            {"id": self._kinds[p].id, "side": side, "front": p is tabs.front, "pinned": p.pinned, "state": p.state()}
            for side, tabs in enumerate(self.groups)
            for p in tabs.panels
        ]
        return json.dumps({"selected": self.context.session.selected, "tabs": tabs})

    def _restore(self, layout: str) -> None:
        """A layout that cannot be read costs nothing but itself."""
        session = self.context.session
        try:
            saved: dict[str, Any] = json.loads(layout)
            if session.find(saved["selected"]):
                session.select(saved["selected"])
            for tab in saved["tabs"][:100]:
                kind = PANELS.get(tab["id"])
                if kind and applies(kind, session.study):
                    tabs = self.groups[bool(tab["side"])]
                    panel = self._add(kind, tabs)
                    panel.pinned = tab["pinned"] if session.find(tab["pinned"]) else None
                    panel.restore(dict(tab["state"]))
                    if tab["front"]:
                        tabs.setCurrentWidget(panel)
        except (ValueError, KeyError, TypeError, RecursionError):
            return

    def _add(self, kind: PanelKind, tabs: Tabs) -> Panel:
        panel = kind.create(self.context)
        self._kinds[panel] = kind
        tabs.addTab(panel, "")
        self._name(panel)
        return panel

    def _remove(self, panel: Panel) -> None:
        tabs = self._group_of(panel)
        tabs.removeTab(tabs.indexOf(panel))
        del self._kinds[panel]
        panel.dispose()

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
