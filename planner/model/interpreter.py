"""The meaning of actions. This is the definition that both back ends are held to."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from planner.language.domain import Move
from planner.model._remembered_moves import RememberedMoves
from planner.model.family import PerFamily
from planner.model.frames import CHANGES, COST, SCALARS, Code, Frame, Undefined
from planner.model.instance import Instance
from planner.model.moves import MoveCompiler, Refusal, Refused, Run
from planner.model.state import State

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


class _Compiled:
    """A family's moves. Each is compiled when it is first made, on the family's first problem."""

    def __init__(self, problem: Instance, moves: Mapping[str, Move]) -> None:
        self.problem, self._moves = problem, moves
        self._runs: dict[str, list[Run]] = {}
        self._unit = problem.domain.cost_unit

    @cached_property
    def remembered(self) -> RememberedMoves | None:
        """Only where the agent's cell is the whole state."""
        domain, cells = self.problem.domain, self.problem.rows * self.problem.columns
        changing = [variable for variable in domain.tables if variable.changes]
        if domain.has_agent and changing == [domain.here] and cells * len(self._moves) <= _MOST_REMEMBERED:
            return RememberedMoves(self._moves, cells)
        return None

    def run(self, label: str, frame: Frame) -> int:
        """Makes a move in a frame, and returns its cost."""
        if label not in self._runs:
            move = self._moves[label]
            self._runs[label] = MoveCompiler(self.problem, move).block(move.action.body)
            self.problem.evaluator.widen(frame)
        frame[COST] = self._unit
        for run in self._runs[label]:
            run(frame)
        cost: int = frame[COST]
        if cost < 0:
            raise Refused(Refusal("its cost would be negative", self._moves[label].action.span))
        return cost


_COMPILED = PerFamily[_Compiled]()


class Interpreter:
    """Runs moves on states. Labels are those of `Problem.game_moves`; a planner uses only `Problem.moves`."""

    def __init__(self, problem: Instance, moves: Mapping[str, Move]) -> None:
        self.problem, self._moves = problem, moves
        family = problem.family
        self._compiled = _COMPILED.get(family) or _COMPILED.put(family, _Compiled(problem, moves))
        self._goal = problem.evaluator.compile(problem.domain.goal)

    def is_goal(self, state: State) -> bool:
        return self._holds(self._goal, state)

    def time_steps(self, labels: Iterable[str], start: State | None = None) -> list[list[str]]:
        """A plan's moves, grouped by the rules' `tick when`. Without one, each move is a time step."""
        tick, state = self.problem.domain.tick, start or self.problem.initial
        if tick is None:
            return [[label] for label in labels]
        # Each simultaneous mover has one move in a time step, so counting is enough.
        if movers := self.problem.domain.simultaneous:
            moves, count = list(labels), max(1, len(self.problem.extent(movers.kind)))
            made = max(0, self.problem.value(state, movers.turn))
            return [moves[max(0, at) : at + count] for at in range(-made, len(moves), count) if moves]
        ends = self.problem.evaluator.compile(tick)
        steps: list[list[str]] = [[]]
        for label in labels:
            steps[-1].append(label)
            if label in self._moves and isinstance(step := self.apply(state, label), Step):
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
        for label, move in self._moves.items():
            if not move.action.games_only and isinstance(step := self.apply(state, label), Step):
                yield label, step

    def replay(self, labels: Iterable[str], start: State | None = None) -> Replay:
        start = start or self.problem.initial
        if self.problem.family.size >= _MANY_PLANS and (remembered := self._compiled.remembered):
            labels, frame = list(labels), self._compiled.problem.evaluator.frame(start)
            with suppress(Refused, Undefined, KeyError):  # The plain replay then tells what stops the plan.
                cost = remembered.follow(labels, frame, self._compiled.run)
                return Replay(State((frame[SCALARS],), {}), cost, len(labels), None)
        return self._replay_plainly(labels, start)

    def _replay_plainly(self, labels: Iterable[str], start: State) -> Replay:
        frame, total, steps = self._compiled.problem.evaluator.frame(start), 0, 0
        try:
            for label in labels:
                total += self._compiled.run(label, frame)
                steps += 1
        except Refused as refused:
            return Replay(None, total, steps, refused.refusal)
        except Undefined as error:
            return Replay(None, total, steps, Refusal(error.why, error.expr.span))
        scalars = frame[SCALARS : SCALARS + len(self.problem.domain.scalars)]
        return Replay(State(tuple(scalars), frame[CHANGES]), total, steps, None)
