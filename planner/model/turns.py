"""What a move does in a game, where one that does not apply is no error."""

from typing import NamedTuple

from planner.model.interpreter import Refusal, Step
from planner.model.problem import Problem
from planner.model.state import State


class Turn(NamedTuple):
    """The state after one turn, and its cost in the domain's `cost_unit`."""

    state: State
    cost: int
    refusal: Refusal | None = None  # Why the move did not apply.

    @property
    def lost(self) -> bool:
        return self.refusal is not None and self.refusal.lost


def take_turn(problem: Problem, state: State, label: str) -> Turn:
    """A move that does not apply, or a word that is no move, wastes the turn: nothing changes, and it costs 1."""
    is_move = label in problem.game_moves
    outcome = problem.interpreter.apply(state, label) if is_move else Refusal("that is not a move", None)
    if isinstance(outcome, Step):
        return Turn(outcome.state, outcome.cost)
    return Turn(state, problem.domain.cost_unit, outcome)
