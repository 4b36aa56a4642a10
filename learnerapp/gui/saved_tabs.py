"""The workspace's tabs and the selected model, as a session file keeps them."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from learnerapp.gui.panels.base import PanelKind
from learnerapp.gui.panels.catalogue import PANELS, applies
from learnerapp.session.project import Project
from learnerapp.session.session import LiveSession

_MOST_TABS = 100


@dataclass(frozen=True, eq=False)
class SavedTab:
    kind: PanelKind
    side: int = 0
    front: bool = False
    pinned: str | None = None
    state: dict[str, Any] = field(default_factory=dict)


def write_layout(tabs: list[SavedTab], test_set: str, project: Project | None = None) -> str:
    entries = [{"id": t.kind.id, "side": t.side, "front": t.front, "pinned": t.pinned, "state": t.state} for t in tabs]
    layout: dict[str, Any] = {"selected": project and project.session.selected, "test_set": test_set, "tabs": entries}
    if project and len(project.sessions) > 1:
        layout |= {
            "response": project.current,
            "chosen": [None if s.follows_best else s.selected for s in project.sessions],
        }
    return json.dumps(layout)


def restore_choices(layout: str, project: Project) -> None:
    """Of several responses, the one that was on show and the model that was chosen for each. Before panels are made."""
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        saved = json.loads(layout)
        project.current = range(len(project.sessions)).index(saved["response"])
        for session, number in zip(project.sessions, saved["chosen"], strict=True):
            if session.find(number):
                session.select(number)


def read_layout(layout: str, session: LiveSession) -> list[SavedTab]:
    """The tabs that apply, with the model and the test set chosen again. A bad layout costs only itself."""
    try:
        saved: dict[str, Any] = json.loads(layout)
        if session.find(saved["selected"]):
            session.select(saved["selected"])
        if "test_set" in saved:
            session.show_test_set(str(saved["test_set"]))
        tabs = [
            SavedTab(
                kind,
                bool(tab["side"]),
                bool(tab["front"]),
                tab["pinned"] if session.find(tab["pinned"]) else None,
                dict(tab["state"]),
            )
            for tab in saved["tabs"][:_MOST_TABS]
            if (kind := PANELS.get(tab["id"])) and applies(kind, session.study)
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        return []
    return tabs if not all(tab.side for tab in tabs) else [replace(tab, side=0) for tab in tabs]
