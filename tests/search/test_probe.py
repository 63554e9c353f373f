"""A short search before the diagrams of many things."""

from collections import Counter

import pytest
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.worlds import TooManyStates, World, cheapest

from planner import solve
from planner.control.config import SearchConfig

RULES = """\
domain counters
token counter
action step(c: counter, d: direction)
    move c d
goal cell(0, 0).counter
"""
EAGER = SearchConfig(probed_moves=1, probed_diagrams=1)


def counters(side, cells):
    lines = "".join(f"counter at = {cell}\n" for cell in cells)
    return World(RULES, f"map\nsize {side}, {side}\n{lines}").problem()


def is_probed(result):
    return any(line.startswith("probing: a short") for line in result.explanation)


def test_a_short_plan_among_many_things_needs_no_diagrams():
    result = solve(counters(50, [*((40, column) for column in range(30)), (0, 2)]))
    assert (result.cost, result.optimal, is_probed(result)) == (2, True, True)


def test_a_longer_plan_is_left_to_the_usual_search():
    result = solve(counters(6, [(5, 5), (4, 4), (5, 3)]), config=EAGER)
    assert (result.cost, result.optimal, is_probed(result)) == (8, True, False)
    assert result.states_by_part["probing"] > 0


@pytest.mark.slow
def test_a_probe_settles_only_what_is_true():
    settled = Counter()
    for seed in range(SEED, SEED + 6 * FACTOR):
        for kind in ("crew", "robots", "tokens", "parcels", "couriers"):
            problem = getattr(Shapes(seed), kind)().problem()
            try:
                best = cheapest(problem, most=500)
            except TooManyStates:
                continue
            result = solve(problem, config=EAGER._replace(probe_work_per_diagram=10_000))
            assert (result.cost, result.optimal) == (best, best is not None), (kind, seed)
            settled[result.status] += is_probed(result)
    assert settled["solved"] >= 3, settled
