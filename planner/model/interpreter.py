"""The meaning of actions. This is the definition that both back ends are held to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from planner.model._remembered_moves import RememberedMoves
from planner.model.frames import CHANGES, COST, SCALARS, Code, Frame, Undefined
from planner.model.moves import MoveCompiler, Refusal, Refused, Run
from planner.model.state import State

if TYPE_CHECKING:
    from planner.model.problem import Problem

__all__ = ["Interpreter", "Refusal", "Replay", "Step"]

_MANY_PLANS = 100  # Fewer seldom cross each other's paths.
_MOST_REMEMBERED = 16 << 20  # Moves times cells, at a byte each.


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
        self._unit = problem.domain.cost_unit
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
        start = start or self.problem.initial
        if self.problem.family.size >= _MANY_PLANS and (remembered := self._remembered()):
            labels, frame = list(labels), self._first.evaluator.frame(start)
            with suppress(Refused, Undefined, KeyError):  # The plain replay then tells what stops the plan.
                cost = remembered.follow(labels, frame, self._run)
                return Replay(State((frame[SCALARS],), {}), cost, len(labels), None)
        return self._replay_plainly(labels, start)

    def _remembered(self) -> RememberedMoves | None:
        """The family's, if the agent's cell is the whole state."""
        problem, domain, cache = self.problem, self.problem.domain, self.problem.family.cache
        if RememberedMoves not in cache:
            cells = problem.rows * problem.columns
            suits = (
                domain.has_agent
                and len(domain.scalars) == 1
                and not any(variable.changes and variable.index for variable in domain.tables)
                and cells * len(problem.game_moves) <= _MOST_REMEMBERED
            )
            cache[RememberedMoves] = RememberedMoves(problem.game_moves, cells) if suits else None
        remembered: RememberedMoves | None = cache[RememberedMoves]
        return remembered

    def _replay_plainly(self, labels: Iterable[str], start: State) -> Replay:
        frame, total, steps = self._first.evaluator.frame(start), 0, 0
        try:
            for label in labels:
                total += self._run(label, frame)
                steps += 1
        except Refused as refused:
            return Replay(None, total, steps, refused.refusal)
        except Undefined as error:
            return Replay(None, total, steps, Refusal(error.why, error.expr.span))
        scalars = frame[SCALARS : SCALARS + len(self.problem.domain.scalars)]
        return Replay(State(tuple(scalars), frame[CHANGES]), total, steps, None)

    def _run(self, label: str, frame: Frame) -> int:
        """Makes a move in a frame, and returns its cost."""
        if label not in self._moves:
            move = self.problem.game_moves[label]
            self._moves[label] = MoveCompiler(self._first, move).block(move.action.body)
            self._first.evaluator.widen(frame)
        frame[COST] = self._unit
        for run in self._moves[label]:
            run(frame)
        cost: int = frame[COST]
        if cost < 0:
            raise Refused(Refusal("its cost would be negative", self.problem.game_moves[label].action.span))
        return cost
