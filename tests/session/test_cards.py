from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from learnerapp.api.inputs import as_table
from learnerapp.common.tasks import Task
from learnerapp.data.samples import SAMPLES
from learnerapp.jobs.job import Call, job_progress
from learnerapp.jobs.pool import Pool
from learnerapp.jobs.runner import Runner
from learnerapp.learn.forecasts import forecast_seconds
from learnerapp.learn.models.catalogue import presets
from learnerapp.learn.sampling import Sampler
from learnerapp.learn.search import Plan, SearchAxis, Strategy
from learnerapp.learn.validation import rank_folds, validate_folds
from learnerapp.session import cards
from learnerapp.session.session import LiveSession
from learnerapp.session.training import train
from learnerapp.session.tuning import add_optimizable, add_search, default_plan, forecast
from learnerapp.study.study import Status
from tests.data.tables import study_of
from tests.jobs import functions


class Saboteur(Pool):
    """Real workers, which do something else for the jobs of chosen presets or numbers of neighbors."""

    def __init__(self):
        super().__init__(workers=2)
        self.instead = {}
        self.jobs = []

    def submit(self, job, listener):
        self.jobs.append(job)
        recipes = job.call.arguments[1] if job.call.function is validate_folds else []
        marks = [mark for recipe in recipes for mark in (recipe.preset_id, recipe.settings.get("neighbors"))]
        for name in filter(None, map(self.instead.get, marks)):
            vars(job).update(call=Call(getattr(functions, name), *[job_progress] * (name == "hang")), shares_data=False)
        super().submit(job, listener)


@pytest.fixture(scope="module")
def runner():
    runner = Runner(Saboteur())
    yield runner
    runner.close()


def start(runner, data):
    runner.executor.instead, runner.executor.jobs = {}, []
    table = as_table(data)
    return LiveSession(study_of(table), runner)


@pytest.fixture
def session(runner):
    return start(runner, SAMPLES[0].path)


def statuses(session):
    return {card.recipe.preset_id: card.status for card in session.study.cards}


def train_all(session):
    train(session, session.study.cards)
    session.wait()


def test_cards_are_numbered_as_in_matlab_and_a_deleted_number_is_not_reused(session):
    cards.add_presets(session, ["all-tree"])
    cards.add_presets(session, ["fine-knn"])
    cards.delete(session, ["3"])
    cards.add_presets(session, ["baseline", "linear-svm"])
    assert [card.number for card in session.study.cards] == ["1", "2.1", "2.2", "2.3", "4"]


def test_a_group_does_not_repeat_drafts_that_are_waiting(session):
    cards.add_presets(session, ["quick"])
    assert (
        len(cards.add_presets(session, ["all"]))
        == len(session.study.cards)
        == len([*presets(session.study.task), "auto"])
    )


def test_editing_a_trained_model_makes_a_draft_and_options_reach_drafts_only(session):
    cards.add_presets(session, ["fine-tree"])
    train_all(session)
    trained = session.study.card("2")
    cards.edit(session, trained, trained.recipe.with_settings({"max_splits": 1}))
    cards.set_options(session, {"pca": "count"})
    assert session.study.card("2") is trained
    assert (session.card.number, session.card.status) == ("3", Status.DRAFT)
    assert (session.card.recipe.settings["max_splits"], session.card.recipe.settings["pca"]) == (1, "count")


def test_a_model_that_crashes_its_worker_says_so_and_spares_even_its_own_batch(session):
    session.runner.executor.instead = {"medium-tree": "crash"}
    cards.add_presets(session, ["all-tree"])
    train_all(session)
    assert [card.status for card in session.study.cards].count(Status.TRAINED) == 3
    assert "ended unexpectedly" in str(session.study.card("2.2").error)


def test_stop_keeps_finished_models_and_the_rest_can_be_trained_later(session):
    session.runner.executor.instead = {"wide-neural-network": "hang"}
    cards.add_presets(session, ["fine-tree", "wide-neural-network"])
    train(session, session.study.cards)
    session.runner.wait(lambda: len(session.study.trained) == 2)
    session.stop()
    session.wait()
    assert list(statuses(session).values()) == [Status.TRAINED, Status.TRAINED, Status.STOPPED]
    session.runner.executor.instead = {}
    train_all(session)
    assert set(statuses(session).values()) == {Status.TRAINED}


