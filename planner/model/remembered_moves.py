"""Replays the plans of a family whose whole state is one cell, running each move only once on each cell."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from planner.model.problem import Problem

_FEWEST_PLANS = 100  # Fewer seldom cross each other's paths.
_MOST_BYTES = 16 << 20
_MOST_EFFECTS = 256  # One byte tells them apart.

Effect: TypeAlias = tuple[int, int]  # What a move adds to the cell's number, and its cost.


class RememberedMoves:
    """Holds only what the interpreter has answered, so a replay stays independent of the search."""

    def __init__(self, problem: Problem) -> None:
        self._effects: list[Effect] = [(0, 0)] * _MOST_EFFECTS
        self._number_of: dict[Effect, int] = {}
        self._unused = iter(range(1, _MOST_EFFECTS))
        # By move and cell. 0 stands for an effect that is not known.
        self._numbers = {label: bytearray(problem.rows * problem.columns) for label in problem.game_moves}

    @staticmethod
    def suit(problem: Problem) -> bool:
        domain = problem.domain
        return (
            problem.family.size >= _FEWEST_PLANS
            and len(problem.game_moves) * problem.rows * problem.columns <= _MOST_BYTES
            and domain.has_agent
            and len(domain.scalars) == 1
            and not any(variable.changes and variable.index for variable in domain.tables)
        )

    def follow(self, labels: Iterable[str], cell: int, run: Callable[[int, str], Effect]) -> tuple[int, int]:
        """The last cell and the total cost. `run(cell, label)` raises if the move does not apply."""
        effects, numbers, total = self._effects, self._numbers, 0
        for label in labels:
            if number := numbers[label][cell]:
                jump, cost = effects[number]
            else:
                jump, cost = effect = run(cell, label)
                numbers[label][cell] = self._number_of.get(effect) or self._new_number(effect)
            cell += jump
            total += cost
        return cell, total

    def _new_number(self, effect: Effect) -> int:
        """0 once the numbers have run out."""
        if number := next(self._unused, 0):
            self._effects[number] = effect
            self._number_of[effect] = number
        return number
