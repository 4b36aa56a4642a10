"""Where the window keeps its preferences, its autosaves and its log."""

import os
from pathlib import Path

import platformdirs

LOG_NAME = "learnerapp.log"


def default_home() -> Path:
    return Path(os.environ.get("LEARNERAPP_HOME") or platformdirs.user_state_path("learnerapp", appauthor=False))
