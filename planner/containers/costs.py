"""Costs are exact integers, in the domain's `cost_unit`. `containers/_types.pxd` has the core's side."""

MAX_COST = 1 << 59
INFINITE_COST = 1 << 61
