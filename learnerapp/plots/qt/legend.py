"""Laying out the legend, always outside the plot."""

from dataclasses import dataclass, replace

from learnerapp.common.i18n import _
from learnerapp.plots.qt.text import FINE, SMALL, Face, Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Bars, Bundle, Chart, Highlight, Line, Marker, Points, Reference, Segments

Listed = Line | Bundle | Points | Bars | Highlight | Reference | Segments | Marker
SWATCH = 18.0
_INDENT = SWATCH + 5
_GAP = 12.0


@dataclass(frozen=True)
class Legend:
    width: float = 0.0
    height: float = 0.0
    swatches: tuple[tuple[Listed, float, float], ...] = ()
    """Each mark, with the middle of its sample."""
    labels: tuple[Label, ...] = ()

    def moved(self, right: float, down: float) -> "Legend":
        swatches = tuple((mark, x + right, y + down) for mark, x, y in self.swatches)
        labels = tuple(replace(label, x=label.x + right, y=label.y + down) for label in self.labels)
        return replace(self, swatches=swatches, labels=labels)


def listed_marks(chart: Chart) -> list[Listed]:
    named = [mark for mark in chart.marks if isinstance(mark, Listed) and mark.name]
    return [mark for mark in named if not isinstance(mark, Points | Bundle) or mark.in_legend]


def row_legend(marks: list[Listed], title: str, room: float, most: int) -> Legend | None:
    """Entries one after another, if they fit whole in that many rows."""
    labels = [Label(SMALL.elide(title, room), 0, 8, anchor=0, role=Role.MUTED)] if title else []
    swatches = []
    x, y, width = labels[0].box.width() + _GAP if title else 0.0, 8.0, 0.0
    for mark in marks:
        needed = _INDENT + SMALL.width(mark.name) + _note_width(mark, SMALL)
        if x + needed > room:
            x, y = 0.0, y + 16
        if needed > room or y > 16 * most:
            return None
        swatches.append((mark, x + SWATCH / 2, y))
        labels += _entry(mark, SMALL.elide(mark.name, room), x, y, needed, SMALL)
        width = max(width, x + needed)
        x += needed + _GAP
    return Legend(max(width, labels[0].box.width()), y + 8, tuple(swatches), tuple(labels))


def column_legend(marks: list[Listed], title: str, room: float, height: float) -> Legend:
    """Entries one below another, in further columns where there is room. It says how many did not fit."""
    head = 1 if title else 0
    pitch = min(18.0, max(11.5, height / (len(marks) + head)))
    face = SMALL if pitch >= 14 else FINE
    rows = max(1, int(height / pitch + 1e-6) - head)
    wanted = _INDENT + max(face.width(mark.name) + _note_width(mark, face) for mark in marks[:200])
    columns = max(1, min(-(-len(marks) // rows), int((room + _GAP) / (min(wanted, 130) + _GAP))))
    shown = marks if len(marks) <= rows * columns else marks[: rows * columns - 1]
    more = _("and {count} more").format(count=len(marks) - len(shown)) if len(shown) < len(marks) else ""
    width = min(max(wanted, face.width(more), min(face.width(title), 120)), (room + _GAP) / columns - _GAP)
    whole_width = columns * (width + _GAP) - _GAP
    labels = [Label(face.elide(title, whole_width), 0, pitch / 2, face, 0, role=Role.MUTED, whole=title)] * head
    notes = max((_note_width(mark, face) for mark in shown), default=0)
    names = face.elide_each([mark.name for mark in shown], width - _INDENT - notes + 0.01)
    names = [mark.name if _fits(mark, width, face) else name for mark, name in zip(shown, names, strict=True)]
    swatches = []
    for index in range(len(shown) + bool(more)):
        x, y = index // rows * (width + _GAP), (index % rows + head + 0.5) * pitch
        if index < len(shown):
            swatches.append((shown[index], x + SWATCH / 2, y))
            labels += _entry(shown[index], names[index], x, y, width, face)
        else:
            labels.append(Label(face.elide(more, width), x, y, face, 0, role=Role.MUTED))
    return Legend(whole_width, (min(rows, len(marks)) + head) * pitch, tuple(swatches), tuple(labels))


def _note(mark: Listed) -> str:
    return mark.note if isinstance(mark, Line) else ""


def _note_width(mark: Listed, face: Face) -> float:
    return face.width(_note(mark)) + 7 if _note(mark) else 0.0


def _fits(mark: Listed, width: float, face: Face) -> bool:
    return mark.name.isprintable() and _INDENT + face.width(mark.name) + _note_width(mark, face) <= width + 0.01


def _entry(mark: Listed, name: str, x: float, y: float, width: float, face: Face) -> list[Label]:
    labels = [Label(name, x + _INDENT, y, face, 0, whole=mark.name)]
    return [*labels, Label(_note(mark), x + width, y, face, 1, role=Role.MUTED)] if _note(mark) else labels
