"""A folder or a collection becomes one domain, many problems and an index."""

import csv
import json
import shutil

import pytest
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


def test_maps_with_one_name_get_a_file_each(tmp_path):
    for name in ("a/domain.txt", "a/x.txt", "b/X.txt"):
        (tmp_path / "maps" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FOREST, tmp_path / "maps" / name)
    assert main(["export", str(tmp_path / "maps"), "--out", str(tmp_path / "set")]) == 0
    assert [row["problem"] for row in index(tmp_path / "set")] == ["domain_2.pddl", "x.pddl", "X_2.pddl"]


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
