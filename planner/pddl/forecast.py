"""Tells from samples how many rows the large tables will have, so that a refusal need not wait for them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import prod
from operator import contains
from random import Random
from typing import TypeAlias

from planner.pddl.values import Values

Row: TypeAlias = tuple[int, ...]
Box: TypeAlias = tuple[Values, ...]  # Every combination of one value from each.

_SAMPLE = 8192
_MARGIN = 0.03  # Over five standard deviations of a share of the sample, so a forecast errs low.


def worth_sampling(box: Box) -> bool:
    return prod(map(len, box)) > 2 * _SAMPLE


def sample(box: Box) -> Iterable[Row]:
    random = Random(0)
    return zip(*(random.choices(sorted(values), k=_SAMPLE) for values in box), strict=True)


class Forecast:
    def __init__(self) -> None:
        self.rows: Counter[str] = Counter()  # By table, for each that has been sampled.
        self._counted: defaultdict[str, list[Box]] = defaultdict(list)

    def add(self, table: str, inputs: Box, size: int, kept: list[Row]) -> None:
        """`kept` are the rows among `inputs` that held, in a sample of `size` cases."""
        counted = self._counted[table]
        new = sum(not any(all(map(contains, box, row)) for box in counted) for row in kept)
        self.rows[table] += max(0, int(size * (new / _SAMPLE - _MARGIN)))
        counted.append(inputs)
