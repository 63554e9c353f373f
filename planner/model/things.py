"""The start values that come from a map's things: which has a letter, and the shapes of the pieces."""

from typing import TypeAlias

from planner.language.diagnostics import InputError
from planner.language.domain import Piece
from planner.language.tree import NONE, Given, Symbol
from planner.maps.map import Item, Map, Table, filled_table, new_table
from planner.model.map_values import MapValues

Values: TypeAlias = dict[Symbol, "Table | tuple[int, ...]"]


def lettered(map: Map, given: Given) -> int:
    """The thing that `car("A")` stands for."""
    kind, items = given.type.name, map.things.get(given.type.name, [])
    found = [number for number, item in enumerate(items) if item.character == given.letter]
    if len(found) == 1:
        return found[0]
    if not found and given.type.optional:
        return NONE
    needed = ((given.span, "the rules need exactly one"),) if given.span else ()
    if not found:
        raise InputError(f"the map has no {kind} `{given.letter}`", map.span, "", "add one", needed)
    related = ((items[found[0]].span, "the first is here"), *needed)
    title = f"the map has a second {kind} `{given.letter}`"
    raise InputError(title, items[found[1]].span, "", "give it another letter", related)


def piece_values(problem: MapValues) -> Values:
    """The start values of all that the language keeps for pieces."""
    values: Values = {}
    owners: dict[int, Item] = {}
    for type, _, piece in problem.domain.things.values():
        if piece:
            items = problem.map.things.get(type.name, [])
            cells = [item.cells or (at,) for item, at in zip(items, problem.table(piece.at), strict=True)]
            occupied = values[piece.occupied] = filled_table(0, problem.rows * problem.columns)
            for item, taken in zip(items, cells, strict=True):
                for cell in taken:
                    if cell in owners:
                        title = f"two pieces take up {divmod(cell, problem.columns)}"
                        related = ((owners[cell].span, "the other is here"),)
                        raise InputError(title, item.span, "", "move one of them", related)
                    owners[cell], occupied[cell] = item, 1
            values[piece.letter] = new_table([ord(item.character or "\0") for item in items])
            values |= _shapes(piece, cells, problem.columns)
    return values


def _shapes(piece: Piece, cells: list[tuple[int, ...]], columns: int) -> Values:
    shapes = [
        tuple((cell // columns - taken[0] // columns, cell % columns - taken[0] % columns) for cell in taken)
        for taken in cells
    ]
    offsets: list[tuple[int, int]] = []
    starts = {}
    for shape in dict.fromkeys(shapes):
        starts[shape] = len(offsets)
        offsets += shape
    acrosses = [[across for _, across in shape] for shape in shapes]
    return {
        piece.shape: new_table([starts[shape] for shape in shapes]),
        piece.size: new_table([len(shape) for shape in shapes]),
        piece.height: new_table([shape[-1][0] + 1 for shape in shapes]),
        piece.width: new_table([max(row) - min(row) + 1 for row in acrosses]),
        piece.downs: tuple(down for down, _ in offsets),
        piece.acrosses: tuple(across for _, across in offsets),
    }
