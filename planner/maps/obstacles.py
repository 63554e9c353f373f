"""What stands for a wall in a domain, for the files that have no legend of their own."""

from collections.abc import Mapping

from planner.language.diagnostics import InputError, Span
from planner.language.domain import Domain
from planner.language.tree import Op
from planner.maps.alphabet import named_wall
from planner.maps.legend import fixed_default, table_from_codes
from planner.maps.map import Map, Value


def obstacle(domain: Domain) -> tuple[str, int] | None:
    """The wall, or else the only true-or-false field."""
    flags = [name for name, field in domain.fields.items() if field.type.kind == "bool" and not field.derived]
    return named_wall(domain) or ((flags[0], 1) if len(flags) == 1 else None)


def lay_walls(map: Map, walls: bytes) -> None:
    """`walls` has a byte for each cell, which is 0 unless it is a wall."""
    map.wall = obstacle(map.domain)
    if map.wall is None:
        hint = "its rules would need the line `cell wall: bool`"
        raise InputError(f"{map.domain.name} has no walls", map.span, hint=hint)
    name, wall = map.wall
    free = fixed_default(map.domain.fields[name])
    if free is None or free == wall:
        free = int(wall == 0)
    map.layers[name] = table_from_codes(walls, [free] + [wall] * 255)


def walls_of(map: Map) -> bytes:
    """The reverse of `lay_walls`."""
    name, wall = obstacle(map.domain) or ("", 0)
    return bytes(value == wall for value in map.layers.get(name, ())) or bytes(map.rows * map.columns)


def refuse_ends_on_walls(map: Map, values: Mapping[str, Value], span: Span | None = None) -> None:
    """A goal may be on a wall that moves can remove, or that the agent need not stand on."""
    domain = map.domain
    if not (found := map.wall or named_wall(domain)):
        return
    (field, wall), goal, ends = found, domain.goal_place, {"start": "start"}
    pairs = ({part.ref for part in expr.args} for expr in domain.goal.walk() if expr.op is Op.EQ)
    if goal and not domain.fields[field].changes and any(pair == {domain.here, goal} for pair in pairs):
        ends[goal.name] = "goal"
    for name, end in ends.items():
        if isinstance(cell := values.get(name), int) and cell >= 0:
            laid = map.layers[field][cell] if field in map.layers else None
            if map.patches.get(field, {}).get(cell, laid) == wall:
                hint = "cells are written as row, then column, counting from 0"
                if map.wall:
                    hint += "; see also `--wall VALUE` and `--cell-size N`"
                title = f"the {end} {divmod(cell, map.columns)} is on a wall"
                raise InputError(title, span or map.spans.get(name) or map.cell_span(cell), hint=hint)
