"""One level, set up on the compiled core: what an action does, which apply, and what is seen."""

from copy import copy
from typing import NamedTuple

from planner.gym.actions import ActionNumbers
from planner.gym.oracle import Advice, Oracle
from planner.gym.planes import Picture
from planner.language.tree import NONE, Symbol
from planner.model.interpreter import Refusal
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import Turn, take_turn
from planner.play.game import NO_MOVE
from planner.play.hidden import HiddenCells
from planner.play.opponents import Opponent, make_opponent
from planner.play.variants import masked, with_opponent
from planner.search.stepper import APPLIED, UNNAMED, Stepper

_NO_SUCH_MOVE = APPLIED - 1  # The reason of an action that stands for no move.


class Setting(NamedTuple):
    """What all the levels of an environment share."""

    actions: ActionNumbers
    shape: tuple[int, int]
    view: bool
    opponent: str
    refusals: dict[int, Refusal]  # By the core's number for a reason, what the interpreter said of it.


class Referee:
    """For a level on which nothing is hidden and only the agent moves."""

    can_change_alone = False  # Whether a move that does not apply now may apply later.

    def __init__(self, problem: Problem, setting: Setting, inputs: frozenset[Symbol] = frozenset()) -> None:
        self.problem, self._setting = problem, setting
        self.labels = list(setting.actions.moves_of(problem))
        self._numbering = setting.actions.numbering(problem)
        self.truth = Stepper(problem, self.labels, self._numbering, inputs)
        self.apparent = self._apparent(inputs)
        self.picture = Picture(self.apparent.problem, self.apparent.tables, setting.shape, setting.view)
        self._oracle = Oracle(problem)

    def reset(self, state: State, seed: int) -> None:
        self.truth.restore(state)

    def play(self, action: int) -> tuple[int | None, Refusal | None, bool]:
        """Returns the cost, or None for a wasted turn; why the move did not apply; and whether the goal holds."""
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
        return self._oracle.advise(self.truth.state, self._action_for, time_limit, memory_limit)

    def _action_for(self, label: str) -> int:
        return self.truth.machine.action_numbers()[self.labels.index(label)]

    def _apparent(self, inputs: frozenset[Symbol]) -> Stepper:
        return self.truth

    def _refusal(self, move: int | None, reason: int) -> Refusal:
        refusal = self._setting.refusals.get(reason) or self._turn(move).refusal
        assert refusal, "the core and the interpreter disagree on a move"
        if reason != UNNAMED:
            self._setting.refusals[reason] = refusal
        return refusal

    def _turn(self, move: int | None) -> Turn:
        return take_turn(self.truth.problem, self.truth.state, NO_MOVE if move is None else self.labels[move])


