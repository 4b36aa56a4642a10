import gc
import os
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from learnerapp.common import clock
from learnerapp.common.errors import InputError, LearnerError
from learnerapp.jobs.job import Call, Job, Urgency, job_progress
from learnerapp.jobs.pool import Pool, starting_workers_early
from learnerapp.jobs.runner import Runner
from tests.jobs import functions


@pytest.fixture
def runner():
    runner = Runner(Pool(workers=2, memory=750e6))
    yield runner
    runner.close()


def run_all(runner, *jobs):
    def work(activity):
        for index, job in enumerate(jobs):
            activity.submit(job, index)
        return {event.tag: event.result for event in activity.events() if event.finished}

    done = []
    runner.start("work", work, done.append, done.append)
    runner.wait(lambda: done)
    return [done[0][index] for index in range(len(jobs))]


def start_hanging(runner):
    """The activity, and its worker's process."""
    activity = runner.run_job("hang", Job(Call(functions.hang, job_progress)), pytest.fail, pytest.fail)
    runner.wait(lambda: activity.share)
    return activity, psutil.Process(int(activity.share))


def test_every_way_to_fail_gives_its_reason_and_spares_the_other_jobs(runner):
    failing = [
        Job(Call(functions.refuse)),
        Job(Call(functions.fault)),
        Job(Call(functions.crash)),
        Job(Call(functions.hang, job_progress), time_limit=1),
    ]
    *errors, hoarded, total = run_all(runner, *failing, Job(Call(functions.hoard)), Job(Call(functions.add, 2, 3)))
    assert all(isinstance(error, LearnerError) for error in errors)
    assert [error.message.id for error in errors] == ["refused", "unexpected", "worker-crashed", "hung"]
    assert isinstance(errors[0], InputError)
    assert str(errors[0]) == "Not this."
    assert "KeyError" in str(errors[1])
    assert hoarded.message.id == "out-of-memory"
    assert total == 5


def test_jobs_that_run_one_at_a_time_stay_with_the_worker_that_has_their_data(runner):
    run_all(runner, *(Job(Call(functions.add, 1, 2)) for _ in range(4)))
    data = functions.Record(list(range(1000)), 0)
    assert len({run_all(runner, Job(Call(functions.identify, data), shares_data=True))[0] for _ in range(20)}) == 1


def test_data_is_not_kept_alive_for_the_sake_of_a_worker(runner):
    data = functions.Record((), 0)
    run_all(runner, Job(Call(functions.identify, data), shares_data=True))
    run_all(runner, *(Job(Call(functions.add, 1, 2)) for _ in range(4)))
    watched = weakref.ref(data)
    del data
    gc.collect()
    assert watched() is None


def test_a_worker_is_sent_shared_data_once(runner):
    data = functions.Record(list(range(1000)), 0)
    seen = run_all(runner, *(Job(Call(functions.identify, data), shares_data=True) for _ in range(20)))
    assert len(set(seen)) == len({process for process, _address in seen}) <= 2


def test_cancelling_kills_the_worker_and_the_pool_goes_on(runner):
    activity, process = start_hanging(runner)
    activity.cancel()
    runner.wait(lambda: not runner.activities and not process.is_running())
    assert run_all(runner, Job(Call(functions.add, 1, 1))) == [2]


def test_an_urgent_job_does_not_wait_for_busy_workers(runner):
    start_hanging(runner)
    start_hanging(runner)
    assert run_all(runner, Job(Call(functions.add, 1, 1), urgency=Urgency.NOW)) == [2]


def test_a_short_job_does_not_wait_for_workers_that_are_warming_up():
    runner = Runner(Pool(workers=1))
    try:
        warming = runner.run_job("", Job(Call(functions.hang, job_progress), Urgency.IDLE), pytest.fail, pytest.fail)
        runner.wait(lambda: warming.share)
        assert run_all(runner, Job(Call(functions.add, 1, 1), seconds=0.01)) == [2]
    finally:
        runner.close()


def test_jobs_that_do_not_fit_in_memory_together_run_in_turn(runner):
    seen = run_all(
        runner,
        *(Job(Call(functions.identify, functions.Record((), 0)), shares_data=True, bytes=500e6) for _ in range(6)),
    )
    assert len({process for process, _address in seen}) == 1


