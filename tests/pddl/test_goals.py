"""Every shape of goal stays plain STRIPS, and holds in exactly the states where the interpreter says so."""

import pytest
from helpers.pddl_inspector import Inspector
from helpers.pddl_support import fast_downward
from helpers.worlds import World, cheapest, reachable, sample

from planner.pddl.lifted.encoding import encode
from planner.pddl.lowering.transitions import DONE

RULES = """\
domain lamps
format ragged
place exit
thing pet(home: cell)
    var spot: cell = home
    var fed: bool
cell lit, special: bool
cell paint: bare | red | blue
cell wear: 0..2
var steps: 0..3
var has[0..2]: bool
let stops: list of cell = [exit, start, exit]

legend
    "."
    "*" special
    "S" start
    "X" exit
    "p" pet

action step(d: direction) as U R D L
    move d
    here.lit = not here.lit
    here.paint = red if d == east else blue
    if here.special and here.wear < 2
        here.wear += 1
    has[here.column] = true
    steps = min(steps + 1, 3)
    let met = first p: pet where p.home == here
    if met != none
        met.fed = true
        met.spot = exit if d == south else start

goal {}
"""
MAP = "map\ngrid\n    S*p\n    pX\n"

LITERALS = [
    "true",
    "false",
    "rows > 2",
    "here == exit and steps == 3",
    "here == exit + south",
    "not has[2] and has[1]",
    "has[rows + 1]",
    "all c: cell where c.special: c.lit",
    "all c: cell: c.lit == c.special",
    "all c: cell: (c + east).lit",
    "all c: cell where c.row == 0: c.paint != bare",
    "not any c: cell where c.paint == red",
    "all p: pet: p.fed and p.spot == start",
    "all i: 0..2: has[i]",
]
ONE_ACTION = [
    "here != start",
    "distance(here, exit) == 2 and steps >= 2",
    "here.lit and steps == 3 and all p: pet: p.fed",
    "has[2] or here == exit",
    "any c: cell where c.wear == 2",
    "any p: pet where p.fed: p.spot == here",
    "all p: pet: distance(p.home, here) <= 2",
]
TALLIED = [
    "count(c: cell where c.lit) == 3",
    "count(c: cell where c.special and c.lit) == 1 and here == exit",
    "count(i: 0..2 where has[i]) == 3",
    "all c: cell: c.lit or c.paint == bare and c != exit",
    "all p: pet: p.spot.row == 0 and p.fed",
    "sum(c: cell, c.wear * 2 - 1) == -1",
    "sum(c: cell where c.lit, c.column / 2) == 1.5",
    "sum(c: cell where c.lit, 2 // c.column) == 3",
    "max(c: cell where c.lit, c.column - 3) == -1",
    "min(c: cell where c.lit, c.column + 1) == 2",
    "(first c: cell where c.lit) == exit",
    "(first i: 1..2 where has[i] and i > 1) == 2",
    "(the c: cell where c.paint == red) == exit",
    "(the i: 0..2 where has[i]) == 1",
    "count(c: ray(here, east) where c.lit) == 2",
    "count(c: stops where c.lit) == 3",
    "count(i: steps - 1..steps where has[i]) == 2",
    "count(i: 0..(2 // steps) where has[i]) == 2",
    "count(b: bool where has[2 if b else 0]) == 2",
    "count(d: direction where (here + d).lit) == 2",
    "any c: cell where c.lit: all d: direction where inside(c + d): (c + d).lit",
    "all p: pet: count(c: ray(p.home, east) where c.lit) > 0 or p.fed",
    "count(i: 0..count(c: cell where c.lit) where has[i]) == 3",
    "(any p: pet: p.fed) and (any c: cell: c.wear == 2) and count(c: cell where c.lit) < 2",
    "here == exit or count(p: pet where p.fed) == 2",
]


def lamps(goal):
    return World(RULES.format(goal), MAP).problem()


@pytest.mark.parametrize(
    "goal", LITERALS + [pytest.param(g, marks=pytest.mark.slow) for g in ONE_ACTION + TALLIED]
)
def test_the_goal_holds_where_the_interpreter_says(goal):
    problem = lamps(goal)
    states, inspector = reachable(problem, 200), Inspector(problem, with_library=False)
    won = [state for state in states if problem.interpreter.is_goal(state)]
    assert won or goal in LITERALS
    for state in sample(states, 8) + (sample(won, 3) if won else []):
        assert inspector.is_goal(state) == problem.interpreter.is_goal(state), state


@pytest.mark.parametrize(
    ("goals", "targets"),
    [(LITERALS, set()), (ONE_ACTION, {DONE})],
    ids=["literals", "one action"],
)
@pytest.mark.slow
def test_a_goal_adds_no_more_actions_than_it_needs(goals, targets):
    for goal in goals:
        program = encode(lamps(goal).domain).program
        assert {t.target for t in program.transitions if t.action is program.goal_test} == targets, goal


@pytest.mark.slow
@pytest.mark.parametrize("goal", [LITERALS[0], LITERALS[1], LITERALS[10], ONE_ACTION[5], *TALLIED[::5]])
def test_lmcut_finds_the_optimum(goal, tmp_path):
    problem = lamps(goal)
    expected = None if goal == "false" else cheapest(problem)
    assert fast_downward(problem, tmp_path, "astar(lmcut())").cost == expected


@pytest.mark.slow
def test_a_goal_with_very_many_ways_is_tested_in_stages():
    problem = lamps(
        " and ".join(
            f"(steps + {n} > here.column + {n} or here.wear == {n % 2} - {n} + {n})" for n in range(12)
        )
    )
    assert len(encode(problem.domain).operators) < 300
    inspector, states = Inspector(problem, with_library=False), reachable(problem, 12)
    assert [inspector.is_goal(state) for state in states] == list(map(problem.interpreter.is_goal, states))
