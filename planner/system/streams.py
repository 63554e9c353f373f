"""Silences this process's output."""

import os
from contextlib import suppress
from typing import IO


def silence(*streams: IO[str] | int) -> None:
    """Discards all that is written to some files or descriptors from now on, even by a library or a child."""
    with suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:
        for stream in streams:
            os.dup2(nowhere.fileno(), stream if isinstance(stream, int) else stream.fileno())
