from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from learnerapp import Session, load_model
from learnerapp.common.errors import InputError
from learnerapp.common.parameters import Shape
from learnerapp.common.tasks import Task
from learnerapp.data.assembly import make_problem
from learnerapp.data.io.frames import from_frame
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.learn.blending.calibration import learn_calibration
from learnerapp.learn.blending.inner_folds import inner_folds_of
from learnerapp.learn.blending.mixing import Evidence, learn_mixing
from learnerapp.learn.blending.validating import validate_blend
from learnerapp.learn.forecasts import fold_cost, planned_members
from learnerapp.learn.recipe import default_recipe
from learnerapp.learn.validation import validate_folds
from learnerapp.session import cards, scheduler
from learnerapp.session.training import train
from learnerapp.study.advice import safer_choice
from learnerapp.study.study import Card
from learnerapp.study.verdicts import judge

SCHEMES = [
    Scheme(),
    Scheme(Method.KFOLD, 3),
    Scheme(Method.REPEATED, 2, 2),
    Scheme(Method.HOLDOUT),
    Scheme(Method.LEAVE_ONE_OUT),
    Scheme(Method.GROUPED, column="g"),
    Scheme(Method.TIME),
]


def curved(rows, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    frame["kind"] = random.choice(["x", "y", "丙"], rows)
    return frame.assign(y=frame.a + np.sin(2 * frame.b) + 2 * (frame.c > 0.5) + random.normal(0, 0.3, rows))


def blended(problem, *ids):
    folds = range(problem.split.folds + len(inner_folds_of(problem)))
    recipes = [default_recipe(problem.dataset.task, id) for id in ids]
    members = [[(own, validate_folds(problem, [own], folds, as_members=True)[0])] for own in recipes]
    return validate_blend(problem, members).scores.held


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: f"{scheme.method}-{scheme.folds}")
def test_a_rows_own_response_has_no_part_in_its_score(scheme):
    frame = curved(40).assign(g=np.arange(40) // 4)
    problem = make_problem(from_frame(frame, "t"), Setup("y", Task.REGRESSION, ("a", "b", "c"), scheme))
    rows, _folds, units = problem.split.held
    own = units == units[len(rows) // 2]
    y = problem.dataset.y + 5 * np.isin(np.arange(40), rows[own])
    altered = replace(problem, dataset=replace(problem.dataset, y=y))
    before, after = (blended(each, "ridge", "fine-tree") for each in (problem, altered))
    assert (before[own] == after[own]).all()
    assert (before[~own] != after[~own]).any()


def test_on_noise_it_scores_chance():
    areas = []
    for seed in range(20):
        frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(60, 6)), columns=list("abcdef"))
        table = from_frame(frame.assign(y=["no", "yes"] * 30), "t")
        problem = make_problem(table, Setup("y", Task.CLASSIFICATION, tuple("abcdef"), seed=seed))
        scores = blended(problem, "linear-discriminant", "fine-tree", "gaussian-naive-bayes")
        areas.append(roc_auc_score(problem.dataset.y[problem.split.held[0]], scores[:, 1]))
    assert np.mean(areas) == pytest.approx(0.5, abs=0.05)


def test_weights_are_those_that_least_squares_would_give():
    random = np.random.default_rng(0)
    y = random.normal(size=20_000)
    scores = [[(y + random.normal(0, spread, len(y)))[:, None]] for spread in (1, 2, 30)]
    mixing = learn_mixing(Evidence(scores, [False] * 3, y, 0, False))[1]
    assert mixing.weights == pytest.approx([0.8, 0.2, 0], abs=0.021)


def test_calibrating_two_classes_is_platts_scaling():
    random = np.random.default_rng(0)
    margins = random.normal(size=20_000)
    labels = (random.logistic(size=len(margins)) < 3 * margins - 2).astype(int)
    scores = np.column_stack([-margins, margins])
    peer = LogisticRegression(C=np.inf).fit(margins[:, None], labels).predict_proba(margins[:, None])
    assert learn_calibration(scores, labels, np.ones(len(labels)), False).apply(scores) == pytest.approx(peer, abs=0.01)


