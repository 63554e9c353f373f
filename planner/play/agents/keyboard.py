"""Reads single keys from a terminal, as soon as they are pressed."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

ARROWS = {(-1, 0): "↑", (0, 1): "→", (1, 0): "↓", (0, -1): "←"}
GIVE_UP = ("\x1b", "\x04")
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)
# The last character of what each arrow key sends.
_POSIX_ARROWS = dict(zip("ACBD", ARROWS.values(), strict=True))
_WINDOWS_ARROWS = dict(zip("HMPK", ARROWS.values(), strict=True))


class Keyboard:
    def __init__(self) -> None:
        self._pressed: deque[str] = deque()

    @contextmanager
    def listening(self) -> Iterator[None]:
        """The terminal is put back on every way out."""
        if sys.platform == "win32":
            yield
            return
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)

    def next_key(self) -> str:
        """A character, one of `ARROWS`, or the empty text for any other special key."""
        if sys.platform == "win32":
            import msvcrt

            if (key := msvcrt.getwch()) == "\x03":
                raise KeyboardInterrupt
            return _WINDOWS_ARROWS.get(msvcrt.getwch(), "") if key in "\x00\xe0" else key
        if not self._pressed:
            typed = os.read(sys.stdin.fileno(), 1024).decode(errors="replace")
            self._pressed += _KEY.findall(typed) or GIVE_UP
        key = self._pressed.popleft()
        return _POSIX_ARROWS.get(key[-1], "") if len(key) > 1 else key
