"""The examples in the README and in the pages on the command line, batches and Python."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from helpers.command_line import run
from helpers.support import ROOT


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("line", "".join(blocks("cli.md", "sh") + blocks("batch.md", "sh")).splitlines())
def test_a_command_runs(line, tmp_path):
    for folder in ("domains", "tests/compatibility"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    script = f'planner() {{ "$PYTHON" -m planner "$@"; }}; {line}'
    environment = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run(script, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_output_shown_is_real():
    assert run("solve", "a.txt", "--json").out == blocks("cli.md", "json")[0]


@pytest.mark.parametrize("example", blocks("python.md", "python"), ids=lambda _: "")
def test_a_python_example_holds(example, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(example, {})


def test_the_readme_world_runs(tmp_path, monkeypatch, capsys):
    section = (ROOT / "README.md").read_text().split("## A world in one file")[1].split("\n## ")[0]
    world, commands, snippet = re.findall(r"^```\w*\n(.*?)^```", section, re.DOTALL | re.MULTILINE)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crates.txt").write_text(world)
    for line in commands.splitlines():
        program, *arguments = line.split()
        assert (program, run(*arguments).code) == ("planner", 0)
        if "--out" in arguments:
            assert (tmp_path / arguments[-1]).exists()
    exec(snippet, {})
    best = run("solve", "crates.txt", "--search", "ucs", "--json").json["cost"]
    assert capsys.readouterr().out.endswith(f"] {best} True\n")


@pytest.mark.slow
def test_the_page_on_heuristics(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "domains" / "fellowship", tmp_path / "domains" / "fellowship")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(blocks("heuristics.md", "python")[0])
    for line in "".join(blocks("heuristics.md", "sh")).splitlines():
        assert run(*shlex.split(line)[1:]).code == 0, line
    for transcript in blocks("heuristics.md", "console"):
        line, shown = transcript.split("\n", 1)
        assert run(*shlex.split(line)[2:]).out.startswith(shown)
