"""Random completions of the known map: what the unseen cells might hold."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate, product
from math import dist, prod
from random import Random

from planner.language.diagnostics import InputError
from planner.play.explorer.belief import Belief
from planner.play.explorer.expected_items import ExpectedItems
from planner.play.explorer.frontier import ViewFrontier
from planner.play.legend import appearances_by_character
from planner.play.observations import Appearance, Position

_MOST_DRAWS = 300
_MOST_BEYOND = 6  # How far the map may go on, on a side where it has not been seen to end.
_DISCOUNT = 0.7  # Off each count, since what has been seen once may well be the only one.
_SMOOTHING = 3
_TYPICAL = 0.85  # The chance that a map keeps up its border, and follows the rules' `generate` block.

Cells = Mapping[Position, Appearance | None]
Neighbours = tuple[Appearance | None, ...]


def completions(belief: Belief, frontier: ViewFrontier) -> Iterator[Belief]:
    """A series that is the same for the same belief.

    The unseen cells continue the terrain, and hold one of each entry of the legend that has not yet been seen.
    """
    random, seen = Random(belief.version), belief.known_map.appearances
    expected, missing, here = ExpectedItems(belief.domain, seen), _missing(belief), belief.here
    any_terrain, bare_terrain = _Terrain(seen, without=()), _Terrain(seen, without=expected.items)
    border = _border(seen)
    for _ in range(_MOST_DRAWS):
        is_typical = random.random() < _TYPICAL
        terrain = bare_terrain if is_typical else any_terrain
        up, down, left, right = frontier.extent([random.randint(1, _MOST_BEYOND) for _ in range(4)])
        rows, columns = range(-up, down + 1), range(-left, right + 1)
        unseen = [at for at in product(rows, columns) if at not in seen]
        drawn: dict[Position, Appearance] = {}
        if border and is_typical:
            drawn = {at: border for at in unseen if at[0] in (-up, down) or at[1] in (-left, right)}
            unseen = [at for at in unseen if at not in drawn]
        outside = *product(rows, (-left - 1, right + 1)), *product((-up - 1, down + 1), columns)
        cells: dict[Position, Appearance | None] = {**dict.fromkeys(outside), **seen, **drawn}
        for position in sorted(unseen, key=lambda at: dist(at, here)):
            cells[position] = drawn[position] = terrain.draw(_neighbours(position, cells), random)
        others = [look for look in missing if not (is_typical and look in expected.items)]
        drawn.update(zip(random.sample(unseen, min(len(unseen), len(others))), others, strict=False))
        if is_typical:
            drawn |= expected.draw(unseen, random)
        try:
            yield belief.supposing(drawn)
        except InputError:  # The rules allow no such map, as when a count falls outside its variable's range.
            continue


def _border(seen: Cells) -> Appearance | None:
    """What the cells on the map's edge look like, if all that have been seen are alike."""
    looks = {look for at, look in seen.items() if look and None in _neighbours(at, seen)}
    return looks.pop()._replace(places=()) if len(looks) == 1 else None


def _missing(belief: Belief) -> list[Appearance]:
    seen = set(filter(None, belief.known_map.appearances.values()))
    places = {place for look in seen for place in look.places}
    legend = dict.fromkeys(filter(None, appearances_by_character(belief.domain).values()))
    return [look for look in legend if look not in seen and places.isdisjoint(look.places)]


class _Terrain:
    """A naive Bayes model of a cell given its neighbours, fitted to the cells seen."""

    def __init__(self, seen: Cells, without: Collection[Appearance]) -> None:
        # No place is drawn twice.
        seen = {at: look and look._replace(places=()) for at, look in seen.items()}
        self._counts, self._total = Counter(seen.values()), len(seen)
        self._pairs = Counter((look, other) for at, look in seen.items() for other in _neighbours(at, seen))
        self._looks = [look for look in self._counts if look and look not in without]
        self._cumulative_weights: dict[Neighbours, list[float]] = {}

    def draw(self, neighbours: Neighbours, random: Random) -> Appearance:
        if neighbours not in self._cumulative_weights:
            weights = (self._weight(look, neighbours) for look in self._looks)
            self._cumulative_weights[neighbours] = list(accumulate(weights))
        return random.choices(self._looks, cum_weights=self._cumulative_weights[neighbours])[0]

    def _weight(self, look: Appearance, neighbours: Neighbours) -> float:
        return (self._counts[look] - _DISCOUNT) * prod(self._chance(other, look) for other in neighbours)

    def _chance(self, neighbour: Appearance | None, look: Appearance) -> float:
        share = (self._counts[neighbour] + 1) / self._total
        return (self._pairs[look, neighbour] + _SMOOTHING * share) / (4 * self._counts[look] + _SMOOTHING)


def _neighbours(position: Position, cells: Cells) -> Neighbours:
    row, column = position
    around = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    return tuple([cells[other] for other in around if other in cells])
