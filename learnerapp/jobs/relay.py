"""The process that holds Dask's client, which imports pandas and so must stay out of the window's process.

It deals the jobs out itself, a few at a time. That keeps their order, sends a table to a worker once, and gives
nothing to a worker whose version has not been checked.
"""

import asyncio
import heapq
import logging
import os
import pickle
import ssl
import threading
import time
import uuid
import warnings
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, BinaryIO, NoReturn
from weakref import WeakKeyDictionary

import dask.config
from distributed import Client, Future, Security

from learnerapp.common.errors import FileError, FitError, LearnerError
from learnerapp.common.messages import Message, message
from learnerapp.jobs.address import Address
from learnerapp.jobs.cluster import Said, scheduler_lost
from learnerapp.jobs.job import Job
from learnerapp.jobs.packing import Packed
from learnerapp.jobs.remote import PROGRESS_TOPIC, run_task
from learnerapp.jobs.worker import open_pipes

_POLL_INTERVAL = 0.5
_CONNECT_SECONDS, _SILENCE_SECONDS, _NO_WORKER_SECONDS = 10, 60, 15
_SHORT_SECONDS, _SHORT_JOBS_A_THREAD = 0.2, 4
"""Short jobs wait at the worker, which would otherwise be idle for as long as the network takes."""
_ATTEMPTS = 3
_WORKERS_FAULTS = ("worker-crashed", "no-worker", "out-of-memory", "stopped")
"""Failures that the job might not meet on another worker."""
_DOUBTFUL_FAULTS = ("unexpected", "hung")
"""The job's own, unless the worker is slow or badly installed. The local pool has the last word."""
_ASK_BUILD, _ASK_VERSION = "learnerapp.jobs.build:BUILD", "learnerapp.common.version:VERSION"


@dataclass(eq=False)
class _Request:
    id: int
    job: Job
    table: Packed
    key: str = ""
    attempts: int = 0
    running: asyncio.Task[None] | None = None


@dataclass(eq=False)
class _Worker:
    address: str
    threads: int
    memory: float | None
    accepted: bool = False
    requests: set[_Request] = field(default_factory=set)
    tables: WeakKeyDictionary[Packed, asyncio.Task[Future]] = field(default_factory=WeakKeyDictionary)

    def fits(self, job: Job) -> bool:
        return self.memory is None or job.bytes <= self.memory

    def has_room(self, job: Job) -> bool:
        short = all(each.seconds < _SHORT_SECONDS for each in (job, *(request.job for request in self.requests)))
        return len(self.requests) < self.threads * (_SHORT_JOBS_A_THREAD if short else 1)