class GameReferee(Referee):
    """Plays turns as `play.game.Game` does. A second stepper has the map as it appears to the agent."""

    def __init__(self, problem: Problem, setting: Setting) -> None:
        self._rules = rules = problem.domain.game
        self._hidden_at_first = self._hidden = HiddenCells(problem)
        self._first_cell = problem.given(rules.opponent) if rules.opponent else NONE
        self.can_change_alone = setting.opponent != "still" and self._first_cell != NONE
        moving = [rules.opponent] if rules.opponent and self.can_change_alone else []
        super().__init__(problem, setting, frozenset([*rules.hidden, *moving]))
        self._unchecked = masked(problem) if moving else problem
        self._worlds: dict[tuple[Problem, int | None], Problem] = {}
        self._opponent: Opponent | None = None
        self._cell: int | None = None
        self._here = self.truth.tables[problem.domain.here]
        self._trail: list[int] = []
        self._turns = 0

    def reset(self, state: State, seed: int) -> None:
        self._hidden = copy(self._hidden_at_first)
        self._hidden.cells = set(self._hidden.cells)
        self._worlds.clear()
        if self.can_change_alone:
            self._opponent = make_opponent(self.problem, self._setting.opponent, seed)
        self._move_opponent(self._first_cell if self.can_change_alone else None)
        self._restore(state)
        self._trail, self._turns = [state.here], 0

    def play(self, action: int) -> tuple[int | None, Refusal | None, bool]:
        target = None
        if self._opponent and self._cell is not None:
            target = self._opponent(self._turns, self._cell, self._here[0])
        self._turns += 1
        cost, refusal = self._move_agent(self.truth.machine.move_for(action))
        won = self.truth.machine.is_goal()
        if target not in (None, self._cell, self._here[0]):
            self._move_opponent(target)
            won = won or self.truth.machine.is_goal()
        return cost, refusal, won

    def _apparent(self, inputs: frozenset[Symbol]) -> Stepper:
        if not self._hidden.cells:
            return self.truth
        return Stepper(self._hidden.apparent, self.labels, self._numbering, inputs)

    def _move_agent(self, move: int | None) -> tuple[int | None, Refusal | None]:
        if move is None:
            return None, self._refusal(move, _NO_SUCH_MOVE)
        real, expected = self.truth.machine, self.apparent.machine
        reason, is_bump = real.attempt(move), False
        if expected is not real:
            if not self.apparent.is_adaptable:
                return self._interpret(move)
            if not self._is_as_expected(move, reason) and not (is_bump := self._reveal_aim(move, reason)):
                return self._interpret(move)
        if reason == APPLIED:
            real.commit()
            expected.commit()
            self._extend_trail()
            return real.cost, None
        refusal = self._refusal(move, reason)
        return self._throw_back() if is_bump and not refusal.lost else None, refusal

    def _is_as_expected(self, move: int, reason: int) -> bool:
        expected = self.apparent.machine
        return expected.attempt(move) == reason and (
            reason != APPLIED or expected.agrees_with(self.truth.machine)
        )

    def _reveal_aim(self, move: int, reason: int) -> bool:
        """The usual surprise: the cell that the move seemed to lead to is hidden, and stops it."""
        expected = self.apparent.machine
        if self.can_change_alone or reason == APPLIED or expected.attempt(move) != APPLIED:
            return False
        aim = expected.first_value()  # Of `here`.
        if aim not in self._hidden.cells:
            return False
        for field in self._rules.hidden:
            self.apparent.tables[field][aim] = self.truth.tables[field][aim]
        if not self._is_as_expected(move, reason):
            return False
        self._hidden.cells.remove(aim)
        return True

    def _interpret(self, move: int) -> tuple[int | None, Refusal | None]:
        turn = self._turn(move)
        if self.apparent.is_adaptable and not self.can_change_alone:  # Then `_reveal_aim` may be ahead of it.
            self._hidden.apparent = masked(self.problem, self._hidden.cells)
            self._worlds.clear()
        revealed = self._hidden.uncover(self.truth.state, self.labels[move], self._cell, turn)
        self._move_opponent(self._cell)
        self._restore(turn.state)
        if turn.refusal:
            return self._throw_back() if revealed and not turn.lost else None, turn.refusal
        self._extend_trail()
        return turn.cost, None

    def _throw_back(self) -> int:
        """Returns what the bump costs."""
        for _ in range(min(self._rules.retreat, len(self._trail) - 1)):
            if self._trail[-2] != self._cell:
                self._trail.pop()
        self._here[0] = self.apparent.tables[self.problem.domain.here][0] = self._trail[-1]
        return self.problem.domain.cost_unit * self._rules.penalty

    def _extend_trail(self) -> None:
        if self._here[0] != self._trail[-1]:
            self._trail.append(self._here[0])

    def _restore(self, state: State) -> None:
        self.truth.restore(state)
        self.apparent.restore(state)

    def _move_opponent(self, cell: int | None) -> None:
        self._cell = cell
        self.truth.adopt(self._world(self._unchecked, cell))
        if self.apparent is not self.truth:
            self.apparent.adopt(self._world(self._hidden.apparent, cell))

    def _world(self, problem: Problem, cell: int | None) -> Problem:
        if (problem, cell) not in self._worlds:
            self._worlds[problem, cell] = with_opponent(problem, cell)
        return self._worlds[problem, cell]


def referee_for(problem: Problem, setting: Setting) -> Referee:
    is_game = setting.view and (problem.domain.game.hidden or setting.opponent != "still")
    return GameReferee(problem, setting) if is_game else Referee(problem, setting)
