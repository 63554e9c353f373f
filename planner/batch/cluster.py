"""Workers on a Dask cluster. Each task carries its file's contents, so they need not share a disk."""

import logging
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from planner import __version__
from planner.batch.solver import take_turn
from planner.batch.work import Backlog, Outcome, Record, Settings, Task, error_outcome
from planner.language.diagnostics import InputError
from planner.limits import MEGABYTE, LimitReached, Limits

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs Dask", hint='in a clone, run `pip install ".[cluster]"`') from None

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 60  # For a cluster with no workers, which may be starting or restarting them.
_TICK_SECONDS = 0.25
_MEMORY_SHARE = 0.8  # Of a worker's own limit, at 95% of which Dask kills it.

# Rows that shared a process would be charged for each other's time and memory.
_one_at_a_time = threading.Lock()


def run_on_cluster(
    backlog: Backlog,
    settings: Settings,
    address: str,
    record: Record,
    tick: Callable[[], None],
) -> None:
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

    def finish(self, tick: Callable[[], None]) -> None:
        workers, counted, staffed = 0, -1.0, time.monotonic()
        while True:
            if (now := time.monotonic()) - counted > 1:
                workers, counted = len(self.client.nthreads()), now
                staffed = now if workers else staffed
                if now - staffed > _PATIENCE_SECONDS:
                    raise InputError(f"the cluster has had no workers for {_PATIENCE_SECONDS} seconds")
            while len(self.running) < max(1, workers) and (chunk := self._next_chunk()):
                # Wrapped, or Dask would search the tasks for its own keys and rebuild the tuples.
                future = self.client.submit(_Turn(chunk, self.settings), pure=False)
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
            hint = f"the scheduler and every worker need version {__version__} of the planner"
            raise InputError(f"the cluster cannot run the planner: {error}", hint=hint) from None
        if version != __version__:
            raise InputError(f"a worker has version {version} of the planner, and this is {__version__}")
        for task, outcome in zip(chunk, outcomes, strict=False):
            self.record(task, outcome)
        self.last_done = len(outcomes)
        self.backlog.give_back(chunk[len(outcomes) :])


class _Turn:
    """One worker's turn at a chunk."""

    def __init__(self, chunk: list[Task], settings: Settings) -> None:
        self.chunk, self.settings = chunk, settings

    def __call__(self) -> tuple[str, list[Outcome]]:
        worker, settings = distributed.get_worker(), self.settings
        state = worker.state.tasks[worker.get_current_task()]

        def stop_if_cancelled(_: str) -> None:
            if state.state == "cancelled":  # Dask cannot end a running task, so the task must notice.
                raise LimitReached("time")

        def limits(seconds: float | None) -> Limits:
            own = Limits(seconds, settings.memory_limit, progress=stop_if_cancelled)
            if allowed := worker.memory_manager.memory_limit:
                return own.within(Limits(None, _MEMORY_SHARE * allowed / MEGABYTE, whole_process=True))
            return own

        with _one_at_a_time:
            return __version__, list(take_turn(self.chunk, settings, limits))
