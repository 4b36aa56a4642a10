"""The plots of the Explain and Explore tabs, from real models and tables."""

from dataclasses import replace

import numpy as np
import pytest

from learnerapp.common.errors import InputError
from learnerapp.common.parameters import complete
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.table import Kind
from learnerapp.explain.shapley import explain_row
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import CHARTS, find_chart
from learnerapp.plots.specs.marks import Bars, Bundle, Points, Reference
from learnerapp.plots.specs.tabulate import chart_table
from learnerapp.plots.specs.waterfall import row_chart
from tests.explain.explained import analyzed, blobs, chart_of, explored, linear_table, table_of, trained
from tests.plots.specs.studies import make_study, marks_of

EXPLAIN, EXPLORE = ([kind.id for kind in CHARTS if kind.tab == tab] for tab in ("explain", "explore"))


@pytest.fixture(scope="module")
def studies():
    """The made-up tables have gaps, a category, a date and rows with no response."""
    return {
        "linear": trained(linear_table(40), "linear"),
        "classes": trained(make_study(3, rows=40).table, "fine-tree", test_share=0.2),
        "baseline": trained(
            table_of(x=np.arange(20) ** 2, z=np.arange(20) % 3, y=(np.arange(20) % 2, "ab")), "baseline"
        ),
        "explored": explored(blobs((15, 10, 8))),
    }


CASES = [(name, id) for name in ("linear", "classes", "baseline") for id in EXPLAIN]
CASES += [(name, id) for name in ("classes", "explored") for id in EXPLORE]


@pytest.mark.parametrize(("name", "id"), CASES)
def test_every_choice_gives_a_chart_with_data_or_a_reason(studies, name, id):
    study, kind = studies[name], find_chart(id)
    view = View(study, study.cards[0] if study.cards else None)
    parameters, results = kind.drawing.options(view), {}
    variants = [{}, *({p.id: choice.id} for p in parameters for choice in p.choices[:7])]
    for options in variants + [{p.id: not p.default} for p in parameters if p.type == "switch"]:
        view = replace(view, options=complete(parameters, options))
        key = kind.drawing.request(view).key
        try:
            results[key] = results.get(key) or analyzed(id, study, **view.options).analysis
            chart = kind.drawing.build(replace(view, analysis=results[key]))
        except InputError as reason:
            assert options
            assert reason.message.id in ("chart-needs-clusters", "chart-needs-positive", "undefined-metric")
        else:
            assert chart.title
            assert len(chart_table(chart)) > 0


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("classes", ["shapley-importance", "shapley-summary", "shapley-dependence"]),
        ("explored", ["pca-scree", "pca-scores", "pca-loadings"]),
        ("explored", ["clusters", "dendrogram", "elbow", "silhouette", "cluster-profile"]),
    ],
)
def test_related_charts_share_one_computation(studies, name, ids):
    study = studies[name]
    view = View(study, study.cards[0] if study.cards else None, options={"method": "hierarchical"})
    assert (
        len({(request.call.function, request.key) for request in (find_chart(id).drawing.request(view) for id in ids)})
        == 1
    )


@pytest.mark.parametrize("id", ["importance", "shapley-importance", "shapley-summary"])
def test_predictors_are_sorted_by_their_true_effect(studies, id):
    assert chart_of(id, studies["linear"]).y.categories == ("a", "site", "b", "noise0")


def test_points_and_curves_carry_their_table_rows(studies):
    study = studies["linear"]
    a, y = study.table.column("a").values, study.table.column("y").values
    (points,) = marks_of(chart_of("shapley-dependence", study), Points)
    assert points.x == pytest.approx(a[points.rows])
    (swarm,) = marks_of(chart_of("shapley-summary", study, shown=1), Points)
    assert swarm.x == pytest.approx(3 * (a[swarm.rows] - a[1:].mean()), abs=1e-6)
    (curves,) = marks_of(chart_of("dependence", study), Bundle)
    assert curves.y[:, 0] == pytest.approx(y[curves.rows] + 3 * (curves.x[0] - a[curves.rows]), abs=1e-6)


