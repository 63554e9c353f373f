"""Turns paths into tasks: one for each map, level or query."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import count
from typing import Any

from planner.batch.payload import hashes, pack
from planner.batch.work import Outcome, Task, failure
from planner.loading import read_map_file
from planner.loading.inputs import find_maps, levels_in
from planner.system.limits import LimitReached, Limits

# A long file with few lines holds a huge map, and opening it is part of the row. Any other opens quickly, or
# holds so many rows that one row's limits would lose them all for nothing.
_LONG_FILE, _FEW_LINES = 1 << 20, 10_000


class Inputs:
    """The files that some paths stand for. `reading` holds the keywords of `load`."""

    def __init__(self, paths: Sequence[str], reading: Mapping[str, Any], *outputs: str | None) -> None:
        self._reading = reading
        self._roots = [os.path.abspath(path) for path in paths]
        self.files, self.passed_over = find_maps(paths, outputs)
        self.total = len(self.files)  # Of rows. It grows as collections are opened.

    def covers(self, file: str, level: int | None) -> bool:
        """Whether a row for this absolute path and level would come from these inputs."""
        within = any(file == root or file.startswith(os.path.join(root, "")) for root in self._roots)
        return within and (level is None or self._reading["level"] in (None, level))

    def tasks(self, limits_for: Callable[[str], Limits]) -> Iterator[tuple[Task, Outcome | None]]:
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
            yield from ((task._replace(position=next(positions)), outcome) for task in tasks)

    def _tasks_in(self, file: str, limits: Limits) -> list[Task]:
        source = read_map_file(file)
        is_huge = len(source.text) > _LONG_FILE and source.text.count("\n") < _FEW_LINES
        with limits.enforced() if is_huge else nullcontext():
            found = levels_in(file, self._reading, source)
        levels, numbers = found[0].levels, [level.number for level in found]
        payload, digests, domain = pack(levels), hashes(levels, numbers), levels.domain.name
        if is_huge:
            payload = payload._replace(opening_seconds=limits.elapsed / len(levels))
        return [
            Task(0, file, number, levels.title(number), digest, levels.expected(number), domain, payload)
            for number, digest in zip(numbers, digests, strict=True)
        ]
