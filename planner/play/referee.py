"""The rules of a turn, for `play` and for Gymnasium alike. Each brings a stepper that makes the moves."""

from typing import Generic, Protocol, TypeAlias, TypeVar

from planner.language.domain import Domain
from planner.model.interpreter import Refusal

_Move = TypeVar("_Move", contravariant=True)
# The cost, or None for a wasted turn; why the move did not apply; and a truth value, which each use explains.
TurnOutcome: TypeAlias = tuple[int | None, Refusal | None, bool]


class GameStepper(Protocol[_Move]):
    """Holds the true state of a game."""

    opponent: int | None  # Its cell.

    def move_agent(self, move: _Move) -> TurnOutcome:
        """Makes the move if it applies. The outcome says whether it brought a hidden cell to light."""

    def here(self) -> int: ...
    def is_goal(self) -> bool: ...
    def place_agent(self, cell: int) -> None: ...
    def place_opponent(self, cell: int) -> None: ...


class Referee(Generic[_Move]):
    def __init__(self, domain: Domain, stepper: GameStepper[_Move]) -> None:
        self._stepper, self._trail = stepper, [stepper.here()]
        self._retreat, self._penalty = domain.game.retreat, domain.game.penalty * domain.cost_unit

    def play(self, move: _Move, opponent_to: int | None) -> TurnOutcome:
        """The agent moves, then the opponent, unless the agent is in its way. The outcome says if the goal held."""
        stepper, trail = self._stepper, self._trail
        cost, refusal, revealed = stepper.move_agent(move)
        if refusal is None:
            if (here := stepper.here()) != trail[-1]:
                trail.append(here)
        elif revealed and not refusal.lost:  # A bump throws the agent back along its trail.
            for _ in range(min(self._retreat, len(trail) - 1)):
                if trail[-2] != stepper.opponent:
                    trail.pop()
            stepper.place_agent(trail[-1])
            cost = self._penalty
        at_goal = stepper.is_goal()
        if opponent_to is not None and opponent_to not in (trail[-1], stepper.opponent):
            stepper.place_opponent(opponent_to)
            at_goal = at_goal or stepper.is_goal()  # Its step comes too late to undo a win.
        return cost, refusal, at_goal
