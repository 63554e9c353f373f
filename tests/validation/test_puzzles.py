"""Plans for worlds whose moves depend on the map, for stored solutions and for the PDDL export."""

import pytest
from helpers.command_line import EXAMPLE, EXAMPLE_PLAN, run, written

import planner
from planner.pddl.plans import pddl_plan_text

CARS = "map rushhour\ngrid\n    ..B..\n    AAB..\n    .....\n    .....\n"
AGENTS = "map mapf\ngrid\n    a.A\n    bB.\n"
LIGHTS = "map lightsout\ngrid\n    OOO\n    .O.\n"
ROOMS = "One\n\n######\n#@ $.#\n######\n\nSolution\nrR\n\n"
ROOMS += "Two\n\n#######\n#@$  .#\n#######\n\nSolution\n3r\n\nThree\n\n#####\n#@$.#\n#####\n"


@pytest.mark.parametrize(
    ("world", "plan", "cost"),
    [
        (CARS, "BD2 AR3", 2),
        (CARS, "Moves: bd2 -> ar3\nCost: 2", 2),
        (CARS, "1. B down 2\n2. A right 3", 2),
        (CARS, "B D 2, A R 3", 2),
        (AGENTS, "aR bR\naR b=", 3),
        (AGENTS, "Plan:\n1. aR bR\n2. aR b=\nCost: 3", 3),
        (AGENTS, "a right, b right\na right, b wait", 4),
        (LIGHTS, "b1", 1),
        (LIGHTS, "Solution: [(0, 1)]", 1),
    ],
)
def test_forms(world, plan, cost):
    outcome = planner.validate(planner.loads(world), plan)
    assert (outcome.status, outcome.cost) == ("valid", cost)


@pytest.mark.parametrize(
    ("world", "plan", "status", "reason"),
    [
        (CARS, "BR1", "invalid", "`BR1`: a car keeps to its lane"),
        (CARS, "BD2", "invalid", "the plan ends where the goal does not hold: `red.at.column"),
        (CARS, "B+2 A+3", "unreadable", "`B+2` is not a move"),
        (CARS, "(0, 2) (1, 0)", "unreadable", "these are not cells"),
        (AGENTS, "aR bR", "invalid", "`all a: agent: a.at == home[a]` fails for agent a"),
        (LIGHTS, "(1, 1)", "invalid", "fails for (0, 0), (0, 2), (1, 0), (1, 2)"),
    ],
)
def test_faults(world, plan, status, reason):
    outcome = planner.validate(planner.loads(world), plan)
    assert outcome.status == status
    assert reason in outcome.reason


def test_stored_solutions(tmp_path):
    rooms = written(tmp_path, "rooms.sok", ROOMS)
    assert run("validate", rooms, "--level", 1, "--json").json["cost"] == 2
    assert run("validate", rooms, rooms, "--level", 2, "--json").json["cost"] == 3
    assert "stores no solution" in run("validate", rooms, "--level", 3).err
    rows = run("grade", rooms, rooms, "--json").rows
    assert [(row["status"], row["optimal_cost"]) for row in rows] == [
        ("valid", 2),
        ("valid", 3),
        ("missing", 1),
    ]


@pytest.mark.slow
def test_a_plan_for_the_export():
    problem = planner.load(EXAMPLE)
    lines = pddl_plan_text(problem, EXAMPLE_PLAN).splitlines()
    assert planner.validate(problem, "\n".join(lines)) == planner.validate(problem, EXAMPLE_PLAN)
    assert planner.validate(problem, "\n".join(lines[:5])).code == "goal-not-reached"
    skipping = planner.validate(problem, "\n".join(lines[:2] + lines[3:]))
    assert (skipping.status, skipping.code, skipping._place.line) == ("invalid", "illegal-move", 3)
    assert planner.validate(problem, "(fly c0 c1)\n(fly c1 c2)").status == "unreadable"
