"""A projection that forgets the doors may still remember whether any has been opened."""

import pytest
from helpers.search_support import Compiled, eager
from helpers.worlds import World, cheapest, native, reachable

from planner import solve
from planner.machine._variables import Layout
from planner.search.algorithms._novelty import NoveltySearch
from planner.search.heuristics.patterns.projection import project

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


class Doors(Compiled):
    def __init__(self, *rows, extra=""):
        super().__init__(World(DOORS.format(extra=extra), native(rows)).problem())
        task = self.task
        self.start, self.scalars = task.start, [v for v in range(task.variables.count) if task.is_scalar(v)]
        self.cells = [group for group in task.groups() if not task.is_scalar(group[0])]

    def projection(self, dirty):
        return project(self.analysis, self.task.goal, self.scalars, dirty).heuristic(self.meter)


def test_a_dirty_bit_sends_the_agent_for_the_key():
    world = Doors("k....SDDDX")
    assert world.projection([]).at(world.start) == 4
    assert world.projection(world.cells).at(world.start) == 5 + 5 + 1 + 4
    assert cheapest(world.problem) == 5 + 5 + 3 + 4


def test_a_group_that_cannot_change_proves_a_dead_end():
    world = Doors("SDDkX")
    assert world.projection([]).at(world.start) == 4
    assert world.projection(world.cells).at(world.start) is None


@pytest.mark.parametrize(
    ("rows", "extra"),
    [(["k.SDD.DX"], ""), (["kSDDX"], SHUT), (["kS" + "D" * 70 + "X"], "")],
    ids=["doors", "doors that shut again", "doors in two words"],
)
@pytest.mark.slow
def test_the_heuristic_is_admissible_in_every_state(rows, extra):
    world = Doors(*rows, extra=extra)
    bound, states = world.projection(world.cells), reachable(world.problem, 3000)
    for state in states[:: len(states) // 100 + 1]:
        cost, estimate = cheapest(world.problem, state), bound.at(world.translation.pack(state))
        assert cost is None or estimate <= cost


def test_solve_uses_dirty_bits_where_the_doors_are_too_many_to_keep():
    world = Doors("k" + "." * 14, *["." * 15] * 13, "S" + "." * 14, *["D" * 15] * 5, "." * 14 + "X")
    result = solve(world.problem, config=eager())
    assert (result.cost, result.optimal) == (14 + 20 + 14 + 5, True)
    assert "dirty bits for 75 of door" in "\n".join(result.explanation)
    assert "dirty" not in "\n".join(solve(world.problem, config=eager(), without="dirty bits").explanation)


def test_the_novelty_search_gets_through_the_doors_that_it_opens():
    world = Doors("kSDDDX")
    task = world.task
    search = NoveltySearch(world.moves, None, world.start, Layout(task.variables, world.scalars), 1)
    search.advance(1000, 10**9)
    assert search.node(search.found)[0] == cheapest(world.problem) == 9
