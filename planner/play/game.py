"""The referee: what one turn does to the true state."""

from functools import lru_cache, partial
from typing import Literal, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError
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
        if rules.view is not None and not problem.domain.has_agent:
            hint = "take `view` out of the `game` block, or let a move change `here`"
            raise InputError(
                f"the rules of {problem.domain.name} have a view, but no agent to see it", hint=hint
            )
        self.limit = rules.limit if limit is None else limit
        self.hidden = HiddenCells(problem)
        self.seen: set[int] = set()
        self._trail = [problem.initial.here]
        self._world = lru_cache(maxsize=64)(partial(with_opponent, masked(problem)))
        opponent = problem.given(rules.opponent) if rules.opponent else NONE
        first = Frame(problem.initial, None if opponent == NONE else opponent, None, (), None, 0, "")
        self.frames = [first._replace(seen=self._look(problem.initial.here))]
        self.forfeited = ""  # Why the agent lost by no rule of the game.
        self.evidence = ""
        # By turn, so that a turn which is interrupted before its frame is added leaves no ending behind.
        self._endings = {0: self._ending(0, problem.initial, first.opponent)}

    @property
    def status(self) -> Status | None:
        """None while the game goes on."""
        return self._endings[self.turn]

    @property
    def reason(self) -> str:
        """Why the game was lost, if it was."""
        return (self.forfeited or self.now.note) if self.status == "lost" else ""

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
        label = label if label in self.problem.game_moves else NO_MOVE
        state, cost, refusal = turn = take_turn(self._world(opponent), before, label)
        revealed = self.hidden.uncover(before, label, opponent, turn)
        if refusal and revealed and not turn.lost:
            state, cost = self._thrown_back(state, opponent), cost * self.rules.penalty
        elif state.here != self._trail[-1]:
            self._trail.append(state.here)
        ending: Status | None = "lost" if turn.lost else None
        if opponent_to is not None and opponent_to != state.here:
            if ending is None and self._is_goal(state, opponent):
                ending = "won"  # Its step comes too late to matter.
            opponent = opponent_to
        self._endings[self.turn + 1] = ending or self._ending(self.turn + 1, state, opponent)
        seen, total, note = self._look(state.here), self.now.cost + cost, refusal.reason if refusal else ""
        self.frames.append(Frame(state, opponent, seen, tuple(revealed), label, total, note))

    def resign(self) -> None:
        self._endings[self.turn] = self.status or "stuck"

    def forfeit(self, reason: str, evidence: str = "") -> None:
        self.forfeited, self.evidence = reason, evidence
        self._endings[self.turn] = "lost"

    def _ending(self, turns: int, state: State, opponent: int | None) -> Status | None:
        if self._is_goal(state, opponent):
            return "won"
        return "move-limit" if turns >= self.limit else None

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
