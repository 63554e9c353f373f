"""Turns paths into tasks: one for each map, level or query."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from itertools import count
from typing import Any

from planner.batch.documents import hashes, pack
from planner.batch.work import Task, failure
from planner.language.diagnostics import InputError
from planner.loading import open_levels, read_map_file
from planner.maps.formats import MAP_LINE
from planner.maps.text import read_source
from planner.system.folders import files_under
from planner.system.limits import LimitReached, Limits

# What often lies beside maps, this planner's own output included.
_NOT_A_MAP = re.compile(
    r"(?i)^(readme|licen[cs]e|copying)\b"
    r"|\.(md|pdf|tsv|json|jsonl|log|timetable|plan|pddl|png|jpe?g|svg|gif|html|py|pyc|sh|zip|gz)$"
)
_NAMED_MAP = re.compile(r"[^\s,;/\\]+\.map\b")
_SCENARIO_HEAD = 4096
# A long file with few lines holds a huge map, and opening it is part of the row. Any other opens quickly, or
# holds so many rows that one row's limits would lose them all for nothing.
_LONG_FILE, _FEW_LINES = 1 << 20, 10_000


class Inputs:
    """The files that some paths stand for. `reading` holds the keywords of `load`."""

    def __init__(self, paths: Sequence[str], reading: Mapping[str, Any], *outputs: str | None) -> None:
        self._reading = reading
        self._roots = [os.path.abspath(path) for path in paths]
        found: dict[str, tuple[str, bool]] = {}  # A file that is reached twice is solved once.
        for path, root in zip(paths, self._roots, strict=True):
            if path != "-" and os.path.isdir(path):
                for file in files_under(path):
                    found.setdefault(os.path.abspath(file), (file, False))
            else:
                found[root] = path, True
        for output in filter(None, outputs):
            if found.pop(os.path.abspath(output), ("", False))[1]:
                raise InputError("the results file is also an input", file=output)
        grounds = {
            name for file, _ in found.values() if file.endswith(".scen") for name in _maps_named_in(file)
        }
        self.files = [file for file, named in found.values() if named or _is_map(file, grounds)]
        self.passed_over = len(found) - len(self.files)
        self.total = len(self.files)  # Of rows. It grows as collections are opened.
        if not self.files:
            raise InputError("there are no maps in this folder", file=paths[0])

    def covers(self, file: str, level: int | None) -> bool:
        """Whether a row for this absolute path and level would come from these inputs."""
        within = any(file == root or file.startswith(os.path.join(root, "")) for root in self._roots)
        return within and (level is None or self._reading["level"] in (None, level))

    def tasks(self, limits_for: Callable[[str], Limits]) -> Iterator[tuple[Task, dict[str, Any] | None]]:
        """Each task in input order. A file that cannot be split into levels is one, with its outcome."""
        positions = count()
        for file in self.files:
            limits, outcome = limits_for(file), None
            try:
                tasks = self._tasks_in(file, limits)
            except (Exception, LimitReached) as error:
                tasks = [Task(0, file)]
                outcome = failure(error, tasks[0], limits)
            self.total += len(tasks) - 1
            yield from ((Task(next(positions), *task[1:]), outcome) for task in tasks)

    def _tasks_in(self, file: str, limits: Limits) -> list[Task]:
        reading, source = dict(self._reading), read_map_file(file)
        level = reading.pop("level")
        huge = len(source.text) > _LONG_FILE and source.text.count("\n") < _FEW_LINES
        with limits.enforced() if huge else nullcontext():
            levels = open_levels(source, **reading)
        numbers = range(1, len(levels) + 1) if level is None else [level]
        document, digests, domain = pack(levels), hashes(levels, numbers), levels.domain.name
        if huge:
            document = document._replace(charge=limits.elapsed / len(levels))
        return [
            Task(0, file, number, levels.title(number), digest, levels.expected(number), domain, document)
            for number, digest in zip(numbers, digests, strict=True)
        ]


def _maps_named_in(scenario: str) -> list[str]:
    with suppress(InputError):  # Its own row will report that.
        if os.path.isfile(scenario):
            return _NAMED_MAP.findall(read_source(scenario).text[:_SCENARIO_HEAD])
    return []


def _is_map(file: str, grounds: set[str]) -> bool:
    """Whether a file found in a folder is to be solved. A `.map` that queries run on is no problem itself."""
    name = os.path.basename(file)
    if name.endswith(".rules"):
        with suppress(InputError):
            return bool(MAP_LINE.search(read_source(file).text))
    if name.endswith(".csv"):  # A table of costs is a map, but a table of results is not.
        with suppress(InputError):
            return not read_source(file).text.startswith("file,level,title,")
    return name not in grounds and not _NOT_A_MAP.search(name)
