"""Plans for worlds whose moves depend on the map, for stored solutions and for the PDDL export."""

import re

import numpy as np
import pytest
from helpers.command_line import EXAMPLE, EXAMPLE_PLAN, run, written
from helpers.support import corpus_table

import planner
from planner.pddl.plans import pddl_plan_text

CARS = "map rushhour\ngrid\n    ..B..\n    AAB..\n    .....\n    .....\n"
AGENTS = "map mapf\ngrid\n    a.A\n    bB.\n"
LIGHTS = "map lightsout\ngrid\n    OOO\n    .O.\n"
TILES = "map tiles\ngrid\n    123\n    _56\n    478\n"
FIFTEEN = "map tiles\ngrid\n    1234\n    5678\n    9_AB\n    DEFC\n"
PEGS = "map pegs\ngrid\n    oo...\n    ..o..\n    .....\n    .....\n    .....\n"
BLOCKS = "map klotski\ngrid\n    .AA.\n    BAAC\n    ....\n"
ROBOTS = "map ricochet\ngrid\n    a..\n    .b*\n"
MINIGRID = "map minigrid\ngrid\n    >..\n    ..G\n"
ROOMS = "One\n\n######\n#@ $.#\n######\n\nSolution\nrR\n\n"
ROOMS += "Two\n\n#######\n#@$  .#\n#######\n\nSolution\n3r\n\nThree\n\n#####\n#@$.#\n#####\n"


