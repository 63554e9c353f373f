"""Keeps the limits in Python code on a thread that no timer signal can reach, as a Dask worker's is."""

import threading
from collections.abc import Callable
from typing import TypeVar

from planner.limits import LimitReached, Limits

_INTERVAL = 0.02
T = TypeVar("T")


class _Interruption(BaseException):
    """Only a class, and not an instance, can be raised in another thread."""


def watched(limits: Limits, work: Callable[[], T]) -> T:
    """What `work` returns, unless it reaches a limit first."""
    worker = threading.current_thread()
    if worker is threading.main_thread():
        return work()
    import ctypes

    done, reached = threading.Event(), list[LimitReached]()

    def watch() -> None:
        try:
            while not done.wait(_INTERVAL):
                limits.check()
        except LimitReached as error:
            reached.append(error)
            interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
            interrupt(ctypes.c_ulong(worker.ident or 0), ctypes.py_object(_Interruption))

    watcher = threading.Thread(target=watch)
    try:
        watcher.start()
        try:
            return work()
        finally:
            done.set()
            watcher.join()  # So that an interruption on its way arrives here, and not in the caller.
    except _Interruption:
        raise reached[0] from None
