"""Changes to the data in place, and one undo for the whole session."""

from dataclasses import replace

import numpy as np
import pytest

from learnerapp.api.inputs import as_steps, as_table
from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.data.steps.replay import NewRows
from learnerapp.jobs.pool import Pool
from learnerapp.jobs.runner import Runner
from learnerapp.session import cards, history
from learnerapp.session.project import Project
from learnerapp.session.training import train
from learnerapp.study.external_rows import with_test_file
from learnerapp.study.revision import Change, revised
from learnerapp.study.study import Status
from tests.api.test_steps import labelled
from tests.data.tables import study_of


@pytest.fixture(scope="module")
def runner():
    runner = Runner(Pool(1))
    yield runner
    runner.close()


@pytest.fixture
def project(runner):
    table = as_table(labelled(60, 0))
    project = Project([study_of(table, "strength", None, None, ["old"])], runner)
    cards.add_presets(project.session, ["linear", "fine-tree"])
    return train_all(project)


def train_all(project):
    for session in project.sessions:
        train(session, session.study.cards)
    project.runner.wait(lambda: not project.runner.activities)
    return project


def change(project, *steps, **changes):
    all_steps = (*project.session.study.steps, *as_steps(list(steps)))
    project.adopt("Change", revised(project.studies, Change(all_steps, **changes)))
    return project.session.study


def scores(project):
    return [card.score("rmse") for card in project.session.study.cards]


RATIO = {"step": "formula", "name": "ratio", "formula": "[cement] / [water]"}


def test_a_change_makes_drafts_and_undo_and_redo_bring_the_results_back(project):
    before = scores(project)
    study = change(project, RATIO)
    assert [card.status for card in study.cards] == [Status.DRAFT] * 3
    assert study.dataset.names == ("water", "cement", "slag", "age", "wet", "ratio")
    after = scores(train_all(project))
    assert after[1] < before[1]
    project.undo()
    assert (scores(project), project.session.study.steps) == (before, ())
    project.redo()
    assert scores(project) == after


def test_results_stay_where_the_models_would_learn_the_same(project):
    before = scores(project)
    cards.set_options(project.session, {}, predictors=("water", "age"))
    study = change(project, {"step": "rename", "map": {"water": "水", "strength": "y"}, "units": {"y": "MPa"}})
    assert (scores(project), study.dataset.response.label) == (before, "y (MPa)")
    assert study.defaults.predictors == ("水", "age")
    assert (
        scores(project) == before
        and "ratio" in change(project, RATIO | {"formula": "1 / [水]"}, predictors={"ratio": False}).table
    )
    assert scores(project) == before


def test_undoing_an_edit_keeps_the_results_that_came_in_since(project):
    session = project.session
    cards.add_presets(session, ["ridge", "medium-tree"])
    train(session, session.study.cards)
    cards.delete(session, ["2.1"])
    session.wait()
    project.undo()
    assert project.session is session
    assert [card.status for card in session.study.cards] == [Status.TRAINED] * 5
    project.undo()
    assert [card.number for card in session.study.cards] == ["1", "2.1", "2.2"]
    project.redo()
    assert len(session.study.trained) == 5


def test_a_refused_change_changes_nothing(project):
    before, past = project.studies, len(project.history.past)
    with pytest.raises(InputError, match="too few rows"):
        change(project, {"step": "exclude", "rows": list(range(1, 58))})
    assert (project.studies, len(project.history.past)) == (before, past)


def test_a_former_response_is_a_predictor_only_when_ticked(project):
    assert "strength" not in change(project, responses={"age": None}).dataset.names
    assert "strength" in change(project, predictors={"strength": True}).dataset.names


def test_responses_change_in_place(project):
    change(project, responses={"strength": None, "wet": None, "age": None})
    assert [study.dataset.names for study in project.studies] == [("water", "cement", "slag")] * 3
    assert [card.recipe.preset_id for card in project.studies[2].cards] == ["baseline", "linear", "fine-tree"]
    assert project.studies[1].task is Task.CLASSIFICATION
    assert all(len(study.trained) == len(study.cards) > 2 for study in train_all(project).studies)
    assert change(project, responses={}).problem_or_none is None
    project.undo()
    assert all(study.trained for study in project.studies)


def test_a_response_that_is_aggregated_away_gives_way_to_a_suggested_one(project):
    summed = {"step": "aggregate", "by": "age", "columns": {"water": "mean", "strength": "mean"}}
    assert change(project, summed).setup.response == "strength_mean"


def test_a_test_file_follows_the_steps(project):
    other = labelled(20, 1)
    project.adopt("Test", with_test_file(project.studies, NewRows(as_table(other))))
    assert len(project.session.study.trained) == 3
    np.testing.assert_allclose(change(project, RATIO).test_sets[0].source.x[:, -1], other.cement / other.water)
    setup = replace(project.session.study.setup, test_share=0.2)
    assert [each.id for each in change(project, validation=setup).test_sets] == ["test", "external"]


def test_memory_stays_bounded(project, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 20_000)
    for row in range(1, 20):
        change(project, {"step": "exclude", "rows": [row]})
    assert 2 <= len(project.history.past) <= 5
    project.undo()
    assert len(project.session.study.table) == 42
