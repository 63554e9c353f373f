"""Plays moves one at a time on the compiled core. It needs only bytecode, so it is quick to set up."""

from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from planner.language.domain import Action, Domain, symbols_behind
from planner.language.tree import (
    BOOL,
    INT,
    LARGEST,
    NONE,
    TRUE,
    Assign,
    Block,
    Expr,
    For,
    Given,
    If,
    Lose,
    MovePiece,
    Op,
    Require,
    Statement,
    Symbol,
    Together,
    Variable,
    While,
    const,
    expressions_in,
    negated,
)
from planner.machine._stepper import StepMachine
from planner.machine.assembler import first_index
from planner.machine.statements import GroundMove, moves_program
from planner.maps.map import Table
from planner.model.problem import Problem
from planner.model.state import State

APPLIED = -1  # From `StepMachine.attempt`. Any other answer is the number of a reason.
UNNAMED = 0  # The reason of a move that stops where `_Rules` leave none, as at an undefined value.
_GOAL = "(goal)"


class Numbering(NamedTuple):
    """A move's action is its base, plus for each piece that it names a stride times that piece's cell."""

    bases: Sequence[int]
    pieces: Sequence[Sequence[tuple[Variable, int, int]]]  # The attribute `at`, the piece, and the stride.
    cell_numbers: Sequence[int]


class _Rules:
    """A domain's actions, in which each `require`, `lose` and step off the map leaves its number before it refuses.

    The `inputs` are values of the map that are read from `stand_ins`, so that they can be changed later.
    """

    def __init__(self, domain: Domain, inputs: frozenset[Symbol]) -> None:
        self.reason, self._reasons = Variable("reason", INT), UNNAMED
        self.stand_ins = {
            s: Variable(s.name, s.type) for s in inputs if not (isinstance(s, Variable) and s.changes)
        }
        for symbol, stand_in in self.stand_ins.items():
            stand_in.changes, stand_in.index = True, symbol.index if isinstance(symbol, Variable) else None
        self.reason.changes = True
        span = domain.actions[0].span
        self.goal = Action(_GOAL, (), (Require(domain.goal, None, span),), False, span)
        self.bodies = {action.name: self._block(action.body) for action in (*domain.actions, self.goal)}
        # An input may also be behind a start value, a function or a range.
        read = symbols_behind(expr for body in self.bodies.values() for expr in expressions_in(body))
        stored = (variable.read() for variable in domain.tables if variable.changes)
        self.is_adaptable = inputs.isdisjoint(read | symbols_behind(stored))

    def _block(self, block: Block) -> Block:
        return tuple(map(self._statement, block))

    def _statement(self, statement: Statement) -> Statement:
        parts = {
            name: self._expr(part) for name, part in statement._asdict().items() if isinstance(part, Expr)
        }
        statement = statement._replace(**parts)  # type: ignore[arg-type]
        match statement:
            case Require(condition, _, span):
                return If(negated(condition), self._refusal(statement), (), span)
            case Lose(_, span):
                return If(TRUE, self._refusal(statement), (), span)
            case Assign(variable, None, value, span) if (
                variable.type.kind == "cell" and not variable.type.optional
            ):
                is_off_map = Expr(Op.EQ, BOOL, (value, const(NONE, value.type)))
                return If(is_off_map, self._refusal(statement), (statement,), span)
            case If(condition, then, otherwise, span):
                return If(condition, self._block(then), self._block(otherwise), span)
            case For() | While() | Together() | MovePiece():
                return statement._replace(body=self._block(statement.body))
        return statement

    def _refusal(self, statement: Require | Lose | Assign) -> Block:
        self._reasons += 1
        return Assign(self.reason, None, const(self._reasons, INT), statement.span), Lose(
            None, statement.span
        )

    def _expr(self, expr: Expr) -> Expr:
        return expr.rewrite(self._stand_in) if self.stand_ins else expr

    def _stand_in(self, expr: Expr) -> Expr | None:
        if expr.op in (Op.GIVEN, Op.LOOKUP) and isinstance(expr.ref, Symbol) and expr.ref in self.stand_ins:
            return self.stand_ins[expr.ref].read(self._expr(expr.args[0]) if expr.args else None)
        return None