def test_many_cores_are_limited_by_memory(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(128), raising=False)
    pool = Pool(memory=0.7 * 8e9)
    pool.close()
    assert pool.workers <= 8


def test_closing_ends_busy_workers():
    runner = Runner(Pool(workers=1))
    _activity, process = start_hanging(runner)
    runner.close()
    assert not process.is_running()


def test_a_busy_worker_does_not_outlive_a_killed_parent():
    code = (
        "from tests.jobs.test_pool import *\nprint(start_hanging(Runner(Pool(1)))[1].pid, flush=True)\nsys.stdin.read()"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[2], **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The worker shares the parent's standard error, which therefore ends only when both have.
        assert parent.communicate(timeout=60)[1] == b""


def test_a_closed_pool_answers_that_the_job_was_stopped(runner):
    runner.executor.close()
    [result] = run_all(runner, Job(Call(functions.hang, job_progress)))
    assert result.message.id == "stopped"


def test_a_pool_can_be_closed_from_its_own_thread(runner):
    closed = threading.Event()

    def close(job, share):
        runner.executor.close()
        closed.set()

    runner.executor.submit(
        Job(Call(functions.hang, job_progress)), SimpleNamespace(progressed=close, finished=lambda job, result: None)
    )
    assert closed.wait(30)


def test_a_record_that_gains_a_cached_property_while_it_is_sent_still_arrives(runner):
    class Meddler:
        def __reduce__(self):
            vars(record)[f"cached {len(vars(record))}"] = 0
            return int, ()

    record = functions.Record(Meddler(), 7)
    assert run_all(
        runner, Job(Call(functions.second_of, record)), Job(Call(functions.second_of, record), shares_data=True)
    ) == [7, 7]


def test_short_jobs_stay_with_the_worker_that_has_their_library_and_long_ones_spread(runner, monkeypatch):
    monkeypatch.setattr("learnerapp.jobs.pool._LOADING_SECONDS", 100)

    def workers(seconds):
        jobs = [Job(Call(functions.identify, None), library="slow", seconds=seconds) for _ in range(8)]
        return len({process for process, _address in run_all(runner, *jobs)})

    assert workers(0.01) == 1
    assert workers(1000) == 2


def test_a_short_job_does_not_wait_for_a_stuck_worker_that_has_its_library(runner, monkeypatch):
    monkeypatch.setattr("learnerapp.jobs.pool._LOADING_SECONDS", 0.1)
    stuck = runner.run_job(
        "hang", Job(Call(functions.hang, job_progress), library="slow", seconds=0.01), pytest.fail, pytest.fail
    )
    runner.wait(lambda: stuck.share)
    assert run_all(runner, Job(Call(functions.add, 1, 1), library="slow", seconds=0.01)) == [2]


def test_sleep_spends_no_time_limit_and_makes_no_job_look_hung(runner, monkeypatch):
    def work(activity):
        activity.deadline = clock.awake_seconds() + 300
        return activity.call(Job(Call(functions.doze, job_progress), time_limit=300))

    done = []
    activity = runner.start("work", work, done.append, done.append, lambda: done.append("ended"))
    runner.wait(lambda: activity.share)
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 600))
    runner.wait(lambda: done)
    monkeypatch.undo()
    assert done == ["awake", "ended"]


@pytest.mark.parametrize(("preparation", "prepared"), [("prepare", "yes"), ("fault", None)])
def test_a_pool_takes_the_workers_that_were_started_early_and_the_rest_end(preparation, prepared):
    before = set(psutil.Process().children())
    with starting_workers_early(f"tests.jobs.functions:{preparation}"):
        early = set(psutil.Process().children()) - before
        runner = Runner(Pool(workers=1))
    assert run_all(runner, Job(Call(os.getenv, "PREPARED"))) == [prepared]
    [kept] = set(psutil.Process().children()) - before
    runner.close()
    assert kept in early


def test_jobs_keep_to_their_number_of_workers(runner):
    data = functions.Record(None, 0)
    jobs = [Job(Call(functions.identify, data), shares_data=True, most_workers=1) for _ in range(6)]
    assert len(set(run_all(runner, *jobs))) == 1


def test_no_worker_is_started_for_less_work_than_starting_it_takes(runner):
    assert len(set(run_all(runner, *(Job(Call(os.getpid), seconds=0.01) for _ in range(6))))) == 1
