"""Limits that a container, a cluster or a shell sets."""

import subprocess
import sys

import psutil
import pytest

from learnerapp.cli.main import main
from learnerapp.common import limits
from learnerapp.data.samples import SAMPLES
from learnerapp.jobs.pool import Pool

NEW = {"own": "0::/a/b", "a/memory.max": "2000000000", "a/b/memory.max": "max", "a/b/cpu.max": "150000 100000"}
OLD = {
    "own": "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1",
    "memory/memory.limit_in_bytes": "2000000000",
    "cpu,cpuacct/cpu.cfs_quota_us": "200000",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
}
FREE = {"own": "0::/\n1:cpu:/", "cpu.max": "max 100000", "cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "1000"}


@pytest.mark.parametrize(
    ("files", "memory", "cores", "workers"),
    [(NEW, 2e9, 2, 1), (OLD, 2e9, 2, 1), (FREE, 1e12, 64, 64), ({}, 1e12, 64, 64)],
)
def test_the_pool_keeps_within_a_containers_limits(tmp_path, monkeypatch, files, memory, cores, workers):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    machine = psutil.virtual_memory()._replace(total=1e12)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: machine)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(64), raising=False)
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)
    monkeypatch.setattr(limits, "_OWN_GROUPS", tmp_path / "own")
    pool = Pool()
    pool.close()
    assert (pool.memory, limits.usable_cores(), pool.workers) == (0.6 * memory, cores, workers)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs ulimit")
@pytest.mark.parametrize(("kilobytes", "megabytes"), [(300000, 307), (450000, 461)])
def test_too_low_a_limit_on_memory_is_named(kilobytes, megabytes):
    command = [
        "sh",
        "-c",
        f'ulimit -v {kilobytes}; exec "$0" -m learnerapp train "$1"',
        sys.executable,
        SAMPLES[0].path,
    ]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert ended.stderr.startswith(f"Error: Memory is limited to {megabytes} MB")


@pytest.mark.parametrize("where", ["learnerapp.api.session.Pool", "learnerapp.session.training.result_of"])
@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_running_out_of_memory_in_a_command_gets_one_sentence(monkeypatch, capsys, where, error):
    def fail(*arguments, **keywords):
        raise error

    monkeypatch.setattr(where, fail)
    with pytest.raises(SystemExit, match="2"):
        main(["train", str(SAMPLES[0].path), "--models", "baseline", "--jobs", "1"])
    assert "Error: There is not enough memory" in capsys.readouterr().err


def test_a_library_that_could_not_be_mapped_counts_as_a_lack_of_memory_however_it_is_wrapped():
    error = OSError("Could not find/load shared object file")
    assert not limits.lacks_memory(error)
    error.__context__ = OSError("libllvmlite.so: failed to map segment from shared object")
    assert limits.lacks_memory(error)
