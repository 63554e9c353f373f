"""What stands for a wall in a domain, for the files that have no legend of their own."""

from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.maps.legend import fixed_default
from planner.maps.map import Map, new_table


def named_wall(domain: Domain) -> tuple[str, int] | None:
    """The cell field and the value that the rules call `wall`."""
    for name, field in domain.fields.items():
        if name == "wall" and field.type.kind == "bool" and not field.derived:
            return name, 1
        if "wall" in field.type.values and not field.derived:
            return name, field.type.values.index("wall")
    return None


def obstacle(domain: Domain) -> tuple[str, int] | None:
    """The wall, or else the only true-or-false field."""
    flags = [name for name, field in domain.fields.items() if field.type.kind == "bool" and not field.derived]
    return named_wall(domain) or ((flags[0], 1) if len(flags) == 1 else None)


def lay_walls(map: Map, walls: bytes) -> None:
    """`walls` has a byte for each cell, which is 1 for a wall."""
    found = obstacle(map.domain)
    if found is None:
        hint = "its rules would need the line `cell wall: bool`"
        raise InputError(f"{map.domain.name} has no walls", map.span, hint=hint)
    name, wall = found
    free = fixed_default(map.domain.fields[name])
    if free is None or free == wall:
        free = int(wall == 0)
    map.layers[name] = new_table([wall if cell else free for cell in walls])
