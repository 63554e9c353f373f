"""Runs a command so that none of its processes or files outlives the run, however that ends."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, NamedTuple, cast

import psutil

from planner.files import writing
from planner.limits import Limits
from planner.pddl import warden

LOG = "log.txt"
_WARDEN_PIPE = "PLANNER_WARDEN_PIPE"
_POLL_SECONDS = 0.005
_CENSUS_SECONDS = 0.05  # Finding the processes takes longer than measuring them.
_EXIT_SECONDS = 0.3


class Enclosure(NamedTuple):
    """A private folder, and the pipe to the warden that watches over it."""

    folder: str
    pipe: int


@contextmanager
def enclosed() -> Iterator[Enclosure]:
    with writing("the temporary folder"):
        folder = os.path.join(tempfile.gettempdir(), f"planner-{os.urandom(8).hex()}")
    # The warden comes first and goes last, so that the folder is never without one.
    with subprocess.Popen(
        [sys.executable, "-I", "-S", warden.__file__, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            with writing("the temporary folder"):
                os.mkdir(folder, 0o700)
            yield Enclosure(folder, cast(IO[bytes], process.stdin).fileno())
        finally:
            warden.remove_folder(folder)
            process.kill()
            process.wait()


def run_contained(command: list[str], enclosure: Enclosure, limits: Limits) -> None:
    """Waits for a command that calls `stay_contained`. Its memory counts towards the limit, with this process's."""
    environment = os.environ | {
        "TMPDIR": enclosure.folder,
        # The child must import what this process does, although it starts in another folder.
        "PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path),
        "OPENBLAS_NUM_THREADS": "1",
        _WARDEN_PIPE: str(enclosure.pipe),
    }
    family: list[psutil.Process] = []
    with (
        open(os.path.join(enclosure.folder, LOG), "wb") as log,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=enclosure.folder,
            env=environment,
            pass_fds=[enclosure.pipe],
            start_new_session=True,
        ) as process,
    ):
        try:
            leader, counted = psutil.Process(process.pid), 0.0
            while process.poll() is None:
                if time.monotonic() - counted >= _CENSUS_SECONDS:
                    family, counted = _family(leader), time.monotonic()
                limits.check(sum(map(_resident_bytes, family)))
                time.sleep(_POLL_SECONDS)
        finally:
            warden.kill_group(process.pid)
            _await_end(family)


def _family(leader: psutil.Process) -> list[psutil.Process]:
    try:
        return [leader, *leader.children(recursive=True)]
    except psutil.Error:
        return []


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def _await_end(processes: list[psutil.Process]) -> None:
    deadline = time.monotonic() + _EXIT_SECONDS
    for process in processes:
        with suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.001)


def stay_contained() -> None:
    """For the child: keeps all that it starts in its own process group, and names that to the warden."""

    class Contained(subprocess.Popen[Any]):
        """unified-planning would start each engine in a session of its own, out of the reach of signals."""

        def __init__(self, *args: Any, **options: Any) -> None:
            options["start_new_session"] = False
            super().__init__(*args, **options)

    subprocess.Popen = Contained  # type: ignore[misc]
    with open(int(os.environ.pop(_WARDEN_PIPE)), "w", encoding="ascii") as pipe:
        print(os.getpgrp(), file=pipe)
