"""The commands and examples of the pages on plans and on teaching."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir

import pytest
from helpers.classes import table
from helpers.command_line import EXAMPLE, run, written
from helpers.manual import blocks, commands, page
from helpers.support import ROOT

import planner


def run_commands(name, folder):
    """Only `grade` may exit 1, as the pages show it wrong plans."""
    for line in commands(name):
        if not line.startswith("planner"):
            subprocess.run(line, shell=True, cwd=folder, check=True)
            continue
        pipeline, _, file = line.partition(" > ")
        out = ""
        for command in pipeline.split(" | "):
            with chdir(folder):
                code, out, errors = run(*shlex.split(command)[1:], stdin=out)
            assert code == command.startswith("planner grade"), (line, errors)
        if file:
            (folder / file).write_text(out)
    return list(csv.DictReader((folder / "marks.csv").read_text().splitlines()))


@pytest.mark.slow
def test_from_the_maps_to_the_marks(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setattr("planner.generator.suite._EFFORT", 5000)
    monkeypatch.setattr("planner.generator.suite.MOST_MAPS", 3)
    for example in blocks("teaching.md", "python"):
        written(tmp_path, example.split()[1], example)  # Its first line names its file.
    marks = run_commands("teaching.md", tmp_path)
    assert [row["status"] for row in marks] == ["valid", "invalid", "unreadable", "missing"]
    assert all(40 <= int(row["optimal_cost"]) <= 50 for row in marks)
    for name, column in (("gradebook.csv", "optimal"), ("agents.csv", "valid"), ("heuristics.csv", "valid")):
        ada, bo = table(tmp_path / name)
        assert (ada[column], bo[column]) == (ada["maps"], "0")
    assert "<svg" in (tmp_path / "feedback/bo.html").read_text()


@pytest.mark.slow
def test_the_commands_on_plans(tmp_path):
    for folder in ("domains", "tests/compatibility"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    assert [row["excess"] for row in run_commands("plans.md", tmp_path)] == ["0", "2", ""]
    assert run("validate", EXAMPLE, "DDDR").out.startswith(blocks("plans.md", "text")[0])


@pytest.mark.parametrize(
    "form", ["Labels", "Names", "Counts", "Cells", "As Python prints it", "With other text", "JSON"]
)
def test_each_example_is_the_same_plan(form):
    forest = planner.loads("S..\n||T\n")
    examples = re.findall("`(.+?)`", re.search(rf"^\| {form} \|(.+?)\|", page("plans.md"), re.MULTILINE)[1])
    assert {planner.validate(forest, text).status for text in examples} == {"valid"}
