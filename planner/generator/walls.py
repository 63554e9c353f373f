"""Mazes of wall cells, and walls between cells."""

from collections.abc import Iterator
from itertools import islice

from planner.generator.draft import FREE, Crowded, Draft
from planner.generator.recipe import Ingredient


def add_maze(draft: Draft, character: str) -> None:
    """Every second cell of every second row is a room. A random depth-first search joins them without loops."""
    margin, columns = 1 if draft.border else 0, draft.columns
    inner_rows, inner_columns = range(margin, draft.rows - margin, 2), range(margin, columns - margin, 2)
    rooms = {row * columns + column for row in inner_rows for column in inner_columns}
    trail = [draft.rng.pick(sorted(rooms))]
    passable = set(trail)
    while trail:
        beyond = {2 * door - trail[-1]: door for door in draft.around(trail[-1])}
        fresh = [
            room
            for room, door in beyond.items()
            if room in rooms and room not in passable and room in draft.around(door)
        ]
        if fresh:
            trail.append(draft.rng.pick(fresh))
            passable |= {trail[-1], beyond[trail[-1]]}
        else:
            trail.pop()
    for cell, use in enumerate(draft.use):
        if use == FREE and cell not in passable:
            draft.put(cell, character)


def add_walls(draft: Draft, item: Ingredient, count: int) -> None:
    sides = list(open_sides(draft))
    if count > len(sides) and "count" in item.settings:
        raise Crowded(item.name)
    for field, cell in islice(draft.rng.shuffled(sides), count):
        draft.map.patches.setdefault(field, {})[cell] = 1


def open_sides(draft: Draft) -> Iterator[tuple[str, int]]:
    """Each place for one more wall: the field that holds it, and the cell to its west or north."""
    assert draft.domain.walls
    east, south = (field.name for field in draft.domain.walls)
    for cell in range(len(draft.use)):
        row, column = divmod(cell, draft.columns)
        for field, inner in ((east, column + 1 < draft.columns), (south, row + 1 < draft.rows)):
            if inner and cell not in draft.map.patches.get(field, ()):
                yield field, cell
