"""The metrics of probabilities, RPD, bias and F-beta, against statsmodels and scikit-learn."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, fbeta_score, log_loss
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.learn.metrics.calibration import INTERCEPT, LEAST, SLOPE
from learnerapp.learn.metrics.catalogue import choosing_metric, find_metric
from learnerapp.learn.metrics.evaluation import evaluate, per_class, pooled
from learnerapp.learn.metrics.intervals import interval
from learnerapp.learn.metrics.tally import Tally
from tests.learn.metrics.examples import predictions, random_predictions


def risks(truth, chances, **options):
    return predictions(truth, np.column_stack([1 - chances, chances]), probabilities=True, positive=1, **options)


def cohort(seed, rows, stretch=1.0, shift=0.0, base=-1.0):
    random = np.random.default_rng(seed)
    odds = random.normal(base, 1.5, rows)
    return risks(random.random(rows) < expit(odds), expit(stretch * odds + shift))


def regressions(events, chances):
    odds, ones = logit(np.clip(chances, LEAST, 1 - LEAST)), np.ones((len(events), 1))
    slope = GLM(events, np.column_stack([ones, odds]), Binomial()).fit()
    return slope, GLM(events, ones, Binomial(), offset=odds).fit()


@pytest.mark.parametrize(
    ("rows", "stretch", "shift", "base"),
    [(40, 1, 0, -1), (300, 3, 1, -1), (300, 0.01, 0, 0), (300, -1, 0, 1), (3000, 1, 3, -6), (12_000, 2, -1, -1)],
)
def test_two_classes(rows, stretch, shift, base):
    scored = cohort(rows, rows, stretch, shift, base)
    values, chances = pooled(scored), scored.scores[:, 1]
    slope, intercept = regressions(scored.truth, chances)
    assert values["calibration_slope"] == pytest.approx(slope.params[1], rel=1e-5)
    assert values["calibration_intercept"] == pytest.approx(intercept.params[0], abs=1e-5)
    assert values["brier"] == pytest.approx(brier_score_loss(scored.truth, chances))
    assert values["log_loss"] == pytest.approx(log_loss(scored.truth, chances))


def test_many_classes():
    scored = random_predictions(0, 200, 4, probabilities=True)
    values = pooled(scored)
    slopes = [regressions(1.0 * (scored.truth == c), scored.scores[:, c])[0].params[1] for c in range(4)]
    assert values["calibration_slope"] == pytest.approx(np.mean(slopes))
    assert values["brier"] == pytest.approx(brier_score_loss(scored.truth, scored.scores))
    assert values["log_loss"] == pytest.approx(log_loss(scored.truth, scored.scores))


def test_probabilities_of_exactly_0_and_1_count():
    scored = cohort(0, 200)
    scored = risks(scored.truth, (2 * scored.scores[:, 1]).round() / 2)
    values, chances = pooled(scored), scored.scores[:, 1]
    assert values["log_loss"] == pytest.approx(log_loss(scored.truth, chances))
    odds = logit(np.clip(chances, 0.25, 0.75))
    fit = GLM(scored.truth, np.column_stack([np.ones(200), odds]), Binomial()).fit()
    assert values["calibration_slope"] == pytest.approx(fit.params[1])
    shifted = expit(odds + values["calibration_intercept"])
    assert shifted.sum() == pytest.approx(scored.truth.sum())


def test_a_resample_gives_what_its_rows_would():
    scored, times = cohort(0, 60), np.random.default_rng(0).integers(3, size=(4, 60))
    for measure in (SLOPE, INTERCEPT):
        alone = [measure.plain(Tally(scored.take(np.repeat(np.arange(60), own))))[0] for own in times]
        assert measure.plain(Tally(scored, times.astype(float))) == pytest.approx(alone)


def test_what_cannot_be_worked_out_is_undefined():
    margins = pooled(random_predictions(0, 50, 2))
    assert all(math.isnan(margins[id]) for id in ("brier", "log_loss", "calibration_slope", "calibration_intercept"))
    for chances in ([0.1, 0.2, 0.8, 0.9], [0.9, 0.8, 0.2, 0.1], [0.1, 0.5, 0.5, 0.9], [0.5] * 4, [0, 1, 0, 1]):
        assert math.isnan(pooled(risks([0, 0, 1, 1], np.array(chances)))["calibration_slope"])
    assert math.isnan(pooled(risks([0, 0], np.array([0.2, 0.3])))["calibration_intercept"])


def test_the_intervals_of_slope_and_intercept_are_near_those_of_their_regressions():
    scored = cohort(1, 1000)
    for id, fit in zip(("slope", "intercept"), regressions(scored.truth, scored.scores[:, 1]), strict=True):
        limits = interval(scored, find_metric(Task.CLASSIFICATION, f"calibration_{id}"), 0)
        assert limits == pytest.approx(fit.conf_int()[-1], abs=0.03)


def test_rpd_and_bias():
    scored = random_predictions(0, 80, 0)
    errors, values = scored.predicted - scored.truth, pooled(scored)
    assert values["rpd"] == pytest.approx(scored.truth.std(ddof=1) / np.sqrt(np.mean(errors**2)))
    assert values["bias"] == pytest.approx(errors.mean())
    # RPD is a function of R², and so are its limits.
    rpd, r2 = (np.array(interval(scored, find_metric(Task.REGRESSION, id), 0)) for id in ("rpd", "r2"))
    assert rpd == pytest.approx(np.sqrt(80 / 79 / (1 - r2)))


def test_what_rounding_leaves_of_0_is_0_and_a_small_quantity_is_not():
    truth = np.random.default_rng(2).random(90)
    guessed = evaluate(predictions(truth, np.full(90, truth.mean()), folds=np.arange(90) % 3))
    assert (guessed.values["r2"], guessed.values["bias"]) == (0, 0)
    assert pooled(predictions(truth * 1e-20, truth * 2e-20))["bias"] / 1e-20 == pytest.approx(truth.mean())


@pytest.mark.parametrize("beta", [0.3, 1.5, 4])
def test_f_beta_takes_any_beta(beta):
    scored = random_predictions(0, 90, 3)
    scored = replace(scored, decision=replace(scored.decision, beta=beta))
    for average in ("macro", "micro", "weighted"):
        expected = fbeta_score(scored.truth, scored.predicted, beta=beta, average=average)
        assert pooled(scored)[f"f_beta_{average}"] == pytest.approx(expected)
    assert per_class(scored)["f_beta"] == pytest.approx(
        fbeta_score(scored.truth, scored.predicted, beta=beta, average=None)
    )


def test_a_metric_that_a_useless_model_can_get_right_chooses_no_model():
    assert choosing_metric(Task.CLASSIFICATION, "Sensitivity").id == "recall"
    with pytest.raises(InputError, match="cannot say which model is best"):
        choosing_metric(Task.CLASSIFICATION, "calibration_slope")


@pytest.mark.parametrize("measure", [SLOPE, INTERCEPT])
def test_binned_resamples_vary_as_their_rows_do(measure):
    scored = cohort(0, 2000, stretch=3)
    kept = np.arange(2000) % 50 != np.arange(50)[:, None]
    alone = [measure.plain(Tally(scored.take(np.flatnonzero(rows))))[0] for rows in kept]
    assert measure.plain(Tally(scored, 1.0 * kept)).std() == pytest.approx(np.std(alone), rel=0.005)
