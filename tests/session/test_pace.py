import time
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from learnerapp import Session
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job
from learnerapp.jobs.pace import Pace, at_own_pace, own_pace
from learnerapp.jobs.pool import Pool
from learnerapp.session.ranking import ranking_seconds
from learnerapp.session.training import training_seconds


def test_a_few_odd_jobs_and_any_number_of_short_ones_change_nothing():
    pace = Pace()
    for forecast, taken in [(1, 40)] * 4 + [(0.01, 0.5), (float("inf"), 3)] * 20:
        pace.note(forecast, taken)
    assert pace.factor == 1
    for _ in range(10):
        pace.note(2, 6)
    assert pace.factor == 3


@pytest.mark.parametrize("text", ["", "[1,", "7", '["slow"]', str([-1, 0, 1e300] * 9), "[" + "NaN," * 9 + "NaN]"])
def test_a_damaged_file_is_passed_over(text, tmp_path, monkeypatch):
    monkeypatch.setenv("LEARNERAPP_HOME", str(tmp_path))
    (tmp_path / "pace.json").write_text(text)
    assert Pace().factor == 1


def test_finished_jobs_set_the_pace_of_the_next_run():
    pool = Pool(workers=1)
    activity = Activity("", pool, lambda call: None, SimpleNamespace(wait=lambda seconds: None))
    for _ in range(6):
        activity.call(Job(Call(time.sleep, 0.2), seconds=0.1))
    pool.close()
    assert Pace().factor == own_pace().factor > 1.5


def test_the_pace_changes_the_times_shown_and_no_result(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["a", "b", "y"])

    def run(factor):
        monkeypatch.setattr(Pace, "factor", factor)
        assert at_own_pace(1) == factor
        with Session(frame, response="y", validation="kfold:2", jobs=1) as session:
            session.train(["auto", "ridge"])
            study = session.study
            shown = training_seconds(session.lives[0], study.cards), ranking_seconds(study, "mrmr", {})
            return np.array(shown), [card.result.validation.predictions.scores for card in study.cards if card.result]

    # At this pace Auto could afford one member, and every model would be skipped as too slow.
    (usual, expected), (slow, found) = run(1), run(1e9)
    np.testing.assert_allclose(slow, 1e9 * usual)
    assert len(expected) >= 2
    np.testing.assert_equal(found, expected)
