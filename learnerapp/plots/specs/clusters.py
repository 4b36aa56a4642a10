"""Four views of one clustering: the rows, the tree of merges, the silhouettes and the profiles."""

from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete, literal_choices
from learnerapp.common.types import FloatArray
from learnerapp.data.table import Kind
from learnerapp.explore.cluster_options import (
    CLUSTER_PARAMETERS,
    CLUSTERS,
    DBSCAN,
    DISTANCE,
    HIERARCHICAL,
    LEAVES,
    LINKAGE,
    METHOD,
    grouping_of,
    values_of,
)
from learnerapp.explore.clustering import NOISE, Clustering, cluster, with_clusters
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.dendrogram import leaf_axis, leaf_label_option, tree_marks
from learnerapp.plots.specs.exploring import (
    MOST_SERIES,
    column_of,
    component_axis,
    footnote,
    space_of,
    space_options,
    table_subtitle,
)
from learnerapp.plots.specs.marks import Axis, Bars, Chart, ColorScale, Heatmap, Line, Mark, Points, show_number
from learnerapp.plots.specs.sources import gap_note

_COMPONENTS = (Choice(":pc1", N_("First principal component")), Choice(":pc2", N_("Second principal component")))
_TRAITS = Parameter(
    "traits", N_("Columns shown"), N_("How many to show, of those that differ most."), "integer", 15, low=1, high=500
)
_ADVICE = ("all-noise", "one-cluster", "weak-clusters", "outlier-clusters")
_TREE_PARAMETERS = (replace(CLUSTERS, only_when=None), DISTANCE, replace(LINKAGE, only_when=None))


def _options(view: View) -> tuple[Parameter, ...]:
    return *CLUSTER_PARAMETERS, *space_options(view)


def _settings(view: View) -> Settings:
    return values_of(_options(view), view.options)


def _request(view: View) -> Request:
    study, settings = view.study, _settings(view)
    space, grouping = space_of(view, settings), grouping_of({**view.options, **settings})
    described = (column_of(study, study.setup.response),) if study.setup.response else ()
    key = (space, grouping, study.setup.response, study.task)
    return Request(key, Call(cluster, study.table, space, grouping, described, job_progress))


def _chart(view: View, title: str, x: Axis, y: Axis, marks: list[Mark], *notes: str) -> Chart:
    found: Clustering = view.analysis
    settings, partition = _settings(view), found.partition
    method = (LINKAGE if settings["method"] == HIERARCHICAL else METHOD).id
    names = [p.show(settings[p.id]) for p in CLUSTER_PARAMETERS if p.id in (method, DISTANCE.id)]
    facts = []
    if partition.radius is not None:
        facts.append(_("Radius: {radius}.").format(radius=show_number(partition.radius)))
    elif settings["clusters"] is None:
        facts.append(_("The best silhouette is that of {count} clusters.").format(count=partition.count))
    if not np.isnan(partition.silhouette):
        facts.append(_("Mean silhouette: {score}.").format(score=f"{partition.silhouette:.3f}"))
    subtitle = table_subtitle(view, settings, *names)
    told = [notice for notice in found.notices if notice.id not in _ADVICE]
    advice = footnote(notice for notice in found.notices if notice.id in _ADVICE)
    return Chart(title, x, y, tuple(marks), subtitle, footnote(told, *facts, *notes), advice=advice)


def _name(found: Clustering, label: int) -> str:
    return f"{label + 1} (n = {found.partition.sizes[label]})"


def _map_options(view: View) -> tuple[Parameter, ...]:
    choices = _COMPONENTS + literal_choices(c.name for c in view.study.table.columns if c.kind is not Kind.CATEGORY)
    return (
        *_options(view),
        Parameter("x", N_("X axis"), N_("What runs from left to right."), "choice", ":pc1", choices=choices),
        Parameter("y", N_("Y axis"), N_("What runs from bottom to top."), "choice", ":pc2", choices=choices),
    )


def _along(view: View, name: str) -> tuple[Axis, FloatArray]:
    plane, ids = view.analysis.plane, [choice.id for choice in _COMPONENTS]
    if name not in ids:
        column = view.study.table.column(name)
        return Axis(column.label, dates=column.kind is Kind.DATE), column.values
    if ids.index(name) >= len(plane.shares):
        return Axis(_("Row number"), whole=True), view.study.table.row_numbers().astype(np.float64)
    return component_axis(plane, ids.index(name)), plane.scores[:, ids.index(name)]


