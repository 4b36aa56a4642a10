import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from learnerapp.data.dataset import UNSEEN
from learnerapp.learn.metrics.evaluation import confusion, evaluate, evaluate_training, per_class, pooled
from tests.learn.metrics.examples import labelled, predictions, random_predictions, repeated

SEEDS = st.integers(0, 10_000)
CLASSES = st.sampled_from([0, 2, 3, 5])


def assert_values(found, **expected):
    assert {id: found[id] for id in expected} == pytest.approx(expected, nan_ok=True)


def test_textbook_counts():
    found = pooled(labelled([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 1, 0, 0, 0, 0, 0], positive=1))
    assert_values(found, accuracy=0.6, error=0.4, recall=0.25, precision=0.5, f1=1 / 3, total_cost=4)
    assert_values(found, specificity=5 / 6, npv=5 / 8, specificity_macro=(5 / 6 + 1 / 4) / 2, npv_micro=0.6)
    assert_values(found, npv_weighted=0.4 * 5 / 8 + 0.6 / 2)


@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (3, 0), (6, 0)])
def test_classification_matches_scikit_learn(classes, positive):
    result = random_predictions(classes, 150, classes, positive=positive)
    y, predicted, scores = result.truth, result.predicted, result.scores
    if classes > 2:
        scores = np.column_stack([scores[:, c] - np.delete(scores, c, axis=1).max(axis=1) for c in range(classes)])
    member = np.eye(classes)[y.astype(int)]
    references = {
        "precision": lambda average: sk.precision_score(y, predicted, average=average),
        "recall": lambda average: sk.recall_score(y, predicted, average=average),
        "f1": lambda average: sk.f1_score(y, predicted, average=average),
        "f_beta": lambda average: sk.fbeta_score(y, predicted, beta=2, average=average),
        "f_half": lambda average: sk.fbeta_score(y, predicted, beta=0.5, average=average),
        "specificity": lambda average: sk.recall_score(
            1 - member, predicted[:, None] != range(classes), average=average
        ),
        "npv": lambda average: sk.precision_score(1 - member, predicted[:, None] != range(classes), average=average),
        "auc": lambda average: sk.roc_auc_score(member, scores, average=average),
        "average_precision": lambda average: sk.average_precision_score(member, scores, average=average),
    }
    found, by_class = pooled(result), per_class(result)
    assert by_class.keys() == references.keys()
    for id, reference in references.items():
        each = reference(None)
        assert by_class[id] == pytest.approx(each)
        assert found[id] == pytest.approx(each[positive] if classes == 2 else each.mean())
        assert found[f"{id}_macro"] == pytest.approx(each.mean())
        assert found[f"{id}_micro"] == pytest.approx(reference("micro"))
        assert found[f"{id}_weighted"] == pytest.approx(np.average(each, weights=member.sum(axis=0)))
    assert_values(found, accuracy=sk.accuracy_score(y, predicted), mcc=sk.matthews_corrcoef(y, predicted))
    assert_values(found, kappa=sk.cohen_kappa_score(y, predicted))
    assert_values(found, balanced_accuracy=sk.balanced_accuracy_score(y, predicted))
    assert confusion(result).tolist() == sk.confusion_matrix(y, predicted).tolist()


@given(SEEDS, st.integers(2, 60))
def test_regression_matches_scikit_learn(seed, rows):
    result = random_predictions(seed, rows, 0)
    pair = result.truth, result.predicted
    assert_values(
        pooled(result),
        rmse=sk.root_mean_squared_error(*pair),
        mse=sk.mean_squared_error(*pair),
        mae=sk.mean_absolute_error(*pair),
        mape=sk.mean_absolute_percentage_error(*pair),
        r2=sk.r2_score(*pair),
    )


def test_worked_regression_values():
    assert_values(pooled(predictions([1, 2, 6], [2, 2, 4])), sse=5, rse=5 / 14, rae=3 / 6, smape=(1 / 1.5 + 2 / 5) / 3)


def test_a_large_offset_costs_no_digits():
    assert pooled(predictions(np.array([1, 2, 6]) + 1e12, np.array([2, 2, 4]) + 1e12))["r2"] == pytest.approx(9 / 14)


def test_undefined_regression_values():
    assert_values(pooled(predictions([0, 2], [0, 1])), mape=math.nan, smape=1 / 3)
    assert_values(pooled(predictions([0.1] * 3, [0, 1, 2])), r2=math.nan, rse=math.nan, rae=math.nan)
    assert evaluate(predictions([1, 2, 3, 4], [1e200, 2, 3, 4], [0, 0, 1, 1])).values["rmse"] == math.inf


def test_a_class_that_is_never_predicted():
    found = pooled(labelled([0, 0, 0, 1], [0, 0, 0, 0], positive=1))
    assert_values(found, precision=math.nan, precision_macro=math.nan, mcc=math.nan, recall=0, f1=0, kappa=0)


def test_averages_leave_out_a_class_that_the_rows_lack():
    result = labelled([0, 0, 1, 1], [0, 2, 1, 1], 3)
    assert_values(pooled(result), balanced_accuracy=0.75, precision=1)
    assert np.isnan(per_class(result)["recall"][2])


