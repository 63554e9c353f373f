import time
from dataclasses import replace

from command_line import DETOUR, ENDLESS, EXAMPLE, WALLED_IN, run

import planner


def test_the_default_searches():
    outcome = run("compare", "-", "--json", stdin=DETOUR)
    rows = outcome.json["results"]
    assert outcome.code == 0
    assert [(row["search"], row["weight"]) for row in rows] == [
        ("bfs", None),
        ("ucs", None),
        ("ids", None),
        ("astar", None),
        ("wastar", 1.5),
        ("wastar", 3),
    ]
    assert [(row["cost"], row["optimal"]) for row in rows[:2]] == [(7, False), (5, True)]


def test_each_row_is_what_solve_gives():
    for row in run("compare", EXAMPLE, "--json", "--runs", 2).json["results"]:
        alone = planner.solve(planner.load(EXAMPLE), search=row.pop("search"), weight=row.pop("weight"))
        assert row | {"seconds": 0} == alone.to_json() | {"seconds": 0}


def test_the_time_is_the_mean(monkeypatch):
    times = iter([100.0, 1.0, 2.0, 6.0])  # The first run only warms up.
    monkeypatch.setattr(
        "planner.cli.compare.solve", lambda *a, **k: replace(planner.solve(*a, **k), seconds=next(times))
    )
    outcome = run("compare", "-", "--search", "ucs", "--runs", 3, "--json", stdin=DETOUR)
    assert outcome.json["results"][0]["seconds"] == 3


def test_a_limit_is_a_row_and_each_search_has_its_own():
    began = time.monotonic()
    outcome = run(
        "compare", "-", "--search", "bfs", "--search", "ucs", "--time-limit", 0.4, "--json", stdin=ENDLESS
    )
    assert outcome.code == 0
    assert [(row["status"], row["limit"]) for row in outcome.json["results"]] == [("gave-up", "time")] * 2
    assert time.monotonic() - began >= 2 * 0.4


def test_text_and_markdown():
    arguments = ("compare", "-", "--search", "bfs", "--search", "wastar", "--weight", 1)
    text = [line.split() for line in run(*arguments, stdin=DETOUR).out.splitlines()]
    assert text[0] == ["search", "status", "length", "cost", "optimal", "expanded", "seconds"]
    assert text[1][:6] == ["bfs", "solved", "3", "7", "not", "proved"]
    lines = run(*arguments, "--markdown", stdin=DETOUR).out.splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    assert cells[0] == text[0]
    assert set("".join(cells[1])) == {"-", ":"}
    assert cells[3][:5] == ["wastar 1", "solved", "5", "5", "yes"]


def test_an_unsolvable_map():
    outcome = run("compare", "-", "--json", stdin=WALLED_IN)
    assert (outcome.code, {row["status"] for row in outcome.json["results"]}) == (1, {"unsolvable"})
