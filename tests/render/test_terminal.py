"""Drawing in the terminal."""

import io
import re

import pytest
from helpers.render_worlds import NAMES, YARD, example, styled, world
from rich.console import Console

from planner import loads, solve
from planner.render import watch
from planner.render.story import plan_story
from planner.render.terminal import TerminalMap, side_by_side
from planner.render.terminal.console import story_text
from planner.search import trace

COLOUR = re.compile(r"\x1b\[[\d;]*[34]8;")


def console(terminal=False, width=80, encoding="utf-8", **environment):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    variables = {"TERM": "xterm-256color"} | environment
    return Console(file=file, force_terminal=terminal, width=width, height=30, _environ=variables)


def plain(lines):
    return [line.plain for line in lines]


def test_the_forest_has_its_hero_and_its_stars():
    story = plan_story(loads("..T\nS|A\n", domain="forest"), "URR")
    lines = story_text(story, console()).split("\n")
    assert lines[1:5] == ["3 moves, cost 3", "", " *  *  T", "o_o |  A"]
    assert "* route" in lines[6] and "A animal" in lines[6]


def test_zones_show_without_colour_and_are_in_the_legend():
    text = story_text(plan_story(example("fellowship"), None), console())
    assert ": O : : · · : ·" in text and ": orc's zone" in text


def test_colour_goes_only_to_a_terminal_that_wants_it():
    story = plan_story(example("maze"), ["E"])
    assert COLOUR.search(story_text(story, console(terminal=True)))
    assert not COLOUR.search(story_text(story, console(terminal=True, NO_COLOR="1")))
    assert "\x1b" not in story_text(story, console())


def test_a_terminal_without_unicode_gets_ascii(tmp_path):
    story = plan_story(world(tmp_path, YARD, "S..\n..X\n"), "RDR")
    assert "@ v .\n. > X" in story_text(story, console(encoding="ascii"))


def test_a_wide_map_is_shrunk_for_a_terminal_and_whole_in_a_pipe(tmp_path):
    story = plan_story(world(tmp_path, YARD, "S" + "." * 198 + "X\n"), "R" * 199)
    shrunk = re.sub(r"\x1b\[[\d;]*m", "", story_text(story, console(terminal=True))).split("\n")
    assert "5 by 5 cells" in shrunk[1] and shrunk[3] == "@ " + "→ " * 38 + "X "
    assert story_text(story, console()).split("\n")[3] == "@ " + "→ " * 198 + "X"


@pytest.mark.parametrize("name", NAMES)
def test_lines_have_one_width(name):
    problem = example(name)
    story = plan_story(problem, solve(problem).moves)
    lines = TerminalMap(problem).lines(story.frames[-1].state, path=story.path)
    assert len(lines) == problem.rows and len({line.cell_len for line in lines}) == 1


def test_wide_symbols_keep_the_columns_straight_and_escapes_are_dropped(tmp_path):
    problem = world(tmp_path, styled('fence: symbol "🌲"', 'mud: symbol "\x1bc"'), "S#~\n..X\n")
    assert plain(TerminalMap(problem).lines(problem.initial)) == ["@ 🌲 c", "· · X "]


def test_fog_the_opponent_and_a_path():
    problem = loads("F.#.\n.E.H\n", domain="maze")
    state = problem.interpreter.replay(["E"]).state
    lines = TerminalMap(problem).lines(state, known={0, 1, 4, 5, 6}, opponent=6, path=[0, 1])
    assert plain(lines) == ["F @ ? ? ", "· · E ? "]


def test_a_window_follows_the_agent_and_windows_go_side_by_side(tmp_path):
    problem = world(tmp_path, YARD, "X......\n.......\n....#S.\n")
    lines = TerminalMap(problem).lines(problem.initial, width=6, height=2)
    assert plain(lines) == ["· · · ", "# @ · "]
    both = side_by_side([("one", lines), ("two", lines[1:])], gap=2)
    assert [line.rstrip() for line in both.plain.split("\n")] == ["one     two", "· · ·   # @ ·", "# @ ·"]


@pytest.mark.parametrize("terminal", [True, False])
def test_watching_animates_only_on_a_terminal(monkeypatch, terminal):
    screen = console(terminal)
    monkeypatch.setattr(watch, "Console", lambda stderr: screen)
    monkeypatch.setattr(watch.time, "sleep", lambda seconds: None)
    problem = loads("...\nS.T\n", domain="forest")
    result, cells = trace(problem, search="ucs")
    watch.watch_search(problem, result, cells)
    screen.file.seek(0)
    text = screen.file.read()
    counts = set(map(int, re.findall(r"expanded (\d+) of", text)))
    assert counts == (set(range(1, len(cells) + 1)) if terminal else {len(cells)})
    assert "•" in text and "*" in text
