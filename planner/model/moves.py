"""The meaning of statements. A move is a list of closures that change a frame in place."""

from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple, TypeAlias, assert_never

from planner.language.diagnostics import Span
from planner.language.domain import Move
from planner.language.tree import (
    LARGEST,
    NONE,
    NOTHING,
    Assign,
    Block,
    Cost,
    Expr,
    For,
    If,
    Let,
    Local,
    Lose,
    MovePiece,
    Op,
    Require,
    Together,
    Variable,
    While,
    const,
    local_variables,
    operands,
    too_large,
)
from planner.model.frames import CHANGES, COST, Code, Frame, Undefined, or_false
from planner.model.instance import Instance
from planner.model.quantifiers import compile_range

Run: TypeAlias = Callable[[Frame], None]
_WAITING = Local("writes", NOTHING)  # Its slot holds the writes of a `together`.


class Refusal(NamedTuple):
    """A move that does not apply, and the rule that says so."""

    reason: str
    span: Span | None
    lost: bool = False  # The rule is a `lose`.
    endless: bool = False  # The rule is a loop that would never end.


class Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class MoveCompiler:
    """Compiles an action with its arguments written in, so that what they settle is not tested at each step."""

    def __init__(self, problem: Instance, move: Move) -> None:
        self.problem = problem
        self.evaluator = problem.evaluator
        things = problem.domain.things.values()
        self._positions = {problem.domain.here, *(thing.position for thing in things)}
        self._arguments = dict(zip(move.action.parameters, move.arguments, strict=True))
        self._waiting: dict[Variable, int] = {}  # Inside `together`: the slot in which writes to each wait.

    def block(self, block: Block) -> list[Run]:
        runs = []
        for statement in block:
            match statement:
                case Let():
                    runs.append(self._let(statement))
                case Assign():
                    runs.append(self._assign(statement))
                case If():
                    runs += self._if(statement)
                case For():
                    runs.append(self._for(statement))
                case While():
                    runs.append(self._while(statement))
                case Together():
                    runs.append(self._together(statement))
                case MovePiece():
                    runs += self.block(statement.body)
                case Cost():
                    runs.append(self._cost(statement))
                case Require():
                    runs += (self._require(statement, part) for part in operands(Op.AND, statement.condition))
                case Lose():
                    runs.append(self._lose(statement))
                case _:
                    assert_never(statement)
        return runs

    def _settled(self, expr: Expr) -> Expr:
        if expr.op is Op.LOCAL and expr.local in self._arguments:
            return const(self._arguments[expr.local], expr.type, expr.span)
        if not expr.args:
            return expr
        expr = expr.with_args(tuple(map(self._settled, expr.args)))
        if expr.op not in (Op.READ, Op.BETWEEN, Op.RAY) and all(arg.op is Op.CONST for arg in expr.args):
            with suppress(Undefined):
                return const(self.evaluator.value(expr), expr.type, expr.span)
        return expr

    def _code(self, expr: Expr) -> Code:
        return self.evaluator.compile(self._settled(expr))

    def _let(self, let: Let) -> Run:
        slot, value = self.evaluator.slot(let.local), self._code(let.value)

        def run(frame: Frame) -> None:
            frame[slot] = value(frame)

        return run

    def _assign(self, assign: Assign) -> Run:
        variable, type = assign.variable, assign.variable.type
        compute, allowed = self._code(assign.value), self.problem.extent(type)
        low, high = NONE if type.optional else allowed.start, allowed.stop - 1
        refusal = Refusal(self._why_unfit(assign), assign.span)

        def scalar(frame: Frame) -> None:
            value = frame[slot] = compute(frame)
            if not low <= value <= high:
                raise Refused(refusal)

        if variable in self._waiting:
            return self._deferred(assign, compute, range(low, high + 1), refusal)
        if assign.at is None or variable.index is None:
            slot = self.evaluator.slot(variable)
            return scalar
        index, exists = self._code(assign.at), self._code(variable.read(assign.at, assign.span))
        table, first = self.problem.table(variable), self.problem.extent(variable.index).start

        def indexed(frame: Frame) -> None:
            exists(frame)
            key, value = index(frame), int(compute(frame))
            if not low <= value <= high:
                raise Refused(refusal)
            if value == table[key - first]:
                frame[CHANGES].pop((variable, key), None)
            else:
                frame[CHANGES][variable, key] = value

        return indexed

    def _deferred(self, assign: Assign, compute: Code, allowed: range, unfit: Refusal) -> Run:
        variable, slot = assign.variable, self._waiting[assign.variable]
        exists, index = self._code(variable.read(assign.at, assign.span)), assign.at and self._code(assign.at)
        conflict = Refusal(f"`{variable.name}` is given two different values together", assign.span)

        def run(frame: Frame) -> None:
            exists(frame)
            key, value = index(frame) if index else 0, int(compute(frame))
            if value not in allowed:
                raise Refused(unfit)
            if frame[slot].setdefault((variable, key), value) != value:
                raise Refused(conflict)

        return run

    def _together(self, together: Together) -> Run:
        problem, slot_of = self.problem, self.evaluator.slot
        slot = slot_of(_WAITING)
        self._waiting = dict.fromkeys(together.variables, slot)
        body = self.block(together.body)
        self._waiting = {}

        def run(frame: Frame) -> None:
            writes: dict[tuple[Variable, int], int] = {}
            frame[slot] = writes
            for statement in body:
                statement(frame)
            for (variable, key), value in writes.items():
                if variable.index is None:
                    frame[slot_of(variable)] = value
                elif value == problem.table(variable)[key - problem.keys(variable).start]:
                    frame[CHANGES].pop((variable, key), None)
                else:
                    frame[CHANGES][variable, key] = value

        return run

    def _why_unfit(self, assign: Assign) -> str:
        name, type = assign.variable.name, assign.variable.type
        if assign.variable in self._positions:
            return "it leads off the map"
        if type.kind == "cell":
            return f"`{name}` would be off the map"
        if type.numeric:
            allowed = self.problem.extent(type)
            return f"`{name}` would leave its range, {allowed.start}..{allowed.stop - 1}"
        return f"`{name}` cannot be `none`"

    def _if(self, branch: If) -> list[Run]:
        settled = self._settled(branch.condition)
        if settled.op is Op.CONST:
            return self.block(branch.then if settled.ref else branch.otherwise)
        condition = self.evaluator.compile(settled)
        then, otherwise = self.block(branch.then), self.block(branch.otherwise)

        def run(frame: Frame) -> None:
            for statement in then if condition(frame) else otherwise:
                statement(frame)

        return [run]

    def _for(self, loop: For) -> Run:
        slot = self.evaluator.slot(loop.local)
        items = compile_range(self.evaluator, self._settled(loop.items))
        passes, body = or_false(self._code(loop.where)), self.block(loop.body)

        def run(frame: Frame) -> None:
            for item in items(frame):
                frame[slot] = item
                if passes(frame):
                    for statement in body:
                        statement(frame)

        return run

    def _while(self, loop: While) -> Run:
        condition, body = self._code(loop.condition), self.block(loop.body)
        scalars = [*self.problem.domain.scalars, *local_variables(loop.body)]
        values = itemgetter(*map(self.evaluator.slot, scalars))
        refusal = Refusal("this loop would never end", loop.span, endless=True)

        def run(frame: Frame) -> None:
            # Brent's algorithm: compare with the state after round 1, 2, 4, 8 and so on.
            saved, rounds = None, 0
            while condition(frame):
                for statement in body:
                    statement(frame)
                if (values(frame), frame[CHANGES]) == saved:
                    raise Refused(refusal)
                rounds += 1
                if rounds.bit_count() == 1:
                    saved = values(frame), dict(frame[CHANGES])

        return run

    def _cost(self, cost: Cost) -> Run:
        value, adds = self._code(cost.value), cost.adds

        def run(frame: Frame) -> None:
            frame[COST] = frame[COST] + value(frame) if adds else value(frame)
            if abs(frame[COST]) > LARGEST:
                raise too_large(cost.span, cost.value.type, frame[COST], "the move's cost reaches")

        return run

    def _require(self, require: Require, condition: Expr) -> Run:
        span = require.span
        refusal = Refusal(require.reason or f"`{span.source.line(span.line).strip()}` fails", span)
        forbidden = condition.op is Op.NOT  # Most are `require not ...`, so this saves a call each move.
        test = self._code(condition.args[0] if forbidden else condition)

        def run(frame: Frame) -> None:
            if test(frame) == forbidden:
                raise Refused(refusal)

        return run

    def _lose(self, lose: Lose) -> Run:
        refusal = Refusal(lose.reason or "the game is lost", lose.span, lost=True)

        def run(frame: Frame) -> None:
            raise Refused(refusal)

        return run
