"""Laying out an axis's tick labels so that none overlaps another or leaves the page."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from learnerapp.plots.qt.scales import Scale
from learnerapp.plots.qt.text import FINE, SMALL, TINY, Face, Label
from learnerapp.plots.qt.ticks import Tick, round_ticks

TICK = 4.0
_OFFSET = TICK + 3
_SLANT = math.sqrt(0.5)


@dataclass(frozen=True)
class Ruler:
    places: tuple[float, ...] = ()
    labels: tuple[Label, ...] = ()
    depth: float = 0.0
    """How far the labels reach from the plot's edge."""


def side_ruler(scale: Scale, edge: float, room: float, anchor: float = 1.0) -> Ruler:
    """Labels at most `room` wide: left of `edge`, or with an anchor of 0, right of it."""
    if scale.axis.hidden:
        return Ruler()
    face = SMALL
    if scale.axis.categories:
        ticks, pitch = _categories(scale)
        face = _face_for(pitch)
        ticks = _thinned(ticks, pitch, 1.15 * face.size)
    else:
        ticks = _placed(scale, max(3, min(9, int(scale.length / 30))))
    x = edge - _OFFSET if anchor else edge + _OFFSET
    labels = tuple(Label(short, x, y, face, anchor, whole=text) for y, short, text in _shortened(ticks, face, room))
    return _ruler(ticks, labels, max((label.box.width() for label in labels), default=0))


def bottom_ruler(scale: Scale, edge: float, room: float, page_width: float) -> Ruler:
    """Labels below `edge`: level if they fit, else slanted, else upright and at most `room` long."""
    if scale.axis.hidden:
        return Ruler()
    top = edge + _OFFSET
    if not scale.axis.categories:
        return _numbers(scale, top, page_width)
    ticks, pitch = _categories(scale)
    if pitch >= 2 * SMALL.size and (level := _level(ticks, pitch, top, page_width)):
        return level
    face = _face_for(pitch)
    ticks = _thinned(ticks, pitch, 1.15 * face.size)
    if pitch * _SLANT < 1.2 * face.size:
        labels = tuple(
            Label(short, x, top, face, 1, 90, whole=text) for x, short, text in _shortened(ticks, face, room)
        )
        return _ruler(ticks, labels, max((label.box.width() for label in labels), default=0))
    labels = tuple(
        Label(face.elide(short, (x - 4) / _SLANT), x + 2, top + 3, face, 1, 45, whole=text)
        for x, short, text in _shortened(ticks, face, (room - 8) / _SLANT)
    )
    return _ruler(ticks, labels, max((label.box.width() for label in labels), default=0) * _SLANT + 8)


def _shortened(ticks: list[Tick], face: Face, room: float) -> list[tuple[float, str, str]]:
    shorts = face.elide_each([text for _place, text in ticks], room)
    return [(place, short, text) for (place, text), short in zip(ticks, shorts, strict=True)]


def _ruler(ticks: list[Tick], labels: tuple[Label, ...], depth: float) -> Ruler:
    return Ruler(tuple(place for place, _text in ticks), labels, _OFFSET + depth)


def _placed(scale: Scale, most: int) -> list[Tick]:
    return [(scale.place(value), text) for value, text in round_ticks(scale.axis, scale.span, most)]


def _numbers(scale: Scale, top: float, page_width: float) -> Ruler:
    for most in range(max(3, min(10, int(scale.length / 36))), 0, -1):
        ticks = _placed(scale, most)
        if all(abs(b - a) >= (SMALL.width(s) + SMALL.width(t)) / 2 + 10 for (a, s), (b, t) in pairwise(ticks)):
            break
    labels = tuple(_on_page(text, x, top + SMALL.size / 2, SMALL, page_width) for x, text in ticks)
    return _ruler(ticks, labels, SMALL.size)


def _on_page(text: str, x: float, y: float, face: Face, page_width: float) -> Label:
    half = face.width(text) / 2 + 1
    return Label(text, min(max(x, half), page_width - half), y, face)


def _level(ticks: list[Tick], pitch: float, top: float, page_width: float) -> Ruler | None:
    """Level labels of one or two lines, if every word fits whole."""
    for face in (SMALL, FINE):
        labels: list[Label] = []
        for x, text in ticks:
            lines = face.wrap(text, min(pitch - 4, 2 * x - 2, 2 * (page_width - x) - 2), 2)
            if "".join("".join(lines).split()) != "".join(text.split()) or _splits_a_word(lines, text):
                break
            labels += [Label(line, x, top + face.size / 2 + n * face.height, face) for n, line in enumerate(lines)]
        else:
            return _ruler(ticks, tuple(labels), max((label.y for label in labels), default=top) - top + face.size / 2)
    return None


def _splits_a_word(lines: list[str], text: str) -> bool:
    joint = lines[0][-1:] + lines[1][:1] if len(lines) > 1 else " "
    return joint.isascii() and " ".join(lines) != text


def _categories(scale: Scale) -> tuple[list[Tick], float]:
    """The categories in view, and the least distance between two."""
    values = scale.axis.places
    shown = np.flatnonzero((values >= scale.span[0]) & (values <= scale.span[1]))
    places = scale.places(values[shown])
    pitch = float(np.abs(np.diff(places)).min()) if len(shown) > 1 else scale.length
    return [(x, scale.axis.categories[i]) for x, i in zip(places.tolist(), shown.tolist(), strict=True)], pitch


def _face_for(pitch: float) -> Face:
    return next((face for face in (SMALL, FINE, TINY, Face(8), Face(7)) if 1.15 * face.size <= pitch), TINY)


def _thinned(ticks: list[Tick], pitch: float, needed: float) -> list[Tick]:
    """Every so many, where not all fit. Hovering and zooming give the rest."""
    return ticks if pitch >= needed else ticks[:: math.ceil(1.3 * needed / max(pitch, 1e-6))]
