"""Finds the map and the rules that a command line names, or starts a new map."""

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.loading import bundled_domains, load, load_domain, open_levels, read_map_file
from planner.loading.domains import bundled_source, find_domain
from planner.maps.formats import Bitmap, format_of, lists_agents
from planner.maps.map import Map, chunked
from planner.maps.obstacles import obstacle, walls_of
from planner.maps.writing import native_text
from planner.studio.painting import Brushes
from planner.studio.textfile import TextFile
from planner.studio.world import Cell, World, WorldDraft, map_line
from planner.system.files import is_same_file

_NEW_SIDE = 7  # The rows and columns of a new map.


class Opened(NamedTuple):
    world: World
    draft: WorldDraft
    files: dict[str, TextFile]  # By the draft's field. Bundled rules have none.


def open_world(
    path: str,
    *,
    domain: str | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
    wall: str | None = None,
    cell_size: int | None = None,
    agents: int | None = None,
) -> Opened:
    """A mistake in the map or the rules is left for the page to show, as long as both can be found."""
    source = _source(path, domain)
    if cell_size:
        raise InputError("`--cell-size` is for pictures, and the studio edits text", file=path)
    try:
        kind, line = format_of(source).name, map_line(source)
    except InputError:  # The file is empty, for instance.
        if not domain:
            raise
        kind, line = "grid", None
    if agents or (
        kind != "native" and lists_agents(source) and load(path, domain=domain).domain.simultaneous
    ):
        return _as_new_map(path, load(path, domain=domain, agents=agents).map, domain, parameters)
    if kind == "scenario":  # What there is to edit is the query's map.
        query = load(path, domain=domain, level=level or 1, start=start, goal=goal)
        assert query.domain.goal_place
        start, goal = (divmod(c, query.columns) for c in (query.start, query.given(query.domain.goal_place)))
        return open_world(query.map.source.name, domain=domain, start=start, goal=goal, parameters=parameters)
    files, rules, rules_name, reference = {"map": TextFile(path)}, None, None, ""
    if domain or kind != "rules":
        name = domain or (line and line.name)
        name = name or open_levels(source, start=start, goal=goal, parameters=parameters).domain.name
        if name in bundled_domains():
            rules_name, rules, reference = bundled_source(name).name, bundled_source(name).text, name
        elif not is_same_file(found := _rules_file(name, "" if domain else os.path.dirname(path)), path):
            rules_name, files["rules"] = found, TextFile(found)
            rules = files["rules"].read().text
            reference = f'"{Path(os.path.relpath(found, os.path.dirname(path) or ".")).as_posix()}"'
    text = files["map"].read().text or ""
    if domain and not text.strip():
        text = _new_map(load_domain(domain), reference, source)
    named = (line.name, line.follows_rules) if line else None
    world = World(path, rules_name, tuple((parameters or {}).items()), reference, named, wall=wall)
    return Opened(world, WorldDraft(text, rules, level or 1, start, goal), files)


def _as_new_map(path: str, map: Map, domain: str | None, parameters: Mapping[str, object] | None) -> Opened:
    """A list of agents cannot hold all that may be painted, so it is opened as a new file in the planner's syntax."""
    names = (f"{os.path.splitext(path)[0]}-agents{number or ''}.txt" for number in count())
    name = next(name for name in names if not os.path.exists(name))
    world, draft, files = open_world(name, domain=domain or map.domain.name, parameters=parameters)
    legend, (field, wall) = map.domain.legend, obstacle(map.domain) or ("", 0)
    marks = [mark for mark, glyph in legend.items() if glyph.fields == {field: wall} and not glyph.things]
    rows = map.grid.rows if map.grid else []
    if marks and not rows:
        blank = Brushes(map).blank
        cells = "".join(marks[0] if is_wall else blank for is_wall in walls_of(map))
        rows = chunked(cells, map.columns)
    map.layers = {} if rows else map.layers
    return Opened(world, draft._replace(map=native_text(f"map {world.reference}", rows, map)), files)


def _source(path: str, domain: str | None) -> Source:
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError("the studio needs a file that it can save", hint="name a map file", file=path)
    if not os.path.exists(path):
        if domain:
            return Source(path, "")
        raise InputError("there is no such file", hint="`--domain NAME` starts a new map", file=path)
    source = read_map_file(path)
    if isinstance(source, Bitmap):
        hint = "`planner show` draws it"
        raise InputError("the studio edits text, and this is a picture", hint=hint, file=path)
    return source


def _rules_file(name: str, folder: str) -> str:
    try:
        return find_domain(name, folder, None).source.name
    except InputError as error:
        if error.line and error.file and os.path.isfile(error.file):
            return error.file
        raise


def _new_map(domain: Domain, reference: str, source: Source) -> str:
    """An empty board, with the places that the rules need spread over it."""
    map = Map(domain, _NEW_SIDE, _NEW_SIDE, Span(source, 1))
    brushes = Brushes(map)
    characters = [brushes.blank] * _NEW_SIDE**2 if domain.legend else []
    needed = [name for name, place in domain.places.items() if not (place.default or place.type.optional)]
    for number, name in enumerate(needed):
        cell = (_NEW_SIDE * (_NEW_SIDE // 2) + 1 + 4 * number) % _NEW_SIDE**2
        if marks := domain.characters_of(name):
            characters[cell] = marks[0]
        else:
            map.values[name] = cell
    return native_text(f"map {reference}", chunked("".join(characters), _NEW_SIDE), map)
