"""A file of rows on disk. It has one writer at a time, and a run that is killed loses none of its rows."""

import json
import os
import stat
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple

from planner.language.diagnostics import InputError
from planner.system.files import OutputFile, has_signature, writing

SIGNATURE = rb'(?:\xef\xbb\xbf)?\s*\{(?:[^\n]*"file":|["file]*\Z)'  # The first row may be torn.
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
        """The rows of earlier runs. Call it once, before appending."""
        with writing(self.path), open(self.path, "rb") as lines:
            line = b"\n"
            for number, line in enumerate(lines, 1):
                mark = len(BOM_UTF8) if line.startswith(BOM_UTF8) else 0
                if line[mark:].strip():
                    fields = _parsed(line)
                    if fields is None and _is_torn(line):
                        self._file.truncate(self.size)
                        return
                    size = len(line.removesuffix(b"\n")) + 1 - mark
                    yield Extent(self.size + mark, size), self._as_row(fields, number)
                self.size += len(line)
        if not line.endswith(b"\n"):
            self.append("")

    def append(self, line: str) -> Extent:
        data, written = f"{line}\n".encode(), 0
        try:
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError:
            with writing(self.path):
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

    def _as_row(self, fields: Any, number: int) -> dict[str, Any]:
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
        if not has_signature(self.path, SIGNATURE):
            hint = "write elsewhere, or replace it with `--force`"
        raise InputError(f"line {number} is not a row of a batch", hint=hint, file=self.path)


def append_rows(target: OutputFile, lines: Iterable[bytes]) -> None:
    """Adds rows to a file without reading it whole. A torn last row goes first, or it would spoil the next."""
    with writing(target.path), _opened(target) as raw, open(raw.fileno(), "a+b", closefd=False) as file:
        file.seek(0)
        for last in deque(file, maxlen=1):
            if _is_torn(last):
                file.truncate(file.tell() - len(last))
            elif not last.endswith(b"\n"):
                file.write(b"\n")
        file.writelines(lines)
        file.flush()
        os.fsync(file.fileno())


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


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def _is_torn(line: bytes) -> bool:
    """Whether this is the beginning of a row, left by a run that was killed as it wrote."""
    with suppress(ValueError, RecursionError):
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))
        return False  # A whole row, with something after it.
    return not line.endswith(b"\n") and _FIRST_BYTES.startswith(line[: len(_FIRST_BYTES)])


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
