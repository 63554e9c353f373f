"""Mazes of wall cells, and walls between cells."""

from collections.abc import Iterator
from itertools import islice

from planner.generator.draft import FREE, Crowded, MapDraft
from planner.generator.recipe import Ingredient


def add_maze(draft: MapDraft, character: str) -> None:
    """Every second cell of every second row is a room. A random depth-first search joins them without loops."""
    margin, columns = 1 if draft.border else 0, draft.columns
    inner_rows, inner_columns = range(margin, draft.rows - margin, 2), range(margin, columns - margin, 2)
    rooms = {row * columns + column for row in inner_rows for column in inner_columns}
    trail = [draft.rng.pick(sorted(rooms))]
    passable = set(trail)
    while trail:
        next_rooms = draft.cells_at(trail[-1], ((-2, 0), (0, -2), (0, 2), (2, 0)))
        if fresh := [room for room in next_rooms if room in rooms and room not in passable]:
            trail.append(draft.rng.pick(fresh))
            passable |= {trail[-1], (trail[-1] + trail[-2]) // 2}  # The room, and the door to it.
        else:
            trail.pop()
    for cell, use in enumerate(draft.use):
        if use == FREE and cell not in passable:
            draft.put(cell, character)


def add_walls(draft: MapDraft, item: Ingredient) -> None:
    sides = list(open_sides(draft))
    if item.left > len(sides) and "count" in item.settings:
        raise Crowded(item.name)
    for field, cell in islice(draft.rng.shuffled(sides), item.left):
        draft.map.patches.setdefault(field, {})[cell] = 1


def open_sides(draft: MapDraft) -> Iterator[tuple[str, int]]:
    """Each place for one more wall: the field that holds it, and the cell to its west or north."""
    assert draft.domain.walls
    east, south = (field.name for field in draft.domain.walls)
    for cell in range(len(draft.use)):
        row, column = divmod(cell, draft.columns)
        for field, inner in ((east, column + 1 < draft.columns), (south, row + 1 < draft.rows)):
            if inner and cell not in draft.map.patches.get(field, ()):
                yield field, cell
