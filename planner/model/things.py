"""The things on a map: their names, and the shapes and cells of those that are pieces."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from planner.language.actions import can_spell
from planner.language.diagnostics import InputError
from planner.language.domain import Piece, Thing
from planner.language.movement import moving_cell
from planner.language.tree import NONE, Given, Symbol
from planner.maps.map import Item, Map, Table, new_table
from planner.model.state import State

if TYPE_CHECKING:
    from planner.model.problem import Problem


def names(kind: str, items: Sequence[Item]) -> list[str]:
    total, seen = Counter(item.character for item in items), Counter[str]()
    found = []
    for number, item in enumerate(items, 1):
        seen[item.character] += 1
        if not can_spell(item.character):
            found.append(f"{kind}{number}")
        else:
            found.append(f"{item.character}{seen[item.character] if total[item.character] > 1 else ''}")
    return found


def lettered(map: Map, given: Given) -> int:
    """The thing that `car("A")` stands for."""
    kind, items = given.type.name, map.things.get(given.type.name, [])
    found = [number for number, item in enumerate(items) if item.character == given.letter]
    if len(found) == 1:
        return found[0]
    needed = ((given.span, "the rules need exactly one"),) if given.span else ()
    if not found:
        raise InputError(f"the map has no {kind} `{given.letter}`", map.span, "", "add one", needed)
    related = ((items[found[0]].span, "the first is here"), *needed)
    title = f"the map has a second {kind} `{given.letter}`"
    raise InputError(title, items[found[1]].span, "", "give it another letter", related)


def piece_values(problem: Problem) -> dict[Symbol, Table | tuple[int, ...]]:
    """The start values of all that the language keeps for pieces."""
    values: dict[Symbol, Table | tuple[int, ...]] = {}
    owners: dict[int, Item] = {}
    for type, _, piece in problem.domain.things.values():
        if piece:
            items = problem.map.things.get(type.name, [])
            cells = [item.cells or (at,) for item, at in zip(items, problem.table(piece.at), strict=True)]
            occupied = values[piece.occupied] = new_table([0]) * (problem.rows * problem.columns)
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


def _shapes(
    piece: Piece, cells: list[tuple[int, ...]], columns: int
) -> dict[Symbol, Table | tuple[int, ...]]:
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


def cells_of(problem: Problem, state: State, thing: Thing, number: int) -> list[int]:
    position, piece = moving_cell(thing) or thing.position, thing.piece
    anchor = problem.value(state, position, number) if position else NONE
    if not piece:
        return [] if anchor == NONE else [anchor]
    first, size = problem.table(piece.shape)[number], problem.table(piece.size)[number]
    downs, acrosses = problem.items(piece.downs), problem.items(piece.acrosses)
    return [anchor + downs[part] * problem.columns + acrosses[part] for part in range(first, first + size)]
