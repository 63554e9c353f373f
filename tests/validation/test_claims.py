"""Answers that say there is no plan, or say what theirs costs."""

import pytest
from helpers.command_line import DETOUR, WALLED_IN, run

import planner

OPEN, SHUT = planner.loads(DETOUR), planner.loads(WALLED_IN)


@pytest.mark.parametrize(
    "text",
    [
        "No path found",
        "NO SOLUTION",
        "There is no valid path from (0, 0) to (0, 2).",
        "A*\nStart: (0, 0)\nPath not found!\nNodes expanded: 12\nCost: inf",
        "S|T\nThe goal is unreachable.",
        "UNSOLVABLE",
        "Path: None",
        "-1",
        "Path found: False",
        "The goal cannot be reached",
        '{"path": [], "message": "No path exists"}',
        "ff: goal can be simplified to FALSE. No plan will solve it",
        "[t=0.002s, 10412 KB] Expanded 0 state(s).\nTask is provably unsolvable.\nsearch exit code: 11",
    ],
)
def test_no_plan_is_right_only_where_there_is_none(text):
    right, wrong = planner.validate(SHUT, text), planner.validate(OPEN, text)
    assert (right.status, right.cost, right.reason) == ("valid", None, None)
    assert (wrong.status, wrong.code) == ("invalid", "no-plan")


@pytest.mark.parametrize(
    "text",
    [
        "No path found within the time limit",
        "Timed out. No solution.",
        "Error: could not find path to map file",
        "no plan costs less than 5",
        "Detecting unreachable propositions...",
        "BFS: RR\nDFS: D\nUCS: No path found",
        "I ran out of ideas",
    ],
)
def test_what_is_no_such_claim(text):
    assert planner.validate(SHUT, text).status == "unreadable"


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_the_planners_own_answer(form):
    answer = run("solve", "-", *form, stdin=WALLED_IN).out
    outcome = run("validate", "-", answer, stdin=WALLED_IN)
    assert (outcome.code, outcome.out) == (0, "valid: no plan exists, as it says\n")
    rows = run("validate", "-", answer, "RRR", "--json", stdin=DETOUR).rows
    assert [(row["status"], "excess" in row) for row in rows] == [("invalid", False), ("valid", False)]


def test_a_claim_that_the_search_cannot_settle():
    outcome = run("validate", "-", "No path found", "--max-expanded", 0, "--json", stdin=DETOUR).json
    assert (outcome["status"], outcome["limit"]) == ("unreadable", "expanded")


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("RRR\nCost: 3", "3"),
        ("Path cost = 7.5\nRRR", "7.5"),
        ('{"moves": ["R", "R", "R"], "cost": 1000}', "1000"),
        ("path: RRR\ncost_of_path: 1,007", "1007"),
        ("RRR, total cost 7.0", None),
        ("RRR\nSearch cost: 25 nodes", None),
        ("RRR\nCost: 7\nOptimal cost: 5", None),
    ],
)
def test_a_false_cost_gets_a_remark(text, claimed):
    outcome = planner.validate(OPEN, text)
    assert (outcome.status, outcome.cost) == ("valid", 7)
    assert outcome.remark == (claimed and f"it claims a cost of {claimed}, but costs 7")


def test_a_rounded_cost_is_true():
    problem = planner.loads("type octile\nheight 2\nwidth 2\nmap\n..\n..\n", start=(0, 0), goal=(1, 1))
    remarks = [
        planner.validate(problem, f"SE\nCost: {cost}").remark for cost in ("1.41", "1.41421356", "1.5", "2")
    ]
    assert [bool(remark) for remark in remarks] == [False, False, True, True]
