"""A drawing of a single decision tree."""

from dataclasses import dataclass, field, replace

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, complete
from learnerapp.explain.tree_rules import Condition, Membership, TreeReader
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.colors import Color, Role
from learnerapp.plots.specs.marks import Axis, Boxes, Chart
from learnerapp.plots.specs.sources import sentences, trained_card
from learnerapp.study.latest_fit import latest_pipeline, latest_problem, which_fit

_MOST_BOXES = 1000
_LONGEST_LINE = 24
_LEVEL_LINES = 3
_DEPTH = Parameter(
    "depth",
    N_("Levels shown"),
    N_("How many splits deep the drawing goes. Zoom in to read a large tree."),
    "integer",
    4,
    low=1,
    high=50,
)


@dataclass
class _Box:
    node: int
    depth: int = 0
    parent: int = -1
    caption: str = ""
    question: str = ""
    abridged: bool = False
    children: list["_Box"] = field(default_factory=list)
    x: float = 0.0


def _build(view: View) -> Chart:
    card, study = trained_card(view), view.study
    pipeline = latest_pipeline(card)
    reader = TreeReader(latest_problem(study, card).dataset, pipeline, study.decision(card))
    boxes = _unfold(reader, complete([_DEPTH], view.options)["depth"])
    _place(boxes[0], 0)
    mark = Boxes(
        np.array([box.x for box in boxes]),
        np.array([-float(box.depth) for box in boxes]),
        tuple(_text(reader, box) for box in boxes),
        np.array([box.parent for box in boxes]),
        tuple(_color(reader, box, bool(study.dataset.classes)) for box in boxes),
        tuple(box.caption for box in boxes),
    )
    total = len(reader.tree.columns)
    part = _("{shown} of {total} nodes are shown; dots mark where the tree goes on.")
    components = _("PC1, PC2 and so on are the principal components of the numeric predictors.")
    return Chart(
        _("Decision tree"),
        Axis(hidden=True),
        Axis(hidden=True),
        (mark,),
        card.title,
        sentences(
            _("Fitted on {count} rows.").format(count=len(latest_problem(study, card).split.rows)),
            _("n is the number of training rows that reach a node."),
            part.format(shown=len(boxes), total=total) if len(boxes) < total else "",
            _("The rules name every level of a long set.") if any(box.abridged for box in boxes) else "",
            components if pipeline.preparation.mixed else "",
        ),
        advice=str(which_fit(study, card)) if study.has_test_rows else "",
    )


def _unfold(reader: TreeReader, depth: object) -> list[_Box]:
    """Level by level."""
    boxes = [_Box(0)]
    for index, box in enumerate(boxes):
        if box.depth == depth or len(boxes) >= _MOST_BOXES:
            break
        if not reader.is_leaf(box.node):
            (yes, condition), (no, _opposite) = reader.branches(box.node)
            box.question, box.abridged = _question(condition)
            box.children = [_Box(yes, box.depth + 1, index, _("Yes")), _Box(no, box.depth + 1, index, _("No"))]
            boxes += box.children
    return boxes


def _question(condition: Condition) -> tuple[str, bool]:
    """In short lines, since a long one is cut at its end; and whether levels were left out."""
    if len(str(condition)) <= _LONGEST_LINE:
        return str(condition), False
    lines: list[list[str]] = []
    if isinstance(condition, Membership):
        for label in condition.labels:
            if lines and len(", ".join([*lines[-1], label])) <= _LONGEST_LINE:
                lines[-1].append(label)
            else:
                lines.append([label])
        texts = [", ".join(line) for line in lines]
        if len(lines) > _LEVEL_LINES:
            texts[_LEVEL_LINES - 1 :] = [_("and {count} more").format(count=sum(map(len, lines[_LEVEL_LINES - 1 :])))]
        condition = replace(condition, labels=(",\n".join(texts),))
    return str(condition).replace(f"{condition.name} ", f"{condition.name}\n", 1), len(lines) > _LEVEL_LINES


def _place(box: _Box, free: int) -> int:
    """Leaves stand side by side from `free` on, and parents midway over their children. Gives the next free place."""
    if not box.children:
        box.x = free
        return free + 1
    for child in box.children:
        free = _place(child, free)
    box.x = (box.children[0].x + box.children[1].x) / 2
    return free


def _text(reader: TreeReader, box: _Box) -> str:
    more = "" if box.children or reader.is_leaf(box.node) else " …"
    return f"{box.question or reader.answer(box.node)}\nn = {reader.tree.rows[box.node]}{more}"


def _color(reader: TreeReader, box: _Box, classes: bool) -> Color:
    if box.children:
        return Role.MUTED
    return int(reader.predicted[box.node]) if classes else Role.ACCENT


TREE = Drawing(_build, options=lambda view: (_DEPTH,))
