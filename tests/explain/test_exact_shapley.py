"""Shapley values against their definition, by brute force, and against shap."""

import itertools
import math

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor

from learnerapp.common.progress import no_progress
from learnerapp.data.io.frames import from_frame
from learnerapp.explain.coalitions import draw_coalitions, shapley_values
from learnerapp.explain.exact_shapley import OutputScale, SumModel
from learnerapp.explain.shapley import explain_row, explain_rows
from learnerapp.learn.blending.mixing import Mixing
from learnerapp.learn.blending.model import blend_of
from learnerapp.learn.models.tree.model import LEAF, Forest, Tree
from learnerapp.plots.specs.marks import Bars, Points
from tests.explain.explained import chart_of, trained
from tests.export.fitted import fitted_card, study_of, trial_plots
from tests.learn.preprocessing.tables import absorbances
from tests.plots.specs.studies import marks_of

FRAME = trial_plots(90)
FRAME.loc[::5, "Mass"] = None
FRAME["Plot"] = FRAME["Plot"].str[-1] + "th"
FRAME["Yield"] += 6 * FRAME["Plot"].isin(["1th", "4th", "7th"])
USED = ("Mass", "温度 (°C)", "Plot", "Site")


def by_definition(worth, players):
    """`worth` takes a mask of the players."""
    masks = list(itertools.product([False, True], repeat=players))
    known = {mask: worth(np.array(mask)) for mask in masks}
    return np.array(
        [
            sum(
                (known[(*mask[:own], True, *mask[own + 1 :])] - known[mask]) / math.comb(players - 1, sum(mask))
                for mask in masks
                if not mask[own]
            )
            / players
            for own in range(players)
        ]
    )


def on_scale(scores, scale):
    if scale is OutputScale.OWN:
        return scores
    logs = np.log(scores)
    return logs if scale is OutputScale.LOG else logs - (logs.sum(axis=1, keepdims=True) - logs) / (logs.shape[1] - 1)


@pytest.mark.parametrize(
    ("response", "preset", "settings", "scale"),
    [
        ("Yield", "fine-tree", {}, "own"),
        ("Yield", "bagged-trees", {"learners": 4}, "own"),
        ("Yield", "boosted-trees", {"learners": 4, "log_response": True}, "log"),
        ("Yield", "gradient-boosting", {"learners": 8}, "own"),
        ("Grade", "bagged-trees", {"learners": 4}, "own"),
        ("Sick", "gradient-boosting", {"learners": 8}, "log-odds"),
        ("Grade", "gradient-boosting", {"learners": 8}, "log-odds"),
        ("Yield", "linear", {"terms": "quadratic"}, "own"),
        ("Yield", "linear", {"pca": "count", "pca_components": 1}, "own"),
        ("Grade", "linear-discriminant", {}, "log-odds"),
        ("Sick", "efficient-linear-svm", {}, "own"),
    ],
)
def test_exact_values_are_those_of_the_definition_with_one_player_for_each_predictor(response, preset, settings, scale):
    study = study_of(FRAME, response, USED)
    pipeline, x = fitted_card(study, preset, **settings).fitted, study.dataset.x
    rows, found = explain_rows(study.problem, pipeline)
    assert (found.exact, found.scale, len(rows), found.references) == (True, scale, len(x), len(x))
    for row in (0, 7, 24):
        expected = by_definition(
            lambda mask, row=row: on_scale(pipeline.score(np.where(mask, x[row], x)), found.scale).mean(axis=0), 4
        )
        assert found.values[row] == pytest.approx(expected, abs=1e-7)
    assert found.base + found.values.sum(axis=1) == pytest.approx(on_scale(pipeline.score(x), found.scale))
    if preset == "fine-tree":
        assert pipeline.fitted.sets.any()


def blended(study, *members):
    pipelines = [fitted_card(study, preset, **settings).fitted for preset, settings in members]
    return blend_of(pipelines, Mixing(np.array([0.5, 0.3, 0.2])), {})


@pytest.mark.parametrize("third", ["ridge", "medium-gaussian-svm"])
def test_a_blend_has_the_weighted_sum_of_its_members_values(third):
    study = study_of(FRAME[:30], "Yield", USED)
    pipeline = blended(study, ("fine-tree", {}), ("linear", {"select": "ftest", "top": 2}), (third, {}))
    x, (rows, found) = study.dataset.x, explain_rows(study.problem, pipeline)
    assert found.exact and len(rows) == found.references == 30
    for row in (0, 7):
        expected = by_definition(lambda mask, row=row: pipeline.score(np.where(mask, x[row], x)).mean(axis=0), 4)
        assert found.values[row] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("third", "corrected"), [("snv", True), ("derivative1", False)])
