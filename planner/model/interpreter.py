"""The meaning of actions. This is the definition that both back ends are held to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from planner.model.frames import CHANGES, COST, SCALARS, Code, Undefined
from planner.model.moves import MoveCompiler, Refusal, Refused, Run
from planner.model.state import State

if TYPE_CHECKING:
    from planner.model.problem import Problem

__all__ = ["Interpreter", "Refusal", "Replay", "Step"]


class Step(NamedTuple):
    """A move that applies. The cost is in the domain's `cost_unit`."""

    state: State
    cost: int


class Replay(NamedTuple):
    """How far a plan got: the state and the cost after its first `steps` moves, and what stopped the next."""

    state: State | None  # None if a move was refused.
    cost: int
    steps: int
    refusal: Refusal | None


class Interpreter:
    """Runs moves on states. Labels are those of `Problem.game_moves`; a planner uses only `Problem.moves`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        # A family compiles each move once, when it is first made, and on its first problem.
        self._first: Problem = problem.family.cache.setdefault(Interpreter, problem)
        self._moves: dict[str, list[Run]] = problem.family.cache.setdefault(MoveCompiler, {})
        self._goal = problem.evaluator.compile(problem.domain.goal)

    def is_goal(self, state: State) -> bool:
        return self._holds(self._goal, state)

    def time_steps(self, labels: Iterable[str], start: State | None = None) -> list[list[str]]:
        """A plan's moves, grouped by the rules' `tick when`. Without one, each move is a time step."""
        tick, state = self.problem.domain.tick, start or self.problem.initial
        if tick is None:
            return [[label] for label in labels]
        ends = self.problem.evaluator.compile(tick)
        steps: list[list[str]] = [[]]
        for label in labels:
            steps[-1].append(label)
            if label in self.problem.game_moves and isinstance(step := self.apply(state, label), Step):
                state = step.state
                if self._holds(ends, state):
                    steps.append([])
        return steps if steps[-1] else steps[:-1]

    def _holds(self, condition: Code, state: State) -> bool:
        try:
            return bool(condition(self.problem.evaluator.frame(state)))
        except Undefined:
            return False

    def apply(self, state: State, label: str) -> Step | Refusal:
        after, cost, _, refusal = self.replay([label], state)
        return Step(after, cost) if after else refusal  # type: ignore[return-value]

    def successors(self, state: State) -> Iterator[tuple[str, Step]]:
        for label in self.problem.moves:
            if isinstance(step := self.apply(state, label), Step):
                yield label, step

    def replay(self, labels: Iterable[str], start: State | None = None) -> Replay:
        moves, domain, evaluator = self._moves, self.problem.domain, self._first.evaluator
        unit, frame = domain.cost_unit, evaluator.frame(start or self.problem.initial)
        total = steps = 0
        try:
            for label in labels:
                if label not in moves:
                    move = self.problem.game_moves[label]
                    moves[label] = MoveCompiler(self._first, move).block(move.action.body)
                    evaluator.widen(frame)
                frame[COST] = unit
                for run in moves[label]:
                    run(frame)
                if frame[COST] < 0:
                    raise Refused(
                        Refusal("its cost would be negative", self.problem.game_moves[label].action.span)
                    )
                total += frame[COST]
                steps += 1
        except Refused as refused:
            return Replay(None, total, steps, refused.refusal)
        except Undefined as error:
            return Replay(None, total, steps, Refusal(error.why, error.expr.span))
        scalars = frame[SCALARS : SCALARS + len(domain.scalars)]
        return Replay(State(tuple(scalars), frame[CHANGES]), total, steps, None)
