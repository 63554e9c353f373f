"""Scales costs to the whole numbers that PDDL planners take."""

from collections.abc import Collection
from fractions import Fraction
from math import gcd
from typing import NamedTuple

MAX_TOTAL = 2**29  # Fast Downward keeps a path's cost in 30 bits, one of them the sign.
MAX_ROUNDING = Fraction(1, 1000)  # Rounding that changes a cost by more than this share is material.
_SHORT = 1000  # Costs with up to three decimals are always exact.


class Scale(NamedTuple):
    """Costs are in the domain's `unit`. PDDL's are `factor` times the map's, rounded."""

    factor: int
    unit: int
    inflation: Fraction = Fraction(1)  # The most by which rounding multiplies any cost.
    rounding: Fraction = Fraction(0)  # The largest share by which it changes a cost, up or down.

    @property
    def is_material(self) -> bool:
        return self.rounding > MAX_ROUNDING

    def scaled(self, cost: int) -> int:
        return (2 * cost * self.factor + self.unit) // (2 * self.unit)

    def least_cost(self, scaled_optimum: int) -> Fraction:
        """A bound on the true cost of every plan, given the least that any costs in PDDL."""
        return Fraction(scaled_optimum * self.unit, self.factor) / self.inflation


def choose_scale(costs: Collection[int], unit: int, total: int) -> Scale:
    """The power of ten that makes costs whole, or else the largest factor at which `total` still fits."""
    needed = unit // gcd(unit, *costs)
    whole = 1
    while whole % needed:
        whole *= 10
    fitting = (MAX_TOTAL - 1) * unit // max(total, 1)
    if whole <= max(fitting, _SHORT):
        return Scale(whole, unit)
    coarse, finer = _rounded(costs, unit, max(fitting, 1)), _rounded(costs, unit, _SHORT)
    # `total` is mostly a generous guess, so a risk of overflow is better than costs that are wrong.
    if coarse.is_material and not finer.is_material and finer.scaled(max(costs)) < MAX_TOTAL:
        return finer
    return coarse


def _rounded(costs: Collection[int], unit: int, factor: int) -> Scale:
    scale = Scale(factor, unit)
    ratios = [Fraction(scale.scaled(cost) * unit, cost * factor) for cost in costs if cost]
    return Scale(factor, unit, max(Fraction(1), *ratios), max(abs(ratio - 1) for ratio in ratios))


def rounding_note(share: float) -> str:
    return f"costs are rounded to whole numbers, which changes one by up to {100 * share:.3g}%"
