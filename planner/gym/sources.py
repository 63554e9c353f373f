"""Where levels come from: the generator, or files.

A source has the `numbers` of its levels, a `shape` that none exceeds, and `samples` that the spaces must fit.
"""

from inspect import signature
from typing import Any

from planner.generator import MapGenerator, generate
from planner.gym.environment import check_options
from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.loading.inputs import find_maps, levels_in, one_or_several
from planner.maps.text import path_text
from planner.maps.values import require_whole
from planner.model.problem import Problem
from planner.system.files import PathLike

_GENERATING = [name for name in signature(generate).parameters if name not in ("domain", "rows", "cols")]
_READING = ["parameters", "start", "goal"]
_SEEDS = 1 << 62


class GeneratedLevels:
    """A level's number is its seed."""

    def __init__(
        self, domain: PathLike | Domain | None, rows: Any, cols: Any, pool: Any, keywords: dict[str, Any]
    ) -> None:
        if domain is None or rows is None or cols is None:
            hint = "give `domain`, `rows` and `cols` for generated levels, or `levels` for files"
            raise InputError("the environment needs to know where its levels come from", hint=hint)
        check_options(keywords, _GENERATING, "the generator")
        first = require_whole("seed", keywords.pop("seed", 0), 0)
        generator = MapGenerator(domain, rows, cols, **keywords)
        self.shape, self.problem = (generator.rows, generator.columns), generator.generate
        self.numbers = range(first, first + (_SEEDS if pool is None else require_whole("pool", pool, 1)))
        self.samples = [self.problem(first)]


class StoredLevels:
    """The levels of some files and folders, numbered from 1. Without a size, all are read to find it."""

    def __init__(
        self, paths: Any, domain: PathLike | Domain | None, rows: Any, cols: Any, keywords: dict[str, Any]
    ) -> None:
        if (rows is None) != (cols is None):
            raise InputError("`rows` and `cols` go together", hint="give both, or neither")
        shape = None if rows is None else (require_whole("rows", rows, 1), require_whole("cols", cols, 1))
        check_options(keywords, _READING, "`levels`")
        names = list(map(path_text, one_or_several(paths)))
        if not names:
            raise InputError("`levels` names no file")
        reading = keywords | {"domain": domain}
        self._levels = [level for file in find_maps(names).files for level in levels_in(file, reading)]
        first = self._levels[0].levels
        for _, levels, _ in self._levels:
            if levels.domain.source.text != first.domain.source.text:
                title = f"these rules ({levels.domain.name}) are not those of {first.source.name}"
                raise InputError(title, hint="all levels must have the same rules", file=levels.source.name)
        self.numbers = range(1, len(self._levels) + 1)
        self._read = [level.problem() for level in (self._levels if shape is None else self._levels[:1])]
        self.shape = shape or (max(p.rows for p in self._read), max(p.columns for p in self._read))
        self.samples = [self.problem(number) for number in self.numbers[: len(self._read)]]

    def problem(self, number: int) -> Problem:
        if number not in self.numbers:
            raise InputError(f"there is no level {number}", hint=f"the levels are 1 to {len(self.numbers)}")
        is_read = number <= len(self._read)
        problem = self._read[number - 1] if is_read else self._levels[number - 1].problem()
        if problem.rows > self.shape[0] or problem.columns > self.shape[1]:
            title = f"this level is {problem.rows} by {problem.columns}, and does not fit the observations"
            raise InputError(title, problem.map.span, hint="raise `rows` and `cols`, or leave them out")
        return problem
