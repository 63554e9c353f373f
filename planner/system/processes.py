"""Runs a function in a child process that can always be stopped, and that never outlives this one.

`multiprocessing.Process` would not do: it runs the host's main script again, cannot start from a pool's
worker, and leaves its child running when the parent is killed.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from multiprocessing import Pipe
from typing import Any, NoReturn

import psutil

from planner.system.files import writing
from planner.system.limits import Limits

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

__all__ = ["Connection", "Worker", "held_bytes", "kill_descendants"]

_POLL_SECONDS = 0.02
_EXIT_SECONDS = 0.5


class Worker(AbstractContextManager["Worker"]):
    """A process that calls `function(connection, *arguments)`. Use it in a `with` block, or `close` it.

    The function, its arguments and all messages are pickled. What the worker prints goes to standard error.
    One that `runs_programs` gets a process group and a temporary folder, which end with it.
    With `fork`, it starts at once on Linux, with everything imported; that is safe only without other threads.
    """

    def __init__(
        self, function: Callable[..., None], *arguments: Any, runs_programs: bool = False, fork: bool = False
    ) -> None:
        # Only a name: the worker makes the folder, so that it never exists without someone to remove it.
        name = f"planner-{os.urandom(8).hex()}"
        with writing("the temporary folder"):
            self._folder = os.path.join(tempfile.gettempdir(), name) if runs_programs else None
        self._exit_code: int | None = None
        self.connection, far_end = Pipe()
        job = (os.getpid(), self._folder, function, arguments)
        with far_end, ExitStack() as stack:
            if sys.platform != "win32":
                # The child inherits the mask. A terminal signals both processes, and only the parent may react.
                before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            if sys.platform == "linux" and fork:
                if not (child := os.fork()):
                    _work(far_end, lambda: job)
                self._process = psutil.Process(child)
                return
            self._process = _spawn(far_end)
        try:
            self.send(job)
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, message: object) -> None:
        with suppress(OSError):  # If it has died, `receive` says so.
            self.connection.send(message)

    def receive(self, limits: Limits | None = None) -> Any:
        """The next message. The worker's memory counts towards the limits, which raise `LimitReached`.

        Raises `ChildProcessError` if the worker has ended, or if its function has raised an exception.
        """
        try:
            while limits and not self.connection.poll(_POLL_SECONDS):
                limits.check(held_bytes(self._family()))
            message = self.connection.recv()
        except (EOFError, OSError):
            code = self.close()
            message = ChildProcessError(f"killed by signal {-code}" if code < 0 else f"exit code {code}")
        if isinstance(message, ChildProcessError):
            raise message
        return message

    def close(self) -> int:
        """Kills the worker, if it still runs, and gives its exit code. It may be called again."""
        if self._exit_code is None:
            family, deadline = self._family(), time.monotonic() + _EXIT_SECONDS
            if sys.platform != "win32" and self._folder:  # The group outlasts a worker that has died.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            for process in family:
                with suppress(psutil.Error):  # `psutil.wait_procs` would wait for zombies too.
                    process.kill()
                    while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                        time.sleep(0.001)
            self._exit_code = self._process.wait() or 0
            _remove(self._folder)
        return self._exit_code

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self._process, *(self._process.children(recursive=True) if self._folder else ())]
        return []


def held_bytes(processes: list[psutil.Process]) -> int:
    held = 0
    for process in processes:
        with suppress(psutil.Error):
            held += process.memory_info().rss
    return held


def kill_descendants() -> None:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()


def _spawn(connection: Connection) -> psutil.Process:
    handle = connection.fileno()
    passing: dict[str, Any] = {"pass_fds": [handle]}
    if sys.platform == "win32":
        os.set_handle_inheritable(handle, True)
        passing = {"startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})}
    imports = {"PYTHONPATH": os.pathsep.join(_import_path())}
    # By its path, since under `-m` unified-planning would read an `up.ini` from any folder above the current one.
    command = [sys.executable, "-P", "-u", __file__, str(handle)]
    return psutil.Popen(command, stdin=subprocess.DEVNULL, env=os.environ | imports, **passing)


def _import_path() -> list[str]:
    """This process's, without the current folder: a `select.py` there would run in place of Python's own."""
    home = os.path.dirname(sys.modules["planner"].__path__[0])
    paths = [path for path in sys.path if os.path.exists(path) and not os.path.samefile(path, os.curdir)]
    asked_for = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return [os.path.abspath(path) for path in (*paths, *asked_for, home)]


def _remove(folder: str | None) -> None:
    """Tries again, since a program may still be making files in it."""
    deadline = time.monotonic() + _EXIT_SECONDS
    while folder and os.path.lexists(folder) and time.monotonic() < deadline:
        shutil.rmtree(folder, ignore_errors=True)


def _work(connection: Connection, get_job: Callable[[], tuple[Any, ...]]) -> NoReturn:
    """The child's whole life. It never returns, since a fork would go on with its parent's program."""
    folder, code = None, 0
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        with suppress(OSError):  # There is no standard error.
            os.dup2(2, 1)
        parent, folder, function, arguments = get_job()
        if folder:
            if sys.platform != "win32":
                os.setsid()
            os.mkdir(folder, 0o700)
            os.environ["TMPDIR"] = tempfile.tempdir = folder
        threading.Thread(target=_exit_with, args=(parent, folder), daemon=True).start()
        function(connection, *arguments)
    except SystemExit as error:
        code = error.code if isinstance(error.code, int) else 1
    except BaseException as error:
        connection.send(ChildProcessError(f"{type(error).__name__}: {error}"))
    finally:
        _exit(folder, code)


def _exit_with(parent: int, folder: str | None) -> NoReturn:
    if sys.platform == "win32":
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(5 * _POLL_SECONDS)
    _exit(folder, 1)


def _exit(folder: str | None, code: int) -> NoReturn:
    try:
        if folder:
            kill_descendants()  # A library may have started one in a group of its own.
        _remove(folder)
        if sys.platform != "win32" and folder:
            os.killpg(os.getpid(), signal.SIGKILL)
    finally:
        os._exit(code)


if __name__ == "__main__":
    _connection = Connection(int(sys.argv[1]))
    if sys.platform != "win32":  # A program that held it open would hide the worker's death.
        os.set_inheritable(_connection.fileno(), False)
    _work(_connection, _connection.recv)
