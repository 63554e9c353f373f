"""The meaning of actions. This is the definition that both back ends are held to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from planner.language.diagnostics import Span
from planner.language.tree import NONE, Assign, Block, Cost, If, Let, Lose, Require, Statement
from planner.model.frames import CHANGES, COST, SCALARS, Frame, Undefined, saturated
from planner.model.state import State

if TYPE_CHECKING:
    from planner.model.problem import Problem

Run: TypeAlias = Callable[[Frame], None]


class Step(NamedTuple):
    """A move that applies. The cost is in the domain's `cost_unit`."""

    state: State
    cost: int


class Refusal(NamedTuple):
    """A move that does not apply, and the rule that says so. `lost` is true if that rule is a `lose`."""

    reason: str
    span: Span | None
    lost: bool = False


class Replay(NamedTuple):
    """How far a plan got: the state and the cost after its first `steps` moves, and what stopped the next."""

    state: State | None  # None if a move was refused.
    cost: int
    steps: int
    refusal: Refusal | None


class _Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class Interpreter:
    """Runs moves on states. Labels are those of `Domain.game_moves`; a planner uses only `Domain.moves`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        if Actions not in problem.family.cache:
            problem.family.cache[Actions] = Actions(problem)
        self._actions: Actions = problem.family.cache[Actions]
        self._goal = problem.evaluator.compile(problem.domain.goal)

    def is_goal(self, state: State) -> bool:
        try:
            return bool(self._goal(self.problem.evaluator.frame(state)))
        except Undefined:
            return False

    def apply(self, state: State, label: str) -> Step | Refusal:
        after, cost, _, refusal = self.replay([label], state)
        return Step(after, cost) if after else refusal  # type: ignore[return-value]

    def successors(self, state: State) -> Iterator[tuple[str, Step]]:
        for label in self.problem.domain.moves:
            if isinstance(step := self.apply(state, label), Step):
                yield label, step

    def replay(self, labels: Iterable[str], start: State | None = None) -> Replay:
        moves, unit = self._actions.moves, self.problem.domain.cost_unit
        frame = self._actions.evaluator.frame(start or self.problem.initial)
        total = steps = 0
        try:
            for label in labels:
                arguments, body, span = moves[label]
                for slot, value in arguments:
                    frame[slot] = value
                frame[COST] = unit
                for run in body:
                    run(frame)
                if frame[COST] < 0:
                    return Replay(None, total, steps, Refusal("its cost would be negative", span))
                total += frame[COST]
                steps += 1
        except _Refused as refused:
            return Replay(None, total, steps, refused.refusal)
        except Undefined as error:
            return Replay(None, total, steps, Refusal(error.why, error.expr.span))
        scalars = frame[SCALARS : SCALARS + len(self.problem.domain.scalars)]
        return Replay(State(tuple(scalars), frame[CHANGES]), total, steps, None)


class Actions:
    """Every move, as closures that change a frame in place."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.evaluator = evaluator = problem.evaluator
        bodies = {action.name: self._block(action.body) for action in problem.domain.actions}
        self.moves = {
            label: (
                list(zip(map(evaluator.slot, action.parameters), values, strict=True)),
                bodies[action.name],
                action.span,
            )
            for label, action, values in problem.domain.game_moves.values()
        }

    def _block(self, block: Block) -> list[Run]:
        return [self._statement(statement) for statement in block]

    def _statement(self, statement: Statement) -> Run:
        match statement:
            case Let():
                return self._let(statement)
            case Assign():
                return self._assign(statement)
            case If():
                return self._if(statement)
            case Cost():
                return self._cost(statement)
        return self._refuse(statement)

    def _let(self, let: Let) -> Run:
        slot, value = self.evaluator.slot(let.local), self.evaluator.compile(let.value)

        def run(frame: Frame) -> None:
            frame[slot] = value(frame)

        return run

    def _assign(self, assign: Assign) -> Run:
        variable, type = assign.variable, assign.variable.type
        compute, allowed = self.evaluator.compile(assign.value), self.problem.extent(type)
        low, high = NONE if type.optional else allowed.start, allowed.stop - 1
        reason = (
            "a cell is off the map" if type.kind == "cell" else f"`{variable.name}` would leave its range"
        )
        refusal = Refusal(reason, assign.span)

        def scalar(frame: Frame) -> None:
            value = frame[slot] = compute(frame)
            if not low <= value <= high:
                raise _Refused(refusal)

        if assign.at is None or variable.index is None:
            slot = self.evaluator.slot(variable)
            return scalar
        index, exists = (
            self.evaluator.compile(assign.at),
            self.evaluator.compile(variable.read(assign.at, assign.span)),
        )
        table, first = self.problem.table(variable), self.problem.extent(variable.index).start

        def indexed(frame: Frame) -> None:
            exists(frame)
            key, value = index(frame), int(compute(frame))
            if not low <= value <= high:
                raise _Refused(refusal)
            if value == table[key - first]:
                frame[CHANGES].pop((variable, key), None)
            else:
                frame[CHANGES][variable, key] = value

        return indexed

    def _if(self, branch: If) -> Run:
        condition = self.evaluator.compile(branch.condition)
        then, otherwise = self._block(branch.then), self._block(branch.otherwise)

        def run(frame: Frame) -> None:
            for statement in then if condition(frame) else otherwise:
                statement(frame)

        return run

    def _cost(self, cost: Cost) -> Run:
        value, adds = self.evaluator.compile(cost.value), cost.adds

        def run(frame: Frame) -> None:
            frame[COST] = saturated(frame[COST] + value(frame)) if adds else value(frame)

        return run

    def _refuse(self, statement: Require | Lose) -> Run:
        span = statement.span
        condition = self.evaluator.compile(statement.condition) if isinstance(statement, Require) else None
        unmet = f"`{span.source.line(span.line).strip()}` fails" if condition else "the game is lost"
        refusal = Refusal(statement.reason or unmet, span, lost=condition is None)

        def run(frame: Frame) -> None:
            if condition is None or not condition(frame):
                raise _Refused(refusal)

        return run