def test_deleting_a_model_in_training_ends_its_work_only(session):
    session.runner.executor.instead = {"fine-tree": "hang"}
    cards.add_presets(session, ["fine-tree", "wide-neural-network"])
    train(session, session.study.cards)
    session.runner.wait(lambda: statuses(session)["fine-tree"] is Status.TRAINING)
    cards.delete(session, ["2.1"])
    session.wait()
    assert statuses(session) == {"baseline": Status.TRAINED, "wide-neural-network": Status.TRAINED}


def test_each_fold_is_ranked_once_for_all_models(session):
    cards.set_options(session, {"select": "relieff", "top": 2})
    cards.add_presets(session, ["fine-tree", "fine-knn", "linear-svm"])
    train_all(session)
    assert sum(job.call.function is rank_folds for job in session.runner.executor.jobs) == 5
    assert session.study.card("2.2").result.kept.tolist() == [0, 0, 1, 1]


def test_a_model_too_large_for_the_memory_is_skipped_with_the_reason(runner, monkeypatch):
    session = start(runner, pd.DataFrame(np.random.default_rng(0).normal(size=(8000, 3))))
    monkeypatch.setattr(runner.executor, "memory", 250e6)
    [card] = cards.add_presets(session, ["squared-exponential-gpr"])
    train(session, [card])
    session.wait()
    assert session.study.task is Task.REGRESSION
    assert session.card.error.id == "too-large"
    assert not runner.executor.jobs


def test_a_new_positive_class_reaches_models_that_were_still_training(runner):
    session = start(runner, next(sample.path for sample in SAMPLES if sample.id == "breast-cancer"))
    cards.add_presets(session, ["coarse-tree"])
    train(session, session.study.cards)
    cards.set_positive_class(session, session.study.dataset.classes[1 - session.study.positive])
    session.wait()
    assert session.study.card("1").score("recall") == 1
    held = session.study.card("2").result.validation.predictions
    positive = held.truth == session.study.positive
    assert session.study.card("2").score("recall") == np.mean(held.predicted[positive] == session.study.positive)


def test_a_failed_point_is_reported_and_does_not_end_the_search(session):
    session.runner.executor.instead = {7: "fault"}
    recipe = session.study.defaults.for_preset("medium-knn")
    draft = add_search(session, recipe, Plan((SearchAxis("neighbors", (1, 7, 9)),), "accuracy"))
    train(session, [draft])
    session.wait()
    card = session.study.card(draft.number)
    assert card.status is Status.TRAINED
    assert [trial.error and trial.error.id for trial in card.search.trials] == [None, "unexpected", None]


def test_options_reach_an_optimizable_draft(session):
    add_optimizable(session, "fine-tree")
    cards.set_options(session, {"pca": "count"}, costs=1 - np.eye(3))
    base = session.card.search.base
    assert (base.settings["pca"], base.costs.sum()) == ("count", 6)


def test_a_batch_too_large_to_hold_is_divided_with_the_same_scores(session, monkeypatch):
    def search():
        plan = Plan((SearchAxis("box", (0.1, 1.0, 10.0)),), "accuracy")
        card = add_search(session, session.study.defaults.for_preset("medium-gaussian-svm"), plan)
        session.runner.executor.jobs.clear()
        train(session, [card])
        session.wait()
        scores = [trial.score for trial in session.study.card(card.number).search.trials]
        return scores, {len(job.call.arguments[1]) for job in session.runner.executor.jobs}

    scores, sizes = search()
    assert sizes == {3}
    monkeypatch.setattr("learnerapp.session.scheduler._BATCH_BYTES", 1)
    assert search() == (scores, {1})


def test_the_forecast_of_a_random_search_is_that_of_the_points_that_it_draws(session):
    recipe = session.study.defaults.for_preset("narrow-neural-network")
    plan = replace(default_plan(session.study, recipe, Strategy.RANDOM), iterations=300)
    drawn = [recipe.with_settings(point) for point in Sampler(plan, 0).ask()]
    fits, seconds = forecast(session, recipe, plan)
    assert fits == 1500
    assert 0.5 < seconds / forecast_seconds(session.study.problem, drawn, 2) < 2
    assert forecast(session, recipe, replace(plan, axes=(SearchAxis("activation", ("relu", "tanh")),)))[0] == 10