def test_a_blend_is_explained_by_corrected_channels_if_its_members_share_them(third, corrected):
    frame = absorbances(channels=20)
    study, snv = study_of(frame, frame.columns[-1], frame.columns[:-1]), {"spectra": "snv"}
    pipeline = blended(study, ("pls", snv), ("coarse-tree", snv | {"select": "ftest"}), ("ridge", {"spectra": third}))
    rows, found = explain_rows(study.problem, pipeline, rows=np.arange(2))
    assert found.exact == any(variable.name.startswith("SNV(") for variable in found.variables) == corrected
    assert found.base + found.values.sum(axis=1) + found.rest == pytest.approx(pipeline.score(study.dataset.x[rows]))


def test_deep_trees_of_many_predictors_match_shap():
    import shap

    x = np.random.default_rng(0).normal(size=(2200, 25)).astype(np.float32).astype(np.float64)
    peer = ExtraTreesRegressor(2, max_features=1, random_state=0).fit(x[:300], x[:300, 0] * x[:300, 1])
    forest = Forest.of([as_tree(each.tree_) for each in peer.estimators_], np.zeros(1))
    found = SumModel(forest, np.eye(1), OutputScale.OWN).shapley(x, x[:40], np.arange(25), no_progress)
    assert found[::50, :, 0] / 2 == pytest.approx(shap.TreeExplainer(peer, x[:40]).shap_values(x[::50]), abs=1e-6)


def as_tree(peer):
    order = [0]
    for node in order:
        order += [child for child in (peer.children_left[node], peer.children_right[node]) if child >= 0]
    columns = np.where(peer.children_left[order] < 0, LEAF, peer.feature[order]).astype(np.int32)
    children = np.argsort(order)[peer.children_left[order]].astype(np.int32)
    return Tree(columns, peer.threshold[order], children, peer.value[order, 0], peer.n_node_samples[order])


def test_a_path_of_more_predictors_than_fit_in_an_integer_is_declined():
    nodes = np.arange(141)
    columns = np.where((nodes % 2 == 0) & (nodes < 140), nodes // 2, LEAF).astype(np.int32)
    tree = Tree(columns, np.zeros(141), (nodes + 1).astype(np.int32), np.ones((141, 1)), nodes)
    model = SumModel(Forest.of([tree], np.zeros(1)), np.eye(1), OutputScale.OWN)
    assert model.shapley(np.ones((1, 70)), np.ones((1, 70)), np.arange(70), no_progress) is None


@pytest.mark.parametrize(
    ("players", "budget", "error"), [(1, 256, 0), (2, 256, 0), (7, 256, 0), (8, 256, 0), (11, 256, 0.1)]
)
def test_the_regression_over_coalitions_is_exact_within_its_budget_and_close_beyond_it(players, budget, error):
    random = np.random.default_rng(0)
    weights = random.normal(size=(players, 2))
    expected = by_definition(lambda mask: np.tanh(mask @ weights / 2), players)
    masks, shares = draw_coalitions(players, budget, random)
    found = shapley_values(masks, shares, np.tanh(masks @ weights / 2))
    assert found == pytest.approx(expected, abs=1e-12 + error * abs(expected).max())
    assert found.sum(axis=0) == pytest.approx(expected.sum(axis=0))


def test_plots_of_a_logistic_model_are_in_log_odds_and_color_two_categories():
    frame = trial_plots(90, gaps=False).assign(Site=lambda frame: np.where(frame["Site"] == "North", "f", "m"))
    study = trained(from_frame(frame[["Mass", "Site", "Dose", "Sick"]]), "linear-discriminant")
    chart, card = chart_of("shapley-summary", study), study.cards[0]
    (swarms,) = marks_of(chart, Points)
    shades = dict(zip(chart.y.categories, swarms.values.reshape(3, -1), strict=True))
    assert shades["Site = m"].tolist() == (frame["Site"] == "m").tolist() and np.isnan(shades["Dose"]).all()
    assert "Log odds" in chart.x.label and len(marks_of(chart_of("shapley-importance", study), Bars)) == 1
    one = explain_row(study.problem, card.fitted, study.decision(card), study.dataset.x[0])
    assert one.shapley.base + one.shapley.values[0].sum(axis=0) == pytest.approx(
        card.fitted.score(study.dataset.x[:1])[0]
    )
