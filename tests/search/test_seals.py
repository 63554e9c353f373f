"""A projection that forgets the doors may still remember whether any has been opened."""

import pytest
from worlds import World, cheapest, native, reachable

from planner import limits, solve
from planner.search.algorithms._novelty import NoveltySearch
from planner.search.explanation import Explanation
from planner.search.heuristics.projection import groups_of, project
from planner.search.translate._variables import Layout
from planner.search.translate.goals import ground_goal
from planner.search.translate.task import GroundTask

DOORS = """
domain doors
place exit
cell door, key: bool
var has_key: bool
legend
    "."
    "S" start
    "X" exit
    "D" door
    "k" key
action step(d: direction) as U R D L
    move d
    require not here.door
    has_key = has_key or here.key
action unlock(d: direction) as u r d l
    require has_key and (here + d).door
    (here + d).door = false
{extra}
goal here == exit
"""
SHUT = """
action shut(d: direction)
    require inside(here + d)
    (here + d).door = true
"""


class Compiled:
    def __init__(self, *rows, extra=""):
        self.problem = problem = World(DOORS.format(extra=extra), native(rows)).problem()
        self.task = task = GroundTask(problem, problem.initial, Explanation(limits.current()))
        self.goal, self.start = ground_goal(task, problem), task.pack(problem.initial)
        self.cells = [group for group in groups_of(task, self.start) if group[0] not in task.scalars]

    def projection(self, sealed):
        return project(self.task, self.goal, self.start, self.task.scalars, sealed)


def test_a_seal_sends_the_agent_for_the_key():
    world = Compiled("k....SDDDX")
    assert world.projection([]).at(world.start) == 4
    assert world.projection(world.cells).at(world.start) == 5 + 5 + 1 + 4
    assert cheapest(world.problem) == 5 + 5 + 3 + 4


def test_a_seal_that_cannot_break_proves_a_dead_end():
    world = Compiled("SDDkX")
    assert world.projection([]).at(world.start) == 4
    assert world.projection(world.cells).at(world.start) is None


@pytest.mark.parametrize(
    ("rows", "extra"),
    [(["k.SDD.DX"], ""), (["kSDDX"], SHUT), (["kS" + "D" * 70 + "X"], "")],
    ids=["doors", "doors that shut again", "doors in two words"],
)
def test_the_bound_is_admissible_in_every_state(rows, extra):
    world = Compiled(*rows, extra=extra)
    bound, states = world.projection(world.cells), reachable(world.problem, 3000)
    for state in states[:: len(states) // 100 + 1]:
        cost, estimate = cheapest(world.problem, state), bound.at(world.task.pack(state))
        assert cost is None or estimate <= cost


def test_solve_uses_seals_where_the_doors_are_too_many_to_keep():
    world = Compiled("k" + "." * 14, *["." * 15] * 13, "S" + "." * 14, *["D" * 15] * 5, "." * 14 + "X")
    result = solve(world.problem)
    assert (result.cost, result.optimal) == (14 + 20 + 14 + 5, True)
    assert "seals on 75 of door" in "\n".join(result.explanation)


def test_the_narrow_search_gets_through_the_doors_that_it_opens():
    world = Compiled("kSDDDX")
    task = world.task
    search = NoveltySearch(
        task.moves(world.goal), None, world.start, 1, Layout(task.variables, task.scalars), 1
    )
    search.advance(1000, 10**9)
    assert search.cost(search.found) == cheapest(world.problem) == 9
