"""The top of a tree of merges, laid out for drawing."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray, IntArray

MIXED = -1
_MOST_ROWS = 55
"""As many as can be labeled across a page."""
_BRANCHES = 25
"""Of a longer table: as many as can be labeled on a small screen."""


@dataclass(frozen=True, eq=False)
class Dendrogram:
    places: FloatArray
    """Merges by the four corners of their brackets. Leaves stand at 0, 1, 2 and so on."""
    heights: FloatArray
    clusters: IntArray
    """The cluster within which each merge lies, or MIXED."""
    leaves: tuple[IntArray, ...]
    """The table rows under each leaf."""


def dendrogram_of(tree: FloatArray, labels: IntArray, rows: IntArray, most: int | None) -> Dendrogram:
    """`tree` is SciPy's linkage of the table's `rows`. Where they are over `most`, a leaf may be a whole branch."""
    from scipy.cluster import hierarchy

    clusters = labels.tolist()
    for left, right in tree[:, :2].astype(np.int64).tolist():
        clusters.append(clusters[left] if clusters[left] == clusters[right] else MIXED)
    most = most or (_MOST_ROWS if len(rows) <= _MOST_ROWS else _BRANCHES)
    shown = min(len(rows), max(most, int(labels.max()) + 1))
    drawn = hierarchy.dendrogram(tree, shown, "lastp", no_plot=True, link_color_func=lambda node: str(clusters[node]))
    nodes = hierarchy.to_tree(tree, rd=True)[1]
    return Dendrogram(
        (np.array(drawn["icoord"]) - 5) / 10,
        np.array(drawn["dcoord"]),
        np.array(drawn["color_list"]).astype(np.int64),
        tuple(rows[nodes[leaf].pre_order()] for leaf in drawn["leaves"]),
    )
