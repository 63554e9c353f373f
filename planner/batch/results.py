"""Where rows go: a stream in input order, or a file that a later run can resume."""

import io
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from planner.batch.work import Row, Settings, Task, row_of
from planner.files import write_file, writing
from planner.language.diagnostics import InputError

_LIMITS = ("time_limit", "memory_limit", "max_expanded")
_FIRST_BYTES = b'{"file": '
_SORTED_AT_ONCE = 16 << 20


class Stream:
    """Passes rows on in input order, holding back those that finish early."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._early: dict[int, str] = {}
        self._next = 0

    def has_levels_of(self, file: str) -> bool:
        return False

    def reusable(self, task: Task) -> Row | None:
        return None

    def add(self, row: Row) -> None:
        self._early[row.position] = row.line
        while self._next in self._early:
            self._write(self._early.pop(self._next))
            self._next += 1

    def close(self, complete: bool) -> None:
        """Nothing is left to do: a stream never skips a row."""


class _Stored(NamedTuple):
    """Where a row lies in the file. Plans can be long, so the rows themselves are not kept in memory."""

    offset: int
    size: int


_Key = tuple[str, int | None]


class Journal:
    """A results file. Rows are appended as they finish, so a killed run loses none, and sorted at the end.

    `covers` says whether an old row's file and level belong to this run. Other runs' rows are left alone.
    """

    def __init__(self, path: str, settings: Settings, covers: Callable[[str, int | None], bool]) -> None:
        self._path, self._options, self._covers = path, settings.to_json(), covers
        self._old: dict[_Key, _Stored] = {}  # Not yet claimed by a task.
        self._stale: dict[int, _Stored] = {}  # Claimed, and kept only until the new row is in.
        self._rows: dict[int, _Stored] = {}
        self._size = 0
        with writing(path):
            os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
            self._file = open(path, "a+b", buffering=0)  # noqa: SIM115
            try:
                self._lock()
                self._read()
            except BaseException:
                self._file.close()
                raise
        self._split_files = {file for file, level in self._old if level}

    def has_levels_of(self, file: str) -> bool:
        return os.path.abspath(file) in self._split_files

    def reusable(self, task: Task) -> Row | None:
        """The task's row from an earlier run, if solving it again would tell nothing new."""
        stored = self._old.pop((os.path.abspath(task.file), task.level), None)
        if stored is None:
            return None
        self._stale[task.position] = stored
        line = self._fetch(stored).decode()
        fields = json.loads(line)
        ignored = () if "gave-up" in (fields["status"], fields.get("check")) else _LIMITS
        alike = _without(fields["options"], ignored) == _without(self._options, ignored)
        same_level = task.hash and (fields["hash"], fields.get("title")) == (task.hash, task.title)
        if not (alike and same_level and fields["status"] != "error"):
            return None
        self._rows[task.position] = stored
        return row_of(task.position, line, fields)

    def add(self, row: Row) -> None:
        data = f"{row.line}\n".encode()
        with writing(self._path):
            self._append(data)
        self._rows[row.position] = _Stored(self._size - len(data), len(data))

    def close(self, complete: bool) -> None:
        """Leaves each row once, in input order. Rows of levels that are gone go only after a complete run."""
        with self._file, writing(self._path):
            if not complete and self._size > _SORTED_AT_ONCE:
                return  # Ctrl-C must not wait. The run that completes the file sorts it.
            kept = [stored for key, stored in self._old.items() if not self._covers(*key)]
            kept += (stored for _, stored in sorted((self._stale | self._rows).items()))
            if not complete:
                kept += (stored for key, stored in self._old.items() if self._covers(*key))
            size = os.fstat(self._file.fileno()).st_size
            if kept != sorted(kept) or sum(stored.size for stored in kept) != size:
                content = io.BytesIO()
                content.writelines(map(self._fetch, kept))
                write_file(self._path, content.getvalue())

    def _lock(self) -> None:
        with suppress(ImportError):  # Windows has no such locks.
            import fcntl

            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # A batch that has just ended may have put its sorted copy in the place of the file opened here.
                ours = os.path.samestat(os.fstat(self._file.fileno()), os.stat(self._path))
            except (BlockingIOError, PermissionError):
                ours = False
            if not ours:
                raise InputError("another batch is writing this file", file=self._path)

    def _read(self) -> None:
        with open(self._file.fileno(), "rb", closefd=False) as lines:
            lines.seek(0)
            line = b"\n"
            for number, line in enumerate(lines, 1):
                if line.strip():
                    fields = _parsed(line)
                    if fields is None and _is_torn(line):
                        self._file.truncate(self._size)
                        return
                    self._old[self._key(fields, number)] = _Stored(
                        self._size, len(line.removesuffix(b"\n")) + 1
                    )
                self._size += len(line)
        if not line.endswith(b"\n"):
            self._append(b"\n")

    def _key(self, fields: object, number: int) -> _Key:
        match fields:
            case {
                "file": str(file),
                "level": int() | None as level,
                "status": str(),
                "hash": _,
                "options": dict(),
            }:
                return os.path.abspath(file), level
        hint = "the file was left as it is; name another with `--out`, or remove that line"
        raise InputError(f"line {number} is not a row of a batch", hint=hint, file=self._path)

    def _append(self, data: bytes) -> None:
        try:
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError:
            self._file.truncate(self._size)
            raise
        self._size += len(data)

    def _fetch(self, stored: _Stored) -> bytes:
        self._file.seek(stored.offset)
        return self._file.read(stored.size)


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line.decode())
    except (ValueError, RecursionError):
        return None


def _is_torn(line: bytes) -> bool:
    """Whether this is the beginning of a row, left by a run that was killed as it wrote."""
    return not line.endswith(b"\n") and _FIRST_BYTES.startswith(line[: len(_FIRST_BYTES)])


def _without(options: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}
