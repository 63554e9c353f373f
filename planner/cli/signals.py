"""Makes every request to stop unwind like Ctrl-C, so that children and drafts are cleaned up."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from planner.system.limits import interrupt, wake_up

_GRACE_SECONDS = 2.0


class Stopped(KeyboardInterrupt):
    def __init__(self, signal: int) -> None:
        super().__init__(signal)
        self.signal = signal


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

    on_main_thread = threading.current_thread() is threading.main_thread()
    wanted: dict[str, Callable[..., None]] = {
        "SIGINT": stop,
        "SIGTERM": stop,
        "SIGHUP": stop,
        "SIGURG": wake_up,
    }
    handlers = {getattr(signal, name): handler for name, handler in wanted.items() if hasattr(signal, name)}
    previous = {
        number: signal.signal(number, handler)
        for number, handler in handlers.items()
        if on_main_thread and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
    }
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)
