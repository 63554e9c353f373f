"""Runs someone's program under limits on time, memory and output. It guards against accidents, and is no sandbox.

It is for a `Worker` that `runs_programs`, since it takes every child of this process for the program's.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import IO, NamedTuple

import psutil

from planner.system.limits import MEGABYTE
from planner.system.processes import held_bytes, kill_descendants

if sys.platform != "win32":
    import resource

MOST_OUTPUT = 2 * MEGABYTE
_LARGEST_FILE = 256 * MEGABYTE  # Standard error is one too.
_KEPT_ERRORS = 4000  # The last bytes of standard error.
_POLL_SECONDS = 0.05
_SET_CHILD_SUBREAPER = 36


class ProgramRun(NamedTuple):
    code: int  # Negative for a signal.
    limit: str | None  # What stopped it: time, memory or output.
    output: bytes
    errors: str

    @property
    def ending(self) -> str:
        if self.code >= 0:
            return f"exit code {self.code}"
        return f"signal {-self.code} ({signal.strsignal(-self.code)})"


def run_program(
    command: Sequence[str], folder: str, scratch: str, seconds: float, megabytes: float
) -> ProgramRun:
    """Runs it in `folder`, with no shell and no input. Raises `OSError` if it cannot be started."""
    _prepare_process()
    # Sets of strings are ordered by their hashes, so a Python program would otherwise not repeat its plan.
    environment = {"PYTHONHASHSEED": "0"} | os.environ | {"TMPDIR": scratch, "PWD": folder}
    # Files, and not pipes: nothing has to drain them, and a child that keeps one open holds nobody up.
    with open(os.path.join(scratch, "out"), "a+b") as out, open(os.path.join(scratch, "err"), "a+b") as err:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        monitor = _Monitor(out, time.monotonic() + seconds, megabytes * MEGABYTE)
        monitor.start()
        code = process.wait()
        monitor.finished.set()
        monitor.join()
        end_descendants()
        limit = "output" if _size(out) > MOST_OUTPUT else monitor.limit
        out.seek(0)
        err.seek(max(0, _size(err) - _KEPT_ERRORS))
        return ProgramRun(code, limit, out.read(MOST_OUTPUT), err.read().decode(errors="replace"))


def children_cpu_seconds() -> float | None:
    """The CPU time of all descendants that have ended. Windows does not keep it."""
    if sys.platform == "win32":
        return None
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def end_descendants() -> None:
    """Asking for children that have ended is cheap, and fails once there are none at all."""
    if sys.platform == "win32":
        return
    with suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                kill_descendants()


class _Monitor(threading.Thread):
    """Kills the program at a limit. Memory is what its processes hold, since runtimes reserve far more."""

    def __init__(self, output: IO[bytes], deadline: float, most_bytes: float) -> None:
        super().__init__(daemon=True)
        self._output, self._deadline, self._most_bytes = output, deadline, most_bytes
        self.finished = threading.Event()
        self.limit: str | None = None

    def run(self) -> None:
        while not self.finished.wait(_POLL_SECONDS):
            self.limit = self.limit or self._reached()
            if self.limit:
                kill_descendants()

    def _reached(self) -> str | None:
        if _size(self._output) > MOST_OUTPUT:
            return "output"
        if held_bytes(psutil.Process().children(recursive=True)) > self._most_bytes:
            return "memory"
        return "time" if time.monotonic() >= self._deadline else None


@cache
def _prepare_process() -> None:
    """Programs inherit these limits. On Linux, what they leave running becomes a child of this process."""
    if sys.platform != "win32":
        for kind, most in ((resource.RLIMIT_FSIZE, _LARGEST_FILE), (resource.RLIMIT_CORE, 0)):
            with suppress(ValueError):  # It is lower already.
                resource.setrlimit(kind, (most, most))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size
