"""Reads the maps that a function reports on together, and gives each part of its work limits of its own."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError
from planner.loading.inputs import find_maps, level_name, levels_in, one_or_several, path_list
from planner.maps.text import STANDARD_INPUT
from planner.model.problem import Problem
from planner.system.files import PathLike
from planner.system.limits import Limits

Maps: TypeAlias = Problem | PathLike | Iterable[Problem] | Iterable[PathLike]
ShowProgress: TypeAlias = Callable[[str], None]
_READING_SECONDS = 2.0  # However short the searches' limit is, a map must be read to get a row.


class NamedProblem(NamedTuple):
    name: str
    fields: dict[str, Any]  # Its `map` and `level`, for a row.
    problem: Problem


class PartLimits(NamedTuple):
    seconds: float | None
    megabytes: float | None
    whole_process: bool
    progress: ShowProgress | None
    threads: int | None = None

    def begin(self, activity: str, seconds: float | None = None) -> Limits:
        show = self.progress
        progress = (lambda status: show(f"{activity}  {status}")) if show else None
        return Limits(
            seconds or self.seconds,
            self.megabytes,
            whole_process=self.whole_process,
            threads=self.threads,
            progress=progress,
        )


def read_maps(
    maps: Maps, reading: Mapping[str, Any], limits: PartLimits, csv: PathLike | None
) -> list[NamedProblem]:
    """All are read before any work is spent that a mistake would lose."""
    given = one_or_several(maps)
    problems = [one for one in given if isinstance(one, Problem)]
    if problems and len(problems) == len(given):
        if name := next(iter(reading), None):
            raise InputError(f"`{name}` is no keyword for problems that are loaded already")
        names = [problem.map.source.name for problem in problems]
        return [NamedProblem(n, {"map": n, "level": None}, p) for n, p in zip(names, problems, strict=True)]
    seconds, found = limits.seconds and max(limits.seconds, _READING_SECONDS), []
    for file in find_maps(path_list(given), [os.fspath(csv)] if csv else []).files:
        with limits.begin("reading", seconds).enforced():
            levels = levels_in(file, reading)
        for level in levels:
            with limits.begin("reading", seconds).enforced():
                problem = level.problem()
            problem.family.size = 1  # No query may profit from tables that are built for the others.
            fields = {"map": file, "level": level.shown_number}
            found.append(NamedProblem(level_name(file, level.shown_number), fields, problem))
    return found


def input_files(problems: Iterable[Problem], *others: object) -> list[str]:
    """What no output may replace. `others` are arguments that may be a path or FILE.py:NAME."""
    sources = [source.name for problem in problems for source in (problem.map.source, problem.domain.source)]
    names = [os.fspath(other) for other in others if isinstance(other, str | os.PathLike)]
    modules = [name.rpartition(":")[0] for name in names]
    return ["-" if name == STANDARD_INPUT else name for name in sources] + names + modules
