"""A game on the interpreter, with a frame for each turn."""

from functools import lru_cache, partial
from typing import Literal, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError
from planner.language.tree import NONE
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import take_turn
from planner.play.hidden import HiddenCells
from planner.play.referee import Referee, TurnOutcome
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


class _InterpretingStepper:
    def __init__(self, problem: Problem) -> None:
        place = problem.domain.game.opponent
        cell = problem.given(place) if place else NONE
        self.state, self.opponent = problem.initial, None if cell == NONE else cell
        self.hidden = HiddenCells(problem)
        self.revealed: list[int] = []  # By the last move.
        self._world = lru_cache(maxsize=64)(partial(with_opponent, masked(problem)))

    def move_agent(self, move: str) -> TurnOutcome:
        turn = take_turn(self._world(self.opponent), self.state, move)
        self.revealed = self.hidden.uncover(self.state, move, self.opponent, turn)
        self.state = turn.state
        return turn.cost, turn.refusal, bool(self.revealed)

    def here(self) -> int:
        return self.state.here

    def is_goal(self) -> bool:
        return self._world(self.opponent).interpreter.is_goal(self.state)

    def place_agent(self, cell: int) -> None:
        self.state = State((cell, *self.state.scalars[1:]), self.state.changes)

    def place_opponent(self, cell: int) -> None:
        self.opponent = cell


class Game:
    """One game on the true map. Agents never hold this; they are given observations of it."""

    def __init__(self, problem: Problem, limit: int | None = None) -> None:
        self.problem = problem
        self.rules = rules = problem.domain.game
        if rules.view is not None and not problem.domain.has_agent:
            hint = "take `view` out of the `game` block, or let a move change `here`"
            title = f"the rules of {problem.domain.name} have a view, but no agent to see it"
            raise InputError(title, hint=hint)
        self.limit = rules.limit if limit is None else limit
        self._stepper = stepper = _InterpretingStepper(problem)
        self._referee = Referee(problem.domain, stepper)
        self.hidden = stepper.hidden
        self.seen: set[int] = set()
        self.frames = [Frame(stepper.state, stepper.opponent, self._look(stepper.here()), (), None, 0, "")]
        self.forfeited = ""  # Why the agent lost by no rule of the game.
        self.evidence = ""
        # By turn, so that a turn which is interrupted before its frame is added leaves no ending behind.
        self._endings = {0: self._ending(0, stepper.is_goal())}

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
        label, stepper = label if label in self.problem.game_moves else NO_MOVE, self._stepper
        cost, refusal, at_goal = self._referee.play(label, opponent_to)
        assert cost is not None
        turns = self.turn + 1
        self._endings[turns] = "lost" if refusal and refusal.lost else self._ending(turns, at_goal)
        seen, revealed = self._look(stepper.here()), tuple(stepper.revealed)
        total, note = self.now.cost + cost, refusal.reason if refusal else ""
        self.frames.append(Frame(stepper.state, stepper.opponent, seen, revealed, label, total, note))

    def resign(self) -> None:
        self._endings[self.turn] = self.status or "stuck"

    def forfeit(self, reason: str, evidence: str = "") -> None:
        self.forfeited, self.evidence = reason, evidence
        self._endings[self.turn] = "lost"

    def _ending(self, turns: int, at_goal: bool) -> Status | None:
        return "won" if at_goal else "move-limit" if turns >= self.limit else None

    def _look(self, here: int) -> tuple[int, ...] | None:
        if self.rules.view is None:
            return None
        row, column = divmod(here, self.problem.columns)
        reach = range(-self.rules.view, self.rules.view + 1)
        cells = (self.problem.cell_at(row + down, column + across) for down in reach for across in reach)
        fresh = tuple(cell for cell in cells if cell != NONE and cell not in self.seen)
        self.seen.update(fresh)
        return fresh
