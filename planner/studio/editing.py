"""Turns what was done on the board into a new draft, and says what can be done there."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from planner.language.diagnostics import InputError
from planner.model.problem import Problem
from planner.render.drawing.icons import icon
from planner.render.scene import Polygon, Shape, box
from planner.render.style import colours
from planner.render.style.looks import printable
from planner.render.style.markers import Markers
from planner.render.style.terrain import Terrain
from planner.render.svg import to_icon
from planner.studio import coordinates
from planner.studio.gridtext import GridText, corner_of, is_spelled_out
from planner.studio.painting import Brushes
from planner.studio.world import Draft, World

_MOST_PENDING = 500


def edited(world: World, draft: Draft, shown: Draft, edit: Mapping[str, Any]) -> Draft:
    """`shown` is the draft on the board: the last one with no mistake."""
    problem = world.problem(shown)
    if "rewrite" in edit:
        return draft._replace(map=_native_text(world, problem))
    brushes = Brushes(problem)
    if "paint" in edit:
        grid = GridText(problem.map, shown.map, draft.map)
        return draft._replace(map=brushes.painted(grid, edit["cells"], edit["paint"]))
    if "edges" in edit:
        return draft._replace(
            map=GridText(problem.map, shown.map, draft.map).with_walls_flipped(edit["edges"])
        )
    source, target = edit["drag"]
    given = any(cell == source for _, cell in coordinates.cells_given(problem.map))
    if is_spelled_out(problem.map, shown.map):
        grid = GridText(problem.map, shown.map, draft.map)
        if brushes.stands_on(grid, source) or not given:
            return draft._replace(map=brushes.dragged(grid, source, target))
    return coordinates.moved(world, draft, source, target)


def tools(world: World, draft: Draft) -> dict[str, Any]:
    """The palette, and the cells that hold something to drag, besides those that are not blank."""
    problem = world.problem(draft)
    brushes, grid = Brushes(problem), problem.map.grid
    paintable = is_spelled_out(problem.map, draft.map)
    characters = brushes.characters.values() if paintable else ()
    floors = [character for character, facts in brushes.facts.items() if not facts]
    markers = Markers(problem)
    return {
        "palette": [_swatch(problem, markers, character) for character in characters],
        "rows": list(grid.rows) if grid and paintable else [],
        "floors": floors,
        "walls": paintable and bool(corner_of(problem.map)),
        "given": sorted({cell for _, cell in coordinates.cells_given(problem.map)}),
        "rewritable": bool(grid)
        and not paintable
        and bool(world.reference)
        and len(world.levels(draft)) == 1,
    }


def pending(world: World, draft: Draft, shown: Draft) -> list[tuple[int, str]]:
    """The cells that were painted since the draft on the board, with their new characters."""
    with suppress(InputError):
        map = world.problem(shown).map
        old, new = (GridText(map, shown.map, text) for text in (shown.map, draft.map))
        rows = (n for n in range(map.rows) if old.rows[n] != new.rows[n])
        cells = (cell for n in rows for cell in range(n * map.columns, (n + 1) * map.columns))
        return [(cell, new[cell]) for cell in cells if old[cell] != new[cell]][:_MOST_PENDING]
    return []


def _swatch(problem: Problem, markers: Markers, character: str) -> dict[str, str]:
    if character in problem.domain.outside:
        return {"character": character, "name": "off the map", "icon": to_icon([])}
    tile, standing = Terrain.of(problem).of_character(character), markers.of_character(character)
    shapes: list[Shape] = [
        Polygon(box(-10.5, -10.5, 21, 21), tile.fill, colours.mix(tile.fill, colours.INK, 0.2), 1)
    ]
    for depth, look in enumerate((*tile.tokens, *standing)):
        shapes += icon(look, (0, 0), 8 * 0.75**depth)
    glyph = problem.domain.legend[character]
    names = [look.name for look in (*standing, *tile.looks)]
    names += [
        problem.show(v, problem.domain.variables[n].type)
        for n, v in glyph.values.items()
        if n in problem.domain.variables
    ]
    return {"character": character, "name": printable(", ".join(names) or "floor"), "icon": to_icon(shapes)}


def _native_text(world: World, problem: Problem) -> str:
    """A grid that its file does not spell out, in the planner's own syntax."""
    assert problem.map.grid
    title = f'title "{problem.title}"\n' if problem.title and '"' not in problem.title else ""
    rows = "".join(f'    "{row}"\n' if " " in row else f"    {row}\n" for row in problem.map.grid.rows)
    return f"map {world.reference}\n{title}grid\n{rows}"