_rules_for = lru_cache(maxsize=32)(_Rules)


class Stepper:
    """Holds one state, in `tables`, and a `machine` that runs the `labels` on it, in that order.

    `inputs` are the places and cell fields in which the problems given to `adopt` may differ from this one.
    """

    def __init__(
        self, problem: Problem, labels: Sequence[str], numbering: Numbering, inputs: frozenset[Symbol]
    ) -> None:
        self.problem, self._labels, self._numbering = problem, labels, numbering
        self._rules = _rules_for(problem.domain, inputs)
        changing = [v for v in problem.domain.tables if v.changes or v is problem.domain.here]
        self._start = {variable: array("q", problem.table(variable)) for variable in changing}
        self.tables: dict[Symbol, Table] = {variable: start[:] for variable, start in self._start.items()}
        self.tables |= {symbol: _values_of(problem, symbol) for symbol in self._rules.stand_ins}
        self.is_adaptable = self._rules.is_adaptable  # If not, `adopt` makes a new machine.
        self.machine = self._compile()

    @property
    def state(self) -> State:
        changes: dict[tuple[Variable, int], int] = {}
        for variable, start in self._start.items():
            if variable.index and (now := self.tables[variable]) != start:
                keys = zip(self.problem.keys(variable), now, start, strict=True)
                changes |= {(variable, key): value for key, value, first in keys if value != first}
        return State(tuple(self.tables[variable][0] for variable in self.problem.domain.scalars), changes)

    def restore(self, state: State) -> None:
        for variable, start in self._start.items():
            self.tables[variable][:] = start
        for variable, value in zip(self.problem.domain.scalars, state.scalars, strict=True):
            self.tables[variable][0] = value
        for (variable, key), value in state.changes.items():
            self.tables[variable][key - first_index(self.problem, variable)] = value

    def adopt(self, problem: Problem) -> None:
        """Goes on from the present state, on a map that differs in the inputs."""
        must_compile = problem is not self.problem and not self.is_adaptable
        self.problem = problem
        for symbol in self._rules.stand_ins:
            self.tables[symbol][:] = _values_of(problem, symbol)
        if must_compile:
            state = self.state
            self._start = {variable: array("q", problem.table(variable)) for variable in self._start}
            self.restore(state)
            self.machine = self._compile()

    def _compile(self) -> StepMachine:
        problem, numbering, rules = self.problem, self._numbering, self._rules
        arrays = [_array(problem, variable, self.tables[variable]) for variable in self._start]
        arrays += [(self.tables[symbol], 0, range(0)) for symbol in rules.stand_ins]
        arrays.append((array("q", [UNNAMED]), 0, range(LARGEST)))
        variables = (*self._start, *rules.stand_ins.values(), rules.reason)
        numbers: Mapping[Variable, int] = {variable: number for number, variable in enumerate(variables)}
        moves = [GroundMove(0, *problem.game_moves[label][1:]) for label in self._labels]
        program = moves_program(problem, numbers, rules.bodies, [*moves, GroundMove(0, rules.goal, ())])
        actions: list[int] = []
        for base, pieces in zip(numbering.bases, numbering.pieces, strict=True):
            actions += base, len(pieces)
            for at, piece, stride in pieces:
                actions += numbers[at], piece, stride
        return StepMachine(program, arrays, actions, numbering.cell_numbers)


def _array(problem: Problem, variable: Variable, table: Table) -> tuple[Table, int, range]:
    values = problem.extent(variable.type)
    return (
        table,
        first_index(problem, variable),
        range(NONE, values.stop) if variable.type.optional else values,
    )


def _values_of(problem: Problem, symbol: Symbol) -> Table:
    if isinstance(symbol, Given):
        return array("q", [problem.given(symbol)])
    assert isinstance(symbol, Variable)
    return array("q", problem.table(symbol))
