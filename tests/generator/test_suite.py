"""`generate --test-suite`, held against faulty programs that were written without the planner."""

import csv
import json

import pytest
from helpers.command_line import run
from helpers.fellowship_programs import FAULTS, passes

import planner
from planner.loading.inputs import find_maps


@pytest.mark.slow
def test_it_catches_faulty_programs_and_passes_a_right_one(tmp_path):
    found = json.loads(run("generate", "fellowship", "--test-suite", "--out", tmp_path, "--json").out)
    maps = list(zip(map(planner.load, found["files"]), found["costs"], strict=True))
    assert len(maps) <= 20 and found["costs"].count(None) == 1
    missed = {fault for fault in (None, *FAULTS) if all(passes(*map, fault) for map in maps)}
    assert missed == {None}


def test_a_map_that_is_left_from_a_longer_suite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("planner.generator.suite._EFFORT", 400)
    for number in (1, 21):
        (tmp_path / f"forest-test-{number:02}.txt").write_text("ST")
    request = ("generate", "forest", "--test-suite", "--rows", 3, "--cols", 4, "--out", tmp_path)
    assert "a file that holds something else" in run(*request).err
    assert "not of this suite: `forest-test-21.txt`\n" in run(*request, "--force").err


def test_the_table_says_which_map_kills_what(tmp_path, monkeypatch):
    monkeypatch.setattr("planner.generator.suite._EFFORT", 4000)
    request = ("generate", "forest", "--test-suite", "--rows", 3, "--cols", 4, "--out", tmp_path)
    code, out, _ = run(*request)
    files = find_maps([str(tmp_path)]).files
    assert code == 0 and [line.split()[0] for line in out.splitlines()[: len(files)]] == files
    assert {(problem.rows, problem.columns) for problem in map(planner.load, files)} == {(3, 4)}
    rows = csv.DictReader((tmp_path / "mutants.csv").read_text().splitlines())
    killers = {row["change"]: row["killed_by"].split() for row in rows}
    assert len(killers["without `require not here.wall`"]) >= 3
    for name in killers["without `require not here.wall`"]:
        text = (tmp_path / name).read_text()
        costs = [
            planner.solve(planner.loads(t, domain="forest")).cost for t in (text, text.replace("|", "."))
        ]
        assert costs[0] != costs[1]
    assert run(*request).out == out
    (tmp_path / "forest-test-01.txt").write_text("edited")
    assert run(*request).code == 2 and (tmp_path / "forest-test-01.txt").read_text() == "edited"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--test-suite", "need a folder"),
        ("--test-suite --out x --cost 5", "takes no `--cost`"),
        ("--test-suite --out x --amount wals=1", "did you mean `walls`"),
        ("--test-suite --out x --rows 1 --cols 1", "found no small map"),
        ("--rows 4", "required: --cols"),
    ],
)
def test_a_request_that_cannot_be_met(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("planner.generator.suite._EFFORT", 400)
    outcome = run("generate", "forest", *options.split())
    assert outcome.code == 2 and cause in outcome.err
