"""The `show` command."""

import json
import shlex
import shutil

import pytest
from helpers.render_worlds import BUNDLED, QUEST_PLAN, styled, texts
from helpers.support import ROOT

from planner.cli import main

QUEST = BUNDLED["fellowship"]


@pytest.fixture
def show(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(["show", *map(str, arguments)]), *capsys.readouterr()

    return run


def test_by_default_it_draws_an_optimal_plan_in_the_terminal(show):
    code, out, _ = show(QUEST)
    assert code == 0 and "34 moves, cost 34, optimal" in out and "member 1 delivered" in out


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.gif", b"GIF89a"), ("new/a.html", b"<!doctype")],
)
@pytest.mark.slow
def test_the_suffix_chooses_the_format(show, tmp_path, name, start):
    code, out, _ = show(BUNDLED["maze"], "--out", name, "--json")
    assert (code, json.loads(out)["status"], json.loads(out)["out"]) == (0, "solved", name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "exit", "caption"),
    [
        (["--plan", QUEST_PLAN.lower()], 0, "34 moves, cost 34"),
        (["--plan", "RRRDDDLLD"], 1, "move 8 (L) fails: an orc stands there"),
        (["--plan", "RRX"], 1, "move 3 (X) fails: it is not a move"),
        (["--plan", "RR"], 1, "2 moves, cost 2, but the goal is not reached"),
        (["--no-plan"], 0, "8 by 8"),
        (["--search", "ucs", "--explored", "--max-expanded", "3"], 3, "ucs expanded 3 states"),
    ],
)
def test_whatever_the_outcome_there_is_a_picture_that_says_it(show, tmp_path, options, exit, caption):
    assert show(QUEST, *options, "--out", "a.svg")[0] == exit
    assert any(text.endswith(caption) for text in texts((tmp_path / "a.svg").read_text()))


def test_an_unsolvable_map_is_drawn_and_exits_1(show, tmp_path):
    (tmp_path / "map.txt").write_text("S|T\n")
    code, out, _ = show("map.txt")
    assert code == 1 and "no plan exists" in out and "o_o |  T" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "a.jpg"], "`.svg`, `.png`, `.gif` or `.html`"),
        (["--plan", "R", "--game", "g.json"], "`--plan` and `--game` cannot be used together"),
        (["--plan", "R", "--explored"], "`--plan` and `--explored` cannot be used together"),
        (["--plan", "missing.txt"], "missing.txt"),
        (["--game", QUEST], "not a recorded game"),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(show, tmp_path, options, message):
    code, out, err = show(QUEST, *options)
    assert (code, out) == (2, "") and message in err and not list(tmp_path.iterdir())


def test_a_bad_hint_points_into_the_rules(show, tmp_path):
    (tmp_path / "yard.rules").write_text(styled('fence: colour "blurple"'))
    (tmp_path / "map.txt").write_text("S.X\n")
    code, _, err = show("map.txt", "--domain", "yard.rules")
    assert code == 2 and "yard.rules:21:5" in err


@pytest.mark.slow
def test_every_command_in_the_manual_runs(show, tmp_path):
    for folder in ("domains", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    lines = (ROOT / "docs" / "pictures.md").read_text(encoding="utf-8").split("\n")
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("planner ")]
    assert len(commands) > 5
    assert [command for command in commands if main(command)] == []
