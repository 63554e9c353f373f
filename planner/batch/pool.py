"""Shares rows out among local processes.

The standard pools lose every task when one worker dies, and cannot say which row killed it. Here each worker
reports row by row, so a death costs exactly the row in hand.
"""

import gc
import pickle
import sys
import time
from collections import deque
from multiprocessing.connection import wait
from typing import Any

from planner.batch.solver import take_turn
from planner.batch.tables import KeptTables
from planner.batch.work import Backlog, Record, Settings, Task, Tick, error_outcome
from planner.language.diagnostics import InputError
from planner.system.capacity import resident_bytes, usable_cores
from planner.system.limits import MEGABYTE, Limits
from planner.system.processes import Connection, Worker

_TICK_SECONDS = 0.25
_PAUSE_SECONDS, _MANY_ROWS = 0.004, 16
_LEAST_MEGABYTES = 256  # A worker's default share. With less, many workers solve fewer rows than one.
_MOST_PIPES_ON_WINDOWS = 60  # That one call can wait for.


class _RowWorker(Worker):
    def __init__(self, settings: Settings, megabytes: float) -> None:
        super().__init__(_serve, settings, megabytes, runs_programs=settings.check is not None, fork=True)
        self.held: deque[Task] = deque()
        self.done = 0  # In its present or last turn.
        self.busy = False

    def give(self, chunk: list[Task]) -> None:
        self.held, self.done, self.busy = deque(chunk), 0, True
        self.send(chunk)


def run_locally(backlog: Backlog, settings: Settings, jobs: int | None, record: Record, tick: Tick) -> None:
    """Works through the backlog with up to `jobs` processes. None of them outlives this call."""
    jobs, megabytes = _shares(backlog, jobs, settings.memory_limit)
    workers: list[_RowWorker] = []
    try:
        while True:
            for worker in workers:
                if not worker.busy and (chunk := backlog.take(worker.done)):
                    worker.give(chunk)
            while len(workers) < jobs and (chunk := backlog.take(0)):
                workers.append(_RowWorker(settings, megabytes))
                workers[-1].give(chunk)
            if not any(worker.busy for worker in workers):
                return
            ready = _ready(workers)
            for worker in [worker for worker in workers if worker.connection in ready]:
                if not _handle_message(worker, backlog, record):
                    worker.close()
                    workers.remove(worker)
            tick()
    finally:
        for worker in workers:
            worker.close()


def _shares(backlog: Backlog, jobs: int | None, megabytes: float | None) -> tuple[int, float]:
    """How many workers to start, and the megabytes of each. Whichever is not given is fitted to the machine."""
    free = (Limits().most_bytes - resident_bytes()) / MEGABYTE
    if not (jobs and megabytes):
        jobs = min(jobs or usable_cores(), int(free / (megabytes or _LEAST_MEGABYTES)))
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_PIPES_ON_WINDOWS)
    jobs = max(1, backlog.count_up_to(jobs))
    return jobs, megabytes or free / jobs


def _ready(workers: list[_RowWorker]) -> list[Any]:
    """The connections with a message. Quick rows may pile up first: waking for each would slow the workers."""
    connections = [worker.connection for worker in workers]
    if all(len(worker.held) > _MANY_ROWS for worker in workers):
        if ready := wait(connections, 0):
            return ready
        time.sleep(_PAUSE_SECONDS)
    return wait(connections, _TICK_SECONDS)


def _handle_message(worker: _RowWorker, backlog: Backlog, record: Record) -> bool:
    """A message is a row's outcome, or ends a turn by saying whether the worker goes on. Returns whether it does."""
    try:
        message = worker.receive()
    except ChildProcessError as error:
        message = False
        if worker.held:
            task, death = worker.held.popleft(), InputError(f"the worker ended on this row: {error}")
            record(task, error_outcome(death, task))
    if isinstance(message, dict):
        worker.done += 1
        record(worker.held.popleft(), message)
        return True
    backlog.give_back(worker.held)
    worker.held.clear()
    worker.busy = False
    return bool(message)


def _serve(connection: Connection, settings: Settings, megabytes: float) -> None:
    def limits(seconds: float | None) -> Limits:
        return Limits(seconds, megabytes, whole_process=True)

    gc.freeze()  # Collections then pass over the modules, and copy none of the pages shared with the parent.
    baseline, tables = resident_bytes(), KeptTables()
    halfway_to_limit = baseline + (megabytes * MEGABYTE - baseline) / 2
    while True:
        for outcome in take_turn(connection.recv(), settings, limits, tables):
            connection.send_bytes(pickle.dumps(outcome))  # `send` would set up a new pickler for each.
        # It exits if leaked memory would count against its next row. Kept tables go when a row needs their room.
        connection.send(resident_bytes() <= halfway_to_limit or bool(tables))
