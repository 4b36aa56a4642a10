"""What a cluster adds to the local pool: one worker of each kind on this machine, the cluster over TLS on loopback."""

import statistics
import time
from contextlib import suppress

import numpy as np
import psutil

from learnerapp.jobs.address import parse_address
from learnerapp.jobs.cluster import ClusterExecutor
from learnerapp.jobs.job import Call, Job, job_progress
from learnerapp.jobs.pool import Pool
from learnerapp.jobs.runner import Runner
from tests.jobs import functions
from tests.jobs.clusters import LoopbackCluster, wait_for
from tests.jobs.test_pool import run_all

_JOBS, _SINGLE_JOBS, _TABLE_BYTES = 300, 30, 40_000_000


def rows(bench):
    runner = Runner(ClusterExecutor(Pool(1)))
    try:
        local = _measured(runner, None)
        with LoopbackCluster(bench.folder, tls=True) as cluster:
            cluster.add_worker(nanny=True)
            before = _cpu_seconds()
            runner.executor.connect(parse_address(cluster.url, cluster.tls)).wait()
            connecting = _cpu_seconds() - before
            remote = {"Connecting, CPU s": connecting, **_measured(runner, cluster.scheduler)}
            runner.executor.disconnect()
    finally:
        runner.close()
    for name, value in remote.items():
        yield {"Measure": name, "Local pool": f"{local[name]:.2f}" if name in local else "", "Cluster": f"{value:.2f}"}


def _measured(runner, scheduler):
    small, large = functions.Record(0, 0), functions.Record(np.ones(_TABLE_BYTES // 8), 0)

    def job(data):
        return Job(Call(functions.second_of, data), shares_data=True, portable=True, seconds=0)

    def latency():
        started = time.perf_counter()
        run_all(runner, job(small))
        return 1000 * (time.perf_counter() - started)

    latency()
    found = {"One empty job there and back, median ms": statistics.median(latency() for _ in range(_SINGLE_JOBS))}
    parts = {"all processes": _cpu_seconds}
    if scheduler:
        relay = runner.executor.connection._process
        parts |= {"the scheduler": lambda: _own_seconds(scheduler), "the relay": lambda: _own_seconds(relay)}
    before = {name: read() for name, read in parts.items()}
    run_all(runner, *(job(small) for _ in range(_JOBS)))
    found |= {f"CPU ms a job, {name}": 1000 * (read() - before[name]) / _JOBS for name, read in parts.items()}
    for name in ("First job on a 40 MB table, CPU s", "Second job on it, CPU s"):
        started = _cpu_seconds()
        run_all(runner, job(large))
        found[name] = _cpu_seconds() - started
    return found | _stopping(runner, small)


def _stopping(runner, data):
    job = Job(Call(functions.hang_over, data, job_progress), shares_data=True, portable=True)
    activity = runner.run_job("hang", job, print, print)
    runner.wait(lambda: activity.share)
    process, started = psutil.Process(int(activity.share)), time.perf_counter()
    activity.cancel()
    runner.wait(lambda: not runner.activities)
    stopped = time.perf_counter()
    wait_for(lambda: not process.is_running())
    return {
        "Stop, until the work shows as stopped, ms": 1000 * (stopped - started),
        "Stop, until the job's process has ended, s": time.perf_counter() - started,
    }


def _own_seconds(process):
    with suppress(psutil.Error):
        return sum(process.cpu_times()[:2])
    return 0.0


def _cpu_seconds():
    return sum(map(_own_seconds, [psutil.Process(), *psutil.Process().children(recursive=True)]))
