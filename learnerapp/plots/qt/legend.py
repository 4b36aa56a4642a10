"""The legend: in rows above the plot, in columns beside it, or in one of its corners."""

import re
from dataclasses import dataclass, replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from learnerapp.common.i18n import _
from learnerapp.plots.qt.items import Inert
from learnerapp.plots.qt.look import DASHED, Look, pen
from learnerapp.plots.qt.series import bar_fill, hatch, is_marked, line_dashes, series_color
from learnerapp.plots.qt.symbols import HANDLE, draw_symbol, symbol_of
from learnerapp.plots.qt.text import Face, Label, PlainLabel
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import (
    Bars,
    Bundle,
    Chart,
    Highlight,
    Line,
    Listed,
    Marker,
    Points,
    Reference,
    legend_marks,
)

SWATCH = 18.0
_INDENT = SWATCH + 5
_GAP = 12.0
_NARROW = 450
_LEAST_NAME = 60
"""The room that a name keeps beside its note, unless it needs less."""
_MOST_ENTRIES = 70
"""Beyond this, colors and symbols repeat."""


@dataclass(frozen=True)
class Entries:
    width: float = 0.0
    height: float = 0.0
    swatches: tuple[tuple[Listed, float, float], ...] = ()
    """Each mark, with the middle of its sample."""
    labels: tuple[Label, ...] = ()

    @property
    def whole(self) -> bool:
        """No name is cut short."""
        return all(label.whole in ("", label.text) for label in self.labels)


class Swatch(pg.ItemSample):
    """Its item is a mark, since one item of the plot may draw many series."""

    def __init__(self, mark: Listed, x: float, y: float, chart: Chart, look: Look, parent: pg.LegendItem) -> None:
        super().__init__(mark)
        self._chart, self._look = chart, look
        self.setParentItem(parent)
        self.setPos(QPointF(x, y) - self.boundingRect().center())

    def paint(self, painter: QPainter, *rest: Any) -> None:
        mark, theme, color = self.item, self._look.theme, series_color(self._look, self._chart, self.item)
        sample, square = QLineF(-SWATCH / 2, 0, SWATCH / 2, 0), QRectF(-4.5, -4.5, 9, 9)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(self.boundingRect().center())
        match mark:
            case Points():
                shape, size = symbol_of(theme, mark, 7.5 if self._look.screen else 6)
                draw_symbol(painter, shape, min(size, 11), color)
            case Bars():
                painter.fillRect(square, bar_fill(self._look, mark))
                if theme.gray:
                    hatch(painter, mark, square)
            case Highlight():
                painter.setPen(pen(color, 2))
                painter.drawRect(square)
            case Marker():
                painter.setPen(pen(color, 1.8))
                painter.setBrush(QColor(theme.surface))
                painter.drawPath(HANDLE)
            case Line() if not len(mark.x):
                pass
            case Line():
                painter.setPen(
                    pen(color, 1.8 if self._look.screen else 1.3, line_dashes(self._look, self._chart, mark))
                )
                painter.drawLine(sample)
                if mark.dots or is_marked(self._look, self._chart, mark):
                    draw_symbol(painter, theme.symbol(mark.color), 6, color)
            case _:
                dashes = line_dashes(self._look, self._chart, mark) if isinstance(mark, Bundle) else ()
                dashes = DASHED if isinstance(mark, Reference) else dashes
                painter.setPen(pen(color, 1 if dashes else 1.8, dashes))
                painter.drawLine(sample)


class ChartLegend(Inert, pg.LegendItem):
    """The stock grid can neither wrap, shorten names nor leave entries out, so this places them itself."""

    def __init__(self, parent: pg.PlotItem) -> None:
        self.entries, self.beside = Entries(), False
        self._ground: QColor | None = None
        super().__init__(frame=False)
        self.setParentItem(parent)
        # Or it would keep its size on a page that scales the figure.
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations, False)
        self._parts: list[pg.GraphicsWidget] = []

    @property
    def labels(self) -> list[Label]:
        return [replace(label, x=label.x + self.x(), y=label.y + self.y()) for label in self.entries.labels]

    def fit(self, chart: Chart, look: Look, width: float, height: float) -> None:
        """As rows to go above the plot if the entries are few, and otherwise as columns to go beside it."""
        place, title = chart.style.legend, chart.legend_title
        marks = [] if place == "none" else legend_marks(chart)
        spare = width - height - 20 if chart.equal_aspect else 0
        # Beside a plot one column wide, names would have to be cut short.
        above = place == "above" or (place != "beside" and not look.screen and width < _NARROW and len(marks) <= 12)
        rows = _in_rows(marks, title, look, width, 2 if width < 560 and not above else 1) if marks else Entries()
        self.beside = bool(marks) and not above and (place == "beside" or spare >= 110 or rows is None)
        if self.beside:
            share = (0.4 if chart.equal_aspect else 0.3) if look.screen else 0.45
            rows = _in_columns(marks, title, look, max(share * width, spare), height)
        self.show_entries(rows or _in_columns(marks, title, look, width, 0.45 * height), chart, look)

    def show_entries(self, entries: Entries, chart: Chart, look: Look, ground: QColor | None = None) -> None:
        """With a ground where it lies on the plot."""
        self.prepareGeometryChange()
        self._ground = ground
        if entries != self.entries:
            self.clear()
            self.entries = entries
            self._parts = [PlainLabel(label, look.theme, self) for label in entries.labels]
            self._parts += [Swatch(*swatch, chart, look, self) for swatch in entries.swatches]

    def boundingRect(self) -> QRectF:
        return QRectF(-3, -1, self.entries.width + 6, self.entries.height + 2)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if self._ground:
            painter.setPen(pen("#b4b4b4", 0.6))
            painter.setBrush(self._ground)
            painter.drawRect(self.boundingRect())

    def clear(self) -> None:
        for part in self._parts:
            self.scene().removeItem(part)
        self.entries, self._parts = Entries(), []


