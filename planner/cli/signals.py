"""Makes every request to stop unwind like Ctrl-C, so that children and drafts are cleaned up."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from planner.system.limits import interrupt, wake_up

_GRACE_SECONDS = 2.0


class Stopped(KeyboardInterrupt):
    """Its argument is the signal's number."""


def exit_code(stop: KeyboardInterrupt) -> int:
    """What a shell reports for a program that the signal ends."""
    return 128 + int(stop.args[0] if isinstance(stop, Stopped) else signal.SIGINT)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Turns SIGINT, SIGTERM and SIGHUP into `Stopped`, unless whoever started us chose to ignore them."""
    last = -_GRACE_SECONDS

    def stop(number: int, _: object) -> None:
        nonlocal last
        # Signals often come in pairs, to the process and to its group. The second must not cut clean-up short.
        if (now := time.monotonic()) - last >= _GRACE_SECONDS:
            last = now
            interrupt(Stopped(number))

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = {}
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGURG"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
            previous[number] = signal.signal(number, wake_up if name == "SIGURG" else stop)
    try:
        with _repeating_dropped_stops():
            yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextmanager
def _repeating_dropped_stops() -> Iterator[None]:
    """Python drops an exception that is raised in a finalizer or a fork hook, so its signal is sent again."""
    earlier, timers = sys.unraisablehook, []

    def on_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        if not isinstance(dropped.exc_value, Stopped):
            earlier(dropped)
            return
        timer = threading.Timer(_GRACE_SECONDS, _signal_main_thread, dropped.exc_value.args)
        timers.append(timer)
        timer.start()

    sys.unraisablehook = on_dropped
    try:
        yield
    finally:
        sys.unraisablehook = earlier
        for timer in timers:
            timer.cancel()


def _signal_main_thread(number: signal.Signals) -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(number)
    else:  # Only a real signal ends a wait.
        signal.pthread_kill(threading.main_thread().ident or 0, number)
