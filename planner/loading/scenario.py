"""The queries of a `.scen` file, as problems that share their map, or as the movers of one problem."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from copy import copy
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath

from planner.language.diagnostics import InputError, Source, counted
from planner.language.domain import Domain
from planner.loading.entry import Entry, NamedFiles
from planner.loading.overrides import Overrides
from planner.loading.recognition import by_declaration
from planner.maps.formats import FORMATS, format_of
from planner.maps.map import Map
from planner.maps.movingai import Query, read_map, read_queries, refuse_query
from planner.maps.obstacles import lay_walls, refuse_ends_on_walls, walls_of
from planner.maps.text import read_source
from planner.maps.values import cell_at
from planner.model.problem import Problem

_MAPS_FOLDER = re.compile(r"(?i)(.*[-_. ])?maps?|maps?[-_. ].*")
_FOLDERS_UP = 3


def scenario_entries(
    domain: Domain, source: Source, start: int, overrides: Overrides, named: NamedFiles
) -> Iterator[Entry]:
    queries = read_queries(source, start)
    counts = Counter(query.map for query in queries if isinstance(query, Query))
    grounds = {name: _Ground(domain, overrides, source, named, name) for name in counts}
    for query in queries:
        if isinstance(query, Query):
            ground = grounds[query.map]
            read = partial(ground.problem, query, counts[query.map])
            yield Entry(domain, read, (ground.text, query.text), expected=query.length)
        else:
            yield Entry(domain, partial(refuse_query, query), (source.text,))


def crowd_entry(domain: Domain, source: Source, start: int, count: int | None, named: NamedFiles) -> Entry:
    """The first queries, as the movers of one problem."""
    lines = read_queries(source, start)
    if count is None or count > len(lines):
        title = f"the file has {counted(len(lines), 'agent')}" + (f", not {count}" if count else "")
        raise InputError(title, hint="say how many of them to take with `--agents N`", file=source.name)
    queries = [line if isinstance(line, Query) else refuse_query(line) for line in lines[:count]]
    first = queries[0]
    new_ground = partial(_Ground, domain, Overrides(), source, named, first.map)

    def read() -> Map:
        from planner.maps.agents import place_movers

        ground = new_ground()
        for query in queries:
            if query.map != first.map:
                related = ((first.span, "than this"),)
                raise InputError("this query is for another map", query.span, related=related)
            map = ground.map_for(query)
        return place_movers(map, ((query.start + query.goal, query.span) for query in queries))

    return Entry(domain, read, ("\n".join([new_ground().text, *(query.text for query in queries)]),))


def _find_map(source: Source, name: str) -> Source | None:
    for paths in _likely_paths(os.path.dirname(source.name), name):
        found = [read_source(path) for path in paths if os.path.isfile(path)]
        if len({map.text for map in found}) > 1:
            title = f"the map of these queries may be any of {' and '.join(map.name for map in found)}"
            raise InputError(title, hint="put the right one beside this file", file=source.name)
        if found:
            return found[0]
    return None


def _likely_paths(folder: str, name: str) -> Iterator[list[str]]:
    """Where a query's map may be, likeliest first. The benchmarks come as a folder of each, and paths go stale."""
    written, last = name.replace("\\", "/"), PureWindowsPath(name).name
    yield [os.path.join(folder, written)]
    yield [os.path.join(folder, last)]
    here = Path(os.path.abspath(folder))
    above = here.parents[:_FOLDERS_UP]
    yield from ([str(parent / written)] for parent in (above if written != last else above[:1]))
    yield [str(here.parent / here.name.replace("scenario", "map").replace("scen", "map") / last)]
    for parent in (here, *above):
        folders = sorted(entry for entry in parent.glob("*") if _MAPS_FOLDER.fullmatch(entry.name))
        for inner in (here.name, here.parent.name, ""):
            yield [str(maps / inner / last) for maps in folders]


class _Ground:
    """A `.map`, found and read once for all the queries that name it. A mistake is kept for each of them too."""

    def __init__(
        self, domain: Domain, overrides: Overrides, scenario: Source, named: NamedFiles, name: str
    ) -> None:
        if name not in named:
            try:
                named[name] = _find_map(scenario, name)
            except InputError as error:
                named[name] = error
        self.domain, self.overrides, self.found = domain, overrides, named[name]
        self.text = self.found.text if isinstance(self.found, Source) else ""
        self.overridden = overrides.names(domain)
        self.base: Problem | None = None

    @cached_property
    def _map(self) -> Map | InputError | None:
        """Rules for many agents that do not read a `.map` themselves get its blocked cells as walls."""
        if not isinstance(source := self.found, Source):
            return source
        try:
            start = format_of(source).start
            if "movingai" in self.domain.formats or not self.domain.simultaneous:
                return self.overrides.apply(read_map(self.domain, source, start))
            ground = read_map(by_declaration(source, FORMATS["movingai"]), source, start)
            map = Map(self.domain, ground.rows, ground.columns, ground.span)
            lay_walls(map, walls_of(ground))
            return map
        except InputError as error:
            return error

    def map_for(self, query: Query) -> Map:
        if (map := self._map) is None:
            name = PureWindowsPath(query.map).name
            hint = f"put {name!r} beside this file, or in a folder called `maps` next to this one"
            raise InputError("the map of this query is not there", query.span, hint=hint)
        if isinstance(map, InputError):
            raise map.amended()
        if query.size != (map.rows, map.columns):
            label = f"{map.source.name} is {map.columns} wide and {map.rows} high"
            raise InputError("this query is for a map of another size", query.span, label)
        return map

    def problem(self, query: Query, count: int) -> Problem:
        """`count` is the number of queries that share the map."""
        map, goal, span = self.map_for(query), self.domain.goal_place, query.span
        if goal is None:
            raise InputError(f"{self.domain.name} has no goal cell for a query to set", span)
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
            raise error.amended(span=span) from None
        self.base.family.size = count
        return self.base