def test_a_waterfall_leads_from_the_average_to_the_prediction(studies):
    study = studies["linear"]
    card, row = study.cards[0], np.array([np.nan, 3, 5, 1])
    chart = row_chart(study, card, explain_row(study.problem, card.fitted, study.decision(card), row), count=2)
    assert chart.y.categories == ("a = 3", "site = North", "Other predictors (2)")
    average, own = (line.x for line in marks_of(chart, Reference))
    assert (average, own) == pytest.approx((study.dataset.y.mean(), 3))
    steps = sorted(
        step for bars in marks_of(chart, Bars) for step in zip(bars.positions, bars.base, bars.values, strict=True)
    )
    ends = [average, *(start + size for _place, start, size in steps)]
    assert ends == pytest.approx([*(start for _place, start, _size in steps), own])


def test_importance_without_held_out_rows_says_so():
    chart = chart_of("importance", trained(linear_table(), "linear", scheme=Scheme(Method.RESUBSTITUTION)))
    assert chart.subtitle.endswith("Training data")
    assert "No rows were held out" in chart.footnote


def test_a_predictor_that_the_model_does_not_use_is_said_to_have_no_effect():
    study = trained(linear_table(30), "linear", {"select": "ftest", "top": 1})
    assert "makes no difference" in chart_of("dependence", study, predictor="noise0").advice
    with pytest.raises(InputError, match="noise0"):
        chart_of("shapley-dependence", study, predictor="noise0")


def test_the_correlation_map_has_a_numeric_response_and_no_categories(studies):
    assert chart_of("correlation", studies["linear"]).x.categories == ("noise0", "a", "b", "y")
    with pytest.raises(InputError, match="two numeric"):
        chart_of("correlation", explored(table_of(a=[1, 2, 3], b=([0, 1, 0], "xy"))))


def test_a_label_column_colors_the_scores_and_takes_no_part_in_them(studies):
    study = studies["explored"]
    assert [(p.name, len(p.rows)) for p in chart_of("pca-scores", study).marks] == [("G0", 15), ("G1", 10), ("G2", 8)]
    assert analyzed("pca-scores", study).analysis.names == ("x0", "x1", "x2", "x3")
    with pytest.raises(InputError, match="only 4"):
        chart_of("pca-scores", study, component_y=5)


def test_labels_and_scores_are_appended_to_the_table(studies):
    study = studies["explored"]
    labelled = find_chart("clusters").drawing.annotated(analyzed("clusters", study))
    assert labelled.names == (*study.table.names, "cluster")
    assert (labelled.columns[-1].kind, labelled.columns[-1].levels) == (Kind.CATEGORY, ("1", "2", "3"))
    assert np.array_equal(labelled.columns[-1].values, study.table.column("group").values)
    view = analyzed("pca-scores", study, component_y=4, color=":none")
    scored, (points,) = (
        find_chart("pca-scores").drawing.annotated(view),
        find_chart("pca-scores").drawing.build(view).marks,
    )
    assert np.array_equal(scored.column("PC4").values, points.y)


def test_a_dendrogram_names_its_rows_or_counts_those_of_its_branches(studies):
    chart = chart_of("dendrogram", studies["explored"], leaves=200)
    for leaves, group in zip(marks_of(chart, Points), ("G0", "G1", "G2"), strict=True):
        assert [chart.x.show(place) for place in leaves.x] == [f"Row {row + 1} · {group}" for row in leaves.rows]
    branches = chart_of("dendrogram", explored(blobs((150, 100)))).x.categories
    assert len(branches) == 25
    assert sum(int(name.split()[0]) if name[0].isdigit() else 1 for name in branches) == 250
    named = explored(table_of(x=[1, 2, 3, 21, 22, 24], site=(range(6), "abcdef")))
    assert set(chart_of("dendrogram", named, leaves=2).x.categories) == {"a, b, c", "d, e, f"}


def test_a_single_column_and_a_clustering_of_noise_alone_are_drawn():
    study = explored(table_of(x=[1, 2, 3, 21, 22, 24]))
    assert [points.rows.tolist() for points in chart_of("clusters", study).marks] == [[0, 1, 2], [3, 4, 5]]
    assert "Every row is noise" in chart_of("clusters", study, method="dbscan", radius=1e-3).advice
    with pytest.raises(InputError, match="Every row is noise"):
        chart_of("cluster-profile", study, method="dbscan", radius=1e-3)
