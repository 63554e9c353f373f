"""An action that runs as code gets bounds on its cost, which every move keeps to."""

import pytest
from helpers.random_rules import FACTOR, KINDS, SEED
from helpers.worlds import World, native, reachable

from planner.grounding.costs import cost_bounds
from planner.language.tree import LARGEST

RULES = """\
domain tolls
cell toll: 2..9
param price = 7
legend
    "2".."9" toll = digit
place start = cell(0, 0)
action step(d: direction, k: 1..3)
    move d
    {}
goal here == cell(0, 2)
"""


def bounds_of(problem):
    return {
        action.name: cost_bounds(problem, action.parameters, action.body) for action in problem.domain.actions
    }


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("cost price", (7, 7)),
        ("cost here.toll * k", (3, 15)),
        ("if d == east;     cost += here.toll", (1, 6)),
        ("for c: cell;     cost += c.toll", (1, LARGEST)),
        ("cost 9; for c: cell;     cost += 1 - c.toll", (0, 9)),
        ("for c: cell;     cost 4", (1, LARGEST)),
        ("let n = k - 1; cost n", (0, LARGEST)),
    ],
)
def test_the_bounds_of_an_action(lines, expected):
    problem = World(RULES.format(lines.replace("; ", "\n    ")), native(["345"])).problem()
    assert bounds_of(problem) == {"step": expected}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_no_random_move_lies_outside_its_bounds(kind):
    for seed in range(SEED, SEED + 3 * FACTOR):
        problem = KINDS[kind](seed).problem()
        bounds = bounds_of(problem)
        for state in reachable(problem, 40):
            for label, step in problem.interpreter.successors(state):
                low, high = bounds[problem.moves[label].action.name]
                assert low <= step.cost <= high, (kind, seed, label)
