"""Files from the first release, which every later one must read alike. Add to this folder; never edit it."""

import csv
import shutil
from pathlib import Path

import pytest
from helpers.command_line import run, run_apart

import planner

HERE = Path(__file__).parent
with open(HERE / "costs.tsv", encoding="utf-8") as table:
    COSTS = [(row["map"], int(row["level"]), row["cost"]) for row in csv.DictReader(table, delimiter="\t")]


@pytest.mark.parametrize(("map", "level", "cost"), COSTS)
def test_the_optimal_cost_stays(map, level, cost):
    problems = [planner.load(HERE / map, level=level)]
    if map.startswith("maps/"):  # A bundled domain's: its rules of that time must still work too.
        rules = HERE / "rules" / f"{problems[0].domain.name}.rules"
        problems.append(planner.load(HERE / map, level=level, domain=rules))
    for problem in problems:
        result = planner.solve(problem)
        if cost == "unsolvable":
            assert result.status == "unsolvable"
        else:
            assert (result.cost, result.optimal) == (pytest.approx(float(cost), abs=1e-6), True)


def test_every_file_has_a_cost():
    files = {path.relative_to(HERE).as_posix() for path in [*HERE.glob("maps/*"), *HERE.glob("worlds/*.txt")]}
    assert files - {"maps/example.map"} == {map for map, _, _ in COSTS}


def test_a_map_with_its_ends_given():
    assert planner.solve(planner.load(HERE / "maps/example.map", start=(0, 0), goal=(0, 3))).cost == 3


@pytest.mark.parametrize(
    ("map", "level", "plan"),
    [
        ("forest.txt", 1, "forest.json"),
        ("maze.txt", 1, "maze.txt"),
        ("sokoban-collection.txt", 3, "sokoban.txt"),
    ],
)
def test_a_stored_plan_stays_optimal(map, level, plan):
    problem = planner.load(HERE / "maps" / map, level=level)
    assert planner.validate(problem, HERE / "plans" / plan, against_optimal=True).excess == 0


def test_a_class_keeps_its_grades():
    rows = run("validate", HERE / "maps/forest.txt", HERE / "class", "--against-optimal", "--json").rows
    assert [(row.get("excess"), row["step"]) for row in rows] == [(0, None), (2, None), (None, 4)]


def test_a_timetable_and_a_recorded_game():
    map, games = HERE / "maps/maze-enemy.txt", HERE / "games"
    assert run("play", map, "--opponent", games / "maze-enemy.timetable", "--json").json["status"] == "won"
    assert run("show", map, "--game", games / "maze-enemy.json", "--json").json["status"] == "won"


@pytest.mark.parametrize("domain", ["klotski", "mapf", "ricochet", "rushhour", "tiles"])
def test_a_game_recorded_under_earlier_rules(domain):
    map, game = HERE / f"maps/{domain}.txt", HERE / f"games/{domain}.json"
    assert run("show", map, "--game", game, "--json").json["status"] == "won"


@pytest.mark.parametrize("domain", ["mapf", "ricochet", "rushhour"])
def test_a_plan_for_an_earlier_export_stays_optimal(domain):
    problem = planner.load(HERE / f"maps/{domain}.txt")
    assert planner.validate(problem, HERE / f"plans/{domain}.sas_plan", against_optimal=True).excess == 0


def test_earlier_rules_still_tell_another_map(tmp_path):
    map, game = HERE / "maps/mapf.txt", HERE / "games/mapf.json"
    (other := tmp_path / "other.txt").write_text(map.read_text().replace("#C...c#", "#C..c.#"))
    assert "recorded on another map" in run("show", other, "--game", game).err


def test_a_batch_resumes_from_stored_results(tmp_path):
    shutil.copytree(HERE / "worlds", tmp_path / "worlds")
    results = Path(shutil.copy(HERE / "results.jsonl", tmp_path))
    outcome = run_apart("batch", "worlds", "--out", results, cwd=tmp_path)
    assert (outcome.code, results.read_bytes()) == (0, (HERE / "results.jsonl").read_bytes())
    assert "6 kept from an earlier run" in outcome.err
