"""A person as the agent: single keys at a terminal, or a list of moves from anywhere else."""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from planner.language.diagnostics import InputError
from planner.model.problem import Problem
from planner.model.turns import take_turn
from planner.play.agents.controls import controls_for
from planner.play.agents.keyboard import GIVE_UP, Keyboard
from planner.play.observations import FullView, Observation, move_hint
from planner.play.variants import with_opponent


class Human:
    def __init__(self, problem: Problem) -> None:
        self.replanned: list[int] = []
        self.at_terminal = sys.stdin is not None and sys.stdin.isatty()
        self._controls, self._keyboard = controls_for(problem), Keyboard()
        self._show_help: Callable[[str], None] = lambda _: None
        self._moves = moves = list(problem.game_moves)
        self._spellings = {spelt(label): label for spelt in (str.lower, str.upper, str) for label in moves}
        self._word = re.compile(r"[^\s,]" if all(len(label) == 1 for label in moves) else r"[^\s,]+")
        self._written: deque[str] = deque()

    @contextmanager
    def listening(self, show_help: Callable[[str], None]) -> Iterator[None]:
        self._show_help = show_help
        with self._keyboard.listening():
            yield

    def act(self, observation: Observation) -> str | None:
        return self._next_pressed(observation) if self.at_terminal else self._next_written()

    def _next_pressed(self, observation: Observation) -> str | None:
        @cache
        def applies(label: str) -> bool:
            """As far as the player can tell."""
            if not isinstance(observation, FullView):
                return True
            world = with_opponent(observation.problem, observation.opponent)
            return not take_turn(world, observation.state, label).refusal

        while True:
            self._show_help(self._controls.help(applies))
            if (key := self._keyboard.next_key()) in GIVE_UP:
                return None
            if label := self._controls.press(key, applies):
                return label

    def _next_written(self) -> str | None:
        while not self._written:
            if not (line := sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""):
                return None
            self._written += self._word.findall(line)
        if (word := self._written.popleft()) not in self._spellings:
            hint = move_hint(word, self._moves)
            raise InputError(f"{word[:40]!r} is not a move", hint=hint, file="standard input")
        return self._spellings[word]
