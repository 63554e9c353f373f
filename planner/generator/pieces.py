"""Puts pieces of given shapes on a draft."""

from itertools import repeat

from planner.generator.draft import TAKEN, Crowded, MapDraft
from planner.generator.recipe import Ingredient, Shape


def add_pieces(draft: MapDraft, item: Ingredient) -> None:
    """A count is of pieces, and exact. A density is of cells, and is met as nearly as pieces and letters allow."""
    by_cells = "density" in item.settings
    for character in item.series or repeat(item.subject):
        shapes = [shape for shape in item.shapes if (len(shape) if by_cells else 1) <= item.left]
        if not (cells := put_piece(draft, item, shapes, character)):
            break
        item.left -= len(cells) if by_cells else 1
    if item.left and not by_cells:
        raise Crowded(item.name)


def put_piece(draft: MapDraft, item: Ingredient, shapes: list[Shape], character: str) -> tuple[int, ...]:
    if cells := room_for(draft, item, shapes, character):
        draft.pieces.append((item, tuple(draft.put(cell, character) for cell in cells)))
    return cells


def room_for(draft: MapDraft, item: Ingredient, shapes: list[Shape], character: str = "") -> tuple[int, ...]:
    """The cells for one of the shapes, or none if no shape fits."""
    for shape in draft.rng.shuffled(shapes):
        anchors = draft.rng.pick(item.settings["at"]) if "at" in item.settings else range(len(draft.use))
        for anchor in draft.rng.shuffled(anchors):
            cells = tuple(cell for cell in draft.cells_at(anchor, shape) if draft.use[cell] != TAKEN)
            # Neighbours with the same character would be read as one piece.
            beside = (draft.characters[other] for cell in cells for other in draft.around(cell))
            if len(cells) == len(shape) and not (character and character in beside):
                return cells
    return ()
