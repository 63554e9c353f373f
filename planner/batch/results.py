"""A results file: which of its rows a run can use again, and which stay when the run ends."""

import json
import os
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any

from planner.batch.row_file import SIGNATURE, Extent, RowFile
from planner.batch.work import Row, Settings, Task, row_line
from planner.language.diagnostics import counted
from planner.loading.inputs import level_name
from planner.system.files import OutputFile

_LIMITS = ("time_limit", "memory_limit", "max_expanded")
_SORTED_AT_ONCE = 16 << 20

_Place = tuple[str, int | None]  # An absolute path and a level.


@dataclass(eq=False, slots=True)
class _Stored:
    """The facts about a row that decide whether it is reused, kept or replaced."""

    extent: Extent
    place: _Place
    hash: str | None
    domain: str | None
    is_result: bool  # Not an error, and not a file that was never opened.
    is_finished: bool
    has_answer: bool
    changes: dict[str, Any] | None = None  # To its fields, if its level has moved.


class ResultsFile:
    """Rows are appended as they finish, and put in order at the end. An answer that goes is set aside.

    `covers` says whether a place belongs to this run. `note` is told what was kept, and what was moved.
    """

    def __init__(
        self,
        target: OutputFile,
        settings: Settings,
        covers: Callable[[str, int | None], bool],
        note: Callable[[str], None],
        prune: bool,
    ) -> None:
        self._options, self._covers, self._note, self._prune = settings.to_json(), covers, note, prune
        self._absolute = cache(os.path.abspath)
        path = f"{target.path.removesuffix('.jsonl')}.replaced.jsonl"
        self._replaced_file = OutputFile(path, SIGNATURE, target.inputs, target.force)
        self._file = RowFile(target)
        try:
            self._old = [self._stored(extent, fields) for extent, fields in self._file.read()]
        except BaseException:
            self._file.close()
            raise
        self._by_hash: dict[str | None, list[_Stored]] = defaultdict(list)
        for row in reversed(self._old):
            if row.is_result:
                self._by_hash[row.hash].append(row)
        self._places = {row.place for row in self._old if row.is_result}
        self._places |= {(file, None) for file, _ in self._places}
        self._rows: dict[int, _Stored] = {}  # This run's, by position.
        self._reused: set[_Stored] = set()
        self._failed: set[str] = set()
        self._told: set[str] = set()  # A wrong flag is the same error in every row.

    def has_levels_of(self, file: str) -> bool:
        return (self._absolute(file), None) in self._places

    def reusable(self, task: Task) -> Row | None:
        """A row for the same map, rules and options, wherever it came from."""
        place = (self._absolute(task.file), task.level)
        for old in sorted(self._by_hash.get(task.hash, ()), key=lambda old: old.place != place):
            fields: Row = json.loads(self._file.fetch(old.extent))
            if self._same_options(fields):
                self._reused.add(old)
                if (old.place, fields.get("title")) != (place, task.title):
                    changes = {"file": task.file, "level": task.level, "title": task.title}
                    old = self._stored(old.extent, fields | changes)
                    old.changes = changes
                self._rows[task.position] = old
                return fields
        return None

    def add(self, position: int, fields: Row) -> None:
        if fields["status"] == "error":
            self._failed.add(file := self._absolute(fields["file"]))
            if (file, fields["level"]) in self._places:
                if fields["message"] not in self._told:
                    self._told.add(fields["message"])
                    place = level_name(fields["file"], fields["level"])
                    self._note(f"error: {place}: {fields['message']}; its earlier result is kept")
                return
        self._rows[position] = self._stored(self._file.append(f"{row_line(fields)}\n".encode()), fields)

    def lines(self) -> list[str]:
        """Those of the closed file."""
        with open(self._file.path, encoding="utf-8") as file:
            return file.readlines()

    def close(self, complete: bool) -> None:
        """Leaves the rows of other runs, and then this run's in input order."""
        try:
            if not complete and self._file.size > _SORTED_AT_ONCE:
                return  # Ctrl-C must not wait. The run that completes the file sorts it.
            others, replaced = self._others(complete)
            moved = self._set_aside(replaced)
            kept = [*others, *(row for _, row in sorted(self._rows.items()))]
            extents = [row.extent for row in kept]
            in_order = extents == sorted(extents) and sum(size for _, size in extents) == self._file.size
            if not in_order or any(row.changes for row in kept):
                self._file.replace(map(self._line, kept))
            if moved:
                self._note(f"moved {counted(moved, 'replaced result')} to {self._replaced_file.path}")
            if complete and (results := sum(row.is_result for row in others)):
                self._note(f"{self._file.path} also keeps {counted(results, 'result')} from earlier runs")
        finally:
            self._file.close()

    def _others(self, complete: bool) -> tuple[list[_Stored], list[_Stored]]:
        """The old rows that stay, and those that go. An unfinished run keeps more, for its later levels."""
        ours = {row.place: row for row in self._rows.values()}
        kept, replaced, exists = [], [], cache(os.path.exists)
        for old in self._old:
            new = ours.get(old.place)
            vacated = self._covers(*old.place) or not exists(old.place[0])
            if old is new or (old in self._reused and vacated):
                continue
            if not old.is_result:
                if not (new or (complete and (vacated or self._prune))):
                    kept.append(old)
            elif not complete:
                kept.append(old)
            elif self._prune and not self._has_failed(old.place[0]):
                replaced.append(old)
            elif new and new.changes and new.hash != old.hash:
                old.changes = {"level": None}  # Its level is gone, and another has the number.
                kept.append(old)
            elif new and new.is_result and new.domain == old.domain and new.is_finished >= old.is_finished:
                replaced.append(old)
            else:
                kept.append(old)
        return kept, replaced

    def _set_aside(self, replaced: list[_Stored]) -> int:
        """How many had an answer, and so were added to the other file."""
        if answers := [self._line(row) for row in replaced if row.has_answer]:
            with closing(RowFile(self._replaced_file)) as file:
                deque(file.lines(), maxlen=0)  # To mend its last line.
                file.append(b"".join(answers), durably=True)
        return len(answers)

    def _has_failed(self, path: str) -> bool:
        """Whether this run had an error in the file, or at a folder above it."""
        parent = os.path.dirname(path)
        return path in self._failed or (parent != path and self._has_failed(parent))

    def _same_options(self, fields: Row) -> bool:
        """The limits matter only to a row that gave up."""
        ignored = () if "gave-up" in (fields["status"], fields.get("check")) else _LIMITS
        blanks = dict.fromkeys(ignored)
        return bool(fields["options"] | blanks == self._options | blanks)

    def _stored(self, extent: Extent, fields: Row) -> _Stored:
        finished = fields["status"] in ("solved", "unsolvable")
        return _Stored(
            extent,
            (self._absolute(fields["file"]), fields["level"]),
            fields["hash"],
            fields.get("domain"),
            is_result=fields["status"] != "error" and fields["hash"] is not None,
            is_finished=finished,
            has_answer=finished or fields.get("moves") is not None,
        )

    def _line(self, row: _Stored) -> bytes:
        line = self._file.fetch(row.extent)
        return f"{json.dumps(json.loads(line) | row.changes)}\n".encode() if row.changes else line
