"""Cells that share their diagrams have the same moves as on the interpreter."""

import pytest
from helpers.random_rules import on_random_worlds
from helpers.search_support import Compiled
from helpers.support import ROOT
from helpers.worlds import World, reachable, sample

from planner import load
from planner.grounding.locality import neighbourhood
from planner.grounding.translator import bodies_of


def assert_same_moves(problem):
    compiled = Compiled(problem, many_cells=0)
    task = compiled.task
    for state in sample(reachable(problem, 300), 100):
        edges = compiled.moves.successors(compiled.translation.pack(state))
        ours = {
            task.labels[label]: (compiled.translation.unpack(packed), cost) for label, cost, packed in edges
        }
        assert ours == dict(problem.interpreter.successors(state)), state


@pytest.mark.slow
@on_random_worlds(free=8, shaped=1)
def test_shared_diagrams_change_no_move(world):
    assert_same_moves(world.problem())


@pytest.mark.parametrize(("name", "fields"), [("forest/example.txt", 2), ("octile/example.map.scen", 2)])
def test_the_bundled_routes_are_local(name, fields):
    problem = load(ROOT / "domains" / name, level=1)
    found = neighbourhood(bodies_of(problem).values(), problem.domain.here)
    assert (found.steps, len(found.fields)) == (1, fields)
    assert_same_moves(problem)


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("require not (here + d).wall", 2),
        ("if here.wall\n        move d", 2),
        ("require not (here + d + d).wall", None),
        ("require here != start", None),
        ("cost here.column", None),
        ("cost distance(here, here - d)", None),
        ("move to first c: ray(here, d) where c.wall", None),
    ],
)
def test_only_a_look_at_the_cells_nearby_is_local(line, steps):
    rules = f"domain w\ncell wall: bool\naction step(d: direction)\n    move d\n    {line}\ngoal here.wall\n"
    problem = World(rules, "map\nsize 7, 7\nstart = (3, 3)\nwall[3, 5] = true\nwall[1, 1] = true\n").problem()
    found = neighbourhood(bodies_of(problem).values(), problem.domain.here)
    assert (found and found.steps) == steps
    assert_same_moves(problem)
