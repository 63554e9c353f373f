"""What the rules' `generate` block leads an agent to expect of the cells that it has not seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb, exp, log, prod
from random import Random
from typing import NamedTuple

from planner.language.domain import Domain
from planner.language.tree import Op
from planner.play.legend import appearance_of
from planner.play.observations import Appearance, Position, window

_UNRINGED = 0.1  # The chance that an item lacks the ring that the rules give it.
_AROUND = window(1)


class _Item(NamedTuple):
    totals: list[int]  # How many a map may have, all equally likely.
    ring: list[Appearance]


class ExpectedItems:
    """The characters that have a constant `count`, with their `ring`s."""

    def __init__(self, domain: Domain, seen: Mapping[Position, Appearance | None]) -> None:
        self._seen, self._counts = seen, Counter(filter(None, seen.values()))
        start = seen[0, 0]
        assert start
        # What the start stands on is terrain, whatever its count.
        self.items = {
            look: item for look, item in _items(domain).items() if look != start._replace(places=())
        }
        if any(self._counts[look] > max(item.totals) for look, item in self.items.items()):
            self.items = {}  # The map was evidently made in some other way.
        self._fits: dict[tuple[Appearance, Position], float] = {}

    def draw(self, unseen: Sequence[Position], random: Random) -> dict[Position, Appearance]:
        """The items that are still to be found, and their rings, on some of the unseen cells."""
        share = len(unseen) / (len(unseen) + self._counts.total())
        items: dict[Position, Appearance] = {}
        rings: dict[Position, Appearance] = {}
        for look, item in self.items.items() if unseen else ():
            found = self._counts[look]
            totals = [total for total in item.totals if total >= found]
            likelihoods = [log(comb(total, found)) + (total - found) * log(share) for total in totals]
            greatest = max(likelihoods)
            [total] = random.choices(totals, [exp(likelihood - greatest) for likelihood in likelihoods])
            weights = [_UNRINGED + self._fit(look, position) for position in unseen]
            for row, column in random.choices(unseen, weights, k=total - found):
                items[row, column] = look
                if random.uniform(0, _UNRINGED + self._fit(look, (row, column))) > _UNRINGED:
                    rings |= {
                        (row + down, column + across): random.choice(item.ring) for down, across in _AROUND
                    }
        return {position: rings[position] for position in unseen if position in rings} | items

    def _fit(self, look: Appearance, position: Position) -> float:
        """How much likelier the cells seen around a position are if they are part of an item's ring."""
        if not (ring := self.items[look].ring):
            return 0
        if (look, position) not in self._fits:
            around = (self._seen.get((position[0] + down, position[1] + across)) for down, across in _AROUND)
            cells = self._counts.total()
            ratios = (
                ring.count(other) / len(ring) * cells / self._counts[other] for other in around if other
            )
            self._fits[look, position] = (1 - _UNRINGED) * prod(ratios)
        return self._fits[look, position]


def _items(domain: Domain) -> dict[Appearance, _Item]:
    looks = {character: appearance_of(domain, glyph) for character, glyph in domain.legend.items()}
    items = {}
    for line in domain.recipes.get("", ()):
        counts = line.choices.get("count", ())
        is_constant = all(choice.low.op is choice.high.op is Op.CONST for choice in counts)
        if line.kind == "character" and is_constant and "through" not in line.text:
            totals = [n for choice in counts for n in range(choice.low.value, choice.high.value + 1)]
            ring = [looks[character] for character in line.text.get("ring", "") if character in looks]
            if totals:
                items[looks[str(line.subject)]] = _Item(totals, ring)
    return items
