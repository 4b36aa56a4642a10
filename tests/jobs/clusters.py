"""A real Dask cluster on loopback, started with the commands of the manual."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
_PATIENCE = 60


def manual_command(start):
    page = (ROOT / "docs" / "manual" / "cluster.md").read_text(encoding="utf-8")
    return re.search(f"^{start} .*", page, re.M)[0]


def make_certificate(folder):
    """The three files that a client needs."""
    subprocess.run(manual_command("openssl").split(), cwd=folder, check=True, capture_output=True)
    return folder / "cluster.pem", folder / "cluster.pem", folder / "cluster.key"


def wait_for(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class LoopbackCluster:
    def __init__(self, folder, tls):
        self.folder, self.processes = folder, []
        self.tls = make_certificate(folder) if tls else ()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"{'tls' if tls else 'tcp'}://127.0.0.1:{self.port}"
        self.scheduler = self._start("dask scheduler", [], ROOT, "Scheduler at")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            self.kill(process)

    def localized(self, start):
        """The words of the manual's command, for this cluster."""
        command = re.sub("lab-server|lab-pc", "127.0.0.1", manual_command(start)).replace("8786", str(self.port))
        return (command if self.tls else re.sub(r" --tls-\S+ \S+", "", command).replace("tls", "tcp")).split()

    def add_worker(self, threads=1, source=ROOT, nanny=False):
        """`source` holds its Learner. A nanny would start it again when it is killed."""
        options = ["--nthreads", str(threads), *["--no-nanny"] * (not nanny)]
        return self._start("dask worker", options, source, "Registered to")

    def kill(self, process):
        with suppress(psutil.Error):
            for member in (process, *process.children(recursive=True)):
                member.kill()
        process.wait()

    def _start(self, command, options, source, ready):
        log = self.folder / f"{len(self.processes)}.log"
        # Learner has to limit the threads itself.
        env = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
        env |= {"PYTHONPATH": str(source), "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        with log.open("w") as output:
            words = [sys.executable, "-m", *self.localized(command), *options]
            process = psutil.Popen(words, cwd=self.folder, env=env, stdout=output, stderr=output)
        self.processes.append(process)
        try:
            wait_for(lambda: ready in log.read_text() or process.poll() is not None)
        except AssertionError:
            self.kill(process)
            raise
        assert process.poll() is None, log.read_text()
        return process
