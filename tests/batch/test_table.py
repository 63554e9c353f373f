"""`batch --csv`."""

import csv

import pytest
from helpers.command_line import DETOUR, LEVELS, run, written


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return [(row["title"], row["status"], row["cost"], row["moves"]) for row in csv.DictReader(file)]


def test_the_table_has_the_printed_rows_and_a_title_stays_text(tmp_path):
    levels = written(tmp_path, "levels.txt", LEVELS.replace("second", "=1+1 level"))
    outcome = run("batch", levels, tmp_path / "missing.txt", "--csv", tmp_path / "rows.csv")
    assert len(outcome.rows) == 4
    assert table(tmp_path / "rows.csv") == [
        ("first", "solved", "1", "R"),
        ("'=1+1 level", "solved", "2", "r R"),
        ("stuck", "unsolvable", "", ""),
        ("", "error", "", ""),
    ]


def test_the_table_has_the_rows_of_the_results_file_and_is_not_taken_for_a_map(tmp_path):
    written(tmp_path, "levels.txt", LEVELS)
    command = ("batch", tmp_path, "--out", tmp_path / "rows.jsonl", "--csv", tmp_path / "rows.csv")
    assert [run(*command, *flags).code for flags in [(), (), ("--set", "typo=1")]] == [0, 0, 2]
    assert [row[1] for row in table(tmp_path / "rows.csv")] == ["solved", "solved", "unsolvable"]
    assert run("batch", tmp_path).code == 0


def test_no_commands_table_is_taken_for_a_map(tmp_path):
    map = written(tmp_path, "map.txt", DETOUR)
    commands = [("compare", "--search", "ucs"), ("heuristic", "--heuristic", "zero"), ("play",), ("batch",)]
    for command, *flags in commands * 2:
        assert run(command, tmp_path, *flags, "--csv", tmp_path / f"{command}.csv").code == 0
        for marker in ("validate", "grade"):
            run(marker, map, written(tmp_path, "map.plan", "RRR"), "--csv", tmp_path / f"{marker}.csv")
    assert [row["file"] for row in run("batch", tmp_path).rows] == [str(map)]


@pytest.mark.parametrize("name", ["levels.txt", "levels.txt/rows.csv", ".", "rows.jsonl"])
def test_a_table_that_cannot_be_written_is_refused_before_the_work(tmp_path, name):
    levels = written(tmp_path, "levels.txt", LEVELS)
    outcome = run("batch", levels, "--out", tmp_path / "rows.jsonl", "--csv", tmp_path / name)
    assert (outcome.code, list(tmp_path.iterdir()), levels.read_text()) == (2, [levels], LEVELS)


def test_the_table_never_overwrites_the_rules(tmp_path):
    rules = written(tmp_path, "mine.rules", text := run("domains", "sokoban").out)
    outcome = run("batch", written(tmp_path, "levels.txt", LEVELS), "--domain", rules, "--csv", rules)
    assert (outcome.code, rules.read_text()) == (2, text)
