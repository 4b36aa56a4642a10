"""An axis whose labels never overlap or leave the page."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.items import Inert, enter_scene
from learnerapp.plots.qt.look import Look, pen
from learnerapp.plots.qt.ranges import Span, linear
from learnerapp.plots.qt.text import BODY, FINE, SMALL, TINY, Face, Label, as_markup
from learnerapp.plots.qt.theme import LIGHT
from learnerapp.plots.qt.ticks import Tick, round_ticks
from learnerapp.plots.specs.marks import Axis

_TICK = 4
_OFFSET = _TICK + 3
_SLANT = math.sqrt(0.5)


class ChartAxis(Inert, pg.AxisItem):
    """It converts between the data, the view's coordinates and places in the scene.

    The view holds the data as they are, or their logarithms, scaled only where Qt's transforms could not cope.
    """

    def __init__(self, orientation: str, face: Face = BODY) -> None:
        super().__init__(orientation, maxTickLength=_TICK, showValues=False)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickAlpha=255)
        self._usual = self._face = face
        self.factor, self._look = 1.0, Look(LIGHT)
        self.spec, self.full = Axis(), (0.0, 1.0)
        self.ticks: list[Tick] = []
        """With their places in the scene."""
        self.labels: list[Label] = []
        self.title = Label("", 0, 0)

    def set_axis(self, spec: Axis, span: Span, look: Look, lined: bool) -> None:
        self.factor = 1e9 ** -math.trunc(math.log10(span[1] - span[0]) / 9)
        self.spec, self.full, self._look = spec, (span[0] * self.factor, span[1] * self.factor), look
        self.setPen(
            (pen(look.theme.muted) if look.screen else pen(look.theme.text, 0.8)) if lined and not spec.hidden else None
        )
        self.setTextPen(look.theme.text)
        self._face = look.face(self._usual)
        self.label.setFont(self._face.font)

    @property
    def length(self) -> float:
        return float(self.width() if self.orientation == "bottom" else self.height())

    @property
    def unit(self) -> float:
        """The length of one unit of the view."""
        return float(self.length / abs(self.range[1] - self.range[0]))

    def to_view(self, values: Any) -> FloatArray:
        # Qt's rasterizer overflows on coordinates that are far out of view.
        beyond = 10 * (self.full[1] - self.full[0])
        return np.clip(linear(self.spec, values) * self.factor, self.full[0] - beyond, self.full[1] + beyond)

    def places(self, values: Any) -> FloatArray:
        start, step = self._mapping()
        return start + (self.to_view(values) - self.range[0]) * step

    def at(self, places: Any) -> Any:
        """From the scene to the view."""
        start, step = self._mapping()
        return self.range[0] + (places - start) / step

    def fit(self, room: float, page_width: float) -> float:
        """Choose ticks and labels, of which names take at most `room`. Returns the depth that the axis needs."""
        box, level = self.mapRectToScene(self.rect()), self.orientation == "bottom"
        if self.spec.hidden:
            self.ticks, self.labels, depth = [], [], 0.0
        elif level:
            depth = _OFFSET + self._fit_below(box.top() + _OFFSET, room, page_width)
        else:
            left = self.orientation == "left"
            depth = _OFFSET + self._fit_beside(box.right() - _OFFSET if left else box.left() + 5, room, float(left))
        self.setTicks([[(float(np.clip(self.at(place), *sorted(self.range))), text) for place, text in self.ticks]])
        face, whole, reach = self._face, "" if self.spec.hidden else self.spec.label, self.length + (16 if level else 8)
        if level and not self._look.screen:
            reach = max(reach, 2 * min(box.center().x(), page_width - box.center().x()) - 8)
        # The stock label is the outermost line. In print, where nothing can be hovered, there may be more.
        lines = face.wrap(whole, reach, 1 if self._look.screen else 3)
        text, *inner = (lines if self.orientation == "left" else lines[::-1]) or [""]
        if self.labelText != as_markup(text):
            self.setLabel(as_markup(text))
        self.resizeEvent()
        middle = self.label.sceneBoundingRect().center()
        self.title = Label(text, middle.x(), middle.y(), face, angle=0 if level else 90, whole=whole)
        right, down = {"bottom": (0, -1), "left": (1, 0), "right": (-1, 0)}[self.orientation]
        self.labels += [
            replace(
                self.title, text=line, x=middle.x() + n * right * face.height, y=middle.y() + n * down * face.height
            )
            for n, line in enumerate(inner, 1)
        ]
        return math.ceil(depth + (len(lines) * face.height + 5 if text else 0))

    def boundingRect(self) -> QRectF:
        return self.rect().adjusted(-200, -20, 200, 20)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        """Not through the stock item's QPicture, which rescales itself to a file's resolution."""
        painter.setClipRect(self.boundingRect(), Qt.ClipOperation.IntersectClip)  # In SVG, it ends the view's clip.
        _line, ticks, _texts = self.generateDrawSpecs(painter) or (None, [], None)
        # The stock line stands a pixel off the plot, where the ticks would cross it.
        box = self.rect()
        line = self.pen(), box.topLeft() if self.orientation == "bottom" else box.bottomRight(), box.topRight()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not self._look.screen)
        for stroke, start, end in (line, *ticks):
            painter.setPen(stroke)
            painter.drawLine(start, end)
        enter_scene(painter)
        for label in self.labels:
            label.write(painter, self._look.theme.text)

    def _mapping(self) -> tuple[float, float]:
        """The place of the range's first end, and how far one unit of the view moves from it."""
        box, step = self.mapRectToScene(self.rect()), self.length / (self.range[1] - self.range[0])
        return (box.left(), step) if self.orientation == "bottom" else (box.bottom(), -step)

    def _numbers(self, most: int) -> list[Tick]:
        low, high = sorted(end / self.factor for end in self.range)
        ticks = round_ticks(self.spec, (low, high), most)
        places = self.places(np.array([value for value, _text in ticks])).tolist()
        return [(place, text) for place, (_value, text) in zip(places, ticks, strict=True)]

    def _categories(self) -> tuple[list[Tick], float, Face]:
        """The categories in view, the least distance between two, and a face that suits it.

        Where not all fit, only every so many are given. Hovering and zooming show the rest.
        """
        values = self.spec.places
        shown = np.flatnonzero((values >= min(self.range)) & (values <= max(self.range)))
        places = self.places(values[shown])
        pitch = float(np.abs(np.diff(places)).min()) if len(shown) > 1 else self.length
        faces = [self._look.face(face) for face in (SMALL, FINE, TINY, Face(8), Face(7))]
        face = next((face for face in faces if 1.15 * face.size <= pitch), faces[2])
        step = 1 if pitch >= 1.15 * face.size else math.ceil(1.3 * 1.15 * face.size / max(pitch, 1e-6))
        ticks = [(float(x), self.spec.categories[i]) for x, i in zip(places[::step], shown[::step], strict=True)]
        return ticks, pitch, face

    def _fit_beside(self, x: float, room: float, anchor: float) -> float:
        if self.spec.categories:
            self.ticks, pitch, face = self._categories()
        else:
            self.ticks, pitch, face = self._numbers(max(3, min(9, int(self.length / 30)))), 0, self._look.small
        self.labels = []
        for y, short, text in self._shortened(face, room):
            lines = (
                face.wrap(text, room, 2) if not self._look.screen and short != text and pitch >= 2.2 * face.size else []
            )
            lines = lines if lines and _is_whole(lines, text) else [short]
            top = y - (len(lines) - 1) * 0.55 * face.size
            self.labels += [
                Label(line, x, top + 1.1 * n * face.size, face, anchor, whole=text) for n, line in enumerate(lines)
            ]
        return self._longest()

    def _fit_below(self, top: float, room: float, page_width: float) -> float:
        """Level if the labels fit, else slanted, else upright."""
        small = self._look.small
        if not self.spec.categories:
            for most in range(max(3, min(10, int(self.length / 36))), 0, -1):
                self.ticks = self._numbers(most)
                halves = [(x, small.width(text) / 2 + 1) for x, text in self.ticks]
                if all(abs(b - a) >= s + t + 8 for (a, s), (b, t) in pairwise(halves)):
                    break
            self.labels = [
                Label(text, min(max(x, half), page_width - half), top + small.size / 2, small)
                for (x, half), (_x, text) in zip(halves, self.ticks, strict=True)
            ]
            return small.size
        self.ticks, pitch, face = self._categories()
        if pitch >= 2 * small.size and (level := _level(self.ticks, pitch, top, page_width, self._look)):
            self.labels = level
            return max(label.y + label.face.size / 2 for label in level) - top
        if pitch * _SLANT < 1.2 * face.size:
            self.labels = [
                Label(short, x, top, face, 1, 90, whole=text) for x, short, text in self._shortened(face, room)
            ]
            return self._longest()
        self.labels = [
            Label(face.elide(short, (x - 4) / _SLANT), x + 2, top + 3, face, 1, 45, whole=text)
            for x, short, text in self._shortened(face, (room - 8) / _SLANT)
        ]
        return self._longest() * _SLANT + 8

    def _shortened(self, face: Face, room: float) -> list[tuple[float, str, str]]:
        shorts = face.elide_each([text for _place, text in self.ticks], room)
        return [(place, short, text) for (place, text), short in zip(self.ticks, shorts, strict=True)]

    def _longest(self) -> float:
        return max((label.box.width() for label in self.labels), default=0)


def _level(ticks: list[Tick], pitch: float, top: float, page_width: float, look: Look) -> list[Label]:
    """Level labels of one or two lines, if every word fits whole."""
    for face in (look.small, look.fine):
        labels: list[Label] = []
        for x, text in ticks:
            lines = face.wrap(text, min(pitch - 4, 2 * x - 2, 2 * (page_width - x) - 2), 2)
            if not _is_whole(lines, text):
                break
            labels += [
                Label(line, x, top + face.size / 2 + n * face.height, face, whole=text) for n, line in enumerate(lines)
            ]
        else:
            return labels
    return []


def _is_whole(lines: list[str], text: str) -> bool:
    """Whether the lines hold all of the text, and split no word."""
    joint = lines[0][-1:] + lines[1][:1] if len(lines) > 1 else " "
    splits_a_word = joint.isascii() and " ".join(lines) != text
    return "".join("".join(lines).split()) == "".join(text.split()) and not splits_a_word
