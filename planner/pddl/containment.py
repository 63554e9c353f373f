"""Runs a command so that none of its processes or files outlives the run, however that ends."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from planner.files import writing
from planner.limits import Limits

LOG = "log.txt"
_POLL_SECONDS = 0.005
_CENSUS_SECONDS = 0.05  # Finding the processes takes longer than measuring them.
_EXIT_SECONDS = 0.3


@contextmanager
def private_folder() -> Iterator[str]:
    with writing("the temporary folder"):
        folder = tempfile.mkdtemp(prefix="planner-")
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def run_contained(command: list[str], folder: str, limits: Limits) -> None:
    """Waits for a command that calls `stay_contained`. Its memory counts towards the limit, with this process's."""
    # The child must import what this process does, although it starts in another folder.
    paths = os.pathsep.join(os.path.abspath(path) for path in sys.path)
    environment = os.environ | {"TMPDIR": folder, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
    family: list[psutil.Process] = []
    with (
        open(os.path.join(folder, LOG), "wb") as log,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=folder,
            env=environment,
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
            with suppress(ProcessLookupError, PermissionError):  # The group has already ended.
                os.killpg(process.pid, signal.SIGKILL)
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
    """For the child: keeps all that it starts in its own process group, and ends them if the parent vanishes."""

    class Contained(subprocess.Popen[Any]):
        """unified-planning would start each engine in a session of its own, out of the reach of signals."""

        def __init__(self, *args: Any, **options: Any) -> None:
            options["start_new_session"] = False
            super().__init__(*args, **options)

    subprocess.Popen = Contained  # type: ignore[misc]
    threading.Thread(target=_outlive_nobody, args=(os.getcwd(),), daemon=True).start()


def _outlive_nobody(folder: str) -> None:
    os.read(0, 1)  # The parent never writes, so this returns only when it has been killed outright.
    for process in _family(psutil.Process())[1:]:
        with suppress(psutil.Error):
            process.kill()
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
