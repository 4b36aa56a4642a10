import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from learnerapp.common.tasks import Task
from learnerapp.learn.metrics import resampling
from learnerapp.learn.metrics.catalogue import METRICS, find_metric, main_metric
from learnerapp.learn.metrics.comparison import lead_p_values
from learnerapp.learn.metrics.evaluation import pooled
from learnerapp.learn.metrics.intervals import interval, t_quantile
from learnerapp.learn.metrics.resampling import correct
from tests.learn.metrics.examples import labelled, predictions, random_predictions, repeated

ACCURACY, RMSE = (main_metric(task) for task in Task)
AUC = find_metric(Task.CLASSIFICATION, "auc")


def compare(a, b, metric, seed):
    return lead_p_values([a, b], 1, metric, seed, chosen=True)[0]


def guesses(seed, rows, count):
    random = np.random.default_rng(seed)
    return [predictions(np.arange(rows) % 2, random.random((rows, 2))) for _ in range(count)]


@pytest.mark.parametrize(("metric", "trials"), [(ACCURACY, 25), (AUC, 8)])
def test_the_best_of_forty_guesses_is_corrected_to_chance(metric, trials):
    searches = [guesses(seed, 80, 40) for seed in range(trials)]
    assert np.mean([max(map(metric.compute, search)) for search in searches]) > 0.6
    corrected = [correct(search, metric, 0).values for search in searches]
    for id in ("accuracy", "auc"):
        assert np.mean([values[id] for values in corrected]) == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize("metric", [metric for metric in METRICS if metric.ideal is None], ids=lambda metric: metric.id)
def test_a_clear_winner_keeps_its_scores_by_any_metric(metric):
    classes = 3 if metric.task is Task.CLASSIFICATION else 0
    poor, good = (random_predictions(1, 120, classes, skill, probabilities=bool(classes)) for skill in (0.1, 2))
    corrected = correct([poor, good], metric, 0)
    assert corrected.values == pytest.approx(pooled(good), rel=0.05, abs=0.01)
    assert corrected.low < corrected.values[metric.id] < corrected.high
    assert compare(poor, good, metric, 0) < 0.01
    assert compare(good, good, metric, 0) == 1


@pytest.mark.parametrize("metric", [ACCURACY, AUC], ids=lambda metric: metric.id)
def test_dropping_hopeless_and_repeated_candidates_changes_nothing(metric, monkeypatch):
    random, truth = np.random.default_rng(0), np.arange(600) % 2
    skills = [*np.linspace(0, 1.5, 20), *np.linspace(1.5, 1.6, 5)]
    search = [predictions(truth, random.normal(size=(600, 2)) + skill * np.eye(2)[truth]) for skill in skills] * 2
    raced = correct(search, metric, 0)
    monkeypatch.setattr(resampling._Race, "_hopeful", lambda race: np.arange(len(search)))
    assert raced == correct(search, metric, 0)


def test_a_single_candidate_needs_no_correction():
    only = random_predictions(0, 30, 0)
    corrected = correct([only], RMSE, 0)
    assert corrected.values == pooled(only)
    assert (corrected.low, corrected.high) == interval(only, RMSE, 0)


def test_a_candidate_without_usable_predictions_never_wins():
    good = random_predictions(0, 30, 0)
    broken = [predictions(good.truth, np.full(30, value)) for value in (np.nan, 1e300)]
    assert correct([*broken, good], RMSE, 0).values["rmse"] == pytest.approx(RMSE.compute(good), rel=0.03)
    assert math.isnan(compare(broken[0], good, RMSE, 0))


def test_the_seed_decides_the_draws():
    search = guesses(0, 40, 5)
    assert correct(search, ACCURACY, 1) == correct(search, ACCURACY, 1) != correct(search, ACCURACY, 2)


@pytest.mark.parametrize("rows", [7, 20, 50, 400])
def test_the_interval_of_accuracy_is_wilsons_and_keeps_its_order_across_folds(rows):
    results = [
        labelled(np.arange(rows) % 2, (np.arange(rows) + (np.arange(rows) >= right)) % 2) for right in range(rows + 1)
    ]
    expected = [stats.binomtest(right, rows).proportion_ci(method="wilsoncc") for right in range(rows + 1)]
    np.testing.assert_allclose([interval(each, ACCURACY, 0) for each in results], expected, atol=1e-12)
    validated = [interval(replace(each, folds=np.arange(rows) % 5), ACCURACY, 0) for each in results]
    assert (np.diff(validated, axis=0) > 0).all()


