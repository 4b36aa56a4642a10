"""Material Design icons that take their color from the theme when they are painted."""

import json
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from learnerapp.gui.style import current_theme


def icon(name: str, color: str = "accent") -> QIcon:
    """`name` is as qtawesome has it, such as "mdi6.play"; `color` is a field of Theme."""
    return QIcon(_Engine(_glyphs()[1][name.rpartition(".")[2]], color))


def app_icon() -> QIcon:
    return QIcon(str(files("learnerapp.resources") / "icons" / "learner.svg"))


@cache
def _glyphs() -> tuple[str, dict[str, str]]:
    """Only the font and its names are read: importing qtawesome would load a dozen fonts at start-up."""
    package = find_spec("qtawesome")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).parent / "fonts"
    font = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(next(folder.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(font)[0], codes


class _Engine(QIconEngine):
    def __init__(self, code: str, color: str) -> None:
        super().__init__()
        self._code, self._color = code, color

    def clone(self) -> QIconEngine:
        return _Engine(self._code, self._color)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        disabled = mode == QIcon.Mode.Disabled
        color = QColor(getattr(current_theme(), "muted" if disabled else self._color))
        color.setAlphaF(0.45 if disabled else 1)
        font = QFont(_glyphs()[0])
        font.setPixelSize(max(1, min(rect.width(), rect.height())))
        painter.save()
        painter.setFont(font)
        painter.setPen(color)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(self._code, 16)))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        if not size.isEmpty():
            with QPainter(pixmap) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap
