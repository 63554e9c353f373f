"""The time and memory that one run may take, checked from every phase."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import lru_cache

MEGABYTE = 1 << 20
_DEFAULT_SHARE = 0.8  # Of the memory that is free when a run starts.
_MEMORY_INTERVAL = 0.005
_ALARM_INTERVAL = 0.02
_PROGRESS_INTERVAL = 0.25
_GRACE = 1.0


class LimitReached(BaseException):
    """`limit` is time, memory or expanded. Like Ctrl-C, it passes through `except Exception`."""

    def __init__(self, limit: str) -> None:
        super().__init__(limit)
        self.limit = limit


class Limits:
    """The limits of one run, from now on.

    With `whole_process`, all of the process's memory counts; otherwise only what the run adds, so that a
    large host program does not use up the allowance.
    """

    def __init__(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        *,
        whole_process: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.began = time.monotonic()
        self.deadline = None if seconds is None else self.began + seconds
        self.progress = progress
        self.status = ""  # What the run is doing, for the progress line.
        self._armed = False
        self._quiet_until = 0.0
        self._memory_checked = self._reported = self.began
        held = 0 if whole_process and megabytes is not None else resident_bytes()
        self.most_bytes = held + (
            _free_bytes(int(self.began)) * _DEFAULT_SHARE if megabytes is None else megabytes * MEGABYTE
        )

    def within(self, outer: "Limits") -> "Limits":
        """Tightens these limits to those of an enclosing run."""
        self.deadline = min((d for d in (self.deadline, outer.deadline) if d is not None), default=None)
        self.most_bytes = min(self.most_bytes, outer.most_bytes)
        return self

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.began

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(0.0, self.deadline - time.monotonic())

    def check(self, extra_bytes: int = 0) -> None:
        """Raises `LimitReached` if time is up, or if memory is, counting what is about to be allocated."""
        now = time.monotonic()
        if self.deadline is not None and now >= self.deadline:
            raise LimitReached("time")
        if extra_bytes or now - self._memory_checked >= _MEMORY_INTERVAL:
            self._memory_checked = now
            if resident_bytes() + extra_bytes > self.most_bytes:
                raise LimitReached("memory")
        if self.progress and now - self._reported >= _PROGRESS_INTERVAL:
            self._reported = now
            self.progress(self.status)

    @contextmanager
    def enforced(self, *, interrupting: bool = True) -> Iterator["Limits"]:
        """Makes these the `current` limits. On the main thread, a timer also checks them in Python code."""
        token = _current.set(self)
        timed = (
            hasattr(signal, "setitimer")
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        )
        if timed:
            signal.signal(signal.SIGALRM, _on_alarm)
            signal.setitimer(signal.ITIMER_REAL, _ALARM_INTERVAL, _ALARM_INTERVAL)
        armed, self._armed = self._armed, interrupting
        try:
            yield self
        finally:
            self._armed = armed
            if timed:
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
            _current.reset(token)

    @contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """Holds the timer off, for code that calls `check` itself or that must finish."""
        armed, self._armed = self._armed, False
        try:
            yield
        finally:
            self._armed = armed


_current: ContextVar[Limits | None] = ContextVar("limits", default=None)


def current() -> Limits:
    """The limits being enforced, or else fresh default ones."""
    return _current.get() or Limits()


def applying(seconds: float | None, megabytes: float | None) -> AbstractContextManager[Limits]:
    """Makes some limits current, within any that are already. The timer waits for an inner `enforced`."""
    outer = _current.get()
    if outer is None:
        return Limits(seconds, megabytes).enforced(interrupting=False)
    if seconds is None and megabytes is None:
        return outer.enforced(interrupting=False)
    return Limits(seconds, megabytes, progress=outer.progress).within(outer).enforced(interrupting=False)


def _on_alarm(*_: object) -> None:
    limits = _current.get()
    if limits and limits._armed and time.monotonic() >= limits._quiet_until:
        # Cleaning up gets a moment's peace. The alarm then sounds again, in case a finalizer swallowed it.
        limits._quiet_until = time.monotonic() + _GRACE
        limits.check()
        limits._quiet_until = 0.0


def resident_bytes() -> int:
    """The memory that this process holds. Importing psutil would slow every small solve on Linux."""
    try:
        with open("/proc/self/statm", "rb", buffering=0) as file:
            return int(file.read(100).split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        import psutil

        return int(psutil.Process().memory_info().rss)


@lru_cache(maxsize=1)
def _free_bytes(second: int) -> int:
    """What the machine, and the container if there is one, can still give. It is read once a second at most."""
    try:
        free = _field("/proc/meminfo", b"MemAvailable:") * 1024
    except (OSError, ValueError):
        import psutil

        return int(psutil.virtual_memory().available)
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        try:
            return min(free, _field(path, b"") - resident_bytes())
        except (OSError, ValueError):
            continue  # No such container limit, or it is "max".
    return free


def _field(path: str, name: bytes) -> int:
    with open(path, "rb", buffering=0) as file:
        text = file.read(4096)
    return int(text[text.index(name) + len(name) :].split()[0])
