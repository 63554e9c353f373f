"""What a user's code sees of a state."""

import copy

import pytest
from helpers.command_line import EXAMPLE, EXAMPLE_PLAN
from helpers.support import ROOT

import planner
from planner.loading import bundled_domains

WORLD = """domain cave
place exit, camp?
param route: list of cell = [start, cell(1, 0)]
param toll = 1.5
type metal = gold | silver
cell wall: bool
var tried[direction]: bool
var held: metal?
let drag[direction] = 2 if this == north else 1
def free(c: cell) = inside(c) and not c.wall
def left_to_go = distance(here, exit)
def rank(c: cell) = c.row

legend
    "."
    "#" wall
    "S" start
    "X" exit

action step(d: direction) as U R D L
    move d
    tried[d] = true
    held = silver

goal here == exit

map
grid
    S#X
    ...
"""


@pytest.fixture
def view():
    problem = planner.loads(WORLD)
    return problem.view(problem.interpreter.replay("D").state)


def test_each_kind_of_name(view):
    assert (view.here, view.start, view.exit, view.camp) == ((1, 0), (0, 0), (0, 2), None)
    assert (view.rows, view.columns, view.toll, view.route) == (2, 3, 1.5, ((0, 0), (1, 0)))
    assert (view.held, view.silver, view.metal) == ("silver", "silver", ("gold", "silver"))
    assert [cell for cell, wall in view.wall.items() if wall] == [(0, 1)]
    assert dict(view.tried) == {"north": False, "east": False, "south": True, "west": False}
    assert (view.drag["north"], view.left_to_go) == (2, 3)
    assert [view.free(cell) for cell in ((0, 0), (0, 1), (-1, 0), None)] == [True, False, False, False]


def test_mistakes_are_named(view):
    with pytest.raises(KeyError, match=r"\(-1, 0\) is off the map"):
        view.wall[-1, 0]
    with pytest.raises(KeyError, match=r"expected \(row, column\), not 2"):
        view.wall[2]
    with pytest.raises(ValueError, match="`rank` has no value"):
        view.rank(None)
    with pytest.raises(AttributeError, match="did you mean `wall`"):
        _ = view.walls
    assert view.wall.get((9, 9), True)


def test_a_view_is_a_value(view):
    with pytest.raises(AttributeError, match="read-only"):
        view.here = (0, 0)
    with pytest.raises(TypeError):
        view.wall[0, 0] = True
    assert len({view, copy.copy(view)}) == 1


def test_a_thing_has_attributes_and_stands_for_its_position():
    problem = planner.load(EXAMPLE)
    views = (
        problem.view(problem.interpreter.replay(EXAMPLE_PLAN[:n]).state) for n in range(len(EXAMPLE_PLAN))
    )
    view = next(view for view in views if view.load)
    assert view.load.at == view.here
    assert view.member[view.load] == view.load == problem.describe(view._state)["load"]
    assert not any(member.delivered for member in view.member)


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_domains())
def test_every_name_of_the_bundled_rules_can_be_read(name):
    path = max((ROOT / "domains" / name).glob("example*"))
    problem = planner.load(path, domain=name, level=1)
    view = problem.view(problem.initial)
    assert {name for name in dir(view) if not hasattr(view, name)} == {"int", "number"}