def in_a_corner(chart: Chart, look: Look, width: float, height: float) -> Entries:
    return _in_columns(legend_marks(chart), chart.legend_title, look, width, height)


def _in_rows(marks: list[Listed], title: str, look: Look, room: float, most: int) -> Entries | None:
    """Entries one after another, if they fit whole in that many rows."""
    face, pitch = look.small, 16 * look.zoom
    labels = [Label(face.elide(title, room), 0, pitch / 2, face, 0, role=Role.MUTED, whole=title)] if title else []
    swatches = []
    x, y, width = labels[0].box.width() + _GAP if title else 0.0, pitch / 2, 0.0
    for mark in marks:
        needed = _INDENT + face.width(mark.name) + _note_width(_note(mark), face)
        if x + needed > room:
            x, y = 0.0, y + pitch
        if needed > room or y > pitch * most:
            return None
        swatches.append((mark, x + SWATCH / 2, y))
        labels += _entry(mark, face.elide(mark.name, room), _note(mark), x, y, needed, face)
        width = max(width, x + needed)
        x += needed + _GAP
    return Entries(max(width, labels[0].box.width()), y + pitch / 2, tuple(swatches), tuple(labels))


def _in_columns(marks: list[Listed], title: str, look: Look, room: float, height: float) -> Entries:
    """Entries one below another, in further columns where there is room. It says how many did not fit."""
    head, count = 1 if title else 0, min(len(marks), _MOST_ENTRIES + 1)
    pitch = min(18.0 * look.zoom if look.screen else 14.0, max(11.5 * look.zoom, height / (count + head)))
    face = look.small if pitch >= 14 * look.zoom else look.fine
    rows = max(1, int(height / pitch + 1e-6) - head)
    wanted = _INDENT + max(face.width(mark.name) + _note_width(_note(mark), face) for mark in marks[:count])
    columns = max(1, min(-(-count // rows), int((room + _GAP) / (min(wanted, 130) + _GAP))))
    places = min(count, rows * columns)
    shown = marks if len(marks) <= places else marks[: places - 1]
    more = _("and {count} more").format(count=len(marks) - len(shown)) if len(shown) < len(marks) else ""
    width = min(
        max(wanted, face.width(more), min(face.width(title), 120 if look.screen else room)),
        (room + _GAP) / columns - _GAP,
    )
    whole_width = columns * (width + _GAP) - _GAP
    labels = [Label(face.elide(title, whole_width), 0, pitch / 2, face, 0, role=Role.MUTED, whole=title)] * head
    notes = _notes_beside_names(shown, width, face)
    rooms = [width - _INDENT - _note_width(note, face) + 0.01 for note in notes]
    names = face.elide_each([mark.name for mark in shown], min(rooms, default=0))
    names = [
        mark.name if mark.name.isprintable() and face.width(mark.name) <= own else name
        for mark, name, own in zip(shown, names, rooms, strict=True)
    ]
    swatches = []
    for index in range(len(shown) + bool(more)):
        x, y = index // rows * (width + _GAP), (index % rows + head + 0.5) * pitch
        if index < len(shown):
            swatches.append((shown[index], x + SWATCH / 2, y))
            labels += _entry(shown[index], names[index], notes[index], x, y, width, face)
        else:
            labels.append(Label(face.elide(more, width), x, y, face, 0, role=Role.MUTED))
    return Entries(whole_width, (min(rows, count) + head) * pitch, tuple(swatches), tuple(labels))


def _note(mark: Listed) -> str:
    return mark.note if isinstance(mark, Line) else ""


def _note_width(note: str, face: Face) -> float:
    return face.width(note) + 7 if note else 0.0


def _notes_beside_names(marks: list[Listed], width: float, face: Face) -> list[str]:
    """Without their intervals, where those would leave too little of a name to tell the lines apart."""
    crowded = any(
        _INDENT + min(face.width(mark.name), _LEAST_NAME) + _note_width(_note(mark), face) > width + 0.01
        for mark in marks
    )
    return [re.sub(r" ?[(（].*", "", _note(mark)) if crowded else _note(mark) for mark in marks]


def _entry(mark: Listed, name: str, note: str, x: float, y: float, width: float, face: Face) -> list[Label]:
    labels = [Label(name, x + _INDENT, y, face, 0, whole=mark.name)]
    whole = "" if note == _note(mark) else _note(mark)
    return [*labels, Label(note, x + width, y, face, 1, role=Role.MUTED, whole=whole)] if note else labels
