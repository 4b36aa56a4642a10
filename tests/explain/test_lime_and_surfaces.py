"""LIME and two-predictor dependence, on models whose answers are known and against scikit-learn."""

import numpy as np
import pytest
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from learnerapp.common.errors import InputError
from learnerapp.common.parameters import complete
from learnerapp.explain.lime import LIME_PARAMETERS, explain_by_lime
from learnerapp.plots.specs.marks import Heatmap, Line, Surface
from tests.explain.explained import SITE_EFFECTS, blobs, chart_of, linear_table, table_of, trained
from tests.plots.specs.studies import build, marks_of

X = np.random.default_rng(0).normal(size=(300, 3)) * [1, 2, 3]
Y = X[:, 0] * X[:, 1] + X[:, 0] * X[:, 2] / 10


@pytest.fixture(scope="module")
def saddle():
    return trained(table_of(a=X[:, 0], b=X[:, 1], c=X[:, 2], y=Y), "interactions-linear")


@pytest.fixture(scope="module")
def linear():
    return trained(linear_table(noise_columns=5), "linear")


def lime(study, row, output=None, **options):
    card, settings = study.cards[0], complete(LIME_PARAMETERS, options)
    return explain_by_lime(study.problem, card.fitted, study.decision(card), np.array(row, float), settings, output)


def test_lime_finds_the_predictors_and_the_slopes_of_a_linear_model(linear):
    found, sites = lime(linear, [0] * 5 + [1, 5, 1], important=3), linear.dataset.x[:, -1].astype(int)
    slopes = dict(zip((variable.name for variable in found.variables), found.effects / found.steps, strict=True))
    assert list(slopes) == ["site", "a", "b"]
    assert slopes == pytest.approx({"site": 4 - SITE_EFFECTS[sites[sites != 1]].mean(), "a": 3, "b": -2}, 0.03)
    assert found.simple_score == pytest.approx(found.scores[0], abs=0.05) and found.r2 > 0.95


def test_lime_is_local_and_nears_the_gradient_as_the_kernel_narrows(saddle):
    def slopes(row, **options):
        found = lime(saddle, row, important=2, **options)
        return (found.effects / found.steps)[np.argsort(found.predictors)]

    assert slopes([1, -2, 0], kernel_width=0.15) == pytest.approx([-2, 1], 0.15)
    assert slopes([-1, 2, 0], kernel_width=0.15) == pytest.approx([2, -1], 0.15)
    assert slopes([1, -2, 0], locality="local")[1] > slopes([1, -2, 0])[1] > 0
    with pytest.raises(InputError, match="kernel width"):
        lime(saddle, [50, 50, 50], kernel_width=0.05)


def test_a_tree_as_the_simple_model_uses_at_most_so_many_predictors_and_a_gap_stays_a_gap(linear):
    found = lime(linear, [0] * 5 + [1, 5, 1], simple_model="tree", important=2)
    assert sorted(found.predictors) == [5, 7] and found.effects.sum() == pytest.approx(1)
    assert 5 not in lime(linear, [0] * 5 + [np.nan, 5, np.nan]).predictors


def test_a_number_of_two_values_counts_as_a_category():
    found = lime(trained(table_of(a=X[:, 0], on=X[:, 1] > 1, y=X[:, 0] + 5 * (X[:, 1] > 1)), "linear"), [0, 0])
    assert found.named.tolist() == [True, False] and found.effects / found.steps == pytest.approx([-5, 1])


def test_lime_explains_the_predicted_class_unless_another_is_named():
    study = trained(blobs(), "linear-discriminant")
    own, other = (lime(study, study.dataset.x[0], output, important=1) for output in (None, 1))
    assert (own.output, own.predictors[0], other.predictors[0]) == (0, 0, 1)
    assert "Probability of G1" in build("lime", study, **{"class": "G1"}).x.label


def test_a_surface_is_scikit_learns_partial_dependence_of_the_two_strongest(saddle):
    chart = chart_of("surface", saddle)
    (surface,), columns = marks_of(chart, Surface), ["ab".index(axis.label) for axis in (chart.x, chart.y)]
    peer = make_pipeline(PolynomialFeatures(interaction_only=True), LinearRegression()).fit(X, Y)
    grid = dict(zip(columns, (surface.x, surface.y), strict=True))
    assert pytest.approx(partial_dependence(peer, X, columns, custom_values=grid)["average"][0]) == surface.values.T
    with pytest.raises(InputError, match="two different"):
        chart_of("surface", saddle, predictor="a", second="a")


def test_categories_get_a_line_each_or_cells(linear):
    lines = marks_of(chart_of("surface", linear, predictor="site", second="a"), Line)
    assert [line.y[0] - lines[0].y[0] for line in lines] == pytest.approx(SITE_EFFECTS)
    u, v = np.arange(60) % 2, np.arange(60) % 3
    study = trained(table_of(u=(u, "ab"), v=(v, "xyz"), y=10 * u + v + 0.5), "linear")
    (cells,) = marks_of(chart_of("surface", study, predictor="u", second="v"), Heatmap)
    assert cells.values == pytest.approx(np.add.outer([0.5, 1.5, 2.5], [0, 10]))
