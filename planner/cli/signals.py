"""Makes every request to stop unwind like Ctrl-C, so that children and drafts are cleaned up."""

import signal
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

    previous = {}
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGURG"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                previous[number] = signal.signal(number, wake_up if name == "SIGURG" else stop)
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)
