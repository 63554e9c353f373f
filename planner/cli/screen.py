"""Draws a game in the terminal while it is played. It goes to standard error, beside the result."""

import time
from collections.abc import Callable
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

from planner.language.diagnostics import number_text, printable
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.explorer.belief import Belief
from planner.play.game import Game
from planner.render.terminal import TerminalMap, side_by_side

_GAP, _OTHER_LINES, _TRAIL = 4, 9, 24


class GameScreen:
    """A terminal gets every turn. A file or a pipe gets only the last."""

    def __init__(self, delay: float) -> None:
        self._console = Console(stderr=True)
        self._live = Live(
            console=self._console, auto_refresh=False, redirect_stdout=False, redirect_stderr=False
        )
        self._delay, self._help = delay, ""
        self._maps: dict[str, TerminalMap] = {}
        self._last: Callable[[], Text] = Text

    def __enter__(self) -> Self:
        self._live.start()
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self._live.update(self._last() + Text("" if self._console.is_terminal else "\n"))
        finally:
            self._live.stop()

    def show_game(self, game: Game, *, truth: bool) -> None:
        def draw() -> Text:
            now, trail = game.now, [frame.state.here for frame in game.frames[-_TRAIL:]]
            boards = [("the true map", game.problem, None)] if truth else []
            known = [("what the agent knows", game.hidden.apparent, None if now.seen is None else game.seen)]
            size = self._size(len(boards) + 1)
            panels = [
                (title, self._map(title, problem).lines(now.state, seen, now.opponent, trail, *size))
                for title, problem, seen in [*boards, *known]
            ]
            cost = number_text(game.problem.cost_value(now.cost))
            facts = [f"turn {game.turn}", f"cost {cost}", now.move or "", now.note, game.status or ""]
            return self._page(panels, facts + _carried(game.problem, now.state))

        self._show(draw)

    def show_help(self, help: str) -> None:
        """Changes the text under the board."""
        if help != self._help:
            self._help = help
            self._show(self._last)

    def show_belief(self, belief: Belief) -> None:
        def draw() -> Text:
            title, known = "what the agent knows", belief.known_map
            seen = {known.cell(position) for position, sight in known.appearances.items() if sight}
            lines = self._map(title, belief.problem).lines(belief.state, seen, None, (), *self._size(1))
            return self._page([(title, lines)], _carried(belief.problem, belief.state))

        self._show(draw)

    def _show(self, draw: Callable[[], Text]) -> None:
        self._last = draw
        if self._console.is_terminal:
            self._live.update(draw(), refresh=True)
            time.sleep(self._delay)

    def _map(self, title: str, problem: Problem) -> TerminalMap:
        if title not in self._maps or self._maps[title].problem is not problem:
            self._maps[title] = TerminalMap(problem, unicode=self._console.encoding.startswith("utf"))
        return self._maps[title]

    def _size(self, boards: int) -> tuple[int, int]:
        return (self._console.width - _GAP * (boards - 1)) // boards, self._console.height - _OTHER_LINES

    def _page(self, panels: list[tuple[str, list[Text]]], facts: list[str]) -> Text:
        legend = self._maps[panels[0][0]].legend(self._console.width)
        lines = ["   ".join(filter(None, facts)), *self._help.split("\n")]
        parts = [side_by_side(panels, _GAP), legend, *(Text(printable(line)) for line in lines)]
        return Text("\n").join(filter(None, parts))


def _carried(problem: Problem, state: State) -> list[str]:
    """The variables that are set, the agent's cell aside."""
    carried = []
    for variable, value in zip(problem.domain.scalars[1:], state.scalars[1:], strict=True):
        if variable.type.values or value > 0:
            is_flag = variable.type.kind == "bool"
            carried.append(
                variable.name if is_flag else f"{variable.name} {problem.show(value, variable.type)}"
            )
    return carried
