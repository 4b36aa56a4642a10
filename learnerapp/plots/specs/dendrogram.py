"""A tree of merges as brackets, colored by cluster, with its leaves named below it."""

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, literal_choices
from learnerapp.common.types import IntArray
from learnerapp.data.table import Kind
from learnerapp.explore.dendrogram import MIXED, Dendrogram
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.exploring import column_of, label_column
from learnerapp.plots.specs.marks import Axis, Mark, Points, Reference, Segments
from learnerapp.plots.specs.sources import ROW
from learnerapp.study.study import Study

_MOST_LISTED = 4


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
            Points(places.astype(np.float64), np.zeros(len(places)), name, label, rows=rows),
        ]
    merges, between = tree.heights[:, 1], tree.clusters == MIXED
    cut = (merges[between].min() + merges[~between].max(initial=0)) / 2
    return [*marks, Reference(y=float(cut))]


def leaf_label_option(study: Study) -> Parameter:
    """By default a text column that tells nearly all rows apart."""
    table = study.table
    own = (c.name for c in table.columns if c.kind is Kind.CATEGORY and len(c.levels) >= 0.9 * len(table))
    help, choices = N_("The column that names the rows."), (ROW, *literal_choices(table.names))
    return Parameter("leaf_label", N_("Label by"), help, "choice", next(own, ROW.id), choices=choices)


def leaf_axis(study: Study, tree: Dendrogram, column: str) -> Axis:
    """A leaf lists a few rows by name, and else counts them. A number is followed by the class that they share."""
    table, label = study.table, label_column(study)
    group = column_of(study, label) if label else None
    group = group if group and group.kind is Kind.CATEGORY else None

    def name(rows: IntArray) -> str:
        if column != ROW.id and len(rows) <= _MOST_LISTED:
            return ", ".join(table.column(column).typed(row) or "–" for row in np.sort(rows).tolist())
        text = _("Row {number}").format(number=table.row_number(rows[0]))
        shared = group.text(int(rows[0])) if group and len(np.unique(group.values[rows])) == 1 else ""
        counted = _("{count} rows").format(count=len(rows))
        return " · ".join(filter(None, (text if len(rows) == 1 else counted, shared)))

    return Axis(categories=tuple(map(name, tree.leaves)), limits=(-1, len(tree.leaves)))


def _brackets(tree: Dendrogram, label: int) -> Segments:
    y, x = tree.heights[tree.clusters == label], tree.places[tree.clusters == label]
    color = Role.MUTED if label == MIXED else label
    return Segments(x[:, :-1].ravel(), y[:, :-1].ravel(), x[:, 1:].ravel(), y[:, 1:].ravel(), color=color)
