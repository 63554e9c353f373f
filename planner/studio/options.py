"""The moves of a state, each with where it starts, which way it goes and where it lands."""

import math
from functools import cached_property

from planner.analysis.move_geometry import front_of, geometry_of, heading, offset_between, travel
from planner.language.tree import NONE
from planner.model.interpreter import Refusal, Step
from planner.model.problem import Problem
from planner.model.state import State

SAME_WAY = math.radians(46)  # The widest angle between two directions that count as one.


class Option:
    """One move in one state. It is only tried when that is needed."""

    def __init__(self, problem: Problem, state: State, label: str) -> None:
        self.problem, self.state, self.label = problem, state, label
        self.move = problem.moves[label]
        self.geometry = geometry_of(problem, state, self.move)

    @cached_property
    def outcome(self) -> Step | Refusal:
        return self.problem.interpreter.apply(self.state, self.label)

    @property
    def applies(self) -> bool:
        return isinstance(self.outcome, Step)

    @cached_property
    def travel(self) -> tuple[int, int] | None:
        step = self.outcome
        return travel(self.problem, self.geometry, self.state, step.state) if isinstance(step, Step) else None

    @property
    def offset(self) -> tuple[int, int] | None:
        """The rows and columns that it goes, or would go. A move that only turns goes the way that it turns."""
        problem, direction = self.problem, self.geometry.direction
        gone = offset_between(problem, *self.travel) if self.travel else None
        if direction != NONE:
            way = problem.domain.offsets[direction]
            return gone if gone and angle(gone, way) < SAME_WAY else way  # Not so after a teleport.
        return gone if self.turns_to == NONE else problem.domain.offsets[self.turns_to]

    @property
    def turns_to(self) -> int:
        """The agent's new heading, if the move only turns it. Otherwise `NONE`."""
        if self.travel or not isinstance(self.outcome, Step):
            return NONE
        after = heading(self.problem, self.outcome.state)
        return NONE if after == heading(self.problem, self.state) else after

    @property
    def arrow(self) -> tuple[int, int] | None:
        """The cells that the front of its subject goes from and to."""
        if not self.travel:
            return None
        source, target = self.travel
        way = offset_between(self.problem, source, target)
        front = front_of(self.problem, self.geometry.subject or (source,), *way)
        return front, front + target - source

    @property
    def landing(self) -> list[int]:
        """The cells on which a tap means this move, once its subject is chosen."""
        if self.geometry.target != NONE:
            return [self.geometry.target]
        if not self.travel:
            return []
        source, target = self.travel
        moved = (cell + target - source for cell in self.geometry.subject or (source,))
        return [cell for cell in moved if cell not in self.geometry.subject]


def angle(one: tuple[int, int], other: tuple[int, int]) -> float:
    return abs(math.remainder(math.atan2(*one) - math.atan2(*other), math.tau))