def test_calibrating_undoes_overconfidence_among_many_classes():
    random = np.random.default_rng(0)
    sums = random.normal(size=(20_000, 4))
    labels, rash = (sums + random.gumbel(size=sums.shape)).argmax(axis=1), softmax(2 * sums + np.eye(4)[0], axis=1)
    calibrated = learn_calibration(rash, labels, np.ones(len(labels)), True).apply(rash)
    assert np.abs(calibrated - softmax(sums, axis=1)).mean() < 0.01


@pytest.mark.parametrize("classes", [0, 2, 400])
@pytest.mark.parametrize("size", [(20, 3), (200, 5000), (1_000_000, 20)])
def test_the_plan_grows_with_the_effort_and_always_has_a_member(size, classes):
    recipe, shape = default_recipe(Task.CLASSIFICATION if classes else Task.REGRESSION, "auto"), Shape(*size, classes)
    efforts = [recipe.with_settings({"effort": effort}) for effort in ("quick", "normal", "thorough")]
    seconds = [fold_cost(shape, each).seconds for each in efforts]
    assert planned_members(shape, efforts[0])
    assert seconds == sorted(seconds)


def test_auto_beats_every_quick_model_and_is_saved_whole(tmp_path):
    new = curved(300, 1)
    with Session(curved(200), "y") as session:
        results = session.train()
        assert results.loc[session.study.best().number, "preset"] == "auto"
        members = session.members()
        assert members["weight"].sum() == pytest.approx(1)
        assert session.train("auto")["rmse"].iloc[0] == results["rmse"].min()
        model = session.retrain()
        model.save(tmp_path / "auto.lmodel")
        session.save(tmp_path / "auto.lsession")
    assert (model.predict(new)["predicted_y"] - new["y"]).std() < 0.6
    pd.testing.assert_frame_equal(load_model(tmp_path / "auto.lmodel").predict(new), model.predict(new))
    with Session.open(tmp_path / "auto.lsession") as opened:
        pd.testing.assert_frame_equal(opened.members(), members)


def test_auto_beats_its_best_member_where_they_miss_different_things():
    """Trees miss the slopes, and smooth models the steps."""
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 8))
    y = x[:, :6].sum(axis=1) + 2 * (x[:, 6] > 0.5) + 2 * (abs(x[:, 7]) < 0.4) + random.normal(0, 0.3, 300)
    with Session(pd.DataFrame(x).add_prefix("x").assign(y=y), "y") as session:
        assert session.train("auto", effort="quick")["rmse"].item() < 0.95 * session.members()["rmse"].min()


@pytest.mark.parametrize("validation", ["loo", "holdout:0.3", "time", "none", "group:g"])
def test_auto_classifies_twenty_rows_with_a_rare_class(validation):
    frame = curved(20).assign(y=["low"] * 9 + ["rare"] + ["high"] * 10, g=np.arange(20) % 5)
    frame = frame.assign(a=frame["a"] + 5 * (frame["y"] == "high")).sample(frac=1, random_state=0)
    with Session(frame, "y", predictors=["a", "b", "kind"], validation=validation) as session:
        number = session.train("auto", effort="quick").index[0]
        assert session.study.card(number).score("accuracy") > 0.7
        assert session.retrain(number).predict(frame).filter(like="score_").sum(axis=1).to_numpy() == pytest.approx(1)


def test_stop_keeps_a_blend_of_what_has_finished(monkeypatch):
    validate = scheduler.Validator.validate

    def stopping(self, recipes, *arguments):
        for index, scored in validate(self, recipes, *arguments):
            yield index, scored
            if recipes[index].preset_id == "ridge":
                self._activity.cancel()

    with Session(curved(100), "y", jobs=1) as session:
        monkeypatch.setattr(scheduler.Validator, "validate", stopping)
        [card] = cards.add_presets(session.live, ["auto"])
        train(session.live, [card])
        session.live.wait()
        assert [notice.id for notice in session.study.card(card.number).result.notices] == ["blend-incomplete"]
        assert set(session.members(card.number)["preset"]) <= {"gradient-boosting", "ridge"}


