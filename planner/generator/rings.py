"""Rings of characters around a cell, which make it take a tool to reach."""

from planner.generator.draft import TAKEN, Crowded, MapDraft
from planner.generator.recipe import Ingredient


def free_centre(draft: MapDraft, item: Ingredient) -> int:
    for cell in draft.rng.shuffled(range(len(draft.use))):
        if draft.use[cell] != TAKEN and _fits(draft, item, cell, draft.border):
            return cell
    raise Crowded(item.name)


def add_ring(
    draft: MapDraft, item: Ingredient, centre: int, stock: dict[str, Ingredient], exempt: set[int]
) -> None:
    """Its characters come out of the amounts in `stock`. Only the cells in `exempt` may break it."""
    if not _fits(draft, item, centre, exempt):
        raise Crowded(item.name)
    # To close a ring, a density of the rules' own may be exceeded. No other amount may.
    elastic = {c for c, other in stock.items() if "density" in other.settings and not other.is_asked_for}
    around = draft.around(centre, diagonals=True)
    draft.fixed |= {centre, *around}
    for cell in (cell for cell in around if draft.use[cell] != TAKEN):
        choices = [c for c in item.ring if c not in stock or stock[c].left > 0]
        choices = choices or [c for c in item.ring if c in elastic]
        character = draft.rng.pick(choices) if choices else ""
        draft.put(cell, character)
        if character in stock:
            stock[character].left -= 1


def _fits(draft: MapDraft, item: Ingredient, centre: int, exempt: set[int]) -> bool:
    """Whether each neighbour is free, or already holds one of the ring's characters."""
    taken = (cell for cell in draft.around(centre, diagonals=True) if draft.use[cell] == TAKEN)
    return all(cell in exempt or draft.characters[cell] in set(item.ring) for cell in taken)
