"""Charts that use the marks in ways that the catalogue's own do not, and charts of the largest sizes."""

import numpy as np

from learnerapp.plots.specs import marks
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, ColorScale

X, Y, HIDDEN = Axis("x"), Axis("y"), Axis(hidden=True)
MARKUP = "<=50K <b>&amp;"


def plain(*drawn, x=X, y=Y, **more):
    return Chart("Title", x, y, drawn, **more)


def marked_up():
    """Every text would be changed by being read as HTML."""
    parts = ("title", "sub", "foot", "x", "y", "legend", "name", "note", "bar", "tick", "caption")
    title, sub, foot, x, y, legend, name, note, bar, tick, caption = (f"{MARKUP} {part}" for part in parts)
    few = np.arange(3.0)
    drawn = marks.Line(few, few, name, note=note), marks.Points(few, few, values=few, captions=(caption,) * 3)
    axes = Axis(x, categories=(tick, "b", "c")), Axis(y)
    return Chart(title, *axes, drawn, sub, foot, ColorScale(bar, 0, 2), legend_title=legend)


def tree(depth):
    nodes = np.arange(2**depth - 1)
    level = np.log2(nodes + 1).astype(int)
    x = (nodes + 1.5 - 2**level) * 2.0 ** (depth - 1 - level)
    leaf = level == depth - 1
    texts = tuple(
        f"{'好瓜' if end else 'Petal length < 2.45'}\n{150 >> at} rows" for end, at in zip(leaf, level, strict=True)
    )
    colors = tuple(int(node % 3) if end else Role.MUTED for node, end in zip(nodes, leaf, strict=True))
    boxes = marks.Boxes(x, level * 1.0, texts, (nodes - 1) // 2, colors, tuple("yes" if n % 2 else "no" for n in nodes))
    return plain(boxes, x=HIDDEN, y=Axis(hidden=True, reversed=True))


def heat_map(size):
    names = tuple(f"{400 + index} nm" for index in range(size))
    values = np.cos(np.subtract.outer(np.arange(size), np.arange(size)) * 4 / size)
    axes = {"x": Axis(categories=names), "y": Axis(categories=names, reversed=True)}
    scale = ColorScale("Correlation", -1, 1, diverging=True)
    return plain(marks.Heatmap(values, format=".2f"), **axes, scale=scale, equal_aspect=True)


def many_bars(count):
    values = np.random.default_rng(0).exponential(size=count)
    bars = marks.Bars(np.arange(count) * 1.0, values, horizontal=True, low=0.9 * values, high=1.1 * values)
    return plain(bars, y=Axis(categories=tuple(f"gene {index}" for index in range(count)), reversed=True))


def cloud(count):
    points = np.random.default_rng(0).normal(size=(3, 2, count // 3))
    return plain(*(marks.Points(x + 1.5 * i, y + i % 2, f"Series {i}", i) for i, (x, y) in enumerate(points)))


def gallery():
    random = np.random.default_rng(0)
    x, grid, spokes = np.logspace(-3, 3, 13), random.random((5, 6)), random.normal(size=(2, 6))
    y, few = 0.9 - np.log10(x) ** 2 / 40, np.arange(4.0)
    return {
        "log": plain(
            marks.Line(x, y, "Score", 0, y - 0.03, y + 0.03, dots=True),
            marks.Line(x, np.maximum.accumulate(y), "Best so far", 1, steps=True, dashed=True),
            marks.Points(x[6:7], y[6:7], "Best", Role.ERROR, symbol="star"),
            x=Axis("Box constraint", log=True),
            y=Axis("Accuracy", percent=True),
        ),
        "grid": plain(
            marks.Heatmap(grid, format=".1%", keys=np.arange(30).reshape(5, 6)),
            marks.Highlight(2, 3, "Best"),
            x=Axis("Box", categories=("0.001", "0.01", "0.1", "1", "10", "100")),
            y=Axis("Scale", categories=tuple("abcde")),
            scale=ColorScale("Accuracy", 0, 1, percent=True),
        ),
        "loadings": plain(
            marks.Points(*random.normal(size=(2, 80)), values=random.random(80)),
            marks.Segments(
                *np.zeros((2, 6)), *2 * spokes, color=Role.TEXT, arrows=True, captions=tuple("色根声纹脐触")
            ),
            scale=ColorScale("Value", 0, 1, ends=("Low", "High")),
            equal_aspect=True,
        ),
        "grouped": plain(
            *(marks.Bars(few, few - i, f"Cluster {i}", i, captions=tuple("wxyz")) for i in range(3)),
            marks.Reference(y=0.0),
            x=Axis(categories=("Sepal length", "Sepal width", "Petal length", "Petal width")),
        ),
        "tree": tree(4),
        "deep tree": tree(9),
        "heat map": heat_map(500),
        "bars": many_bars(5000),
        "cloud": cloud(100_000),
    }