def _map(view: View) -> Chart:
    options: Settings = complete(_map_options(view), view.options)
    found: Clustering = view.analysis
    (x_axis, x), (y_axis, y) = _along(view, options["x"]), _along(view, options["y"])
    labels, marks = found.partition.labels, list[Mark]()
    for label in range(min(found.partition.count, MOST_SERIES)):
        rows = np.flatnonzero(labels == label)
        marks.append(Points(x[rows], y[rows], _name(found, label), label, rows=rows))
    if len(rows := np.flatnonzero(labels >= MOST_SERIES)):
        marks.append(Points(x[rows], y[rows], f"{_('Smaller clusters')} (n = {len(rows)})", Role.TEXT, rows=rows))
    if len(rows := np.flatnonzero(labels == NOISE)):
        marks.append(Points(x[rows], y[rows], f"{_('Noise')} (n = {len(rows)})", Role.MUTED, None, "cross", rows))
    return replace(_chart(view, _("Clusters"), x_axis, y_axis, marks, gap_note(x, y)), legend_title=_("Cluster"))


def _silhouette(view: View) -> Chart:
    found: Clustering = view.analysis
    partition, y_axis = found.partition, Axis(_("Mean silhouette"))
    if np.isnan(partition.silhouette):
        raise InputError("chart-needs-clusters", "This plot needs at least two clusters. Try another radius.")
    if not partition.tried:
        labels, numbers = partition.labels[partition.sample], range(partition.count)
        means = np.array([partition.silhouettes[labels == label].mean() for label in numbers])
        bars = Bars(np.arange(1.0, len(means) + 1), means, labels=tuple(_name(found, label) for label in numbers))
        return _chart(view, _("Silhouette"), Axis(_("Cluster"), whole=True), y_axis, [bars])
    return _by_count(view, _("Silhouette"), y_axis, partition.tried)


def _elbow_options(view: View) -> tuple[Parameter, ...]:
    """DBSCAN is not told a number of clusters."""
    method = replace(METHOD, choices=tuple(choice for choice in METHOD.choices if choice.id != DBSCAN))
    return method, CLUSTERS, DISTANCE, LINKAGE, *space_options(view)


def _elbow(view: View) -> Chart:
    return _by_count(view, _("Elbow plot"), Axis(_("Within-cluster sum of squares")), view.analysis.partition.within)


def _by_count(view: View, title: str, y_axis: Axis, by_count: dict[int, float]) -> Chart:
    counts, values = np.array(sorted(by_count.items())).T
    chosen = counts == view.analysis.partition.count
    ring = Points(counts[chosen], values[chosen], _("In use"), 1, symbol="ring")
    return _chart(
        view, title, Axis(_("Number of clusters"), whole=True), y_axis, [Line(counts, values, dots=True), ring]
    )


def _profile(view: View) -> Chart:
    options: Settings = complete((*_options(view), _TRAITS), view.options)
    found: Clustering = view.analysis
    profile, labels, count = found.profile, found.partition.labels, found.partition.count
    if not count:
        raise InputError.of(found.notices[-1])
    shown, rows = slice(options["traits"]), np.flatnonzero(labels != NOISE)
    names = tuple(trait.name for trait in profile.traits[shown])
    cells = Heatmap(
        profile.means[shown], _("Mean"), ".4g", profile.deviations[shown], rows=rows, row_cells=labels[rows]
    )
    part = _("The {count} that differ most, of {total}.").format(count=len(names), total=len(profile.traits))
    chart = _chart(
        view,
        _("Cluster profiles"),
        Axis(_("Cluster"), categories=tuple(_name(found, label) for label in range(count))),
        Axis(categories=names, reversed=True),
        [cells],
        _("The numbers are means in the original units."),
        part if len(names) < len(profile.traits) else "",
    )
    return replace(chart, scale=ColorScale(_("Standard deviations from the overall mean"), -2, 2, diverging=True))


def _as_tree(view: View) -> View:
    return replace(view, options={**view.options, METHOD.id: HIERARCHICAL})


def _dendrogram(view: View) -> Chart:
    partition = view.analysis.partition
    tree, names = partition.dendrogram, [_name(view.analysis, label) for label in range(partition.count)]
    label = str(values_of((leaf_label_option(view.study),), view.options)["leaf_label"])
    marks, leaves = tree_marks(tree, partition.labels, names), leaf_axis(view.study, tree, label)
    top = _("Only the top {count} branches are drawn.").format(count=len(tree.leaves))
    note = top if len(tree.leaves) < len(partition.sample) else ""
    chart = _chart(_as_tree(view), _("Dendrogram"), leaves, Axis(_("Linkage distance")), marks, note)
    return replace(chart, legend_title=_("Cluster"))


CLUSTER_MAP = Drawing(
    _map,
    options=_map_options,
    request=_request,
    annotated=lambda view: with_clusters(view.study.table, view.analysis.partition),
)
DENDROGRAM = replace(
    CLUSTER_MAP,
    build=_dendrogram,
    options=lambda view: (*_TREE_PARAMETERS, *space_options(view), leaf_label_option(view.study), LEAVES),
    request=lambda view: _request(_as_tree(view)),
)
ELBOW = replace(CLUSTER_MAP, build=_elbow, options=_elbow_options)
SILHOUETTE = replace(CLUSTER_MAP, build=_silhouette, options=_options)
CLUSTER_PROFILE = replace(CLUSTER_MAP, build=_profile, options=lambda view: (*_options(view), _TRAITS))