def test_picked_models_keep_their_own_preparation_and_a_simple_one_is_named():
    frame = curved(150).assign(y=lambda frame: frame.a + frame.b + np.random.default_rng(1).normal(0, 0.5, 150))
    with Session(frame, "y") as session:
        parts = []
        for name in "ab":
            session.set_options(predictors=[name])
            parts.append(session.train("linear").index[0])
        with pytest.raises(InputError, match="at least two"):
            session.blend(parts[:1])
        halves = session.blend(parts)
        assert session.members(halves)["weight"].tolist() == pytest.approx([0.5, 0.5], abs=0.15)
        assert list(session.retrain(halves).predictors) == ["a", "b"]
        assert "blending-gained" in [each.message.id for each in judge(session.study, session.study.card(halves))]
        session.set_options(predictors=["a", "b"])
        whole = session.blend(session.train("linear,fine-tree").index)
        said = [str(each.message) for each in judge(session.study, session.study.card(whole))]
        assert any("Linear Regression does as well" in text for text in said)
        assert session.settings(session.tune(whole, {"robust": [False, True]}))["terms"] == "linear"


@pytest.mark.parametrize("preset", ["linear-svm", "fine-knn"])
def test_any_classifier_can_be_calibrated(preset):
    frame, new = (own.assign(y=np.where(own.a + own.b > 2 * own.c, "p", "q")) for own in (curved(300), curved(600, 1)))
    with Session(frame, "y", predictors=["a", "b"]) as session:
        number = session.train(preset, calibrate=True).index[0]
        scores = session.retrain(number).predict(new)["score_q"]
        assert session.study.card(number).score("calibration_slope") == pytest.approx(1, abs=0.4)
    assert log_loss(new["y"], scores) < 0.69


@pytest.mark.parametrize(("lead", "favored"), [(0.5, "auto"), (2, "linear")])
def test_the_selection_goes_to_auto_unless_another_model_is_clearly_ahead(lead, favored):
    with Session(curved(60), "y") as session:
        session.train("linear")
        study, linear = session.study, session.study.cards[1]
        scores = linear.result.validation
        behind = {"rmse": scores.values["rmse"] + lead * scores.spread["rmse"] / 5**0.5}
        result = replace(linear.result, validation=replace(scores, values=behind))
        study = replace(study, cards=(linear, Card("3", study.defaults.for_preset("auto"), result=result)))
    assert study.best() is linear
    assert study.favorite().recipe.preset_id == favored
    assert (safer_choice(study) is None) == (favored == "linear")


def test_a_blend_gets_one_piece_of_advice_and_a_lucky_member_is_not_named():
    with Session(curved(120), "y") as session:
        number = session.blend(session.train("linear,fine-tree").index)
        study, blend = session.study, session.study.card(number)
    held, noise = blend.result.validation.predictions, np.random.default_rng(0).normal(size=120)
    truth, errors = held.truth.reshape(held.scores.shape), held.scores - held.truth.reshape(held.scores.shape)
    shuffled = errors[np.argsort(noise)]
    for better, ahead in ((0.98 * shuffled, False), (0.2 * errors, True)):
        members = np.array([truth + better, truth + 2 * errors])
        card = replace(blend, result=replace(blend.result, member_scores=members))
        alone = replace(study, cards=(study.cards[0], card))
        ids = [each.message.id for each in judge(alone, card)]
        advice = [id for id in ids if id.startswith(("finish", "member", "simple", "auto", "blending"))]
        assert len(advice) == 1 and (advice == ["member-is-ahead"]) == ahead


def test_a_session_with_a_tuned_auto_opens_again_and_predicts_the_same(tmp_path):
    frame = curved(60)
    with Session(frame, validation="holdout:0.3") as session:
        number = session.tune("auto", {"effort": ["quick"]})
        before, results = session.predict(frame, number), session.results()
        session.save(tmp_path / "tuned.lsession")
    with Session.open(tmp_path / "tuned.lsession") as opened:
        pd.testing.assert_frame_equal(opened.results(), results)
        pd.testing.assert_frame_equal(opened.predict(frame, number), before)


def test_auto_finds_the_few_predictors_that_matter_among_more_than_there_are_rows():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 400))).add_prefix("g")
    with Session(x.assign(y=np.where(x.g0 + x.g1 + x.g2 > 0, "a", "b")), "y", seed=0) as session:
        lasso = session.train("lasso-logistic-regression")["auc"].iloc[-1]
        assert session.train("auto", effort="quick")["auc"].iloc[-1] > lasso - 0.03 > 0.85
