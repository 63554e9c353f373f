"""A variable that repeats what the cells say must not hide the goal from the heuristics."""

import pytest
from helpers.worlds import World, cheapest

from benchmarks.work import TASKS
from planner import load, solve

RULES = """\
domain tally
format collection, ragged
cell wall, target, box: bool
var placed: 0..{most} = count(c: cell where c.box and c.target)
legend
    " " "-"
    "#" wall
    "." target
    "$" box
    "*" box target
    "@" start
    "+" start target
action step(d: direction)
    move d
    require not here.wall and not here.box
action push(d: direction)
    move d
    let beyond = here + d
    require here.box and not beyond.wall and not beyond.box
    here.box = false
    beyond.box = true
    {update}
goal {goal}
"""
RECOUNT = "placed = count(c: cell where c.box and c.target)"
KEEP_UP = "placed += (1 if beyond.target else 0) - (1 if here.target else 0)"
ALL_PLACED = "placed == count(c: cell where c.target)"


@pytest.mark.parametrize("update", [RECOUNT, KEEP_UP])
def test_a_count_of_boxes_in_the_goal_costs_few_more_states(update, tmp_path):
    rules, map = tmp_path / "tally.rules", TASKS / "sokoban-store.txt"
    rules.write_text(RULES.format(most=20, update=update, goal=ALL_PLACED))
    counted, plain = solve(load(map, domain=rules)), solve(load(map, domain="sokoban"))
    assert (counted.cost, counted.optimal) == (plain.cost, True)
    assert counted.expanded < 5 * plain.expanded


def test_a_mirror_still_refuses_a_move_that_takes_it_out_of_its_range():
    rules = RULES.format(most=0, update=RECOUNT, goal="placed == 0 and cell(0, 3).box")
    problem = World(rules, "@$.-").problem()
    assert cheapest(problem) is None
    assert solve(problem).status == "unsolvable"


@pytest.mark.parametrize(
    "ending",
    [
        "    done = all c: cell: not c.lit\nvar done: bool\ngoal all k: 0..1 where k < 2 or done: done",
        "def twice(b: bool) = all k: 0..1 where k < 2 or b or here.lit: b\ngoal twice(all c: cell: not c.lit)",
    ],
    ids=["mirror", "argument"],
)
def test_a_quantifier_that_is_written_into_the_goal_twice_keeps_its_items_apart(ending):
    head = 'domain lamps\ncell lit: bool\nlegend\n    "."\n    "@" start\n    "*" lit\n'
    step = "action step(d: direction)\n    move d\n    here.lit = false\n"
    problem = World(f"{head}{step}{ending}\n", "@*.*").problem()
    assert solve(problem).cost == cheapest(problem) == 3
