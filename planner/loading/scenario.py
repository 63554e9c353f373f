"""The queries of a `.scen` file, as problems that share their map."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import NoReturn

from lark import Token

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.loading.entry import Entry, NamedFiles
from planner.loading.overrides import Overrides
from planner.maps.formats import format_of
from planner.maps.map import Map
from planner.maps.movingai import Query, bad_query, query_lines, read_map, read_query
from planner.maps.obstacles import refuse_ends_on_walls
from planner.maps.text import read_source
from planner.maps.values import cell_at
from planner.model.problem import Problem

_MAPS_FOLDER = re.compile(r"(?i)(.*[-_. ])?maps?|maps?[-_. ].*")
_FOLDERS_UP = 3


def scenario_entries(
    domain: Domain, source: Source, start: int, overrides: Overrides, named: NamedFiles
) -> Iterator[Entry]:
    lines = query_lines(source, start)
    if not lines:
        raise InputError("the file has no queries", Span(source, source.text.count("\n", 0, start) + 1))
    queries = list(map(read_query, lines))

    def read(name: str) -> Source | InputError | None:
        if name not in named:
            named[name] = _map_named(source, name)
        return named[name]

    counts = Counter(query.map for query in queries if query)
    grounds = {name: _Ground(domain, overrides, partial(read, name), count) for name, count in counts.items()}
    for line, query in zip(lines, queries, strict=True):
        if query is None:
            yield Entry(domain, partial(_refuse, source, line), partial(tuple, [str(line)]))
        else:
            ground, span = grounds[query.map], Span(source, line.line or 1, line.column or 1, len(line))
            build = partial(ground.problem, query, span)
            yield Entry(domain, build, partial(ground.texts, query), expected=query.length)


def _refuse(source: Source, line: Token) -> NoReturn:
    raise bad_query(source, line)


def _map_named(source: Source, name: str) -> Source | InputError | None:
    try:
        for paths in _likely_paths(os.path.dirname(source.name), name):
            found = [read_source(path) for path in paths if os.path.isfile(path)]
            if len({map.text for map in found}) > 1:
                names = " and ".join(map.name for map in found)
                hint = "put the right one beside this file"
                return InputError(
                    f"the map of these queries may be any of {names}", hint=hint, file=source.name
                )
            if found:
                return found[0]
    except InputError as error:
        return error
    return None


def _likely_paths(folder: str, name: str) -> Iterator[list[str]]:
    """Where a query's map may be, likeliest first. The benchmarks come as a folder of each, and paths go stale."""
    written, last = name.replace("\\", "/"), _last_part(name)
    yield [os.path.join(folder, written)]
    yield [os.path.join(folder, last)]
    here = Path(os.path.abspath(folder))
    above = here.parents[:_FOLDERS_UP]
    yield from ([str(parent / written)] for parent in (above if written != last else above[:1]))
    yield [str(here.parent / here.name.replace("scenario", "map").replace("scen", "map") / last)]
    for parent in (here, *above):
        folders = [parent / entry for entry in _entries_of(parent) if _MAPS_FOLDER.fullmatch(entry)]
        for inner in (here.name, here.parent.name, ""):
            yield [str(maps / inner / last) for maps in folders]


def _entries_of(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


class _Ground:
    """A `.map`, read once for all the queries that name it."""

    def __init__(
        self, domain: Domain, overrides: Overrides, read: Callable[[], Source | InputError | None], count: int
    ) -> None:
        self.domain, self.overrides, self.read, self.count = domain, overrides, read, count
        self.overridden = overrides.names(domain)
        self.base: Problem | None = None

    @cached_property
    def _map(self) -> Map | InputError | None:
        source = self.read()
        if not isinstance(source, Source):
            return source
        try:
            return self.overrides.apply(read_map(self.domain, source, format_of(source).start))
        except InputError as error:
            return error

    def texts(self, query: Query) -> tuple[str, ...]:
        source = self.read()
        return (source.text if isinstance(source, Source) else "", repr(query[1:]))

    def problem(self, query: Query, span: Span) -> Problem:
        map, goal = self._map, self.domain.goal_place
        if map is None:
            hint = f"put {_last_part(query.map)!r} beside this file, or in a folder called `maps` next to this one"
            raise InputError("the map of this query is not there", span, hint=hint)
        if isinstance(map, InputError):
            raise InputError(*map.diagnostic)
        if goal is None:
            raise InputError(f"{self.domain.name} has no goal cell for a query to set", span)
        if query.size != (map.rows, map.columns):
            label = f"{map.source.name} is {map.columns} wide and {map.rows} high"
            raise InputError("this query is for a map of another size", span, label)
        ends = {"start": query.start, goal.name: query.goal}
        values = {
            name: cell_at(map, *cell, f"`{name}`", span)
            for name, cell in ends.items()
            if name not in self.overridden
        }
        refuse_ends_on_walls(map, {**map.values, **values}, span)
        try:
            if self.base:
                return self.base.with_values(values)
            map = copy(map)
            map.values = {**map.values, **values}
            self.base = Problem(map)
        except InputError as error:
            title, _, label, hint, related, _ = error.diagnostic
            raise InputError(title, span, label, hint, related) from None
        self.base.family.size = self.count
        return self.base