@pytest.mark.parametrize(
    ("world", "plan", "cost"),
    [
        (CARS, "BD2 AR3", 2),
        (CARS, "Moves: bd2 -> ar3\nCost: 2", 2),
        (CARS, "1. B down 2\n2. A right 3", 2),
        (CARS, "B D 2, A R 3", 2),
        (CARS, "B+2 A+3", 2),
        (CARS, "B + 2, B - 1, B;1, A + 3", 4),
        (TILES, "Move blank down\nMove blank right\nMove blank right", 3),
        (CARS, "[B+2, A+3] (2 moves)", 2),
        (CARS, "A*\nB+1 B-1 B+2 A+3", 4),
        (CARS, "car,move\nB,2\nA,3\nA,-1\nA,1", 4),
        (CARS, "[('B', 'down', 2), ('A', 'right', 3)]", 2),
        (CARS, "Move car B down by 2 steps\nSlide A \u2192 3", 2),
        (TILES, "path_to_goal: ['Down', 'Right', 'Right']\ncost_of_path: 3\nsearch_depth: 3", 3),
        (TILES, ["Down", "Right", "Right"], 3),
        (TILES, '{"moves": ["D", "R", "R"]}', 3),
        (TILES, "DRR", 3),
        (TILES, "up left left", 3),
        (TILES, "1. Down\n2. Right\n3. Right", 3),
        (TILES, "4 7 8", 3),
        (TILES, "Move tile 4 up\nMove tile 7 left\nMove tile 8 left", 3),
        (FIFTEEN, "Solution: [10, 11, 12]\nCost: 3", 3),
        (FIFTEEN, "10 left, 11 left, 12 up", 3),
        (FIFTEEN, "10L 11L 12U", 3),
        (PEGS, "a1-c1-c3", 2),
        (PEGS, "a1 -> c1, c1 to c3", 2),
        (ROBOTS, "aE, aS", 2),
        (MINIGRID, "[2, 2, 1, 2]", 4),
        (MINIGRID, "2\n2\n1\n2\n", 4),
        (MINIGRID, "Actions: [2 2 1 2]\nReward: 0.95\nSeed: 3", 4),
        (MINIGRID, "[2, 2, 1, 2] 4", 4),
        (MINIGRID, "[np.int64(2), array(2), tensor([1]), tensor(2, device='cpu')]", 4),
        (MINIGRID, "[<Actions.forward: 2>, <Actions.forward: 2>, Actions.right, Actions.forward]", 4),
        (MINIGRID, "(forward) (forward) (right) (forward)", 4),
        (MINIGRID, '{"actions": [2, 2, 1, 2]}', 4),
        (MINIGRID, np.array([2, 2, 1, 2]), 4),
        (MINIGRID.replace(">..", ">.G"), "[2, 2]", 2),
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
        (CARS, "B-1 A+3", "invalid", "`BU1`: it leads off the map"),
        (CARS, "B+2 Q+3", "unreadable", "`Q+3` is not a move"),
        (CARS, "(0, 2) (1, 0)", "unreadable", "paths of cells are not read"),
        (TILES, "Down Right", "invalid", "where the goal does not hold"),
        (TILES, "Down Down Right", "invalid", "none of the moves that this may stand for"),
        (TILES, "4 7 1", "invalid", "none of the moves that this may stand for"),
        (TILES, "1,Down\n2,Right\n3,Right", "unreadable", "with `--plan-notation gap` it costs 3"),
        (TILES, "1 2 3\n_ 5 6\n4 7 8\n\n1 2 3\n4 5 6\n_ 7 8", "unreadable", "or as boards"),
        (TILES, "DR", "invalid", "where the goal does not hold"),
        (MINIGRID, "[2, 2, 1, 9]", "unreadable", "numbers"),
        (MINIGRID, "[2, 2, -1, 2]", "unreadable", "numbers"),
        (MINIGRID, "4\n2\n2\n1\n2", "unreadable", "numbers"),
        (MINIGRID, "2\n2\n0\n2", "invalid", "`forward` from (0, 2)"),
        ("######\n#@ $.#\n######\n", "[rr]L", "unreadable", "reverse mode"),
        *((CARS, f"car,move\nB,{count}\nA,3", "unreadable", "`B`") for count in ("(1)", "1-", "NaN")),
        (BLOCKS, "down down", "unreadable", "is not a move"),
        (MINIGRID, "[2, 2, 0, 2]", "invalid", "`forward` from (0, 2)"),
        (MINIGRID, "step,action\n0,2\n1,2\n2,1\n3,2", "unreadable", "neither begins nor ends"),
        (AGENTS, "aR bR", "invalid", "`all a: agent: a.at == a.home` fails for agent a"),
        (LIGHTS, "(0, 1) (1, 0) (1, 1)", "invalid", "where the goal does not hold"),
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


@pytest.mark.parametrize(
    ("games", "status", "cost"),
    [
        ("My attempt\nr\n\nBest\nrR", "valid", 2),
        ("Long\nrlrR\n\nShort\nrR\n\nWrong\nrrrrr", "valid", 2),
        ("Solution\nr1\nR", "valid", 2),
        ("Solution\nr*R", "valid", 2),
        ("Solution\n2(\nrl)rR", "valid", 6),
        ("Solution\n2(rl)r1(R\n)", "valid", 6),
        ("Reverse solution\n[]L\n\nSolution\nrR", "valid", 2),
        ("First try\nrl\n\nSecond try\nrlr", "invalid", 3),
    ],
)
def test_the_best_stored_game_is_judged(tmp_path, games, status, cost):
    room = written(tmp_path, "room.sok", f"One\n\n######\n#@ $.#\n######\n\n{games}\n")
    outcome = run("validate", room, "--json").json
    assert (outcome["status"], outcome["cost"]) == (status, cost)
    assert run("grade", room, room, "--json").json["status"] == status


def test_a_notation_can_be_asked_for():
    assert planner.validate(planner.loads(TILES), "1,Down\n2,Right\n3,Right", notation="gap").cost == 3
    assert planner.validate(planner.loads(TILES), "4U 7L 8L", notation="gap").cost == 3
    assert planner.validate(planner.loads(TILES), "ULL", notation="gap").status == "invalid"
    assert planner.validate(planner.loads("S.\n|T\n"), [1, 2], notation="action-numbers").cost == 2
    assert planner.validate(planner.loads("######\n#@ $.#\n######\n"), "RR", notation="directions").cost == 2


FF = """ff: parsing domain file
domain 'FOREST' defined
Cueing down from goal distance:    2 into depth [1]
                                   1            [1]

ff: found legal plan as follows

step    0: STEP EAST R0C0 R0C1
        1: STEP SOUTH R0C1 R1C1

time spent:    0.00 seconds instantiating 6 easy, 0 hard action templates
"""
FAST_DOWNWARD = """INFO     Running search (release).
[t=0.002s, 10412 KB] Solution found!
step south r0c0 r1c0 (1)
[t=0.002s, 10412 KB] Plan length: 1 step(s).
[t=0.003s, 10412 KB] Solution found!
step east r0c0 r0c1 (1)
step south r0c1 r1c1 (1)
[t=0.003s, 10412 KB] Plan cost: 2000
[t=0.004s, 10412 KB] No solution found - keep searching
"""
TIMED = "Found Plan:\n0.0: (step east r0c0 r0c1)\n1.0: (step south r0c1 r1c1)\n\nPlan-Length:2\n"
LIBRARY = "SequentialPlan:\n    step(east, r0c0, r0c1)\n    step(south, r0c1, r1c1)\n"


@pytest.mark.parametrize("screen", [FF, FAST_DOWNWARD, TIMED, LIBRARY], ids=lambda screen: screen[:10])
def test_what_planners_print(screen):
    forest = planner.loads("S.\n.T\n")
    assert planner.validate(forest, screen) == planner.validate(forest, "RD")
    wrong = planner.validate(forest, re.sub("(?i)(south,?) r0c1", r"\1 r0c0", screen))
    assert (wrong.status, wrong.step) == ("invalid", 2)
    assert "r1c1" in screen.splitlines()[wrong._place.line - 1].lower()


def test_moves_in_words_are_not_taken_for_a_planners():
    forest = planner.loads("S..\n||T\n")
    for text in ("step 0: EAST\nstep 1: EAST\nstep 2: SOUTH", "step east (2)\nstep south (1)"):
        assert planner.validate(forest, text).cost == 3


@pytest.mark.slow
def test_the_plans_of_each_community(corpus, monkeypatch):
    monkeypatch.chdir(corpus / "community")
    for row in corpus_table("community/expected-plans.tsv"):
        plan = [row["plan"]] if row["plan"] else []
        answer = run("validate", row["file"], *plan, *row["arguments"].split(), "--json").json
        cost, _, refusable = row["cost"].partition(" or ")
        if answer["status"] == "unreadable" and refusable:
            assert "--plan-notation" in answer["reason"] or "are not read" in answer["reason"]
        else:
            assert (answer["status"], answer.get("cost"), row) == ("valid", int(cost), row)


@pytest.mark.slow
def test_a_plan_for_the_export():
    problem = planner.load(EXAMPLE)
    lines = pddl_plan_text(problem, EXAMPLE_PLAN).splitlines()
    assert planner.validate(problem, "\n".join(lines)) == planner.validate(problem, EXAMPLE_PLAN)
    assert planner.validate(problem, "\n".join(lines[:5])).code == "goal-not-reached"
    skipping = planner.validate(problem, "\n".join(lines[:2] + lines[3:]))
    assert (skipping.status, skipping.code, skipping._place.line) == ("invalid", "illegal-move", 3)
    assert planner.validate(problem, "(fly c0 c1)\n(fly c1 c2)").status == "unreadable"
