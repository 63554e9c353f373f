"""A folder or a collection becomes one domain, many problems and an index."""

import csv
import json
import os
from dataclasses import replace

import pytest
from helpers.command_line import DETOUR, WALLED_IN, written
from helpers.pddl_support import walker
from helpers.support import ROOT

import planner
from planner.cli import main
from planner.pddl import export

COLLECTION = ROOT / "domains/sokoban/collection.txt"
FOREST = ROOT / "domains/forest/example.txt"


def index(folder):
    with open(folder / "index.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_level_of_a_collection_has_the_files_of_its_own_export(tmp_path, capsys):
    assert main(["export", str(COLLECTION), "--out", str(tmp_path / "set"), "--json"]) == 0
    levels, rows = list(planner.levels(COLLECTION)), index(tmp_path / "set")
    assert [(row["level"], row["title"]) for row in rows] == [
        (str(n), p.title or "") for n, p in enumerate(levels, 1)
    ]
    assert json.loads(capsys.readouterr().out)["problems"] == [
        str(tmp_path / "set" / row["problem"]) for row in rows
    ]
    for row, problem in zip(rows, levels, strict=True):
        export(problem, tmp_path)
        for own, shared in (("domain.pddl", "domain.pddl"), ("problem.pddl", row["problem"])):
            assert (tmp_path / own).read_text() == (tmp_path / "set" / shared).read_text()


def test_a_set_keeps_its_folders_and_maps_with_one_name_get_a_file_each(tmp_path):
    for name in ("a/x.map.txt", "a/x.txt", "a/X.text", "b c/x.txt", "domain.txt"):
        written(tmp_path / "maps", name, DETOUR)
    planner.export(tmp_path / "maps", tmp_path / "set")
    names = [row["problem"] for row in index(tmp_path / "set")]
    assert names == ["a/X.pddl", "a/x.map.pddl", "a/x_2.pddl", "b-c/x.pddl", "domain_2.pddl"]
    planner.export([tmp_path / "maps/a", tmp_path / "maps/domain.txt"], tmp_path / "set")
    assert sorted(os.listdir(tmp_path / "set")) == ["a", "domain.pddl", "domain_2.pddl", "index.csv"]


def test_a_set_can_carry_each_optimum_and_a_plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "maps/easy/a.txt", DETOUR)
    written(tmp_path, "maps/b.txt", WALLED_IN)
    assert main(["export", "maps", "--out", "set", "--solve"]) == 0
    found = [(row["status"], row["optimal_cost"], row["plan"]) for row in index(tmp_path / "set")]
    assert found == [("unsolvable", "", ""), ("solved", "5", "easy/a.plan")]
    assert planner.validate(planner.load("maps/easy/a.txt"), tmp_path / "set/easy/a.plan").cost == 5
    unproved = replace(planner.solve(planner.loads(DETOUR)), status="gave-up", optimal=False)
    monkeypatch.setattr("planner.search.solve", lambda *_, **__: unproved)
    assert main(["export", "maps", "--out", "set", "--solve"]) == 3
    assert {row["optimal_cost"] for row in index(tmp_path / "set")} == {""}
    assert os.listdir("set/easy") == ["a.pddl"]


def test_an_index_cannot_have_a_file_outside_its_folder_removed(tmp_path):
    other = planner.export(FOREST, tmp_path / "other").problem
    planner.export(COLLECTION, tmp_path / "set")
    file = tmp_path / "set/index.csv"
    file.write_text(file.read_text().replace("collection-001.pddl", "../other/problem.pddl"))
    planner.export(FOREST, tmp_path / "set")
    assert os.path.exists(other)


def test_maps_of_two_domains_are_refused_and_nothing_is_written(tmp_path, capsys):
    assert main(["export", str(FOREST), str(COLLECTION), "--out", str(tmp_path)]) == 2
    assert "this map has other rules" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("cost", "warns"), [(1000, False), (100_000_000, True)])
def test_costs_that_may_overflow_get_a_warning(cost, warns, tmp_path, capsys):
    world = walker(move=f"cost {cost}")
    (tmp_path / "map.txt").write_text(world.rules + world.map)
    assert main(["export", str(tmp_path / "map.txt"), "--out", str(tmp_path)]) == 0
    assert ("2^29" in capsys.readouterr().err) == warns
