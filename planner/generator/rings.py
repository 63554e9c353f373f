"""Rings of characters around a cell, which make it take a tool to reach."""

from planner.generator.draft import TAKEN, Crowded, Draft
from planner.generator.recipe import Ingredient


class Rings:
    """`left` is how many of each character are still to be placed. A ring's characters come out of it."""

    def __init__(self, draft: Draft, characters: list[Ingredient], left: dict[str, int]) -> None:
        self._draft, self._left = draft, left
        self._given = draft.fixed.copy()  # The border and the fixed cells, which may break a ring.
        # To close a ring, a density of the rules' own may be exceeded. No other amount may.
        self._elastic = {i.subject for i in characters if "density" in i.settings and not i.is_asked_for}

    def free_centre(self, item: Ingredient) -> int:
        draft = self._draft
        cells = (cell for cell in draft.rng.shuffled(range(len(draft.use))) if draft.use[cell] != TAKEN)
        for cell in cells:
            if self._fits(item, cell, draft.border):
                return cell
        raise Crowded(item.name)

    def add(self, item: Ingredient, centre: int) -> None:
        draft, left = self._draft, self._left
        if not self._fits(item, centre, self._given):
            raise Crowded(item.name)
        around = list(draft.around(centre, diagonals=True))
        draft.fixed |= {centre, *around}
        for cell in around:
            choices = [c for c in item.ring if left.get(c, 1) > 0] or [
                c for c in item.ring if c in self._elastic
            ]
            if draft.use[cell] != TAKEN:
                character = draft.rng.pick(choices) if choices else ""
                draft.put(cell, character)
                if character in left:
                    left[character] -= 1

    def _fits(self, item: Ingredient, centre: int, exempt: set[int]) -> bool:
        """Whether each neighbour is free, or already holds one of the ring's characters."""
        draft = self._draft
        return all(
            draft.use[cell] != TAKEN or cell in exempt or draft.characters[cell] in set(item.ring)
            for cell in draft.around(centre, diagonals=True)
        )