def test_a_perfect_auc_on_twelve_rows_is_uncertain_also_after_a_search():
    truth = np.repeat([0, 1], 6)
    perfect, swapped = (predictions(truth, np.c_[-s, s]) for s in (np.arange(12), np.r_[0:5, 6, 5, 7:12]))
    low, high = interval(perfect, AUC, 0)
    assert 0.5 < interval(swapped, AUC, 0)[0] < low < 0.8
    assert high == 1
    assert correct([perfect, swapped], AUC, 0).low <= low


@pytest.mark.parametrize(("rows", "rare", "shift"), [(20, 10, 0), (20, 5, 2), (40, 20, 1), (40, 8, 3)])
def test_auc_intervals_cover_from_twenty_rows(rows, rare, shift):
    random, truth, auc = np.random.default_rng(0), np.arange(rows) < rare, stats.norm.cdf(shift / 2**0.5)
    scores = (random.normal(size=rows) + shift * truth for _ in range(300))
    low, high = np.transpose([interval(predictions(truth, np.c_[-s, s]), AUC, 0) for s in scores])
    assert np.mean((low <= auc) & (auc <= high)) >= 0.93


@pytest.mark.parametrize("errors", [stats.norm, stats.laplace, stats.t(8)], ids=["normal", "laplace", "t"])
def test_rmse_intervals_cover_from_twenty_rows(errors):
    drawn = errors.rvs(size=(1000, 20), random_state=0)
    low, high = np.transpose([interval(predictions(np.arange(20), np.arange(20) + e), RMSE, 0) for e in drawn])
    assert np.mean((low <= errors.std()) & (errors.std() <= high)) >= 0.93


def test_the_auc_interval_of_many_rows_is_as_wide_as_delongs():
    random, truth = np.random.default_rng(0), np.arange(20_000) % 20 == 0
    scores = random.normal(size=20_000) + 4 * truth * (random.random(20_000) < 0.8)
    beats = scores[truth, None] > scores[~truth]
    error = np.sqrt(beats.mean(axis=1).var() / truth.sum() + beats.mean(axis=0).var() / (~truth).sum())
    low, high = interval(predictions(truth, np.c_[-scores, scores]), AUC, 0)
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.3)


def test_students_quantile_is_scipys():
    freedoms = [*range(1, 40), 10**6]
    np.testing.assert_allclose([t_quantile(n) for n in freedoms], stats.t.ppf(0.975, freedoms), rtol=2e-4)


def test_repeats_and_copies_within_groups_add_no_certainty():
    a, b = guesses(3, 50, 2)
    copies = np.repeat(np.arange(50), 4)
    grouped = predictions(a.truth[copies], a.scores[copies], units=copies)
    assert interval(grouped, ACCURACY, 0) == pytest.approx(interval(a, ACCURACY, 0), abs=0.01)
    a, b = (replace(each, folds=np.arange(50) % 5) for each in (a, b))
    assert interval(repeated(a, 3), ACCURACY, 0) == pytest.approx(interval(a, ACCURACY, 0))
    assert compare(repeated(a, 3), repeated(b, 3), ACCURACY, 0) == compare(a, b, ACCURACY, 0)


def test_one_unit_has_no_interval():
    assert np.isnan(interval(random_predictions(0, 9, 0, units=[4] * 9), RMSE, 0)).all()


@pytest.mark.parametrize(("only_a", "only_b"), [(3, 0), (12, 4), (9, 8)])
def test_comparing_accuracy_is_mcnemars_exact_test(only_a, only_b):
    wrong = np.repeat([[0, 1, 0, 1], [1, 0, 0, 1]], [only_a, only_b, 60, 10], axis=1)
    a, b = (labelled(np.zeros(len(predicted)), predicted) for predicted in wrong)
    assert compare(a, b, ACCURACY, 0) == pytest.approx(stats.binomtest(only_a, only_a + only_b).pvalue, abs=0.03)


@pytest.mark.parametrize("metric", [ACCURACY, AUC], ids=lambda metric: metric.id)
def test_the_best_of_many_equal_models_is_seldom_ahead_of_any(metric):
    alarms = []
    for seed in range(100):
        models = guesses(seed, 60, 10)
        best = int(np.argmax([metric.compute(model) for model in models]))
        alarms.append(lead_p_values(models, best, metric, seed, chosen=True).min() <= 0.05)
    assert stats.binomtest(int(sum(alarms)), 100, 0.05, "greater").pvalue > 0.05