class _Relay:
    def __init__(self, replies: BinaryIO, build: tuple[str, ...]) -> None:
        self._replies, self._build = replies, build
        self._workers: dict[str, _Worker] = {}
        self._requests: dict[int, _Request] = {}
        self._queue: list[tuple[tuple[float, ...], int]] = []
        self._tables: dict[int, Packed] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._refused: set[tuple[str, ...]] = set()
        self._size: tuple[int, int] | None = None
        """The workers and threads that were last reported. None until the connection has been accepted."""

    async def run(self, address: Address, requests: BinaryIO) -> NoReturn:
        threading.Thread(target=self._read, args=(requests, asyncio.get_running_loop()), daemon=True).start()
        try:
            await self._connect(address)
            await self._watch()
        except LearnerError as error:
            self._end(error)

    def _say(self, *reply: object) -> None:
        self._replies.write(pickle.dumps(reply, protocol=5))
        self._replies.flush()

    def _end(self, error: LearnerError) -> NoReturn:
        """The scheduler sees the connection close, and frees all that was this client's."""
        with suppress(OSError):
            self._say(Said.ENDED, error)
        os._exit(0)

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _read(self, requests: BinaryIO, loop: asyncio.AbstractEventLoop) -> None:
        try:
            while True:
                loop.call_soon_threadsafe(self._receive, *pickle.load(requests))
        finally:
            os._exit(0)

    async def _connect(self, address: Address) -> None:
        try:
            self._client = await Client(
                address.url,
                security=_security(address),
                timeout=_CONNECT_SECONDS,
                asynchronous=True,
                set_as_default=False,
                # Only the address that was checked is ever connected to.
                direct_to_workers=False,
            )
        except (OSError, ImportError) as error:
            raise FitError(
                "cluster-unreachable",
                "No connection could be made to {address}. Check that its scheduler is running, and that both sides "
                "use TLS with certificates of one authority, or neither does. ({cause})",
                address=address.url,
                cause=str(error.__cause__ or error).rpartition(">: ")[2],
            ) from error
        try:
            await self._client.run_on_scheduler(resolve_name, _ASK_BUILD)
        except ImportError as error:
            raise FitError(
                "scheduler-lacks-learner", "The scheduler's computer needs this version of Learner too."
            ) from error
        self._client.subscribe_topic(PROGRESS_TOPIC, self._progressed)

    async def _watch(self) -> NoReturn:
        identity, staffed = None, time.monotonic()
        while True:
            try:
                info = await asyncio.wait_for(self._client.scheduler.identity(n_workers=-1), _SILENCE_SECONDS)
            except OSError as error:
                raise scheduler_lost() from error
            identity = identity or info["id"]
            if self._client.status != "running" or info["id"] != identity:
                raise scheduler_lost()
            for address in self._workers.keys() - info["workers"].keys():
                self._drop(self._workers[address])
            checks = []
            for address in info["workers"].keys() - self._workers.keys():
                facts = info["workers"][address]
                worker = self._workers[address] = _Worker(address, facts["nthreads"], facts["memory_limit"] or None)
                checks.append(self._start(self._check(worker)))
            if self._size is None:
                await asyncio.gather(*checks)
            if accepted := self._accepted():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _NO_WORKER_SECONDS:
                raise FitError("no-cluster-workers", "The cluster has no worker that can be used.")
            size = len(accepted), sum(worker.threads for worker in accepted)
            if size != (self._size or (0, 0)):
                self._size = size
                self._say(Said.SIZE, *size)
            self._deal()
            await asyncio.sleep(_POLL_INTERVAL)

    def _accepted(self) -> list[_Worker]:
        return [worker for worker in self._workers.values() if worker.accepted]

    async def _check(self, worker: _Worker) -> None:
        async def ask(name: str) -> Any:
            """Through the standard library, which a worker has whatever else it lacks."""
            with suppress(ImportError):
                answers = self._client.run(resolve_name, name, workers=[worker.address])
                return (await asyncio.wait_for(answers, _SILENCE_SECONDS))[worker.address]
            return None

        try:
            build = await ask(_ASK_BUILD) or [f"Learner {version}" for version in [await ask(_ASK_VERSION)] if version]
        except Exception:  # noqa: BLE001 - it is on its way out, or is asked again
            self._drop(worker)
            return
        worker.accepted = tuple(build) == self._build
        if not worker.accepted:
            self._refuse(worker, tuple(build))

    def _refuse(self, worker: _Worker, build: tuple[str, ...]) -> None:
        worker.accepted = False
        worker.tables.clear()
        error = FitError(
            "worker-refused",
            "The worker {address} is refused: it has {theirs}, and this computer has {ours}. Install the same there, "
            "and start the worker again.",
            address=worker.address,
            **_difference(build, self._build),
        )
        if self._size is None:
            self._end(error)
        if build not in self._refused:
            self._refused.add(build)
            self._say(Said.REFUSED, error)

    def _drop(self, worker: _Worker) -> None:
        """Its jobs go to others. If it is still there, it is taken for a new one."""
        if self._workers.get(worker.address) is worker:
            del self._workers[worker.address]
        for request in worker.requests:
            if request.running and request.running is not asyncio.current_task():
                request.running.cancel()

    def _receive(self, id: int, job: Job | None, key: int, tables: dict[int, Packed | None]) -> None:
        """No job cancels the one with that id. `tables` are all that still exist, with None for those sent before."""
        if job:
            self._tables = {each: table or self._tables[each] for each, table in tables.items()}
            self._requests[id] = _Request(id, job, self._tables[key])
            heapq.heappush(self._queue, (job.order, id))
            self._deal()
        elif (request := self._requests.pop(id, None)) and request.running:
            request.running.cancel()

    def _deal(self) -> None:
        workers = self._accepted()
        while self._queue and workers:
            if request := self._requests.get(self._queue[0][1]):
                large_enough = [worker for worker in workers if worker.fits(request.job)]
                if not large_enough or request.attempts == _ATTEMPTS:
                    self._settle(request, Said.RETURNED)
                elif free := [worker for worker in large_enough if worker.has_room(request.job)]:
                    self._give(request, free)
                else:
                    return
            heapq.heappop(self._queue)

    def _give(self, request: _Request, free: list[_Worker]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            worker.requests.remove(request)
            request.running = None
            if request.id in self._requests:
                heapq.heappush(self._queue, (request.job.order, request.id))
            self._deal()

        worker = min(free, key=lambda each: (len(each.requests) // each.threads, request.table not in each.tables))
        worker.requests.add(request)
        request.attempts += 1
        request.key = f"learnerapp-{uuid.uuid4().hex}"
        request.running = self._start(self._attempt(request, worker))
        request.running.add_done_callback(ended)
        self._say(Said.PROGRESS, request.id, 0.0)

    async def _attempt(self, request: _Request, worker: _Worker) -> None:
        client, there = self._client, [worker.address]
        try:
            if request.table not in worker.tables:
                # Under a name for this worker alone, since Dask deletes the spare copies of what several hold.
                worker.tables[request.table] = self._start(client.scatter(request.table, workers=there, hash=False))
            table = await asyncio.shield(worker.tables[request.table])
            arguments = request.key, table, pickle.dumps(request.job, protocol=5), worker.memory
            future = client.submit(run_task, *arguments, key=request.key, workers=there)
            try:
                result = await future
            finally:
                future.release()
        except Exception:  # noqa: BLE001 - the job's own failures are results, so this is the worker's or the network's
            self._drop(worker)
            return
        fault = result.message.id if isinstance(result, LearnerError) else None
        if isinstance(result, tuple):
            self._refuse(worker, result)
        elif fault in _DOUBTFUL_FAULTS:
            self._settle(request, Said.RETURNED)
        elif fault not in _WORKERS_FAULTS:
            self._settle(request, Said.RESULT, result)

    def _settle(self, request: _Request, *reply: object) -> None:
        self._requests.pop(request.id, None)
        self._say(reply[0], request.id, *reply[1:])

    def _progressed(self, event: tuple[float, tuple[str, float]]) -> None:
        key, share = event[1]
        for request in (each for worker in self._workers.values() for each in worker.requests if each.key == key):
            self._say(Said.PROGRESS, request.id, share)


def _difference(build: tuple[str, ...], own: tuple[str, ...]) -> dict[str, str | Message]:
    pairs = [(theirs, ours) for theirs, ours in zip(build, own, strict=False) if theirs != ours]
    return {
        "theirs": ", ".join(theirs for theirs, _ours in pairs) or message("no-learner", "no Learner"),
        "ours": ", ".join(ours for _theirs, ours in pairs) or own[0],
    }


def _security(address: Address) -> Security:
    if not address.tls:
        return Security(require_encryption=False, tls_ca_file=None)
    authority, certificate, key = map(str, address.tls)
    try:
        for file in address.tls:
            # ssl would not say which is missing.
            file.stat()
        # Dask would ask for a key's password on a terminal that nobody sees.
        ssl.create_default_context(cafile=authority).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise FileError(
            "bad-tls-files",
            "The certificate files cannot be used. All three must exist in PEM format, and the key must belong to "
            "your certificate and have no password. ({cause})",
            cause=": ".join(filter(None, (error.strerror, error.filename))),
        ) from error
    return Security(require_encryption=True, tls_ca_file=authority, tls_client_cert=certificate, tls_client_key=key)


def serve(parent_id: int) -> None:
    requests, replies = open_pipes(parent_id)
    # What matters of Dask's many remarks is said in the app's own words.
    warnings.simplefilter("ignore")
    logging.disable()
    dask.config.set({"distributed.comm.timeouts.connect": f"{_CONNECT_SECONDS}s"})
    address, build = pickle.load(requests)
    asyncio.run(_Relay(replies, build).run(address, requests))
