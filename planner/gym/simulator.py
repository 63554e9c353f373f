"""One level, set up on the compiled core: what an action does, and which apply."""

from collections.abc import Sequence
from copy import copy
from typing import TypeAlias

from planner.gym.oracle import Advice, Oracle
from planner.language.tree import NONE, Symbol
from planner.machine.stepper import APPLIED, UNNAMED, Numbering, Stepper
from planner.model.interpreter import Refusal
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import Turn, take_turn
from planner.play.game import NO_MOVE
from planner.play.hidden import HiddenCells
from planner.play.opponents import Opponent, make_opponent
from planner.play.referee import Referee, TurnOutcome
from planner.play.variants import masked, with_opponent

# By the core's number for a reason, what the interpreter said of it. Levels with the same rules share one.
Refusals: TypeAlias = dict[int, Refusal]
_NO_SUCH_MOVE = APPLIED - 1  # The reason of an action that stands for no move.


class LevelSimulator:
    """For a level on which nothing is hidden and only the agent moves."""

    can_change_alone = False  # Whether a move that does not apply now may apply later.
    _inputs: frozenset[Symbol] = frozenset()  # The values of the map that change during an episode.

    def __init__(
        self, problem: Problem, labels: Sequence[str], numbering: Numbering, refusals: Refusals
    ) -> None:
        self.problem, self.labels, self._refusals = problem, labels, refusals
        self.truth = self.apparent = Stepper(problem, labels, numbering, self._inputs)
        self._oracle = Oracle(problem)

    def reset(self, state: State, seed: int) -> None:
        self.truth.restore(state)

    def play(self, action: int) -> TurnOutcome:
        """The outcome says whether the goal holds."""
        machine = self.truth.machine
        move = machine.move_for(action)
        reason = _NO_SUCH_MOVE if move is None else machine.attempt(move)
        if reason == APPLIED:
            machine.commit()
            return machine.cost, None, machine.is_goal()
        return None, self._refusal(move, reason), machine.is_goal()

    def advise(self, time_limit: float | None, memory_limit: float | None) -> Advice:
        if self._oracle.problem is not self.truth.problem:
            self._oracle = Oracle(self.truth.problem)
        move, cost = self._oracle.advise(self.truth.state, time_limit, memory_limit)
        action = None if move is None else self.truth.machine.action_numbers()[self.labels.index(move)]
        return Advice(action, move, cost)

    def _refusal(self, move: int | None, reason: int) -> Refusal:
        refusal = self._refusals.get(reason) or self._turn(move).refusal
        assert refusal, "the core and the interpreter disagree on a move"
        if reason != UNNAMED:
            self._refusals[reason] = refusal
        return refusal

    def _turn(self, move: int | None) -> Turn:
        return take_turn(self.truth.problem, self.truth.state, NO_MOVE if move is None else self.labels[move])


class GameSimulator(LevelSimulator):
    """The `GameStepper` on the compiled core. A second stepper has the map as it appears to the agent."""

    def __init__(
        self, problem: Problem, labels: Sequence[str], numbering: Numbering, refusals: Refusals, opponent: str
    ) -> None:
        self._rules, self._opponent_name = problem.domain.game, opponent
        place = self._rules.opponent
        self._first_cell = problem.given(place) if place and opponent != "still" else NONE
        self.can_change_alone = self._first_cell != NONE
        self._inputs = frozenset([*self._rules.hidden, *([place] if place and self.can_change_alone else [])])
        super().__init__(problem, labels, numbering, refusals)
        self._hidden_at_first = HiddenCells(problem)
        if self._hidden_at_first.cells:
            self.apparent = Stepper(self._hidden_at_first.apparent, labels, numbering, self._inputs)
        self._unchecked = masked(problem) if self.can_change_alone else problem
        self._worlds: dict[tuple[Problem, int | None], Problem] = {}
        self._here = self.truth.tables[problem.domain.here]
        self._policy: Opponent | None = None

    def reset(self, state: State, seed: int) -> None:
        self._hidden = copy(self._hidden_at_first)
        self._hidden.cells = set(self._hidden.cells)
        self._worlds.clear()
        if self.can_change_alone:
            self._policy = make_opponent(self.problem, self._opponent_name, seed)
        self.place_opponent(self._first_cell if self.can_change_alone else None)
        self._restore(state)
        self._referee, self._turns = Referee(self.problem.domain, self), 0

    def play(self, action: int) -> TurnOutcome:
        opponent_to = None
        if self._policy and self.opponent is not None:
            opponent_to = self._policy(self._turns, self.opponent, self._here[0])
            self._turns += 1
        return self._referee.play(action, opponent_to)

    def move_agent(self, move: int) -> TurnOutcome:
        """Takes an action's number. Surprises other than the usual one are left to the interpreter."""
        real, expected = self.truth.machine, self.apparent.machine
        number = real.move_for(move)
        if number is None:
            return None, self._refusal(number, _NO_SUCH_MOVE), False
        reason, revealed = real.attempt(number), False
        if expected is not real and not (self.apparent.is_adaptable and self._is_as_expected(number, reason)):
            revealed = self.apparent.is_adaptable and self._reveal_target(number, reason)
            if not revealed:
                return self._interpret(number)
        if reason != APPLIED:
            return None, self._refusal(number, reason), revealed
        real.commit()
        expected.commit()
        return real.cost, None, False

    def here(self) -> int:
        return self._here[0]

    def is_goal(self) -> bool:
        return self.truth.machine.is_goal()

    def place_agent(self, cell: int) -> None:
        self._here[0] = self.apparent.tables[self.problem.domain.here][0] = cell

    def place_opponent(self, cell: int | None) -> None:
        self.opponent = cell
        self.truth.adopt(self._world(self._unchecked))
        if self.apparent is not self.truth:
            self.apparent.adopt(self._world(self._hidden.apparent))

    def _is_as_expected(self, move: int, reason: int) -> bool:
        expected = self.apparent.machine
        if expected.attempt(move) != reason:
            return False
        return reason != APPLIED or expected.agrees_with(self.truth.machine)

    def _reveal_target(self, move: int, reason: int) -> bool:
        """The usual surprise: the cell that the move seemed to lead to is hidden, and stops it."""
        expected = self.apparent.machine
        if self.can_change_alone or reason == APPLIED or expected.attempt(move) != APPLIED:
            return False
        target = expected.first_value()  # Of `here`.
        if target not in self._hidden.cells:
            return False
        for field in self._rules.hidden:
            self.apparent.tables[field][target] = self.truth.tables[field][target]
        if not self._is_as_expected(move, reason):
            return False
        self._hidden.cells.remove(target)
        return True

    def _interpret(self, move: int) -> TurnOutcome:
        turn = self._turn(move)
        if self.apparent.is_adaptable and not self.can_change_alone:
            # `_reveal_target` left it stale.
            self._hidden.apparent = masked(self.problem, self._hidden.cells)
            self._worlds.clear()
        revealed = self._hidden.uncover(self.truth.state, self.labels[move], self.opponent, turn)
        self.place_opponent(self.opponent)  # This also shows the steppers what was revealed.
        self._restore(turn.state)
        return None if turn.refusal else turn.cost, turn.refusal, bool(revealed)

    def _restore(self, state: State) -> None:
        self.truth.restore(state)
        self.apparent.restore(state)

    def _world(self, problem: Problem) -> Problem:
        key = problem, self.opponent
        if key not in self._worlds:
            self._worlds[key] = with_opponent(*key)
        return self._worlds[key]
