"""What the window remembers between runs, and where it keeps its own files."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

_MOST_RECENT = 8


class Preferences:
    """QSettings merges what several windows write."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._settings = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: Any) -> Any:
        """The stored value, unless it is absent or not of the default's type."""
        try:
            value = json.loads(str(self._settings.value(key)))
        except ValueError:
            return default
        return value if type(value) is type(default) else default

    def set(self, key: str, value: Any) -> None:
        self._settings.setValue(key, json.dumps(value))
        self._settings.sync()

    @property
    def recent(self) -> list[Path]:
        return [Path(str(name)) for name in self.get("recent", [])]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent])
        self.set("recent", [str(known) for known in paths][:_MOST_RECENT])
