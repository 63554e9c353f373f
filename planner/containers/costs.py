"""Costs are exact integers, in the domain's `cost_unit`. `_types.pxd` has the core's side."""

MAX_COST = 1 << 59
INFINITE_COST = 1 << 61


def shown(cost: int, unit: int) -> int | float:
    """A cost or an estimate as users see it."""
    if cost >= MAX_COST:
        return float("inf")
    return cost / unit if cost % unit else cost // unit
