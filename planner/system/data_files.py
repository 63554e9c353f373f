"""Finds the data files that a user's Python file reads while it loads. A library's own files do not count."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from hashlib import file_digest
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any

from planner.system.imports import is_own

_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/etc/")  # They describe the machine, so workers would differ.


@dataclass
class DataFiles:
    read: dict[Path, tuple[int, ...]] = field(default_factory=dict)  # Each with its stamp at that time.
    written: set[Path] = field(default_factory=set)

    def have_changed(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in self.read.items())

    def digests(self, code: list[Path]) -> list[bytes]:
        """Of the files besides `code`. They leave the folders out, which may be renamed."""
        files = self.read.keys() - code
        return sorted(os.fsencode(file.name) + _digest(file, self.read[file]) for file in files)


_watched: ContextVar[DataFiles | None] = ContextVar("watched", default=None)


@contextmanager
def watching() -> Iterator[DataFiles]:
    """Collects what this thread opens. A file that it also writes is its output, and no data."""
    _add_hook()
    token = _watched.set(data := DataFiles())
    try:
        yield data
    finally:
        _watched.reset(token)
    data.read = {
        file: stamp for file, stamp in data.read.items() if file not in data.written and file.exists()
    }


@cache
def _add_hook() -> None:
    sys.addaudithook(_note_open)


def _note_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (data := _watched.get()) is None or isinstance(arguments[0], int):
        return
    file = Path(os.fsdecode(arguments[0])).absolute()
    if not is_own(file) or str(file).startswith(_SYSTEM_FOLDERS) or not _is_for_user(sys._getframe(1)):
        return
    if arguments[2] & (os.O_WRONLY | os.O_RDWR):
        data.written.add(file)
    elif file.suffix != ".pyc" and os.path.isfile(file):
        data.read.setdefault(file, _stamp(file))


def _is_for_user(opener: FrameType) -> bool:
    """The planner's caches, and the settings that a library reads on import, are opened only once in a process."""
    for frame, _ in walk_stack(opener):
        if str(frame.f_globals.get("__name__")).partition(".")[0] == "planner":
            return False
        if frame.f_code.co_name == "<module>":
            return is_own(Path(frame.f_code.co_filename))
    return False


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def _digest(file: Path, stamp: tuple[int, ...]) -> bytes:
    """A model may be large, so it is read again only when its stamp changes."""
    with file.open("rb") as stream:
        return file_digest(stream, "sha256").digest()
