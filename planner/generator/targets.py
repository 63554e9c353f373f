"""What `--cost` and `--matters` ask of a map."""

import math
from dataclasses import dataclass, replace
from typing import TypeAlias

from planner.design.mutants import Mutant
from planner.generator.recipe import Ingredient
from planner.language.diagnostics import InputError
from planner.maps.values import is_finite

CostRange: TypeAlias = tuple[float | None, float | None] | range | float
_BANDS = 10  # Into which a wide range of costs is cut.
_GOLDEN = (math.isqrt(5 << 64) - (1 << 32)) // 2  # The golden ratio less one, in 32 bits.


@dataclass(frozen=True)
class Target:
    """It is false if it asks nothing."""

    low: float
    high: float
    matters: tuple[Ingredient | Mutant, ...]

    def __bool__(self) -> bool:
        return bool(self.matters) or self.bounds_cost

    @property
    def bounds_cost(self) -> bool:
        return self.low > -math.inf or self.high < math.inf

    def gap(self, cost: float) -> float:
        """How far a cost lies outside the range."""
        return max(self.low - cost, cost - self.high, 0)

    def band(self, seed: int, whole_costs: bool) -> "Target":
        """The part of the range that a seed aims at. Steps of the golden ratio spread any run of seeds evenly."""
        if math.isinf(self.high - self.low):
            return self
        low, width, bands = self.low, self.high - self.low, _BANDS
        if whole_costs:  # Each whole number gets the half units around it.
            low, width = math.ceil(low) - 0.5, math.floor(self.high) - math.ceil(low) + 1
            bands = max(1, min(bands, int(width)))
        number = (seed * _GOLDEN % (1 << 32) * bands) >> 32
        return replace(self, low=low + width * number / bands, high=low + width * (number + 1) / bands)

    def cost_text(self) -> str:
        if self.low == self.high:
            return f"{self.low:.10g}"
        if self.high == math.inf:
            return f"{self.low:.10g} or more"
        return f"{max(self.low, 0):.10g} to {self.high:.10g}"


def cost_bounds(cost: CostRange | None) -> tuple[float, float]:
    """Both ends belong to the range. An end that is None is open."""
    if isinstance(cost, range):
        cost = (cost.start, cost.stop - 1)
    ends = cost if isinstance(cost, tuple | list) else (cost, cost)
    if len(ends) != 2 or not all(end is None or (is_finite(end) and end >= 0) for end in ends):
        raise InputError("`cost` must be a pair of numbers from 0 up, such as `(20, 30)`")
    low, high = -math.inf if ends[0] is None else ends[0], math.inf if ends[1] is None else ends[1]
    if low > high:
        raise InputError("the range of costs is empty", hint="give the lower end first, as in `20..30`")
    return float(low), float(high)
