"""Paths: the symbols of points, and lines through many."""

import math
from functools import cache

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF
from PySide6.QtGui import QPainterPath, QPolygonF

from learnerapp.common.types import FloatArray

_Corners = list[tuple[float, float]]
_ELEMENT = np.dtype([("joined", ">i4"), ("x", ">f8"), ("y", ">f8")])


def _around(count: int, *radii: float) -> _Corners:
    """Evenly spaced from the top, at each of the radii in turn."""
    angles = (math.tau * index / (count * len(radii)) for index in range(count * len(radii)))
    return [(radius * math.sin(a), -radius * math.cos(a)) for radius, a in zip(radii * count, angles, strict=True)]


_ARM = ((0.0, -0.14), (0.28, -0.42), (0.42, -0.28))
_CORNERS: dict[str, _Corners] = {
    "square": [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)],
    "up": [(0, -0.5), (0.5, 0.5), (-0.5, 0.5)],
    "down": [(0, 0.5), (-0.5, -0.5), (0.5, -0.5)],
    "right": [(0.5, 0), (-0.5, 0.5), (-0.5, -0.5)],
    "diamond": _around(2, 0.5, 0.4),
    "pentagon": _around(5, 0.5),
    "star": _around(5, 0.5, 0.19),
    "cross": [
        (x * cos - y * sin, x * sin + y * cos) for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1)) for x, y in _ARM
    ],
}


@cache
def symbol_path(shape: str) -> QPainterPath:
    """One unit across, around the origin."""
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) for x, y in _CORNERS[shape]]))
    path.closeSubpath()
    return path


def path_through(x: FloatArray, y: FloatArray) -> QPainterPath:
    """Broken where a point is not finite. It is read from Qt's own stream format, as a call for each point is slow."""
    known = np.isfinite(x + y)
    elements = np.empty(np.count_nonzero(known), _ELEMENT)
    elements["joined"], elements["x"], elements["y"] = np.append(False, known[:-1])[known], x[known], y[known]
    # The stream ends with where the last part starts, and the fill rule.
    stored = QByteArray(len(elements).to_bytes(4, "big") + elements.tobytes() + bytes(8))
    path = QPainterPath()
    _ = QDataStream(stored) >> path
    return path
