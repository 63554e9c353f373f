import csv
import time
from dataclasses import replace

import pytest
from defusedxml import ElementTree
from helpers.command_line import DETOUR, ENDLESS, EXAMPLE, LEVELS, WALLED_IN, run, written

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
        assert row | alone.to_json() | {"seconds": 0} == row | {"seconds": 0}
        assert (row["peak_frontier"], row["work"]) == (alone.peak_frontier, alone.work)


def test_the_time_is_the_mean(monkeypatch):
    times = iter([100.0, 1.0, 2.0, 6.0])  # The first run only warms up.
    monkeypatch.setattr(
        "planner.api.comparison.solve", lambda *a, **k: replace(planner.solve(*a, **k), seconds=next(times))
    )
    outcome = run("compare", "-", "--search", "ucs", "--runs", 3, "--json", stdin=DETOUR)
    assert outcome.json["results"][0]["seconds"] == 3


@pytest.mark.slow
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
    assert text[0] == [
        "search",
        "status",
        "length",
        "cost",
        "optimal",
        "expanded",
        "tabulated",
        "frontier",
        "work",
        "seconds",
    ]
    assert text[1][:6] == ["bfs", "solved", "3", "7", "not", "proved"]
    lines = run(*arguments, "--markdown", stdin=DETOUR).out.splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    assert cells[0] == text[0]
    assert set("".join(cells[1])) == {"-", ":"}
    assert cells[3][:5] == ["wastar 1", "solved", "5", "5", "yes"]


def test_an_unsolvable_map():
    outcome = run("compare", "-", "--json", stdin=WALLED_IN)
    assert (outcome.code, {row["status"] for row in outcome.json["results"]}) == (1, {"unsolvable"})


def test_each_heuristic_goes_with_each_informed_search():
    searches = ("--search", "dfs", "--search", "astar", "--search", "greedy")
    outcome = run(
        "compare", "-", *searches, "--heuristic", "zero", "--heuristic", "9", "--json", stdin=DETOUR
    )
    assert [(row["search"], row["heuristic"], row["optimal"]) for row in outcome.json["results"][:3]] == [
        ("dfs", None, False),
        ("astar", "zero", True),
        ("astar", "9", False),
    ]
    assert len(outcome.json["results"]) == 5
    assert run("compare", "-", "--search", "bfs", "--heuristic", "zero", stdin=DETOUR).code == 2


def test_the_frontier_of_an_open_field():
    """Breadth-first search holds one diagonal, and depth-first search all that it has passed by."""
    outcome = run("compare", "-", "--search", "bfs", "--search", "dfs", "--json", stdin="S..\n...\n..T\n")
    assert [(row["peak_frontier"], row["length"]) for row in outcome.json["results"]] == [(3, 4), (3, 4)]


@pytest.mark.slow
def test_the_derived_heuristics_own_states_are_counted():
    text = planner.generate("fellowship", rows=24, cols=24, seed=1).map.source.text
    arguments = ("--search", "astar", "--heuristic", "auto", "--heuristic", "distance")
    derived, plain = run("compare", "-", *arguments, "--json", stdin=text).json["results"]
    assert plain["states_by_part"] == {"search": plain["expanded"]}
    searched = derived["states_by_part"].pop("search") + derived["states_by_part"].pop("anytime search", 0)
    assert searched == derived["expanded"] < plain["expanded"]
    assert derived["tabulated"] == sum(derived["states_by_part"].values()) > 0


@pytest.mark.slow
def test_a_folder_with_a_spreadsheet_and_a_chart(tmp_path):
    written(tmp_path, "detour.txt", DETOUR)
    written(tmp_path, "levels.sok", LEVELS)
    table, chart = tmp_path / "rows.csv", tmp_path / "chart.svg"
    for _ in range(2):  # The second run finds the first one's files among the maps.
        outcome = run(
            "compare", tmp_path, "--search", "bfs", "--search", "ucs", "--csv", table, "--chart", chart
        )
        assert (outcome.code, len(outcome.out.splitlines())) == (1, 9)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [(row["level"], row["cells"], row["cost"]) for row in rows[1::2]] == [
        ("", "8", "5"),
        ("1", "15", "1"),
        ("2", "18", "2"),
        ("3", "15", ""),
    ]
    drawn = list(ElementTree.parse(chart).iter())
    assert {"bfs", "ucs"} <= {element.text for element in drawn}
    assert sum(element.tag.endswith("circle") for element in drawn) == len(rows) + 2


@pytest.mark.parametrize(
    ("flag", "name"), [("--csv", "map.txt"), ("--chart", "map.txt"), ("--csv", "map.txt/x")]
)
def test_a_bad_target_is_refused_before_any_search(tmp_path, flag, name):
    map = written(tmp_path, "map.txt", DETOUR)
    outcome = run("compare", map, flag, tmp_path / name)
    assert (outcome.code, outcome.out, map.read_text()) == (2, "", DETOUR)
