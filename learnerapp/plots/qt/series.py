"""What tells series apart besides their colors: dashes, symbols along lines, and hatching."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from learnerapp.plots.qt.look import DASHED, Look, pen
from learnerapp.plots.specs.marks import Bars, Bundle, Chart, Line, Listed, Points

_GRAY_BARS = (
    ("#a6a6a6", ""),
    ("#ffffff", "/"),
    ("#4d4d4d", ""),
    ("#ffffff", "/\\"),
    ("#e3e3e3", ""),
    ("#c4c4c4", "\\"),
)
_HATCH_PITCH = 5.0


def series_color(look: Look, chart: Chart, mark: Listed, opacity: float = 1.0) -> QColor:
    """Crowds of gray lines need shades that lie far apart, and the first must not hide a black line."""
    if not (look.theme.gray and isinstance(mark, Bundle) and isinstance(mark.color, int)):
        return look.color(mark.color, opacity)
    order = [*dict.fromkeys(other.color for other in chart.marks if isinstance(other, Bundle))]
    color = QColor(("#b8b8b8", look.theme.text, "#707070")[order.index(mark.color) % 3])
    color.setAlphaF(opacity)
    return color


def line_dashes(look: Look, chart: Chart, mark: Line | Bundle) -> tuple[float, ...]:
    """Where dashes have a meaning of their own, such as test rows, they do not also stand in for colors."""
    if mark.dashed:
        return DASHED
    if not look.theme.gray:
        return look.theme.dashes(mark.color) if isinstance(mark, Line) else ()
    kin = [other for other in chart.marks if isinstance(other, type(mark))]
    dashed = any(other.dashed and isinstance(other.color, int) for other in kin)
    return () if dashed or len(kin) == 1 else look.theme.dashes(mark.color)


def is_marked(look: Look, chart: Chart, mark: Line) -> bool:
    """Whether symbols stand along it. Where dashes will do, they are kept for points that mean something."""
    if not look.theme.gray:
        return False
    colors = {other.color for other in chart.marks if isinstance(other, Line) and isinstance(other.color, int)}
    if mark.color not in colors or len(colors) == 1:
        return False
    lines = [other for other in chart.marks if isinstance(other, Line) and other.color in colors]
    dashes_do = len({line_dashes(look, chart, other) for other in lines}) == len(lines)
    return not (dashes_do and any(isinstance(other, Points) and other.color in colors for other in chart.marks))


def bar_fill(look: Look, mark: Bars, opacity: float = 1.0) -> QColor:
    color = QColor(_gray_bar(mark)[0]) if look.theme.gray else look.color(mark.color)
    color.setAlphaF(opacity)
    return color


def hatch(painter: QPainter, mark: Bars, box: QRectF) -> None:
    """A gray bar's outline and pattern. As lines, since a pattern brush would be a bitmap in a vector file."""
    width, height = box.width(), box.height()
    painter.setPen(pen("#000000", 0.6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    for way in _gray_bar(mark)[1]:
        left, step = (box.left(), 1) if way == "/" else (box.right(), -1)
        for reach in np.arange(_HATCH_PITCH / 2, width + height, _HATCH_PITCH).tolist():
            first, last = max(0.0, reach - height), min(reach, width)
            top = box.top() + reach
            painter.drawLine(QLineF(left + step * first, top - first, left + step * last, top - last))


def _gray_bar(mark: Bars) -> tuple[str, str]:
    return _GRAY_BARS[mark.color % len(_GRAY_BARS) if isinstance(mark.color, int) else 4]
