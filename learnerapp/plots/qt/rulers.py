"""The graduated scales of a nomogram."""

import numpy as np

from learnerapp.plots.qt.items import Curve, strokes
from learnerapp.plots.qt.look import pen
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.text import Face, Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Ruler

_TICK, _MINOR_TICK, _APART = 4.0, 2.0, 3.0
_Text = tuple[float, str]
"""With the place of its middle."""


def add_ruler(plot: ChartPlot, mark: Ruler) -> None:
    curve, face = plot.add(Curve(pen=pen(plot.look.color(Role.TEXT)))), plot.look.fine
    order = [index for index in np.argsort(mark.x, kind="stable").tolist() if mark.texts[index]]
    needed = order if mark.categories else [*dict.fromkeys([order[0], order[-1]])]

    def fit() -> None:
        across, down = plot.x_axis.places(mark.x), float(plot.y_axis.places(mark.y))
        sides, drop = np.ones(len(across)), _TICK + 0.6 * face.size + 1
        texts = [(float(x), text) for x, text in zip(across, mark.texts, strict=True)]
        if plot.y_axis.unit > 4.5 * face.size and len(_joined(face, [texts[index] for index in needed])) < len(needed):
            sides[needed[1::2]] = -1
        for side in (1, -1):
            for x, text in _joined(face, [texts[index] for index in needed if sides[index] == side]):
                half = face.width(text) / 2 + 1
                middle = min(max(x, plot.area.left() + half), plot.area.right() - half)
                plot.caption(Label(text, middle, down + side * drop, face))
        for index in (index for index in range(len(texts)) if mark.texts[index] and index not in needed):
            plot.caption(Label(mark.texts[index], across[index], down + drop, face))
        lengths = sides * np.where([bool(text) for text in mark.texts], _TICK, _MINOR_TICK)
        x, y = plot.x_axis.at(across), plot.y_axis.at(down)
        curve.setData(
            np.r_[x.min(), x.max(), np.nan, strokes(x, x)],
            np.r_[y, y, np.nan, strokes(np.full(len(x), y), plot.y_axis.at(down + lengths))],
        )

    plot.fitters.append(fit)


def _joined(face: Face, texts: list[_Text]) -> list[_Text]:
    """From left to right. Those that would overlap become one list, in their order."""
    joined: list[_Text] = []
    for x, text in texts:
        last = x, face.elide(text, 130)
        while joined and last[0] - joined[-1][0] < (face.width(last[1]) + face.width(joined[-1][1])) / 2 + _APART:
            before = joined.pop()
            last = (before[0] + last[0]) / 2, face.elide(f"{before[1]}, {last[1]}", 200)
        joined.append(last)
    return joined
