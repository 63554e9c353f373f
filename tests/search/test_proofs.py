"""Worlds on which two techniques once met to prove a wrong answer, or on which a size threshold hid one."""

import pytest
from helpers.search_support import eager
from helpers.support import corpus_table
from helpers.worlds import World, cheapest, native

from planner import InputError, load, solve

PUCK = """
domain puck
cell drain: bool
var puck: cell?
action slide(d: direction)
    puck = puck + d
    if puck != none and puck.drain
        puck = none
goal puck == none
"""


@pytest.mark.parametrize("search", ["astar", "ucs"])
@pytest.mark.parametrize(("start", "cost"), [((50, 32), 2), ((0, 9), 1), ((35, 68), 2)])
def test_a_mover_leaves_a_large_map_from_any_of_the_cells_that_look_alike(search, start, cost):
    world = World(PUCK, f"map\nsize 70, 70\npuck = {start}\ndrain[7, 7] = true\ndrain[50, 30] = true\n")
    result = solve(world.problem(), search=search)
    assert (result.cost, result.optimal) == (cost, True)


TOWER = """
domain tower
place bell
var rung: 0..14
cell gem: bool
legend
    "."
    "g" gem
    "S" start
    "B" bell
action step(d: direction)
    move d
    if rung == 14
        require d in (west, south)
        cost 0
action climb
    require rung < 13 or here == bell
    rung += 1
action pick
    require here.gem
    here.gem = false
goal rung == 14
"""


@pytest.mark.parametrize(
    "rows",
    [
        ["..B..S", "......", "......", ".....g", "......", "......"],
        ["......", "...S..", ".B....", "......", ".....g", "......"],
    ],
)
def test_free_moves_after_the_goal_hide_no_plan(rows):
    problem = World(TOWER, native(rows)).problem()
    for result in (solve(problem), solve(problem, config=eager()._replace(poses_per_junction=1))):
        assert (result.cost, result.optimal) == (cheapest(problem), True)


BATTERY = """
domain battery
place exit
cell socket, coin: bool
var charge: 0..40 = 40
legend
    "."
    "+" socket
    "c" coin
    "S" start
    "X" exit
action step(d: direction)
    move d
    here.coin = false
    charge -= 4
action plug
    require here.socket
    charge = 40
    cost 30
goal here == exit and all c: cell: not c.coin
"""


def test_no_plan_of_the_simplified_rules_is_said_to_be_kept():
    result = solve(World(BATTERY, native([".c...+", "c...X.", "c..c.c", "...ccS"])).problem())
    assert result.status == "unsolvable"
    assert any("can run out" in line for line in result.explanation)
    assert not any("kept in case" in line for line in result.explanation)


@pytest.mark.slow
@pytest.mark.parametrize("row", corpus_table("proofs/expected.tsv"), ids=lambda row: row["file"])
def test_the_corpus_of_wrong_proofs(corpus, row):
    cost, _, otherwise = row["cost"].partition(" or ")
    try:
        result = solve(load(corpus / "proofs" / row["file"]))
    except InputError:
        assert otherwise == "refused"
    else:
        assert (result.cost, result.optimal) == (pytest.approx(float(cost)), True)
