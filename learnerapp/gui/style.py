"""The window's look, all from one theme."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from learnerapp.plots.qt.theme import LIGHT, Theme

GAP = 8
MARGIN = 12

_theme = LIGHT


def current_theme() -> Theme:
    return _theme


def tint(color: str, share: float) -> QColor:
    """The surface color with some of another mixed in."""
    top, ground = QColor(color), QColor(_theme.surface)
    channels = ((top.redF(), ground.redF()), (top.greenF(), ground.greenF()), (top.blueF(), ground.blueF()))
    red, green, blue = (share * mine + (1 - share) * theirs for mine, theirs in channels)
    return QColor.fromRgbF(red, green, blue)


def apply_theme(application: QApplication, theme: Theme) -> None:
    global _theme
    _theme = theme
    application.setPalette(_palette(theme))
    resources = Path(str(files("learnerapp.resources")))
    values = asdict(theme) | {
        "hover": tint(theme.accent, 0.08).name(),
        "selected": tint(theme.accent, 0.18).name(),
        "disabled": tint(theme.muted, 0.6).name(),
        "icons": (resources / "icons").as_posix(),
    }
    application.setStyleSheet(Template((resources / "window.qss").read_text(encoding="utf-8")).substitute(values))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    colors = {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        theme.accent: (role.Link, role.LinkVisited, role.Accent),
    }
    for color, roles in colors.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    palette.setColor(role.Base, QColor(theme.surface))
    palette.setColor(role.ToolTipBase, QColor(theme.surface))
    palette.setColor(role.AlternateBase, tint(theme.muted, 0.05))
    palette.setColor(role.Highlight, tint(theme.accent, 0.25))
    palette.setColor(role.PlaceholderText, QColor(theme.muted))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tint(theme.muted, 0.6))
    return palette
