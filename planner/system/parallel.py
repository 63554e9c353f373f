"""Applies a function to many items on several processes. A process that dies costs only the item in hand."""

import gc
from collections.abc import Callable, Generator, Sequence
from multiprocessing.connection import wait
from typing import Any, TypeVar

from planner.language.diagnostics import InputError
from planner.system.processes import Connection, Worker

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


def in_parallel(
    function: Callable[[_Item], _Value], items: Sequence[_Item], jobs: int
) -> Generator[_Value | ChildProcessError, None, None]:
    """The values in the items' order. Closing the generator ends every process, and all that they started."""
    waiting = list(reversed(range(len(items))))
    workers: list[Worker] = []
    held: dict[Any, tuple[Worker, int]] = {}  # By connection.
    early: dict[int, _Value | ChildProcessError] = {}

    def give(worker: Worker) -> None:
        if waiting:
            held[worker.connection] = worker, waiting[-1]
            worker.send(waiting.pop())

    try:
        for position in range(len(items)):
            while position not in early:
                while waiting and len(held) < jobs:
                    workers.append(Worker(_serve, function, items, runs_programs=True, fork=True))
                    give(workers[-1])
                for connection in wait(list(held)):
                    worker, index = held.pop(connection)
                    try:
                        early[index] = worker.receive()
                    except ChildProcessError as death:
                        early[index] = death
                        worker.close()
                    else:
                        give(worker)
            value = early.pop(position)
            if isinstance(value, InputError):
                raise value
            yield value
    finally:
        for worker in workers:
            worker.close()


def _serve(connection: Connection, function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    gc.freeze()  # Collections then copy none of the pages shared with the parent.
    while True:
        try:
            connection.send(function(items[connection.recv()]))
        except InputError as error:
            connection.send(error)
