"""Coefficients and their tests, against direct computation on the raw columns and against published values."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import Logit
from statsmodels.stats.contingency_tables import Table2x2

from learnerapp.data.io.frames import to_frame
from learnerapp.data.splits.split import Method, Scheme
from tests.export.fitted import SITES, described, fitted_card, study_of, trial_plots

FRAME = trial_plots(gaps=False)
USED = ("Mass", "温度 (°C)", "Site")
RAW = np.column_stack([np.ones(len(FRAME)), FRAME["Mass"], FRAME[USED[1]], *(FRAME["Site"] == s for s in SITES[1:])])


def table_of(study, preset, **settings):
    return to_frame(described(study, fitted_card(study, preset, **settings)).coefficients)


@pytest.mark.parametrize("scaling", ["zscore", "range", "none"])
def test_least_squares_with_products_matches_the_textbook_formulas(scaling):
    study = study_of(FRAME, "Yield", USED, test_share=0.2)
    table = table_of(study, "linear", terms="quadratic", scaling=scaling)
    pairs = [(1, 1), (1, 2), (1, 3), (1, 4), (2, 2), (2, 3), (2, 4)]
    x = np.column_stack([RAW, *(RAW[:, a] * RAW[:, b] for a, b in pairs)])[study.problem.split.rows]
    y, freedom = FRAME["Yield"].to_numpy()[study.problem.split.rows], len(x) - x.shape[1]
    inverse = np.linalg.pinv(x)
    estimates = inverse @ y
    errors = np.linalg.norm(inverse, axis=1) * np.linalg.norm(y - x @ estimates) / np.sqrt(freedom)
    assert table["Term"].tolist()[4:7] == ["[Site = 西 & 50%]", "Mass²", "Mass × 温度 (°C)"]
    p_values = 2 * stats.t.sf(abs(estimates / errors), freedom)
    expected = [estimates, errors, *stats.t.interval(0.95, freedom, estimates, errors), estimates / errors, p_values]
    np.testing.assert_allclose(table.iloc[:, 1:].T, expected, rtol=1e-5)


def test_anscombes_first_set_gives_his_line_and_its_standard_error():
    y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    table = table_of(study_of(pd.DataFrame({"x": [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5], "y": y}), "y", "x"), "linear")
    assert table["Estimate"].round(2).tolist() == [3, 0.5]
    assert table["Standard error"].round(3)[1] == 0.118


def test_a_two_by_two_table_gives_its_odds_ratio_and_woolfs_error():
    cells = {("a", "well"): 40, ("a", "ill"): 10, ("b", "well"): 20, ("b", "ill"): 15}
    frame = pd.DataFrame([cell for cell, count in cells.items() for _row in range(count)], columns=["Arm", "State"])
    row = table_of(study_of(frame, "State", ["Arm"]), "logistic-regression").iloc[1]
    assert (row["Equation"], row["Term"]) == ("ln(P(ill) / P(well))", "[Arm = b]")
    assert row["Odds ratio"] == pytest.approx(15 / 20 / (10 / 40), rel=1e-4)
    assert row["Standard error"] == pytest.approx(np.sqrt(sum(1 / count for count in cells.values())), rel=1e-4)
    limits = Table2x2([[15, 20], [10, 40]]).oddsratio_confint()
    assert (row["Odds ratio, lower 95%"], row["Odds ratio, upper 95%"]) == pytest.approx(limits, rel=1e-4)


def test_multinomial_errors_come_from_the_information_of_scikit_learns_fit():
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(RAW[:, 1:], FRAME["Grade"])
    weights = np.column_stack([peer.intercept_, peer.coef_])
    shares = peer.predict_proba(RAW[:, 1:])[:, 1:]
    information = sum(np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for p, x in zip(shares, RAW, strict=True))
    estimates, errors = (weights[1:] - weights[0]).ravel(), np.sqrt(np.diag(np.linalg.inv(information)))
    table = table_of(study_of(FRAME, "Grade", USED), "logistic-regression")
    np.testing.assert_allclose(table["Standard error"], errors, rtol=1e-4)
    np.testing.assert_allclose(table["z"], estimates / errors, atol=1e-3)
    np.testing.assert_allclose(table["p-value"], 2 * stats.norm.sf(abs(estimates / errors)), atol=1e-3)


def test_an_effect_of_exactly_zero_keeps_its_row():
    a, b = np.tile([-1.0, 1], 4), np.repeat([-1.0, 1], 4)
    frame = pd.DataFrame({"a": a, "b": b, "y": a + np.tile([1.0, 1, -1, -1], 2)})
    table = table_of(study_of(frame, "y", "ab"), "interactions-linear", scaling="none")
    assert table["Term"].tolist() == ["(Intercept)", "a", "b", "a × b"]
    assert table["p-value"][3] == pytest.approx(1)


@pytest.mark.parametrize(("site", "unbounded"), [(SITES[2], [4]), (SITES[0], [0, 3, 4])])
def test_a_level_of_one_class_has_no_test_and_the_other_terms_have_those_of_the_other_rows(site, unbounded):
    others = (FRAME["Site"] != site).to_numpy()
    study = study_of(FRAME.assign(Sick=FRAME["Sick"].where(others, "no")), "Sick", USED)
    described_table = described(study, fitted_card(study, "logistic-regression")).coefficients
    table, peer = to_frame(described_table), Logit(FRAME["Sick"][others] == "yes", RAW[others, :4]).fit(disp=False)
    for heading in ("Standard error", "p-value"):
        assert np.flatnonzero(table[heading].isna()).tolist() == unbounded
    assert table["Odds ratio"][unbounded].isna().all()
    np.testing.assert_allclose(table["Standard error"][1:3], peer.bse[1:3], rtol=1e-4)
    np.testing.assert_allclose(table["p-value"][1:3], peer.pvalues[1:3], rtol=1e-2)
    assert "unbounded-terms" in [notice.id for notice in described_table.notices]


@pytest.mark.parametrize(
    ("reason", "preset", "settings", "frame", "setup"),
    [
        ("selected", "stepwise-linear", {}, FRAME, {}),
        ("selected", "linear", {"select": "ftest", "top": 2}, FRAME, {}),
        ("penalised", "lasso", {}, FRAME, {}),
        ("method", "robust-linear", {}, FRAME, {}),
        ("method", "pls", {}, FRAME, {}),
        ("pca", "linear", {"pca": "count"}, FRAME, {}),
        ("grouped", "linear", {}, FRAME, {"scheme": Scheme(Method.GROUPED, column="Plot")}),
        ("collinear", "linear", {}, FRAME.assign(Mass=FRAME[USED[1]] * 1.8 + 32), {}),
        ("few-rows", "interactions-linear", {}, FRAME[:7], {}),
        ("exact", "linear", {}, FRAME.assign(Yield=FRAME["Mass"] * 2), {}),
        ("weighted", "logistic-regression", {"balance": True}, FRAME, {}),
        ("separated", "logistic-regression", {}, FRAME.assign(Sick=np.where(FRAME["Mass"] > 500, "yes", "no")), {}),
    ],
)
def test_tests_that_would_mislead_are_withheld_with_the_reason(reason, preset, settings, frame, setup):
    study = study_of(frame, "Sick" if preset == "logistic-regression" else "Yield", USED, **setup)
    table = described(study, fitted_card(study, preset, **settings)).coefficients
    assert table.names[-1] == "Estimate"
    assert table.notices[0].arguments["reason"].id == f"errors-{reason}"


def test_a_model_of_other_rows_gets_no_tests():
    card = fitted_card(study_of(FRAME, "Yield", USED), "linear")
    table = described(study_of(FRAME, "Yield", USED, test_share=0.3), card).coefficients
    assert table.notices[0].arguments["reason"].id == "errors-not-optimal"


@pytest.mark.parametrize("seed", range(12))
def test_classes_that_a_plane_separates_get_no_tests(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(random.integers(20, 400), 1 + seed % 4))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=np.where(x.sum(axis=1) > 0.2, "a", "b"))
    assert table_of(study_of(frame, "y", frame.columns[:-1]), "logistic-regression").columns[-1] == "Estimate"
