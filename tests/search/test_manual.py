"""search.md's worked example is what the search does, and techniques.md names every switch."""

import re
import shutil

from helpers.command_line import run
from helpers.manual import commands, page
from helpers.support import ROOT

from planner import load, solve
from planner.control.config import TECHNIQUES
from planner.search.recording import record_search


def test_the_table_lists_the_expansions_in_order():
    problem, text = load(ROOT / "docs" / "examples" / "pond.txt"), page("search.md")
    recording = record_search(problem, heuristic="distance")
    nodes = [recording.nodes[position] for position in recording.expansions]
    expansions = [(*divmod(recording.state(n).here, problem.columns), n.g, n.h, n.g + n.h) for n in nodes]
    rows = re.findall(r"^\| \d+ \| \((\d), (\d)\) \| (\d) \| (\d) \| (\d) \|", text, re.MULTILINE)
    assert [tuple(map(int, row)) for row in rows] == expansions
    assert f"h = 0: {solve(problem, heuristic='zero').expanded} states" in text


def test_the_commands_run(tmp_path, monkeypatch):
    for folder in ("docs/examples", "domains/sokoban"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    assert [run(*line.split()[1:]).code for line in commands("search.md")] == [0] * 4


def test_every_switch_is_listed():
    table = page("techniques.md").split("## Switches")[1].split("\n## ")[0]
    assert [name for name in TECHNIQUES if f"`{name}`" not in table] == []
