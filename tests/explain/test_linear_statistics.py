"""The statistics and plots of linear models, against statsmodels, SciPy and the model's own predictions."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

from learnerapp.common.errors import InputError
from learnerapp.data.io.frames import from_frame, to_frame
from learnerapp.explain.coefficients import coefficients_of
from learnerapp.explain.fit_statistics import fit_statistics, variance_inflation
from learnerapp.explain.nomogram import nomogram
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import find_chart
from learnerapp.plots.specs.marks import Bars, Line, Points, Ruler, Segments, SideText
from learnerapp.plots.specs.tabulate import chart_table
from learnerapp.session.drawing import check_needs
from tests.explain.explained import trained
from tests.export.fitted import described, fitted_card, study_of, trial_plots
from tests.plots.specs.studies import build, marks_of

FRAME = trial_plots(gaps=False).rename(columns={"温度 (°C)": "Heat"})
FRAME["Bulk"] = FRAME["Mass"] + 30 * (FRAME["Site"] == "North") + np.random.default_rng(1).normal(0, 20, len(FRAME))
FRAME["ill"] = (FRAME["Sick"] == "yes").astype(int)
USED, TERMS = ["Mass", "Heat", "Bulk", "Site"], "Mass + Heat + Bulk + Site"


def statistics(response, preset, **settings):
    study = study_of(FRAME, response, USED)
    card = fitted_card(study, preset, **settings)
    arguments = study.problem, card.recipe, card.fitted
    return fit_statistics(*arguments, coefficients_of(*arguments, study.decision(card)))


@pytest.fixture(scope="module")
def logistic():
    study = trained(from_frame(FRAME[[*USED, "Sick"]]), "logistic-regression")
    return replace(study, positive=1)


def test_least_squares_matches_statsmodels():
    peer = smf.ols(f"Yield ~ {TERMS}", FRAME).fit()
    expected = {"rows": peer.nobs, "r2": peer.rsquared, "adjusted_r2": peer.rsquared_adj, "f": peer.fvalue}
    expected |= {"residual_sd": peer.scale**0.5, "df": peer.df_model, "residual_df": peer.df_resid}
    expected |= {"p": peer.f_pvalue, "aic": peer.aic, "bic": peer.bic}
    assert statistics("Yield", "linear") == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize("response", ["Sick", "Grade"])
def test_logistic_regression_matches_statsmodels(response):
    peer = smf.mnlogit(f"code ~ {TERMS}", FRAME.assign(code=FRAME[response].factorize()[0])).fit(disp=0)
    cox_snell = 1 - np.exp(-peer.llr / peer.nobs)
    expected = {"rows": peer.nobs, "likelihood_ratio": peer.llr, "df": peer.df_model, "p": peer.llr_pvalue}
    expected |= {"mcfadden_r2": peer.prsquared, "cox_snell_r2": cox_snell, "log_likelihood": peer.llf}
    expected |= {
        "nagelkerke_r2": cox_snell / (1 - np.exp(2 * peer.llnull / peer.nobs)),
        "aic": peer.aic,
        "bic": peer.bic,
    }
    assert statistics(response, "logistic-regression") == pytest.approx(expected, rel=1e-4, abs=0)


def test_no_test_is_given_where_the_terms_were_chosen_or_shrunk():
    assert list(statistics("Yield", "stepwise-linear")) == ["rows", "r2", "adjusted_r2", "residual_sd"]
    assert list(statistics("Yield", "ridge")) == ["rows", "r2"]


def test_vif_matches_statsmodels_and_a_category_gets_the_ratio_of_determinants():
    study = study_of(FRAME, "Yield", USED)
    card, x = fitted_card(study, "linear"), smf.ols(f"Yield ~ {TERMS}", FRAME).exog
    found, r, det = variance_inflation(study.problem, card.recipe, card.fitted), np.corrcoef(x[:, 1:].T), np.linalg.det
    general = det(r[:2, :2]) * det(r[2:, 2:]) / det(r)
    assert found.names == tuple(USED)
    assert found.factors == pytest.approx([*(variance_inflation_factor(x, column) for column in (3, 4, 5)), general])
    assert found.adjusted[-1] == pytest.approx(general**0.25)


def test_predictors_that_determine_each_other_are_named_and_the_others_keep_their_vif():
    study = study_of(FRAME.assign(Sum=FRAME["Mass"] + FRAME["Bulk"]), "Yield", ["Mass", "Heat", "Bulk", "Sum"])
    table = described(study, fitted_card(study, "linear")).inflation
    expected = 1 / (1 - smf.ols("Heat ~ Mass + Bulk", FRAME).fit().rsquared)
    assert to_frame(table)["VIF"].tolist() == pytest.approx([np.nan, expected, np.nan, np.nan], nan_ok=True)
    assert "Mass, Bulk, Sum" in str(table.notices[-1])


@pytest.mark.parametrize("per", ["unit", "sd", "iqr"])
def test_the_forest_plot_has_statsmodels_odds_ratios_and_writes_them_beside_it(logistic, per):
    peer, order = smf.logit(f"ill ~ {TERMS}", FRAME).fit(disp=0), [3, 4, 5, 1, 2]
    step = {"unit": np.ones(3), "sd": FRAME[USED[:3]].std(), "iqr": stats.iqr(FRAME[USED[:3]], axis=0)}[per]
    expected = np.exp(np.c_[peer.params, peer.conf_int()][order].T * np.r_[step, 1, 1])
    chart = build("forest", logistic, per=per)
    (points,), (lines,), (ratios, p) = (marks_of(chart, kind) for kind in (Points, Segments, SideText))
    assert chart.x.log and "yes vs. no" in chart.x.label
    assert chart.y.categories[-1] == "Site = 西 & 50% vs. North"
    assert np.array([points.x, lines.x, lines.to_x]) == pytest.approx(expected, rel=1e-3)
    assert ratios.texts[-1] == "{:.2f} ({:.2f}, {:.2f})".format(*expected[:, -1])
    assert p.texts[-1] == f"{peer.pvalues.iloc[2]:.3f}"
    assert "OR (95% CI)" in chart_table(chart).names
    assert marks_of(build("forest", replace(logistic, positive=0), per=per), Points)[0].x == pytest.approx(1 / points.x)


def test_a_penalized_model_gets_no_intervals_and_says_why():
    chart = build("forest", trained(from_frame(FRAME[[*USED, "Yield"]]), "ridge"))
    assert not marks_of(chart, Segments) and "penalty" in chart.footnote


def test_a_ruler_laid_on_the_nomogram_gives_the_models_probability(logistic):
    chart, row = build("nomogram", logistic), 7
    rulers = dict(zip(chart.y.categories, marks_of(chart, Ruler), strict=True))

    def graduation(name):
        ticks = sorted(
            (float(text.replace("−", "-")), x)
            for x, text in zip(rulers[name].x, rulers[name].texts, strict=True)
            if text
        )
        return np.transpose(ticks)

    points = [np.interp(FRAME[name][row], *graduation(name)) for name in USED[:3]]
    points.append(rulers["Site"].x[rulers["Site"].texts.index(FRAME["Site"][row])])
    place = np.interp(sum(points), *graduation("Total points"))
    chances, places = graduation("Probability of yes")
    expected = logistic.cards[0].fitted.score(logistic.dataset.x[[row]])[0, 1]
    assert np.interp(place, places, stats.logistic.ppf(chances)) == pytest.approx(stats.logistic.ppf(expected))
    assert max(rulers[name].x.max() for name in USED) == pytest.approx(100)


@pytest.mark.parametrize(
    "settings",
    [{}, {"pca": "count", "pca_components": 2}, {"binning": "count"}, {"transform": "power", "log_response": True}],
)
def test_points_add_up_to_the_prediction_whatever_the_preparation(settings):
    frame = trial_plots()
    frame.loc[::6, "Mass"] = None
    study, random = (
        trained(from_frame(frame[["Mass", "Sown", "Site", "Yield"]]), "linear", settings),
        np.random.default_rng(0),
    )
    pipeline = study.cards[0].fitted
    found = nomogram(study.problem, pipeline, 0)
    ticks = [random.integers(len(scale.values), size=30) for scale in found.scales]
    x = np.column_stack([scale.values[own] for scale, own in zip(found.scales, ticks, strict=True)])
    total = sum(scale.points[own] for scale, own in zip(found.scales, ticks, strict=True))
    assert np.isnan(x[:, 0]).any()
    assert found.origin + total / found.points_a_unit == pytest.approx(
        replace(pipeline, log_response=None).score(x)[:, 0]
    )
    assert "(empty)" in marks_of(build("nomogram", study), Ruler)[1].texts


def test_plots_are_offered_and_drawn_only_for_the_models_that_they_suit(logistic):
    table = from_frame(FRAME[[*USED, "Yield"]])
    tree, forest = trained(table, "coarse-tree"), find_chart("forest")
    assert forest.offered(logistic) and not forest.offered(tree) and not find_chart("spectra").offered(logistic)
    with pytest.raises(InputError, match="needs one of these: Linear"):
        check_needs(forest, View(tree, tree.cards[0]))
    with pytest.raises(InputError, match="products"):
        build("nomogram", trained(table, "interactions-linear"))


def test_the_quantile_plot_and_the_histogram_hold_every_residual():
    study = trained(from_frame(FRAME[[*USED, "Yield"]]), "coarse-tree")
    predictions, count = study.cards[0].result.validation.predictions, len(FRAME)
    (points,), histogram = marks_of(build("qq", study), Points), build("residuals", study, x=":histogram")
    assert points.y == pytest.approx(np.sort(predictions.truth - predictions.predicted))
    assert points.x == pytest.approx(stats.norm.ppf((np.arange(1, count + 1) - 3 / 8) / (count + 1 / 4)))
    (bars,), (curve,) = marks_of(histogram, Bars), marks_of(histogram, Line)
    assert bars.values.sum() == count
    assert curve.y == pytest.approx(count * bars.width * stats.norm.pdf(curve.x, points.y.mean(), points.y.std(ddof=1)))


def test_a_level_of_one_class_is_left_out_of_the_forest_plot_and_the_nomogram():
    frame = FRAME[[*USED, "Sick"]].copy()
    frame.loc[frame.index[frame["Sick"] == "yes"][:2], "Site"] = None
    study = trained(from_frame(frame), "logistic-regression")
    found = nomogram(study.problem, study.cards[0].fitted, study.positive)
    [decisive] = found.decisive
    assert study.dataset.names[decisive.predictor] == "Site" and np.isnan(decisive.values).all()
    assert all(not np.isnan(scale.values).any() for scale in found.scales)
    assert 100 / found.points_a_unit < 15
    forest = build("forest", study)
    assert len(forest.y.categories) == 5 and "no finite odds ratio" in forest.footnote
