"""Where levels come from: the generator, or files."""

import os
from collections.abc import Iterable, Iterator
from inspect import signature
from typing import Any, Protocol, TypeAlias

from planner.generator import MapGenerator, generate
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.language.domain import Domain
from planner.loading.inputs import find_maps, levels_in
from planner.maps.text import path_text
from planner.maps.values import is_whole
from planner.model.problem import Problem

Path: TypeAlias = str | os.PathLike[str]
_GENERATING = [name for name in signature(generate).parameters if name not in ("domain", "rows", "cols")]
_READING = ["parameters", "start", "goal"]
_SEEDS = 1 << 62


class Source(Protocol):
    domain: Domain
    shape: tuple[int, int]  # No level is larger.
    numbers: range  # Those that a reset draws from.

    def problem(self, number: int) -> Problem: ...

    def samples(self) -> Iterator[Problem]:
        """At least one level. The spaces are made to fit them."""


class Generated:
    """A level's number is its seed."""

    def __init__(
        self, domain: Path | Domain, rows: int, cols: int, pool: int | None, keywords: dict[str, Any]
    ) -> None:
        _check_keywords(keywords, _GENERATING, "the generator")
        first = whole("seed", keywords.pop("seed", 0), 0)
        self._generator = MapGenerator(domain, rows=rows, cols=cols, **keywords)
        self.domain, self.shape = self._generator.domain, (self._generator.rows, self._generator.columns)
        self.numbers = range(first, first + (_SEEDS if pool is None else whole("pool", pool, 1)))

    def problem(self, number: int) -> Problem:
        return self._generator.generate(number)

    def samples(self) -> Iterator[Problem]:
        yield self.problem(self.numbers.start)


class Stored:
    """The levels of some files and folders, numbered from 1. Without a `shape`, all are read to find it."""

    def __init__(
        self,
        paths: Path | Iterable[Path],
        domain: Path | Domain | None,
        shape: tuple[int, int] | None,
        keywords: dict[str, Any],
    ) -> None:
        _check_keywords(keywords, _READING, "`levels`")
        several = paths if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
        names = [path_text(path) for path in several]
        if not names:
            raise InputError("`levels` names no file")
        reading = keywords | {"domain": domain}
        self._levels = [level for file in find_maps(names).files for level in levels_in(file, reading)]
        first = self._levels[0].levels
        self.domain = first.domain
        for _, levels, _ in self._levels:
            if levels.domain.source.text != self.domain.source.text:
                title = f"these rules ({levels.domain.name}) are not those of {first.source.name}"
                raise InputError(title, hint="all levels must have the same rules", file=levels.source.name)
        self.numbers = range(1, len(self._levels) + 1)
        self._samples = [level.problem() for level in (self._levels if shape is None else self._levels[:1])]
        self.shape = shape or (max(p.rows for p in self._samples), max(p.columns for p in self._samples))

    def problem(self, number: int) -> Problem:
        if number not in self.numbers:
            raise InputError(f"there is no level {number}", hint=f"the levels are 1 to {len(self.numbers)}")
        is_read = number <= len(self._samples)
        problem = self._samples[number - 1] if is_read else self._levels[number - 1].problem()
        if problem.rows > self.shape[0] or problem.columns > self.shape[1]:
            title = f"this level is {problem.rows} by {problem.columns}, and does not fit the observations"
            raise InputError(title, problem.map.span, hint="raise `rows` and `cols`, or leave them out")
        return problem

    def samples(self) -> Iterator[Problem]:
        return map(self.problem, range(1, len(self._samples) + 1))


def open_source(
    domain: Path | Domain | None,
    rows: int | None,
    cols: int | None,
    levels: Path | Iterable[Path] | None,
    pool: int | None,
    keywords: dict[str, Any],
) -> Source:
    if levels is None:
        if domain is None or rows is None or cols is None:
            hint = "give `domain`, `rows` and `cols` for generated levels, or `levels` for files"
            raise InputError("the environment needs to know where its levels come from", hint=hint)
        return Generated(domain, rows, cols, pool, keywords)
    if pool is not None:
        raise InputError("`pool` is for generated levels", hint="leave it out, or leave out `levels`")
    if (rows is None) != (cols is None):
        raise InputError("`rows` and `cols` go together", hint="give both, or neither")
    shape = None if rows is None else (whole("rows", rows, 1), whole("cols", cols, 1))
    return Stored(levels, domain, shape, keywords)


def whole(name: str, value: Any, least: int) -> int:
    if not is_whole(value) or value < least:
        raise InputError(f"`{name}` must be a whole number from {least} up")
    return int(value)


def _check_keywords(keywords: Iterable[str], known: list[str], taker: str) -> None:
    for name in keywords:
        if name not in known:
            hint = did_you_mean(name, known, f"{taker} takes {listed(known, 'and')}")
            raise InputError(f"there is no option called `{name}` here", hint=hint)
