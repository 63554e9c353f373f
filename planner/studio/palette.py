"""Says what can be done on a draft's board: its brushes, and what can be dragged."""

from collections.abc import Iterable
from typing import Any

from planner.language.diagnostics import printable
from planner.model.problem import Problem
from planner.render.drawing.icons import icon
from planner.render.scene import Polygon, Shape, box
from planner.render.style import colours
from planner.render.style.looks import Look
from planner.render.style.markers import Markers
from planner.render.style.terrain import Terrain
from planner.render.svg import to_icon
from planner.studio import things
from planner.studio.coordinates import Coordinates
from planner.studio.gridtext import GridText
from planner.studio.maptext import MapText
from planner.studio.painting import Brushes
from planner.studio.world import World, WorldDraft


def tools(world: World, draft: WorldDraft, problem: Problem) -> dict[str, Any]:
    map, markers = world.map(draft), Markers(problem)
    brushes, grid, coordinates = Brushes(map), GridText(MapText(map, draft.map)), Coordinates(map)
    given = [pair.value for pair in coordinates.cells] + [cell for cell in (draft.start, draft.goal) if cell]
    looks = {kind: markers.of_kind(kind) for kind in things.listable(coordinates)}
    return {
        "palette": [
            _swatch(problem, markers, character) | {"single": brushes.marks_place(character)}
            for character in (brushes.characters.values() if grid.places else ())
        ],
        "things": [
            {"kind": kind, "name": printable(look.name), "icon": to_icon(_stacked([look]))}
            for kind, look in looks.items()
        ],
        "removable": bool(looks or coordinates.things),
        # One more row or column would put the hexagons beyond it out of step.
        "resizable": bool(grid.places or coordinates.size or coordinates.layers)
        and not map.domain.is_hexagonal,
        "walls": bool(grid.places and grid.walls),
        "rewritable": bool(grid.rows and not grid.places and world.reference)
        and len(world.levels(draft)) == 1,
        "rows": list(grid.rows) if grid.places else [],
        "floors": [character for character, meaning in brushes.meanings.items() if not meaning],
        "given": [row * map.columns + column for row, column in given],
    }


def _swatch(problem: Problem, markers: Markers, character: str) -> dict[str, Any]:
    domain = problem.domain
    if character in domain.outside:
        return {"character": character, "name": "off the map", "icon": to_icon([])}
    tile, standing = Terrain.of(problem).of_character(character), markers.of_character(character)
    ground = Polygon(box(-10.5, -10.5, 21, 21), tile.fill, colours.mix(tile.fill, colours.INK, 0.2), 1)
    names = [look.name for look in (*standing, *tile.looks)]
    for name, value in domain.legend[character].values.items():
        if name in domain.variables:
            names.append(problem.show(value, domain.variables[name].type))
    picture = to_icon([ground, *_stacked([*tile.tokens, *standing])])
    return {"character": character, "name": printable(", ".join(names) or "floor"), "icon": picture}


def _stacked(looks: Iterable[Look]) -> list[Shape]:
    return [shape for depth, look in enumerate(looks) for shape in icon(look, (0, 0), 8 * 0.75**depth)]
