"""Every example and command of the tutorial and the reference runs, and prints what the page shows.

A fence marked `file=NAME` writes or patches that file, `console` and `sh` run commands, and `rules` is a
fragment for the reference's first world.
"""

import re
import shlex
from importlib.util import find_spec

import pytest
from helpers import manual
from helpers.manual import blocks, fences
from helpers.search_support import Compiled
from helpers.support import ROOT
from helpers.worlds import World, cheapest

from planner.cli import main
from planner.language.scope import RESERVED
from planner.loading import load

DOCS = ROOT / "docs"


def patched(text, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert text.count(old) == 1, hunk
        text = text.replace(old, new)
    return text


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, and gives its exit code and what it printed."""

    def run(command):
        program, *arguments = shlex.split(command)
        assert program == "planner"
        monkeypatch.chdir(ROOT if "docs/" in command else tmp_path)
        code = main(arguments)
        out, err = capsys.readouterr()
        return code, out or err

    return run


@pytest.mark.slow
@pytest.mark.parametrize("page", ["tutorial.md", "language.md"])
def test_the_page_is_true(page, tmp_path, run):
    for kind, name, text in fences(manual.page(page)):
        if name:
            file = tmp_path / name
            file.write_text(patched(file.read_text("utf-8"), text) if kind == "diff" else text, "utf-8")
        elif kind == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
                _, printed = run(command)
                assert printed.startswith(shown[:-4]) if shown.endswith("...\n") else printed == shown, (
                    printed
                )
        elif kind == "sh":
            for command in text.splitlines():
                if " check " not in command or find_spec("up_fast_downward"):
                    code, printed = run(command)
                    assert code == 0, printed
        else:
            assert kind == "rules"


@pytest.mark.parametrize("fragment", blocks("language.md", "rules"))
def test_a_fragment_of_the_reference_fits_its_first_world(fragment):
    rules, map = fences(manual.page("language.md"))[0].text.split("\nmap\n")
    problem = World(rules + fragment, "map\n" + map).problem()
    assert Compiled(problem).task.labels and cheapest(problem)


def test_the_reference_lists_the_reserved_words():
    assert f"`{' '.join(sorted(RESERVED))}`" in (DOCS / "language.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "cost"), [("keys", 67), ("ice", 13), ("teleports", 26), ("cart", 27), ("theseus", 16)]
)
def test_an_example_world_is_short_and_has_its_known_cost(name, cost):
    assert len((DOCS / "examples" / f"{name}.rules").read_text("utf-8").splitlines()) < 40
    assert cheapest(load(DOCS / "examples" / f"{name}.txt")) == cost
