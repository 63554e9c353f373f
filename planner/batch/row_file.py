"""A file of rows on disk. It has one writer at a time, and a run that is killed loses none of its rows."""

import json
import os
import stat
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple

from planner.language.diagnostics import InputError
from planner.system.files import OutputFile, has_signature, writing

# It begins with a row, perhaps a torn one, or it holds one further on. Not even `force` empties such a file.
SIGNATURE = rb'(?:\xef\xbb\xbf)?\s*(?:\{[^\n]*"file":|[{"file]*\Z)|.*?"hash": "\w+", "options": \{'
_LOCK_SECONDS = 0.5  # The workers of a batch that was killed may hold its lock for a moment more.
_FIRST_BYTES = b'{"file": '


class Extent(NamedTuple):
    """Where a row lies. Plans can be long, so the rows themselves are not kept in memory."""

    offset: int
    size: int


class RowFile:
    def __init__(self, target: OutputFile) -> None:
        path = self.path = target.path
        self._target, self.size = target, 0
        with writing(path), ExitStack() as stack:
            os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
            stack.enter_context(_locked(path))
            self._file = stack.enter_context(_opened(target))
            self.close = stack.pop_all().close

    def read(self) -> Iterator[tuple[Extent, dict[str, Any]]]:
        """The rows of earlier runs. Call it or `lines` once, before appending."""
        for number, line in enumerate(self.lines(), 1):
            mark = len(BOM_UTF8) if line.startswith(BOM_UTF8) else 0
            if line[mark:].strip():
                size = len(line.removesuffix(b"\n")) + 1 - mark
                yield Extent(self.size + mark, size), self._as_row(line, number)

    def lines(self) -> Iterator[bytes]:
        """Once they are all read, the last is mended: a torn row goes, and a whole one gets its line end."""
        with writing(self.path), open(self.path, "rb") as lines:
            for line in lines:
                if _is_torn(line):
                    self._file.truncate(self.size)
                    return
                yield line
                self.size += len(line)
                if not line.endswith(b"\n"):
                    self.append(b"\n")
                    return

    def append(self, data: bytes, *, durably: bool = False) -> Extent:
        written = 0
        with writing(self.path):
            try:
                while written < len(data):
                    written += self._file.write(data[written:])
                if durably:
                    os.fsync(self._file.fileno())
            except OSError:
                self._file.truncate(self.size)
                raise
        self.size += len(data)
        return Extent(self.size - len(data), len(data))

    def fetch(self, extent: Extent) -> bytes:
        self._file.seek(extent.offset)
        return self._file.read(extent.size)

    def replace(self, lines: Iterable[bytes]) -> None:
        """Nothing more can be read or appended afterwards."""
        content = b"".join(lines)
        self._file.close()  # Windows cannot rename over an open file.
        self._target.write(content)

    def _as_row(self, line: bytes, number: int) -> dict[str, Any]:
        fields: Any = None
        with suppress(ValueError, RecursionError):
            fields = json.loads(line.decode("utf-8-sig"))
        match fields:
            case {
                "file": str(),
                "level": int() | None,
                "status": "solved" | "unsolvable" | "gave-up" | "error",
                "hash": str() | None,
                "options": dict(),
            }:
                return dict(fields)
        hint = "the file was left as it is; name another with `--out`, or remove that line"
        raise InputError(f"line {number} is not a row of a batch", hint=hint, file=self.path)


def _opened(target: OutputFile) -> BinaryIO:
    """For reading and appending. `force` empties a file of another kind, and lets a read-only one be written."""
    with ExitStack() as stack:
        if target.force and os.path.isfile(target.path):
            if not has_signature(target.path, SIGNATURE):
                target.write(b"")
            if not os.access(target.path, os.W_OK):
                mode = os.stat(target.path).st_mode
                os.chmod(target.path, mode | stat.S_IWUSR)
                stack.callback(os.chmod, target.path, mode)
        return open(target.path, "a+b", buffering=0)


def _is_torn(line: bytes) -> bool:
    """Whether this is the beginning of a row, left by a run that was killed as it wrote."""
    if line.endswith(b"\n") or not _FIRST_BYTES.startswith(line[: len(_FIRST_BYTES)]):
        return False
    with suppress(ValueError, RecursionError):
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))
        return False  # A whole row, perhaps with something after it.
    return True


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """The lock is on a file of its own, since the results are closed and replaced while it is held."""
    from filelock import FileLock, Timeout  # It is slow to import, and most batches need none.

    folder, name = os.path.split(os.path.realpath(path))
    lock = FileLock(os.path.join(folder, f".{name[:100]}.lock"))
    try:
        lock.acquire(_LOCK_SECONDS)
    except Timeout:
        raise InputError("another batch is writing this file", file=path) from None
    try:
        yield
    finally:
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()
