"""The time, memory and threads that one run may take.

`Limits.check` alone decides that a limit is reached. Long loops call it. For other Python code, a watchdog thread
calls it, and raises the exception in the thread that is running.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from planner.language.diagnostics import InputError
from planner.system.capacity import free_bytes, resident_bytes

MEGABYTE = 1 << 20
_DEFAULT_SHARE = 0.8  # Of the memory that is free when a run starts.
_MEMORY_INTERVAL = 0.005
# Memory grows between two checks, so a run stops short of a given limit by this much, or this share if it is less.
_RESERVE_BYTES, _RESERVE_SHARE = 48 * MEGABYTE, 0.1
# Whole copies of a large input come faster: this many between two checks, up to this much.
_RESERVE_COPIES, _MOST_RESERVE_BYTES = 4, 64 * MEGABYTE
_WATCHDOG_INTERVAL = 0.02
_PROGRESS_INTERVAL = 0.25
_GRACE = 1.0
_ITEMS_AT_ONCE = 1 << 16
_T = TypeVar("_T")


class LimitReached(BaseException):
    """`limit` is time, memory or expanded. Like Ctrl-C, it passes through `except Exception`."""

    def __init__(self, limit: str) -> None:
        super().__init__(limit)
        self.limit = limit


def limit_of(error: BaseException) -> str:
    """The limit that a `LimitReached` or a `MemoryError` stands for."""
    return error.limit if isinstance(error, LimitReached) else "memory"


def require_positive(**values: object) -> None:
    """For the keywords of a public function. None stands for the default."""
    for name, value in values.items():
        if value is not None and not (isinstance(value, int | float) and value > 0):
            raise InputError(f"`{name}` must be a number above 0, not `{value!r}`")


class Limits:
    """The limits of one run, from now on.

    With `whole_process`, all of the process's memory counts; otherwise only what the run adds, so that a
    large host program does not use up the allowance. With no `threads`, a search may use every core.
    """

    def __init__(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        *,
        whole_process: bool = False,
        threads: int | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.began = time.monotonic()
        self.deadline = None if seconds is None else self.began + seconds
        self.threads, self.progress = threads, progress
        self.status = ""  # What the run is doing, for the progress line.
        self._memory_checked = self._reported = self.began
        resident = resident_bytes()
        self._reserved = 0.0
        if megabytes is None:
            self.most_bytes = resident + _free_bytes(int(self.began)) * _DEFAULT_SHARE
        else:
            allowance = megabytes * MEGABYTE - (resident if whole_process else 0)
            self.most_bytes = resident + allowance
            self.reserve(min(_RESERVE_BYTES, allowance * _RESERVE_SHARE))

    def reserve(self, size: float) -> None:
        """Stops the run at least this many bytes short of its limit."""
        self.most_bytes -= max(0, size - self._reserved)
        self._reserved = max(size, self._reserved)

    def within(self, outer: "Limits") -> "Limits":
        """Tightens these limits to those of an enclosing run."""
        self.deadline = min((d for d in (self.deadline, outer.deadline) if d is not None), default=None)
        self.most_bytes = min(self.most_bytes, outer.most_bytes)
        self.threads = self.threads or outer.threads
        return self

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.began

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(0.0, self.deadline - time.monotonic())

    @property
    def bytes_left(self) -> float:
        return self.most_bytes - resident_bytes()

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

    def enforced(self) -> AbstractContextManager["Limits"]:
        """Makes these the thread's `current` limits, which the watchdog checks."""
        return _Scope(self, interrupting=True)

    def uninterrupted(self) -> AbstractContextManager["Limits"]:
        """Holds the watchdog off, for code that calls `check` itself or that must finish."""
        return _Scope(self, interrupting=False)

    def call_user_code(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Enforces these limits on code that may swallow the exception with a bare `except:`."""
        scope = _Scope(self, interrupting=True, insisting=True)
        try:
            with scope:
                return function(*arguments)
        except BaseException:
            scope.__exit__()  # The exception may have come just as the block was being left.
            raise


class _Scope:
    """A `with` block under some limits. Leaving it restores the outer one, however the inner ones ended."""

    def __init__(self, limits: Limits, interrupting: bool, insisting: bool = False) -> None:
        self.limits, self.interrupting, self.insisting = limits, interrupting, insisting
        self.raised: list[type[BaseException]] = []  # Exceptions that raise themselves again when dropped.
        self.outer: _Scope | None = None
        self.quiet_until = 0.0

    def __enter__(self) -> Limits:
        thread = threading.get_ident()
        self.outer = _scopes.get(thread)
        with _watchdog.lock:
            if self.interrupting and not _watchdog.running:
                _watchdog.running = True
                threading.Thread(target=_watchdog.watch, name="planner-limits", daemon=True).start()
            _scopes[thread] = self
        return self.limits

    def __exit__(self, *_: object) -> None:
        with _watchdog.lock:
            while self.raised:
                delattr(self.raised.pop(), "__del__")
            if self.outer:
                _scopes[threading.get_ident()] = self.outer
            else:
                _scopes.pop(threading.get_ident(), None)


class _Watchdog:
    """One thread for the whole process, which ends when no limits are in force. It needs no timer signal."""

    def __init__(self) -> None:
        self.lock = threading.Lock()  # So that a block is never interrupted once it has been left.
        self.running = False

    def watch(self) -> None:
        while True:
            time.sleep(_WATCHDOG_INTERVAL)
            with self.lock:
                if not _scopes:
                    self.running = False
                    return
                for thread, scope in _scopes.items():
                    if scope.interrupting and time.monotonic() >= scope.quiet_until:
                        try:
                            scope.limits.check()
                        except BaseException as error:
                            # Cleaning up gets a moment. It is then raised again, in case a finalizer swallowed it.
                            scope.quiet_until = time.monotonic() + _GRACE
                            _raise_in(thread, error, scope)


def _raise_in(thread: int, error: BaseException, scope: _Scope) -> None:
    import ctypes

    class Copy(type(error)):  # type: ignore[misc]
        """Only a class, and not an instance, can be raised in another thread."""

        def __init__(self, *_: object) -> None:
            super().__init__(*error.args)

    Copy.__name__ = Copy.__qualname__ = type(error).__name__
    send = partial(ctypes.pythonapi.PyThreadState_SetAsyncExc, ctypes.c_ulong(thread), ctypes.py_object(Copy))
    if scope.insisting:
        # A swallowed exception is freed as its `except` block ends, so the next one is raised outside that `try`.
        # A finalizer written in Python would receive it itself.
        Copy.__del__ = staticmethod(send)
        scope.raised.append(Copy)
    send()
    if sys.platform != "win32" and signal.getsignal(signal.SIGURG) is wake_up:
        signal.pthread_kill(thread, signal.SIGURG)


def wake_up(*_: object) -> None:
    """As the handler of SIGURG, lets a limit end a wait for input: the exception is raised as soon as it runs."""


def _forget_after_fork() -> None:
    global _watchdog
    _watchdog = _Watchdog()
    _scopes.clear()


_scopes: dict[int, _Scope] = {}  # The innermost of each thread.
_watchdog = _Watchdog()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_after_fork)


def current() -> Limits:
    """The limits in force in this thread, or else fresh default ones."""
    scope = _scopes.get(threading.get_ident())
    return scope.limits if scope else Limits()


def applying(
    seconds: float | None, megabytes: float | None, threads: int | None = None
) -> AbstractContextManager[Limits]:
    """Makes some limits current, within any that are already. The watchdog waits for an inner `enforced`."""
    scope = _scopes.get(threading.get_ident())
    if scope is None:
        return Limits(seconds, megabytes, threads=threads).uninterrupted()
    if seconds is None and megabytes is None and threads is None:
        return scope.limits.uninterrupted()
    limits = Limits(seconds, megabytes, threads=threads, progress=scope.limits.progress)
    return limits.within(scope.limits).uninterrupted()


def interruptible(items: Iterable[_T]) -> Iterator[_T]:
    """The same items. A built-in such as `set` would otherwise go through millions with the watchdog locked out."""
    rest = iter(items)
    return chain.from_iterable(chain([first], islice(rest, _ITEMS_AT_ONCE)) for first in rest)


def expect_allocation(size: int) -> None:
    """For a library's one large allocation, which the watchdog would notice only afterwards."""
    scope = _scopes.get(threading.get_ident())
    if scope and scope.interrupting:
        scope.limits.check(size)


def expect_input(size: int) -> None:
    """For a file of this many bytes, or a map of this many cells, that is about to be read."""
    scope = _scopes.get(threading.get_ident())
    if scope and scope.interrupting:
        scope.limits.reserve(min(_RESERVE_COPIES * size, _MOST_RESERVE_BYTES))
        scope.limits.check(size if size > MEGABYTE else 0)


def interrupt(error: BaseException) -> None:
    """Raises an exception from a signal handler, so that a user's code cannot swallow it."""
    scope = _scopes.get(threading.get_ident())
    if not (scope and scope.insisting):
        raise error
    _raise_in(threading.get_ident(), error, scope)


def stop_interrupting() -> None:
    """Calls the watchdog off for the rest of every block that this thread is in, so that a result can be reported."""
    with _watchdog.lock:
        scope = _scopes.get(threading.get_ident())
        while scope:
            scope.interrupting, scope = False, scope.outer


@lru_cache(maxsize=1)
def _free_bytes(second: int) -> int:
    """Read once a second at most, since each small solve asks."""
    return free_bytes()
