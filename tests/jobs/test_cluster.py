"""A real scheduler and workers, over TLS on loopback."""

import json
import os
import shutil
import zipfile

import numpy as np
import psutil
import pytest

from learnerapp import Session
from learnerapp.cli.main import main
from learnerapp.common.errors import LearnerError
from learnerapp.data.samples import SAMPLES
from learnerapp.jobs.address import parse_address
from learnerapp.jobs.job import Call, Job, job_progress, unexpected
from learnerapp.jobs.pool import Pool
from learnerapp.jobs.runner import Runner
from tests.jobs import functions
from tests.jobs.clusters import LoopbackCluster, make_certificate, wait_for
from tests.jobs.test_pool import run_all

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")

IRIS = next(sample.path for sample in SAMPLES if sample.id == "iris")
GRID = {"max_splits": "1:12:12:lin", "top": [1, 2, 3]}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LoopbackCluster(tmp_path_factory.mktemp("cluster"), tls=True) as cluster:
        cluster.worker = cluster.add_worker()
        yield cluster


@pytest.fixture(scope="module")
def session(cluster):
    with Session(IRIS, cluster=cluster.url, tls=cluster.tls, jobs=1) as session:
        yield session


@pytest.fixture
def runner(session):
    return Runner(session.live.runner.executor)


def portable(function, data, *arguments):
    return Job(Call(function, data, *arguments), shares_data=True, portable=True)


def refuse_portable(pool, job, listener, submit=Pool.submit):
    """In place of Pool.submit, so that a test cannot pass by falling back on the local pool."""
    if job.portable:
        listener.finished(job, unexpected("a job stayed here"))
    else:
        submit(pool, job, listener)


def searched(session):
    session.set_options(select="anova")
    number = session.tune("fine-tree", GRID)
    search = session.study.card(number).search
    return np.array([trial.scored.held for trial in search.trials])


def test_only_portable_jobs_travel_and_their_table_goes_once(cluster, runner):
    data = functions.Record(np.arange(1000.0), 0)
    local = Job(Call(functions.surroundings, data), shares_data=True)
    here, *there = run_all(runner, local, *(portable(functions.surroundings, data) for _ in range(5)))
    there += run_all(runner, portable(functions.surroundings, data))
    assert here[0] == os.getpid()
    assert there == [(cluster.worker.pid, there[0][1], {1})] * 6


def test_the_manuals_commands_listen_only_where_they_are_told_to(cluster):
    listening = [each for process in (cluster.scheduler, cluster.worker) for each in process.net_connections()]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_progress_arrives_and_stop_ends_the_process_that_runs_the_job(cluster, runner):
    job = portable(functions.hang_over, functions.Record(0, 0), job_progress)
    activity = runner.run_job("hang", job, pytest.fail, pytest.fail)
    runner.wait(lambda: activity.share)
    process = psutil.Process(int(activity.share))
    assert process.ppid() == cluster.worker.pid
    activity.cancel()
    runner.wait(lambda: not runner.activities)
    wait_for(lambda: not process.is_running())


def test_a_jobs_own_failure_is_its_result_and_what_the_cluster_cannot_run_comes_home(runner):
    data = functions.Record(0, 0)
    huge = Job(Call(functions.surroundings, data), shares_data=True, portable=True, bytes=1e15)
    failing = [
        portable(functions.fail_away_from, data, os.getpid(), fail) for fail in (functions.crash, functions.fault)
    ]
    refused, large, *failed = run_all(runner, portable(functions.refuse_over, data), huge, *failing)
    assert (str(refused), large[0], failed) == ("Not this.", os.getpid(), ["home", "home"])


def test_a_search_that_loses_a_worker_gives_the_local_scores(cluster, session, tmp_path, caplog):
    doomed, connection = cluster.add_worker(), session.live.runner.executor.connection
    wait_for(lambda: connection.workers == 2)
    unfinished = []

    def kill_at_work():
        if not unfinished and session.live.working and wait_for(doomed.children):
            unfinished.append(len(connection._jobs))
            cluster.kill(doomed)

    session.live.runner.changed.connect(kill_at_work)
    with Session(IRIS, jobs=1) as local:
        assert np.array_equal(searched(session), searched(local))
    assert unfinished[0] and connection.connected and "cluster" not in caplog.text
    session.save(tmp_path / "saved.lsession")
    with zipfile.ZipFile(tmp_path / "saved.lsession") as saved:
        assert not any(word in saved.read(name) for name in saved.namelist() for word in (b"127.0.0.1", b"cluster.pem"))


def test_auto_gives_the_local_predictions(cluster, monkeypatch):
    def held_out(**options):
        with Session(IRIS, validation="kfold:2", jobs=1, **options) as session:
            return session.held_out(session.train("auto").index[0])

    local = held_out()
    monkeypatch.setattr(Pool, "submit", refuse_portable)
    assert held_out(cluster=cluster.url, tls=cluster.tls).equals(local)


def test_the_manuals_command_tunes_on_the_cluster(cluster, monkeypatch, capsys):
    monkeypatch.chdir(cluster.folder)
    shutil.copy(IRIS, "table.csv")
    monkeypatch.setattr(Pool, "submit", refuse_portable)
    with pytest.raises(SystemExit) as end:
        main([*cluster.localized("learnerapp tune")[1:], "--json"])
    assert end.value.code == 0
    assert json.loads(capsys.readouterr().out)["best"]["validation"]["accuracy"] > 0.9


def test_another_version_is_refused_when_it_joins_and_when_it_is_there_first(cluster, session, runner, tmp_path):
    for package in ("learnerapp", "learnerapp/common", "learnerapp/jobs"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").touch()
    (tmp_path / "learnerapp" / "common" / "version.py").write_text('VERSION = "0.1.7"')
    news = []
    runner.executor.changed.connect(news.append)
    other = cluster.add_worker(source=tmp_path)
    assert "refused: it has Learner 0.1.7" in str(wait_for(lambda: next(filter(None, news), None)))
    jobs = [portable(functions.surroundings, functions.Record(0, 0)) for _ in range(4)]
    assert {found[0] for found in run_all(runner, *jobs)} == {cluster.worker.pid}
    with pytest.raises(LearnerError, match=r"it has Learner 0\.1\.7"):
        Session(IRIS, cluster=cluster.url, tls=cluster.tls)
    cluster.kill(other)


def test_a_scheduler_of_another_authority_is_not_trusted(cluster, tmp_path):
    with pytest.raises(LearnerError, match="CERTIFICATE_VERIFY_FAILED"):
        Session(IRIS, cluster=cluster.url, tls=make_certificate(tmp_path))


def test_a_key_that_cannot_be_used_is_said_to_be_so(cluster):
    from learnerapp.jobs.relay import _security

    with pytest.raises(LearnerError, match="certificate files cannot be used"):
        _security(parse_address(cluster.url, [cluster.tls[0]] * 3))
    with pytest.raises(LearnerError, match=r"absent\.key"):
        _security(parse_address(cluster.url, [*cluster.tls[:2], "absent.key"]))
