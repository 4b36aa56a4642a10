"""Measuring, shortening and placing plain text, in units of 1/96 inch whatever the device."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter, QPolygonF, QTextLayout, QTransform

from learnerapp.plots.qt.fonts import bundled_family
from learnerapp.plots.qt.theme import Theme
from learnerapp.plots.specs.colors import Role

JOURNAL_FAMILIES = ("Arial", "Helvetica", "Liberation Sans")
_SERIF_FAMILIES = ("Times New Roman", "Liberation Serif", "SimSun", "Songti SC", "Noto Serif CJK SC")


@dataclass(frozen=True)
class Face:
    size: int
    bold: bool = False
    family: str = ""
    """Empty for the usual one."""

    @property
    def height(self) -> float:
        return self.size * 1.25

    @property
    def font(self) -> QFont:
        return _font(self)

    def width(self, text: str) -> float:
        return _width(self, text)

    def elide(self, text: str, room: float) -> str:
        """One line, shortened in the middle, since long names tend to differ at one end."""
        text = " ".join(re.sub(r"[\x00-\x1f]", " ", text).split())
        if self.width(text) <= room:
            return text
        return QFontMetricsF(self.font).elidedText(text, Qt.TextElideMode.ElideMiddle, room)

    def elide_each(self, texts: Sequence[str], room: float) -> list[str]:
        """Names that stand together. Long ones give up what they share first, so that they can still be told apart."""
        long = {text for text in texts if self.width(text) > room}
        start, end = _shared(long), _shared({text[::-1] for text in long})
        plain = [self.elide(text, room) for text in texts]
        if len(long) < 2 or (start + end < min(map(len, long)) / 2 and len(set(plain)) == len(set(texts))):
            return plain
        widest = max(long, key=self.width)
        while start + end and self.width(_cut(widest, *(less := _more_context(start, end)))) <= room:
            start, end = less
        return [self.elide(_cut(text, start, end) if text in long else text, room) for text in texts]

    def wrap(self, text: str, room: float, most: int) -> list[str]:
        """At most that many lines; the last is shortened if need be."""
        layout = QTextLayout(text, self.font)
        layout.beginLayout()
        starts: list[int] = []
        while len(starts) < most and (line := layout.createLine()).isValid():
            line.setLineWidth(room)
            starts.append(2 * line.textStart())
        layout.endLayout()
        units = text.encode("utf-16-le")  # What Qt counts in.
        lines = (units[start:end].decode("utf-16-le") for start, end in zip(starts, [*starts[1:], None], strict=True))
        return [self.elide(line, room) for line in lines if line]


TITLE = Face(14, bold=True)
BODY = Face(12)
SMALL = Face(11)
FINE = Face(10)
TINY = Face(9)


@dataclass(frozen=True)
class Label:
    """A line of text whose middle is at height y."""

    text: str
    x: float
    y: float
    face: Face = SMALL
    anchor: float = 0.5
    """The share of the text that lies before x."""
    angle: float = 0.0
    """Degrees anticlockwise."""
    role: Role = Role.TEXT
    whole: str = ""
    """The text before it was shortened."""

    @property
    def box(self) -> QRectF:
        """Around (0, 0), before `transform`."""
        width = self.face.width(self.text)
        return QRectF(-self.anchor * width, -0.55 * self.face.size, width, 1.1 * self.face.size)

    @property
    def transform(self) -> QTransform:
        return QTransform().translate(self.x, self.y).rotate(-self.angle)

    @property
    def outline(self) -> QPolygonF:
        return self.transform.map(QPolygonF(self.box))

    def write(self, painter: QPainter, color: QColor | str) -> None:
        painter.save()
        painter.setTransform(self.transform, True)
        painter.setFont(self.face.font)
        painter.setPen(QColor(color))
        painter.drawText(QPointF(self.box.left(), 0.35 * self.face.size), self.text)
        painter.restore()


class PlainLabel(pg.LabelItem):
    """Shows a level label."""

    def __init__(self, label: Label, theme: Theme, parent: pg.GraphicsWidget) -> None:
        super().__init__(as_markup(label.text), parent, color=theme.color(label.role))
        self.label = label
        self.item.setFont(label.face.font)
        self.updateMin()
        box = self.itemRect()
        box.moveCenter(label.outline.boundingRect().center())
        self.setGeometry(box)


def fallback_families(family: str) -> tuple[str, ...]:
    """For the signs that a font lacks. Chinese journals pair Times with Song."""
    return _SERIF_FAMILIES if re.search(r"(?i)times|(?<!sans )serif", family) else JOURNAL_FAMILIES


def as_markup(text: str) -> str:
    """pyqtgraph's labels and Qt's tooltips read HTML, in which “<=50K” would vanish."""
    return f"<span style='white-space:pre'>{html.escape(text)}</span>" if text else ""


def _shared(texts: set[str]) -> int:
    """The length of their common beginning, short of any number or word that it would split."""
    columns = takewhile(lambda signs: len(set(signs)) == 1, zip(*texts, strict=False))
    return len(re.sub(r"[0-9.]+$|[A-Za-z]+$", "", "".join(signs[0] for signs in columns)))


def _cut(text: str, start: int, end: int) -> str:
    return "…" * bool(start) + text[start : max(start, len(text) - end)] + "…" * bool(end)


def _more_context(start: int, end: int) -> tuple[int, int]:
    """One character less to cut, taken from each end in turn."""
    return (start, end - 1) if end and (not start or (start + end) % 2) else (start - 1, end)


@cache
def _font(face: Face) -> QFont:
    font = QFont()
    usual = filter(QFontDatabase.hasFamily, fallback_families(face.family))
    font.setFamilies([*filter(None, [face.family]), *usual, bundled_family()])
    font.setPixelSize(face.size)
    font.setBold(face.bold)
    # Hinted widths depend on the resolution, and one layout has to hold at all of them.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@lru_cache(maxsize=8192)
def _width(face: Face, text: str) -> float:
    return QFontMetricsF(face.font).horizontalAdvance(text)
