"""Turns what was done on the board into a new draft."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from planner.language.diagnostics import InputError
from planner.maps.writing import grid_text
from planner.studio import things
from planner.studio.coordinates import Coordinates
from planner.studio.gridtext import GridText
from planner.studio.maptext import MapText
from planner.studio.painting import Brushes
from planner.studio.resizing import ROWS, Resize, resize
from planner.studio.world import World, WorldDraft


def edited(world: World, draft: WorldDraft, edit: Mapping[str, Any]) -> WorldDraft:
    """The result may fail a check of the rules, but it can always be read and drawn."""
    map = world.map(draft)
    text = MapText(map, draft.map)
    grid, brushes = GridText(text), Brushes(map)
    match edit:
        case {"rewrite": True}:
            return draft._replace(map=grid_text(f"map {world.reference}", grid.rows, map.title))
        case {"resize": change}:
            return _resized(world, draft, Resize(*change))
        case {"paint": character, "cells": cells} if grid.places and character in brushes.meanings:
            brushes.paint(grid, cells, character)
        case {"edges": edges} if grid.walls:
            grid.flip_walls(edges)
        case {"add": kind, "cell": cell} if kind in map.domain.things:
            things.add(text, world.sketch(draft), kind, cell)
        case {"remove": cell}:
            things.remove(text, cell)
        case {"drag": [source, target]}:
            if divmod(source, map.columns) == draft.start:
                return draft._replace(start=divmod(target, map.columns))
            if divmod(source, map.columns) == draft.goal:
                return draft._replace(goal=divmod(target, map.columns))
            if grid.places and (brushes.stands_on(grid[source]) or not Coordinates(map).at(source)):
                brushes.drag(grid, source, target)
            else:
                things.drag(text, source, target)
        case _:
            raise InputError("this cannot be done on the board", hint="edit the text")
    return _read_back(world, draft, draft._replace(map=str(text)), map.rows)


def _resized(world: World, draft: WorldDraft, change: Resize) -> WorldDraft:
    map = world.map(draft)
    size = (map.rows + change.by, map.columns) if change.axis == ROWS else (map.rows, map.columns + change.by)
    if 0 in size:
        raise InputError("a map needs a row and a column")
    start, goal = (cell and change.moved(cell) for cell in (draft.start, draft.goal))

    def attempt(repeats_edge: bool) -> WorldDraft:
        text = MapText(map, draft.map)
        resize(text, change, repeats_edge)
        return _read_back(world, draft, draft._replace(map=str(text), start=start, goal=goal), *size)

    with suppress(InputError):  # In some formats, a blank row or column at the edge is no part of the map.
        return attempt(repeats_edge=False)
    return attempt(repeats_edge=True)


def _read_back(
    world: World, old: WorldDraft, new: WorldDraft, rows: int, columns: int | None = None
) -> WorldDraft:
    """Refuses a text that its reader would divide into other rows or levels than were meant."""
    levels, map = len(world.levels(old)), world.map(new)
    if len(world.levels(new)) != levels or map.rows != rows or columns not in (None, map.columns):
        raise InputError("the file would no longer be read as this map", hint="edit the text")
    return new
