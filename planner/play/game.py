"""The referee: what one turn does to the true state."""

from functools import lru_cache, partial
from typing import Literal, NamedTuple, TypeAlias

from planner.language.tree import NONE
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import take_turn
from planner.play.hidden import HiddenCells
from planner.play.variants import masked, with_opponent

Status: TypeAlias = Literal["won", "lost", "stuck", "move-limit"]
NO_MOVE = "?"  # Stands for an answer that is none of the domain's moves.


class Frame(NamedTuple):
    """The game after one turn, or before the first."""

    state: State
    opponent: int | None  # Its cell.
    seen: tuple[int, ...] | None  # Cells in view for the first time. None if the rules have no `view`.
    revealed: tuple[int, ...]  # Cells whose hidden fields this turn brought to light.
    move: str | None  # None before the first turn.
    cost: int  # So far, in the domain's `cost_unit`.
    note: str  # Why the move failed, if it did.


class Game:
    """One game on the true map. Agents never hold this; they are given observations of it."""

    def __init__(self, problem: Problem, limit: int | None = None) -> None:
        self.problem = problem
        self.rules = rules = problem.domain.game
        self.limit = rules.limit if limit is None else limit
        self.hidden = HiddenCells(problem)
        self.seen: set[int] = set()
        self._trail = [problem.start]
        self._world = lru_cache(maxsize=64)(partial(with_opponent, masked(problem)))
        opponent = problem.given(rules.opponent) if rules.opponent else NONE
        first = Frame(problem.initial, None if opponent == NONE else opponent, None, (), None, 0, "")
        self.frames = [first._replace(seen=self._look(problem.start))]
        self.status: Status | None = None
        self._judge()

    @property
    def now(self) -> Frame:
        return self.frames[-1]

    @property
    def turn(self) -> int:
        """The turn about to be played, counting from 0."""
        return len(self.frames) - 1

    def play(self, label: str, opponent_to: int | None = None) -> None:
        """Plays one turn: the agent moves, then the opponent, unless the agent is now in its way."""
        before, opponent = self.now.state, self.now.opponent
        label = label if label in self.problem.domain.game_moves else NO_MOVE
        state, cost, refusal = turn = take_turn(self._world(opponent), before, label)
        revealed = self.hidden.uncover(before, label, opponent, turn)
        if turn.lost:
            self.status = "lost"
        elif refusal and revealed:
            state, cost = self._thrown_back(state, opponent), cost * self.rules.penalty
        elif state.here != self._trail[-1]:
            self._trail.append(state.here)
        if opponent_to is not None and opponent_to != state.here:
            if self.status is None and self._is_goal(state, opponent):
                self.status = "won"  # Its step comes too late to matter.
            opponent = opponent_to
        note = refusal.reason if refusal else ""
        seen, total = self._look(state.here), self.now.cost + cost
        self.frames.append(Frame(state, opponent, seen, tuple(revealed), label, total, note))
        self._judge()

    def resign(self) -> None:
        self.status = self.status or "stuck"

    def _judge(self) -> None:
        if self.status is None and self._is_goal(self.now.state, self.now.opponent):
            self.status = "won"
        if self.status is None and self.turn >= self.limit:
            self.status = "move-limit"

    def _is_goal(self, state: State, opponent: int | None) -> bool:
        return self._world(opponent).interpreter.is_goal(state)

    def _thrown_back(self, state: State, opponent: int | None) -> State:
        for _ in range(min(self.rules.retreat, len(self._trail) - 1)):
            if self._trail[-2] == opponent:
                break
            self._trail.pop()
        return State((self._trail[-1], *state.scalars[1:]), state.changes)

    def _look(self, here: int) -> tuple[int, ...] | None:
        if self.rules.view is None:
            return None
        row, column = divmod(here, self.problem.columns)
        reach = range(-self.rules.view, self.rules.view + 1)
        cells = (self.problem.cell_at(row + down, column + across) for down in reach for across in reach)
        fresh = tuple(cell for cell in cells if cell != NONE and cell not in self.seen)
        self.seen.update(fresh)
        return fresh
