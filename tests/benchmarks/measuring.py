"""Running a program, and measuring it together with every process that it starts."""

import json
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(__file__).with_name("scripts")
_SAMPLING_INTERVAL = 0.1
_PATIENCE = 1800


class Failed(Exception):
    """A measured program did not finish."""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: dict
    """The JSON that it printed."""


def tree_bytes(process):
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total


def measure(*command, env=None):
    peak, ended, before = 0, threading.Event(), _children_cpu()

    def sample():
        nonlocal peak
        while not ended.wait(_SAMPLING_INTERVAL):
            peak = max(peak, tree_bytes(process))

    # Files, since a pipe stays open for as long as any helper process lingers.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = psutil.Popen([str(part) for part in command], stdout=output, stderr=errors, cwd=ROOT, env=env)
        sampler, limit = threading.Thread(target=sample), threading.Timer(_PATIENCE, process.kill)
        sampler.start()
        limit.start()
        try:
            status = process.wait()
            seconds = time.perf_counter() - started
        finally:
            ended.set()
            limit.cancel()
            sampler.join()
        output.seek(0)
        errors.seek(0)
        if status:
            # xvfb-run sends both to the output.
            said = (errors.read() or output.read()).decode(errors="replace")
            raise Failed(f"{command} ended with status {status}:\n{said[-3000:]}")
        return Run(seconds, _children_cpu() - before, peak, json.loads(output.read()))


def learner(*arguments, python=None):
    """The command line, from the start of its process to the end: this checkout's, or that which `python` has."""
    return measure(*((python, "-P") if python else (sys.executable,)), "-m", "learnerapp", *arguments, "--json")


def script(name, *arguments, python=sys.executable, env=None):
    return measure(python, SCRIPTS / f"{name}.py", *arguments, env=env)


def median_run(start, times, key=lambda run: run.seconds):
    """The middle one of several runs, for work so short that one hiccup would decide it."""
    return sorted((start() for _ in range(times)), key=key)[times // 2]


def _children_cpu():
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system
