"""Cells that share their diagrams have the same moves as on the interpreter."""

import pytest
from helpers.random_rules import on_random_worlds
from helpers.search_support import Compiled
from helpers.support import ROOT
from helpers.worlds import World, reachable, sample

from planner import load
from planner.grounding.locality import neighbourhood
from planner.machine.statements import GroundMove


def first_neighbourhood(problem):
    move, domain = next(iter(problem.moves.values())), problem.domain
    return neighbourhood(
        GroundMove(0, move.action, move.arguments), move.action.body, domain.here, domain.offsets
    )


def assert_same_moves(problem):
    compiled = Compiled(problem, many_cells=0, most_listed_values=0)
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
    found = first_neighbourhood(problem)
    assert (-1, 0) in found.offsets
    assert len(found.fields) == fields
    assert_same_moves(problem)


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("require not (here + d).wall", 3),
        ("if here.wall\n        move d", 3),
        ("require not (here + d + d).wall", 4),
        ("require not (here + right(d)).wall", 5),
        ("require any e: direction: (here + e).wall", 5),
        ("together\n        seen[0] = here.wall\n        seen[1] = seen[0]", 2),
        ("seen[1 if (here + d).wall else 0] = true", 3),
        ("together\n        move d\n        require not here.wall", None),
        ("here.wall = true", None),
        ("require here != start", None),
        ("cost here.column", None),
        ("cost distance(here, here - d)", None),
        ("move to first c: ray(here, d) where c.wall", None),
    ],
)
def test_only_a_look_at_the_cells_nearby_is_local(line, cells):
    rules = "domain w\ncell wall: bool\nvar seen[0..1]: bool\naction step(d: direction)\n"
    rules += f"    move d\n    {line}\ngoal here.wall\n"
    problem = World(rules, "map\nsize 7, 7\nstart = (3, 3)\nwall[3, 5] = true\nwall[1, 1] = true\n").problem()
    found = first_neighbourhood(problem)
    assert (found and len(found.offsets)) == cells
    assert_same_moves(problem)
