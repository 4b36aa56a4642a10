"""A tree of merges as brackets, colored by cluster, with its leaves named down the side."""

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.types import IntArray
from learnerapp.data.table import Kind
from learnerapp.explore.dendrogram import MIXED, Dendrogram
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.exploring import column_of, label_column
from learnerapp.plots.specs.marks import Axis, Mark, Points, Reference, Segments
from learnerapp.study.study import Study


def tree_marks(tree: Dendrogram, labels: IntArray, names: list[str]) -> list[Mark]:
    """`labels` are the clusters of the table's rows, and `names` those of the clusters."""
    firsts = np.array([rows[0] for rows in tree.leaves])
    whole_rows = all(len(rows) == 1 for rows in tree.leaves)
    marks: list[Mark] = [_brackets(tree, MIXED)]
    for label, name in enumerate(names):
        places = np.flatnonzero(labels[firsts] == label)
        rows = firsts[places] if whole_rows else None
        marks += [
            _brackets(tree, label),
            Points(np.zeros(len(places)), places.astype(np.float64), name, label, rows=rows),
        ]
    merges, between = tree.heights[:, 1], tree.clusters == MIXED
    cut = (merges[between].min() + merges[~between].max(initial=0)) / 2
    return [*marks, Reference(x=float(cut))]


def leaf_axis(study: Study, tree: Dendrogram) -> Axis:
    """A row goes by its name where a text column tells all rows apart, and otherwise by its number and label."""
    table, label = study.table, label_column(study)
    own = next((c for c in table.columns if c.kind is Kind.CATEGORY and len(c.levels) == len(table)), None)
    group = column_of(study, label) if label else None

    def name(rows: IntArray) -> str:
        if len(rows) > 1:
            return _("{count} rows").format(count=len(rows))
        number, row = _("Row {number}").format(number=table.row_number(rows[0])), int(rows[0])
        return own.text(row) if own else " · ".join(filter(None, (number, group.text(row) if group else "")))

    return Axis(reversed=True, categories=tuple(map(name, tree.leaves)), limits=(-1, len(tree.leaves)))


def _brackets(tree: Dendrogram, label: int) -> Segments:
    x, y = tree.heights[tree.clusters == label], tree.places[tree.clusters == label]
    color = Role.MUTED if label == MIXED else label
    return Segments(x[:, :-1].ravel(), y[:, :-1].ravel(), x[:, 1:].ravel(), y[:, 1:].ravel(), color=color)
