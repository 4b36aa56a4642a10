"""What is said of a model's scores is true."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import learnerapp
from learnerapp.common.tasks import Task
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.learn.models.catalogue import QUICK, find_group, presets
from learnerapp.study.automatic import automatic_texts
from learnerapp.study.verdicts import judge
from tests.benchmarks.statements import Design, simulate, trained
from tests.export.fitted import study_of


def table(rows, seed=0, columns=4):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")


def noise(rows, seed):
    return table(rows, seed).assign(y=np.where(np.arange(rows) % 2, "a", "b"))


def train(frame, ids, **setup):
    study = study_of(frame, "y", frame.columns.drop("y"), **setup)
    return trained(study, [study.defaults.for_preset(id) for id in ids])


def said(study):
    return [{verdict.message.id for verdict in judge(study, card)} for card in study.cards]


@pytest.mark.parametrize("task", Task)
@pytest.mark.parametrize(("rows", "group", "effect"), [(20, 1, 0), (30, 1, 1.5), (60, 6, 1.5)])
def test_simulated_intervals_cover_and_verdicts_seldom_raise_a_false_alarm(task, rows, group, effect):
    held = simulate(Design(task, rows, group, effect), 15, 0)
    assert np.mean([case for key, cases in held.items() if key[0] == "interval" for case in cases]) >= 0.93
    assert np.mean(held["corrected"]) >= 0.93
    assert np.mean([case for id in ("ahead", "beats", "overfits", "underfits") for case in held[id]]) <= 0.05


def test_on_random_labels_a_model_is_seldom_ahead_of_another():
    ids = [preset.id for preset in find_group(Task.CLASSIFICATION, QUICK)]
    sessions = (said(train(noise(100, seed), ids)) for seed in range(20))
    assert np.mean([any("behind-best" in own for own in cards) for cards in sessions]) <= 0.05


def test_a_real_lead_and_real_overfitting_and_underfitting_are_found():
    x = table(400)
    linear = x.assign(y=np.where(x.x0 + x.x1 + table(400, 1).x0 > 0, "a", "b"))
    baseline, good, memorizing = said(train(linear, ["baseline", "linear-discriminant", "fine-knn"]))
    assert (baseline, good) == ({"baseline"}, {"fits", "best"})
    assert memorizing == {"overfits", "behind-best"}
    curved = x.assign(y=x.x0**2)
    assert {"underfits", "behind-best"} <= said(train(curved, ["linear", "fine-tree"]))[0]


def test_one_error_and_a_strong_winner_are_not_called_overfitting():
    x = table(69, columns=1).assign(y=np.where(np.arange(69) % 2, "a", "b"))
    x["x0"] += 20 * (x.y == "a")
    x.loc[0, "x0"] = 40
    study = train(x, ["fine-knn"])
    assert study.cards[0].score("error") == 1 / 69
    assert "overfits" not in said(study)[0]
    x = table(300)
    study = train(x.assign(y=x.x0 + x.x1**2 + 0.3 * table(300, 1).x0), ["linear", "wide-neural-network"])
    assert study.best().number == "2"
    assert "overfits" not in said(study)[1]


def test_a_strong_model_with_twice_its_training_error_is_not_called_about_as_good():
    x = table(1000, columns=3)
    study = train(x.assign(y=x.sum(axis=1)), ["gradient-boosting"])
    (card,) = study.cards
    assert card.score("r2") > 0.95 and card.score("rmse") > 2 * card.result.training.values["rmse"]
    assert said(study) == [{"flexible"}]


def test_leave_one_out_auc_is_a_half_on_noise_and_accuracy_is_untouched():
    ids = ["baseline", "linear-discriminant", "coarse-knn", "medium-knn", "coarse-gaussian-svm", "coarse-tree"]
    studies = [train(noise(30, seed), ids, scheme=Scheme(Method.LEAVE_ONE_OUT)) for seed in range(30)]
    areas = np.array([[card.score("auc") for card in study.cards] for study in studies])
    assert (areas[:, 0] == 0.5).all()
    assert areas.mean(axis=0) == pytest.approx(0.5, abs=0.06)
    assert areas.mean() == pytest.approx(0.5, abs=0.03)
    assert studies[0].cards[0].score("accuracy") == 0


def test_the_training_score_of_least_squares_is_exact():
    frame = table(1082).assign(y=table(1082, 1).x0 ** 3)
    study = train(frame, ["linear"])
    x, y, result = study.dataset.x, study.dataset.y, study.cards[0].result
    folds = [study.problem.split.fold(fold)[0] for fold in range(5)]
    errors = np.concatenate([LinearRegression().fit(x[rows], y[rows]).predict(x[rows]) - y[rows] for rows in folds])
    assert result.training.values["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-10)
    assert result.training.values["rmse"] < result.validation.values["rmse"]


def test_automatic_settings_are_given_as_they_were_used():
    x = table(200)
    study = train(x.assign(y=x.x0 + 0.5 * table(200, 1).x0), ["pls", "squared-exponential-gpr", "elastic-net"])
    pls, process, net = study.cards
    assert automatic_texts(study, pls) == {"components": "4 (auto)"}
    assert process.result.automatic["noise"] == pytest.approx((0.5, 0.5), abs=0.08)
    assert set(automatic_texts(study, process)) == {"kernel_scale", "noise"}
    assert set(automatic_texts(study, net)) == {"lambda"}


def test_stepwise_with_a_category_of_thirty_levels_does_not_blow_up():
    random = np.random.default_rng(0)
    played = random.exponential(size=(500, 1)) ** 2 * (random.random((500, 1)) < 0.6)
    frame = pd.DataFrame(played * random.gamma(8, size=(500, 10))).add_prefix("x")
    frame["team"] = [f"T{number}" for number in random.integers(30, size=500)]
    frame["y"] = frame.x0 + 0.1 * played[:, 0] * random.normal(size=500)
    linear, stepwise = train(frame, ["linear", "stepwise-linear"]).cards
    assert stepwise.score("mae") < 3 * linear.score("mae")


@pytest.mark.parametrize("column", ["x0", "y"])
@pytest.mark.parametrize("scale", [1e300, 1e-300, 1e160])
def test_numbers_too_extreme_to_square_are_refused(column, scale):
    frame = table(30).assign(y=np.arange(30.0))
    with pytest.raises(learnerapp.LearnerError, match=f"“{column}”.*too large or too small"):
        learnerapp.Session(frame.assign(**{column: frame[column] * scale}), "y")


@pytest.mark.parametrize("task", Task)
def test_the_most_extreme_numbers_that_are_accepted_give_the_usual_scores(task):
    x = table(60, columns=2)
    y = x.x0 + 0.3 * table(60, 1).x0
    ids, scores = [preset.id for preset in presets(task)], []
    for scale in (1, 1e69, 1e-69):
        frame = (x * scale).assign(y=y * scale if task is Task.REGRESSION else np.where(y > 0, "a", "b"))
        cards = train(frame, ids, scheme=Scheme(Method.HOLDOUT)).cards
        metric = "r2" if task is Task.REGRESSION else "auc"
        scores.append({id: c.score(metric) for id, c in zip(ids, cards, strict=True)})
        # Where a network ends depends on the rounding, and on so few rows one of them may overfit badly.
        networks = [card for id, card in zip(ids, cards, strict=True) if "network" in id]
        assert min(card.result.training.values[metric] for card in networks) > 0.8
        assert np.median([card.score(metric) for card in networks]) > 0.5
    steady = [id for id in ids if "network" not in id]
    for extreme in scores[1:]:
        assert {id: extreme[id] for id in steady} == pytest.approx({id: scores[0][id] for id in steady}, abs=0.05)


def test_a_test_file_with_empty_predictors_gets_one_notice_that_names_it(tmp_path):
    frame = table(50, columns=11)
    (frame[:20] + 0.1).assign(**dict.fromkeys(frame.columns[:8])).to_csv(tmp_path / "later.csv", index=False)
    with learnerapp.Session(frame, test=tmp_path / "later.csv") as session:
        [notice] = session.notices
    assert "later.csv" in notice
    assert "x0, x1, x2, x3, x4, x5, x6, x7" in notice
