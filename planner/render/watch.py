"""Animates a search in the terminal, for `planner solve --watch`."""

import time
from collections.abc import Sequence
from math import ceil

from rich.console import Console
from rich.live import Live
from rich.text import Text

from planner.language.diagnostics import counted
from planner.model.problem import Problem
from planner.render.story import plan_story
from planner.render.terminal.characters import EXPLORED_WASH
from planner.render.terminal.console import map_for, route_marks
from planner.search.result import Result

_FRAMES, _SECONDS_A_FRAME = 80, 0.05
_FRONTIER_WASH = 0.85
_LINES_BESIDE_THE_MAP = 7


def watch_search(problem: Problem, result: Result, cells: Sequence[int]) -> None:
    """Replays the order of expansion on standard error. If that is no terminal, it gets the last frame only."""
    console, story = Console(stderr=True), plan_story(problem, result.moves)
    view, state, live = map_for(story, console), problem.initial, console.is_interactive
    width, height = (console.width, console.height - _LINES_BESIDE_THE_MAP) if live else (None, None)
    block = view.shrinking(width, height)
    washes: dict[int, float] = {}

    def frame(done: int, with_plan: bool = False) -> Text:
        path, routes = (story.path, route_marks(story, view)) if with_plan else ([], {})
        lines = view.whole(state, view.characters.marks(state, None, path, routes), washes, width, height)
        count = f"expanded {done:,} of {counted(len(cells), 'state')}"
        return Text("\n").join([*lines, view.legend(width), Text(count, "dim")])

    def visit(batch: Sequence[int], wash: float) -> None:
        washes.update({view.corner(cell, block): wash for cell in set(batch)})

    if live:
        stride = max(1, ceil(len(cells) / _FRAMES))
        with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as screen:
            for done in range(0, len(cells), stride):
                due, batch = time.monotonic() + _SECONDS_A_FRAME, cells[done : done + stride]
                visit(batch, _FRONTIER_WASH)
                screen.update(frame(done + len(batch)), refresh=True)
                visit(batch, EXPLORED_WASH)
                time.sleep(max(0, due - time.monotonic()))
    else:
        visit(cells, EXPLORED_WASH)
    console.print(frame(len(cells), with_plan=True), soft_wrap=True)
