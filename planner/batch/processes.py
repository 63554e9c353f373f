"""Workers as local processes.

The standard pools lose every task when one worker dies, and cannot say which row killed it. Here each worker
has its own pipe and reports row by row, so a death costs exactly the row in hand.
"""

import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection, wait

from planner.batch.solver import Solver
from planner.batch.work import Backlog, Row, Settings, Task, error_outcome, make_row
from planner.language.diagnostics import InputError
from planner.limits import MEGABYTE, Limits, resident_bytes

_FORKS = sys.platform == "linux"  # A fork starts with everything imported, but is not safe elsewhere.
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_STOP_SECONDS = 0.35
_TICK_SECONDS = 0.25


class _Turn(Enum):
    OVER = auto()
    LAST = auto()  # The worker still holds memory that would count against its next row, so it retires.


class _Worker:
    def __init__(self, settings: Settings, megabytes: float, others: Sequence["_Worker"]) -> None:
        context = multiprocessing.get_context("fork") if _FORKS else multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        inherited = [self.pipe, *(other.pipe for other in others)] if _FORKS else []
        self.process = context.Process(
            target=_serve, args=(far_end, inherited, settings, megabytes, os.getpid())
        )
        self.process.start()
        far_end.close()
        self.held: deque[Task] = deque()
        self.done = 0  # In its present or last turn.
        self.busy = False

    def give(self, chunk: list[Task]) -> None:
        self.held, self.done, self.busy = deque(chunk), 0, True
        with suppress(OSError):  # If it has died, the next read says so.
            self.pipe.send(chunk)

    def end(self, deadline: float) -> None:
        self.pipe.close()
        self.process.join(max(0.0, deadline - time.monotonic()))
        self.process.kill()
        self.process.join()


def run_locally(
    backlog: Backlog, settings: Settings, jobs: int, record: Callable[[Row], None], tick: Callable[[], None]
) -> None:
    """Works through the backlog with up to `jobs` processes. None of them outlives this call."""
    megabytes = settings.memory_limit or (Limits().most_bytes - resident_bytes()) / MEGABYTE / jobs
    workers: list[_Worker] = []
    try:
        while True:
            for worker in workers:
                if not worker.busy and (chunk := backlog.take(worker.done)):
                    worker.give(chunk)
            while len(workers) < jobs and (chunk := backlog.take(0)):
                _hold_signals(True)  # Until the worker has its own handlers, and is on the list.
                try:
                    workers.append(_Worker(settings, megabytes, workers))
                finally:
                    _hold_signals(False)
                workers[-1].give(chunk)
            if not any(worker.busy for worker in workers):
                return
            ready = wait([worker.pipe for worker in workers], _TICK_SECONDS)
            for worker in [worker for worker in workers if worker.pipe in ready]:
                if not _hear(worker, backlog, settings, record):
                    workers.remove(worker)
            tick()
    finally:
        for worker in workers:
            worker.process.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            worker.end(deadline)


def _hear(worker: _Worker, backlog: Backlog, settings: Settings, record: Callable[[Row], None]) -> bool:
    """Deals with a worker's next message, and says whether the worker is still there."""
    try:
        message = worker.pipe.recv()
    except (EOFError, OSError):
        message = None
    if isinstance(message, Row):
        worker.held.popleft()
        worker.done += 1
        record(message)
        return True
    if message is not _Turn.OVER:
        worker.end(time.monotonic() + _STOP_SECONDS)
    if message is None and worker.held:
        task = worker.held.popleft()
        record(make_row(task, settings, error_outcome(_death(worker.process.exitcode), task)))
    backlog.give_back(worker.held)
    worker.held.clear()
    worker.busy = False
    return message is _Turn.OVER


def _hold_signals(hold: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, _STOP_SIGNALS)


def _death(exit_code: int | None) -> InputError:
    cause = f"killed by signal {-exit_code}" if exit_code and exit_code < 0 else "stopped"
    return InputError(f"the worker was {cause} while it solved this row")


def _serve(
    pipe: Connection, inherited: list[Connection], settings: Settings, megabytes: float, parent: int
) -> None:
    """A worker's life. It ends when its pipe closes, when it is told to, or when the batch is killed."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise KeyboardInterrupt  # Unwinding ends any external engine.

    def stop_if_orphaned(_: str) -> None:
        if os.getppid() != parent:
            stop()

    def limits(seconds: float | None) -> Limits:
        return Limits(seconds, megabytes, whole_process=True, progress=stop_if_orphaned)

    for number in _STOP_SIGNALS:  # A terminal signals them all, but it is the batch that ends its workers.
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, stop)
    for other in inherited:
        other.close()
    solver, at_birth = Solver(), resident_bytes()
    bloated = at_birth + (megabytes * MEGABYTE - at_birth) / 2
    with suppress(KeyboardInterrupt):
        _hold_signals(False)
        with suppress(EOFError, OSError):
            turn = _Turn.OVER
            while turn is _Turn.OVER:
                for row in solver.turn(pipe.recv(), settings, limits):
                    pipe.send(row)
                turn = _Turn.LAST if resident_bytes() > bloated else _Turn.OVER
                pipe.send(turn)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
