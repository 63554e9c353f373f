"""What the studio has opened, and the problem that an edited copy of it describes."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, Source, Span
from planner.loading import Levels, bundled_domains, load, open_levels, read_map_file
from planner.loading.domains import bundled_source, domain_in, find_domain
from planner.maps.formats import MAP_LINE, Bitmap, format_of
from planner.maps.text import clean_source
from planner.model.problem import Problem
from planner.studio.textfile import TextFile

Cell: TypeAlias = tuple[int, int]


class Draft(NamedTuple):
    """All that the page can edit."""

    map: str
    rules: str | None = None  # None if the map's file holds its rules.
    level: int = 1
    start: Cell | None = None  # From the command line. The two are never saved.
    goal: Cell | None = None

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Draft":
        start, goal = (fields[name] and tuple(fields[name]) for name in ("start", "goal"))
        return cls(fields["map"], fields["rules"], fields["level"], start, goal)


class World(NamedTuple):
    """What stays the same while the studio runs."""

    map_name: str
    rules_name: str | None
    parameters: tuple[tuple[str, object], ...] = ()
    reference: str = ""  # How a `map` line would name the rules.
    heuristic: str | None = None  # From the command line, and so the only one that may name a file.

    def problem(self, draft: Draft) -> Problem:
        return _problem(self, draft)

    def levels(self, draft: Draft) -> Levels:
        """The rules are always those that were opened, so no edit can make the studio read another file."""
        return _levels(self, draft._replace(level=1))


class Opened(NamedTuple):
    world: World
    draft: Draft
    files: dict[str, TextFile]  # By the draft's field. Bundled rules have none.


def open_world(
    path: str,
    *,
    domain: str | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
) -> Opened:
    """A mistake in the map or the rules is left for the page to show, as long as both can be found."""
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError("the studio needs a file that it can save", hint="name a map file", file=path)
    source = read_map_file(path)
    if isinstance(source, Bitmap):
        raise InputError(
            "the studio edits text, and this is a picture", hint="`planner show` draws it", file=path
        )
    kind = _format_name(source) if domain else format_of(source).name
    if kind == "scenario":  # What there is to edit is the query's map.
        query = load(path, domain=domain, level=level or 1, start=start, goal=goal)
        assert query.domain.goal_place
        start, goal = (divmod(c, query.columns) for c in (query.start, query.given(query.domain.goal_place)))
        return open_world(query.map.source.name, domain=domain, start=start, goal=goal, parameters=parameters)
    files, rules, rules_name, reference = {"map": TextFile(path)}, None, None, ""
    header = MAP_LINE.search(source.text) if kind == "native" else None
    if domain or kind != "rules":
        name = domain or (header and (header[1] or "").strip('"'))
        name = name or open_levels(source, start=start, goal=goal, parameters=parameters).domain.name
        if name in bundled_domains():
            rules_name, rules, reference = bundled_source(name).name, bundled_source(name).text, name
        elif not os.path.samefile(found := _rules_file(name, "" if domain else os.path.dirname(path)), path):
            rules_name, files["rules"] = found, TextFile(found)
            rules = files["rules"].read().text
            reference = f'"{Path(os.path.relpath(found, os.path.dirname(path) or ".")).as_posix()}"'
    draft = Draft(files["map"].read().text or "", rules, level or 1, start, goal)
    return Opened(World(path, rules_name, tuple((parameters or {}).items()), reference), draft, files)


def _rules_file(name: str, folder: str) -> str:
    try:
        return find_domain(name, folder, None).source.name
    except InputError as error:
        if error.line and error.file and os.path.isfile(error.file):
            return error.file
        raise


def _format_name(source: Source) -> str | None:
    with suppress(InputError):  # The file is empty, for instance.
        return format_of(source).name
    return None


@lru_cache(maxsize=2)
def _levels(world: World, draft: Draft) -> Levels:
    source = clean_source(draft.map, world.map_name)
    domain = domain_in(clean_source(draft.rules or "", world.rules_name) if world.rules_name else source)
    if format_of(source).name == "scenario":
        raise InputError("a list of queries cannot be edited here", Span(source, 1), hint="open its map")
    parameters = dict(world.parameters)
    return open_levels(source, domain=domain, start=draft.start, goal=draft.goal, parameters=parameters)


@lru_cache(maxsize=3)
def _problem(world: World, draft: Draft) -> Problem:
    return world.levels(draft).problem(draft.level)
