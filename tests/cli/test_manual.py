"""The examples in the README and in the pages on the command line, batches and Python."""

import shlex
import shutil

import pytest
from helpers.command_line import DETOUR, run, written
from helpers.manual import blocks, commands, fences, page
from helpers.support import ROOT

from planner.cli import COMMANDS, command_parser


@pytest.mark.parametrize("line", commands("cli.md") + commands("batch.md"))
def test_a_command_runs(line, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "domains", tmp_path / "domains")
    monkeypatch.chdir(tmp_path)
    program, *arguments = shlex.split(line)
    outcome = run(*arguments)
    assert (program, outcome.code) == ("planner", 0), outcome.err


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_in_a_commands_help_runs(name, tmp_path, monkeypatch):
    program, command, *arguments = shlex.split(run(name, "--help").out.partition("\nexample:\n")[2])
    assert (program, command) == ("planner", name)
    if name in ("serve", "studio", "check"):  # They would wait for a client, or start another planner.
        assert command_parser(name).parse_args(arguments).map == "map.txt"
        return
    monkeypatch.chdir(tmp_path)
    for file, text in {"map.txt": DETOUR, "maps/map.txt": DETOUR, "plans/map.txt": "DRRRU"}.items():
        written(tmp_path, file, text)
    assert run(command, *arguments).code == 0


def test_the_example_in_the_overview_runs():
    first, second = run("--help").out.partition("\nexample:\n")[2].split("\n")[0].split("|")
    assert run(*second.split()[1:], stdin=run(*first.split()[1:]).out).code == 0


def test_the_output_shown_is_real():
    assert run("solve", "a.txt", "--json").out == blocks("cli.md", "json")[0]


@pytest.mark.parametrize("example", blocks("python.md", "python"), ids=lambda _: "")
def test_a_python_example_holds(example, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(example, {})


def test_the_readme_world_runs(tmp_path, monkeypatch, capsys):
    section = page("../README.md").split("## A world in one file")[1].split("\n## ")[0]
    world, console, script, snippet = (fence.text for fence in fences(section))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crates.txt").write_text(world)
    command, plan, summary = console.splitlines()
    solved = run(*command.split()[2:])
    assert (solved.out, solved.err.split(" in ")[0]) == (f"{plan}\n", summary.split(" in ")[0])
    for line in script.splitlines():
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
    for line in commands("heuristics.md"):
        assert run(*shlex.split(line)[1:]).code == 0, line
    for transcript in blocks("heuristics.md", "console"):
        line, shown = transcript.split("\n", 1)
        assert run(*shlex.split(line)[2:]).out.startswith(shown)
