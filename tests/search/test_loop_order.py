"""A `for` over things keeps them interchangeable only if its order cannot matter."""

import pytest
from helpers.worlds import World, cheapest, native

from planner import solve
from planner.analysis.things import interchangeable
from planner.grounding.translator import bodies_of

RULES = """\
domain balls
cell mark: 0..9
{kind}
    var held: bool
var last: 0..9
legend
    "."
    "o" ball
action tilt(d: direction)
    {loop}
goal all b: ball: b.at.row == 1
"""
TOKEN, THING = "token ball", "thing ball\n    var at: cell"


@pytest.mark.parametrize(
    ("kind", "loop", "is_unordered"),
    [
        (TOKEN, "for b: ball where inside(b.at + d) together; move b d", True),
        (TOKEN, "for b: ball where inside(b.at + d) together; move b d; cost += 1", True),
        (TOKEN, "for b: ball where inside(b.at + d) together; move b d; cost b.at.column + 1", False),
        (TOKEN, "for b: ball where inside(b.at + d) together; move b d; break", False),
        (TOKEN, "for b: ball where inside(b.at + d); move b d", False),
        (THING, "for b: ball where inside(b.at + d); move b d; b.held = not b.held", True),
        (THING, "for b: ball; move b d; b.at.mark = 1", True),
        (THING, "for b: ball; move b d; (b.at + west).mark = b.at.row", False),
        (THING, "for b: ball; move b d; last = b.at.column", False),
        (THING, "for b: ball where not (any o: ball: o.at == b.at + d); move b d", False),
        (THING, "for b: ball where (b.at + east).mark == 0; b.at.mark = 1; move b d", False),
    ],
)
def test_which_loops_tell_things_apart(kind, loop, is_unordered):
    problem = World(
        RULES.format(kind=kind, loop=loop.replace("; ", "\n        ")), native([".oo.", "...."])
    ).problem()
    bodies, ball = list(bodies_of(problem).values()), problem.domain.things["ball"].type
    assert interchangeable(problem, problem.domain.goal, bodies, ball) == ([[0, 1]] if is_unordered else [])
    assert solve(problem).cost == cheapest(problem)
