"""Puts pieces of given shapes on a draft."""

from itertools import repeat

from planner.generator.draft import TAKEN, Crowded, Draft
from planner.generator.recipe import Ingredient, Shape


def add_pieces(draft: Draft, item: Ingredient, amount: int) -> None:
    """A count is of pieces, and exact. A density is of cells, and is met as nearly as pieces and letters allow."""
    by_cells = "density" in item.settings
    for character in item.series or repeat(item.subject):
        shapes = [shape for shape in item.shapes if (len(shape) if by_cells else 1) <= amount]
        if not (cells := put_piece(draft, item, shapes, character)):
            break
        amount -= len(cells) if by_cells else 1
    if amount and not by_cells:
        raise Crowded(item.name)


def put_piece(draft: Draft, item: Ingredient, shapes: list[Shape], character: str) -> tuple[int, ...]:
    if cells := free_spot(draft, item, shapes, character):
        draft.pieces.append((item, tuple(draft.put(cell, character) for cell in cells)))
    return cells


def free_spot(draft: Draft, item: Ingredient, shapes: list[Shape], character: str = "") -> tuple[int, ...]:
    """The cells for one of the shapes, or none if no shape fits."""
    rng = draft.rng
    for shape in rng.shuffled(shapes):
        anchors = rng.pick(item.settings["at"]) if "at" in item.settings else range(len(draft.use))
        for anchor in rng.shuffled(anchors):
            row, column = divmod(anchor, draft.columns)
            if all(0 <= row + r < draft.rows and 0 <= column + c < draft.columns for r, c in shape):
                cells = tuple(anchor + r * draft.columns + c for r, c in shape)
                if all(draft.use[cell] != TAKEN and not _touches(draft, cell, character) for cell in cells):
                    return cells
    return ()


def _touches(draft: Draft, cell: int, character: str) -> bool:
    """Neighbours with one character would be read as one piece."""
    return bool(character) and any(draft.characters[other] == character for other in draft.around(cell))
