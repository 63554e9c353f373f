"""No command loses a file that the user has not given up with `--force`."""

import os
from pathlib import Path

import pytest
from helpers.command_line import DETOUR, LEVELS, run, run_apart, written
from PIL import Image

import planner
from planner.cli import COMMANDS, command_parser
from planner.pddl import export
from planner.system.files import OutputFile, write_file

WRITERS = {
    "solve map.txt --pddl-plan plan": "plan",
    "validate map.txt RRR --csv t.csv": "t.csv",
    "grade map.txt plans --csv t.csv": "t.csv",
    "grade map.txt plans --gradebook t.csv": "t.csv",
    "grade map.txt plans --feedback pages": "pages/map.html",
    "compare map.txt --search ucs --csv t.csv": "t.csv",
    "compare map.txt --search ucs --chart c.svg": "c.svg",
    "heuristic map.txt --heuristic zero --csv t.csv": "t.csv",
    "batch map.txt --csv t.csv": "t.csv",
    "batch map.txt --out rows.jsonl": "rows.jsonl",
    "play map.txt --csv t.csv": "t.csv",
    "play map.txt --record game.json": "game.json",
    "show map.txt --out p.svg": "p.svg",
    "show map.txt --no-plan --out p.png": "p.png",
    "show map.txt --no-plan --out p.gif": "p.gif",
    "show map.txt --out p.html": "p.html",
    "show map.txt --explored --out p.html": "p.html",
    "export map.txt --out .": "domain.pddl",
    "export ./map.txt --out .": "problem.pddl",
    "export levels.txt --out .": "levels-003.pddl",
    "export ./levels.txt --out .": "index.csv",
    "generate forest --rows 3 --cols 4 --out .": "forest-0000.txt",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    written(tmp_path, "map.txt", DETOUR)
    written(tmp_path, "levels.txt", LEVELS)
    written(tmp_path, "plans/map.txt", "RRR\n")
    monkeypatch.chdir(tmp_path)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(line, reason=""):
    before, outcome = snapshot(), run(*line.split())
    assert (outcome.code, outcome.out, snapshot()) == (2, "", before)
    assert reason in outcome.err
    assert "--force" in outcome.err


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_only_earlier_output_is_replaced_without_force(line, name):
    file = written(Path(), name, "my own notes\n")
    assert_refused(line, name)
    assert run(*line.split(), "--force").code == 0
    assert b"my own notes" not in file.read_bytes()
    assert run(*line.split()).code == 0
    file.chmod(0o444)
    assert_refused(line, "read-only")


@pytest.mark.parametrize("line", ["batch map.txt --out file", "validate map.txt RRR --csv file"])
def test_force_writes_a_read_only_file_and_leaves_it_so(line):
    Path("file").touch(0o444)
    assert run(*line.split(), "--force").code == 0
    assert ("solved" in (text := Path("file").read_text()) or "valid" in text) and not os.stat(
        "file"
    ).st_mode & 0o222


def test_every_command_that_writes_can_be_forced():
    for name in COMMANDS:
        flags = command_parser(name)._option_string_actions.keys()
        assert ("--force" in flags) == bool(flags & {"--out", "--csv", "--record", "--pddl-plan"}), name


@pytest.mark.parametrize(
    "line",
    [
        "validate map.txt --csv plans/map.txt levels.txt",
        "solve map.txt --pddl-plan map.txt",
        "grade map.txt plans --csv plans/map.txt",
        "serve map.txt --port 0 --timeout 0.01 --record levels.txt",
    ],
)
def test_a_slip_of_the_hand_loses_nothing(line):
    assert_refused(line)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_a_picture_never_replaces_its_map(link):
    Image.new("L", (3, 2), "white").save("maze.png")
    if link:
        link("maze.png", "link.png")
    out = "link.png" if link else "maze.png"
    assert_refused(f"show maze.png --start 0,0 --goal 1,2 --out {out}", "an input")


def test_standard_input_is_an_input():
    Image.new("L", (3, 2), "white").save("maze.png")
    with open("maze.png") as maze:
        assert "an input" in run_apart("show", "-", "--out", "maze.png", stdin=maze).err


def test_a_table_of_another_kind_or_with_marks_added_is_kept():
    run("validate", "map.txt", "RRR", "--csv", "t.csv")
    assert_refused("grade map.txt plans --csv t.csv")
    Path("t.csv").write_text(Path("t.csv").read_text().replace("\n", ",mark\n"))
    assert_refused("validate map.txt RRR --csv t.csv")


def test_the_output_of_release_1_is_replaced():
    index = "problem,file,level,title,domain,rows,columns,cost_scale,may_overflow\r\n"
    written(Path(), "index.csv", index)
    written(Path(), "t.csv", "plan,status,length,cost,step,code,reason,optimal_cost,excess,limit\r\n")
    assert run("export", "levels.txt", "--out", ".").code == 0
    assert run("validate", "map.txt", "RRR", "--csv", "t.csv").code == 0


def test_a_file_that_appears_during_the_work_is_kept():
    file = OutputFile("late.txt", b"ours")
    Path("late.txt").write_text("theirs")
    with pytest.raises(planner.InputError, match="not earlier output"):
        file.write("ours")
    assert Path("late.txt").read_text() == "theirs"


def test_saving_respects_a_read_only_file():
    Path("map.txt").chmod(0o444)
    with pytest.raises(planner.InputError, match="read-only"):
        write_file("map.txt", "")


def test_a_hand_written_domain_is_kept_from_python_too():
    own = written(
        Path(), "domain.pddl", text := "(define (domain forest-domain)\n (:requirements :strips))\n"
    )
    with pytest.raises(planner.InputError, match="not earlier output"):
        export(planner.load("map.txt"), ".")
    assert own.read_text() == text
    export(planner.load("map.txt"), ".", force=True)
    assert own.read_text() != text


def test_an_export_takes_the_earlier_one_away_and_nothing_else():
    def exported(map):
        assert run("export", map, "--out", "pddl").code == 0
        return set(os.listdir("pddl"))

    exported("levels.txt")
    os.rename("pddl/levels-001.pddl", "pddl/renamed.pddl")
    Path("pddl/levels-002.pddl").write_text("(define (problem mine))")
    users = {"renamed.pddl", "levels-002.pddl"}
    assert exported("map.txt") == users | {"domain.pddl", "problem.pddl"}
    assert exported(written(Path(), "maps/a.txt", DETOUR).parent) == users | {
        "domain.pddl",
        "a.pddl",
        "index.csv",
    }
