"""Runs jobs in another process, so that a slow one holds nothing up and can be stopped at any moment."""

import asyncio
import json
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from planner.language.diagnostics import InputError
from planner.studio.jobs import JOBS, Request, mistake
from planner.studio.world import World
from planner.system.limits import LimitReached, Limits, limit_of
from planner.system.processes import Connection, Worker

# Seconds between looks at the pipe, which asyncio cannot watch on Windows.
_FIRST_WAIT, _LONGEST_WAIT = 0.001, 0.02


class Allowance(NamedTuple):
    """What each search, or each drawing, may take."""

    seconds: float | None = None
    megabytes: float | None = None


class JobRunner:
    """Runs one job at a time. A new one cancels the one before it; an idle worker is kept, with its caches."""

    def __init__(self, world: World, allowance: Allowance, deliver: Callable[[str], None]) -> None:
        self.world, self.allowance, self.deliver = world, allowance, deliver
        self._worker: Worker | None = None
        self._task: asyncio.Task[None] | None = None

    def start(self, request: Request) -> None:
        self.cancel()
        self._worker = self._worker or Worker(_serve, self.world, self.allowance, fork=True)
        self._worker.send(request)
        self._task = asyncio.create_task(self._forward(self._worker, request))

    def cancel(self) -> None:
        if self._task and not self._task.done():
            self.close()

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        if self._worker:
            self._worker.close()
        self._task = self._worker = None

    async def _forward(self, worker: Worker, request: Request) -> None:
        wait = _FIRST_WAIT
        try:
            while True:
                while not worker.connection.poll():
                    await asyncio.sleep(wait)
                    wait = min(wait * 1.1, _LONGEST_WAIT)
                if (reply := worker.receive()) is None:
                    break
                self.deliver(reply)
        except (ChildProcessError, OSError) as error:
            worker.close()
            self._worker = None
            self.deliver(_reply(request, {"error": {"message": f"the planner failed: {error}"}}))
        self.deliver(_reply(request, {"done": True}))


def _serve(connection: Connection, world: World, allowance: Allowance) -> None:
    while True:
        _run(connection, world, allowance, connection.recv())
        connection.send(None)


def _run(connection: Connection, world: World, allowance: Allowance, request: Request) -> None:
    lock = threading.Lock()  # Progress is also reported from the thread that watches the limits.

    def send(fields: dict[str, Any]) -> None:
        with lock:
            connection.send(_reply(request, fields))

    def progress(status: str) -> None:
        send({"progress": status})

    replies = JOBS[request["job"]](world, request)
    try:
        while True:
            # A limit must never strike half way through sending.
            with Limits(*allowance, progress=progress).enforced():
                reply = next(replies, None)
            if reply is None:
                return
            send(reply)
    except InputError as error:
        send({"error": mistake(world, error)})
    except (LimitReached, MemoryError) as error:
        limit = limit_of(error)
        send({"error": {"message": f"stopped at the {limit} limit", "hint": f"`--{limit}-limit` raises it"}})


def _reply(request: Request, fields: dict[str, Any]) -> str:
    return json.dumps({"id": request["id"], **fields}, separators=(",", ":"))
