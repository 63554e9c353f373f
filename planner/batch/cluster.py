"""Workers on a Dask cluster. Each task carries its file's contents, so they need not share a disk."""

import logging
import os
import pickle
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from planner import __version__
from planner.batch.solver import take_turn
from planner.batch.tables import KeptTables
from planner.batch.work import Backlog, Outcome, Record, Settings, Task, Tick, error_outcome
from planner.language.diagnostics import InputError
from planner.system.capacity import resident_bytes
from planner.system.limits import MEGABYTE, LimitReached, Limits

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs Dask", hint='in a clone, run `pip install ".[cluster]"`') from None

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 60  # For a cluster with no workers, which may be starting or restarting them.
_TICK_SECONDS = 0.25
_MEMORY_SHARE = 0.8  # Of a worker's own limit, at 95% of which Dask kills it.
_KEEPING_SHARE = 0.7  # Above it, tables are not kept: at 80%, Dask would give the worker nothing more to do.
_KEEPING_SECONDS = 30  # After a worker's last turn, since a killed client cannot say that it is done.


def run_on_cluster(backlog: Backlog, settings: Settings, address: str, record: Record, tick: Tick) -> None:
    """Works through the backlog on the cluster whose scheduler is at `address`."""
    for name in ("distributed", "distributed.client"):  # They log tracebacks for what is reported here.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")  # A large map has to travel.
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        hint = "give a running scheduler's address, such as tcp://127.0.0.1:8786"
        raise InputError(f"cannot reach a Dask scheduler at {address}", label=str(error), hint=hint) from None
    try:
        _Run(client, backlog, settings, record).finish(tick)
    except (InputError, BrokenPipeError):
        raise
    except Exception as error:  # What Dask raises depends on the call that the loss falls in.
        if client.status == "running" and not isinstance(error, CancelledError | OSError):
            raise
        raise InputError(f"lost the Dask scheduler at {address}") from None
    finally:
        with suppress(Exception):
            client.close(timeout=0.3)  # The scheduler then cancels whatever still runs.


class _Run:
    def __init__(self, client: Any, backlog: Backlog, settings: Settings, record: Record) -> None:
        self.client, self.backlog, self.settings, self.record = client, backlog, settings, record
        self.running: dict[Any, list[Task]] = {}
        self.suspects: deque[Task] = deque()  # From chunks whose worker died. Each is tried alone.
        self.last_done = 0
        self.id = os.urandom(16)

    def finish(self, tick: Tick) -> None:
        workers, counted_at, had_workers_at = 0, -1.0, time.monotonic()
        while True:
            if (now := time.monotonic()) - counted_at > 1:
                workers, counted_at = len(self.client.nthreads()), now
                if workers:
                    had_workers_at = now
                elif now - had_workers_at > _PATIENCE_SECONDS:
                    raise InputError(f"the cluster has had no workers for {_PATIENCE_SECONDS} seconds")
            while len(self.running) < max(1, workers) and (chunk := self._next_chunk()):
                future = self.client.submit(_packed_turn(self.id, chunk, self.settings), pure=False)
                self.running[future] = chunk
            if not self.running:
                return
            with suppress(TimeoutError):
                distributed.wait(list(self.running), _TICK_SECONDS, return_when="FIRST_COMPLETED")
            for future in [future for future in self.running if future.done()]:
                self._collect(future, self.running.pop(future))
            tick()

    def _next_chunk(self) -> list[Task]:
        return [self.suspects.popleft()] if self.suspects else self.backlog.take(self.last_done)

    def _collect(self, future: Any, chunk: list[Task]) -> None:
        try:
            version, outcomes = future.result()
        except distributed.KilledWorker:
            if len(chunk) > 1:
                self.suspects += chunk
            else:
                death = InputError("each worker that tried this row was killed")
                self.record(chunk[0], error_outcome(death, chunk[0]))
            return
        except Exception as error:
            if future.status != "error":  # The task did not fail, so the connection did.
                raise
            hint = f"every worker needs version {__version__} of the planner"
            raise InputError(f"the cluster cannot run the planner: {error}", hint=hint) from None
        if version != __version__:
            raise InputError(f"a worker has version {version} of the planner, and this is {__version__}")
        for task, outcome in zip(chunk, outcomes, strict=False):
            self.record(task, outcome)
        self.last_done = len(outcomes)
        self.backlog.give_back(chunk[len(outcomes) :])


def _packed_turn(
    batch: bytes, chunk: list[Task], settings: Settings
) -> Callable[[], tuple[str, list[Outcome]]]:
    """A closure travels by value, so a worker of any release can run it, and unpickles only what it knows."""
    version, packed = __version__, pickle.dumps(partial(_turn, batch, chunk, settings))

    def turn() -> tuple[str, list[Outcome]]:
        from planner import __version__ as own

        return own, pickle.loads(packed)() if own == version else []

    return turn


def _turn(batch: bytes, chunk: list[Task], settings: Settings) -> list[Outcome]:
    worker = distributed.get_worker()
    state, allowed = worker.state.tasks[worker.get_current_task()], worker.memory_manager.memory_limit

    def stop_if_cancelled(_: str) -> None:
        if state.state == "cancelled":  # Dask cannot end a running task, so the task must notice.
            raise LimitReached("time")

    def limits(seconds: float | None) -> Limits:
        own = Limits(seconds, settings.memory_limit, progress=stop_if_cancelled)
        if allowed:
            return own.within(Limits(None, _MEMORY_SHARE * allowed / MEGABYTE, whole_process=True))
        return own

    with _process.turn(batch) as tables:
        outcomes = list(take_turn(chunk, settings, limits, tables))
        if tables and allowed and resident_bytes() > _KEEPING_SHARE * allowed:
            tables.release()
    return outcomes


class _WorkerProcess:
    """A worker's threads solve one at a time, so that no row pays for another's time and memory, and share tables."""

    def __init__(self) -> None:
        self._lock, self._tables = threading.Lock(), KeptTables()
        self._batch = b""
        self._expiry: threading.Timer | None = None

    @contextmanager
    def turn(self, batch: bytes) -> Iterator[KeptTables]:
        with self._lock:
            if self._expiry:
                self._expiry.cancel()
            if batch != self._batch and self._tables:
                self._tables.release()
            self._batch, self._expiry = batch, None
            try:
                yield self._tables
            finally:
                if self._tables:
                    self._expiry = threading.Timer(_KEEPING_SECONDS, self._expire)
                    self._expiry.daemon = True
                    self._expiry.start()

    def _expire(self) -> None:
        with self._lock:
            if self._expiry is threading.current_thread():  # No turn has come between.
                self._tables.release()


_process = _WorkerProcess()