def test_an_unseen_class_is_an_error():
    result = labelled([0, 1, UNSEEN, 1], [0, 1, 1, 1], positive=1, costs=np.array([[0, 2.0], [5, 0]]))
    found = pooled(result)
    assert_values(found, accuracy=0.75, balanced_accuracy=2 / 3, precision=2 / 3, recall_micro=0.75, total_cost=5)
    assert found["mcc"] == pytest.approx(sk.matthews_corrcoef(result.truth, result.predicted))
    assert confusion(result).tolist() == [[1, 0], [0, 2], [0, 1]]


def test_costs_are_true_class_by_predicted_class():
    assert pooled(labelled([0, 0, 1], [1, 1, 0], costs=np.array([[0, 2.0], [5, 0]])))["total_cost"] == 9


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("scheme", ["kfold", "loo", "pure groups"])
@pytest.mark.parametrize("weight", [1, 3])
def test_the_baseline_has_auc_one_half_however_the_folds_pool(classes, scheme, weight):
    rows = np.arange(23)
    truth = rows % classes
    folds = {"kfold": rows // 5, "loo": rows, "pure groups": rows % (2 * classes)}[scheme]
    counts = np.array([np.bincount(truth, (folds != fold) * weight**truth) for fold in folds])
    found = pooled(
        repeated(predictions(truth, counts / counts.sum(axis=1, keepdims=True), folds, ignores_predictors=True), 2)
    )
    assert_values(found, auc=0.5, auc_macro=0.5, auc_weighted=0.5)
    assert pooled(labelled(truth, truth, classes, folds=folds))["auc"] == 1


def test_a_model_that_is_always_wrong_is_not_taken_for_the_baseline():
    assert pooled(labelled([0, 1] * 5, [1, 0] * 5, folds=np.arange(10)))["auc"] == 0


@pytest.mark.parametrize("classes", [2, 5])
def test_spread_is_that_of_each_fold_measured_alone(classes):
    whole = random_predictions(0, 90, classes, folds=np.arange(90) // 30, probabilities=True)
    alone = [pooled(whole.take(np.flatnonzero(whole.folds == fold))) for fold in range(3)]
    expected = {id: np.std([values[id] for values in alone], ddof=1) for id in alone[0] if id != "total_cost"}
    found = evaluate(whole).spread
    assert {id: found[id] for id in expected} == pytest.approx(expected, abs=1e-6, nan_ok=True)


def test_spread_is_across_folds_and_in_the_units_of_the_value():
    spread = evaluate(labelled([0, 1] * 3, [0, 1, 0, 0, 1, 0], folds=[0, 0, 1, 1, 2, 2], positive=1)).spread
    assert_values(spread, accuracy=0.5, total_cost=3, precision=np.std([1, 0], ddof=1))


@pytest.mark.parametrize("folds", [np.zeros(20, dtype=int), np.arange(20)])
def test_holdout_and_leave_one_out_have_no_spread(folds):
    assert np.isnan(list(evaluate(random_predictions(0, 20, 2, folds=folds)).spread.values())).all()


@given(SEEDS, CLASSES, st.integers(2, 4))
def test_repeats_change_no_value(seed, classes, times):
    once = random_predictions(seed, 25, classes)
    assert_values(pooled(repeated(once, times)), **pooled(once))


@given(SEEDS, CLASSES)
def test_weights_equal_copies_of_rows_in_any_order(seed, classes):
    result, random = random_predictions(seed, 25, classes), np.random.default_rng(seed)
    weights = random.integers(4, size=25)
    rows = random.permutation(np.repeat(np.arange(25), weights))
    expected = pooled(predictions(result.truth[rows], result.scores[rows]))
    total = "total_cost" if classes else "sse"
    expected[total] *= 25 / len(rows)
    if not classes:
        # Copies of a row add no degrees of freedom to the standard deviation.
        expected["rpd"] *= np.sqrt(25 / 24 * (len(rows) - 1) / len(rows))
    assert_values(pooled(result, weights.astype(float)), **expected)


@pytest.mark.parametrize("rows", [60, 6000])
def test_training_scores_are_the_pooled_ones_also_in_another_process(rows):
    scored = random_predictions(0, rows, 3, probabilities=True)
    values = evaluate_training(scored).values
    assert values["auc"] == pooled(scored)["auc"]
    assert dict(pickle.loads(pickle.dumps(values))) == pytest.approx(pooled(scored), nan_ok=True)


def test_a_model_that_is_constant_within_each_fold_ranks_nothing():
    truth, folds = np.array([0, 0, 0, 1, 0, 1, 1, 1]), np.repeat([0, 1], 4)
    scores = np.array([[0.25, 0.75], [0.75, 0.25]])[folds]
    assert pooled(predictions(truth, scores, folds=folds))["auc"] == 0.5


def test_an_exact_fit_shows_no_rounding_as_its_error():
    truth = np.linspace(1, 50, 40)
    assert_values(pooled(predictions(truth, (truth * (1 + 3e-16))[:, None])), rmse=0, mape=0, r2=1, rpd=math.inf)
    assert pooled(predictions(truth, truth[:, None] + 1e-9))["rmse"] == pytest.approx(1e-9, rel=1e-4)
