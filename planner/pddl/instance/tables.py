"""Fills a domain's tables for one map, over the values that their inputs can take and no others."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, Span
from planner.language.tree import NONE, Variable
from planner.model.evaluator import Evaluator
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.pddl.instance.sizes import MAX_FACTS, MAX_ROWS, require_within
from planner.pddl.instance.values import Values, VariableValues, every_value
from planner.pddl.lifted.encoding import Encoding, LiftedAction
from planner.pddl.lifted.vocabulary import TableKind
from planner.pddl.lowering.registers import rest_value
from planner.pddl.strips import Arguments, Literal, is_parameter
from planner.system.limits import current

Row: TypeAlias = tuple[int, ...]
Box: TypeAlias = tuple[Values, ...]  # Every combination of one value from each.

_LARGE = 16_384  # Cases. Tables with more are all sized before any of them is filled.
_HINT = "narrow the ranges that it reads, or split it into steps that each read fewer changing values"


class _Request(NamedTuple):
    """The rows that an action may ask a table for: those that some cases give."""

    inputs: Box  # Holds them all.
    cases: Box
    rows_for: Callable[[Iterable[Row]], Iterable[Row]] = iter
    distinct: bool = True  # Whether no two cases give the same row.


class StaticTables:
    """Runs each action on sets of values, until no variable gains one.

    `rows` gives each table's result for its inputs. A row that is left out is false, or is never asked for.
    """

    def __init__(self, problem: Problem, encoding: Encoding) -> None:
        self.problem = problem
        self.vocabulary = encoding.vocabulary
        self.values = VariableValues(problem, encoding)
        self.rows: dict[str, dict[Row, int]] = {name: {} for name in self.vocabulary.tables}
        self._limits = current()
        evaluator = Evaluator(problem)
        self._functions = {n: evaluator.function(t.expr, t.inputs) for n, t in self.vocabulary.tables.items()}
        self._filled: dict[tuple[str, Box], list[Values]] = {}
        self._operators = encoding.operators.values()
        self.program = encoding.program
        self._postponed: dict[str, list[_Request]] | None = None  # While set, large tables are only sized.
        while self.values.grow(self._round()):
            pass

    def _round(self) -> list[tuple[Variable, Values]]:
        postponed: dict[str, list[_Request]] = {}
        self._postponed = postponed
        stored = self._run_all()
        self._postponed = None
        size = sum(map(_most_rows, postponed.values()))
        require_within(MAX_FACTS, size, "this problem", "facts to work out", self.problem.map.span, _HINT)
        return self._run_all() if postponed else stored

    def _run_all(self) -> list[tuple[Variable, Values]]:
        return [found for operator in self._operators for found in _Run(self, operator).stored()]

    def fill_product(self, name: str, inputs: Box, span: Span) -> list[Values] | None:
        columns = self._filled.get((name, inputs)) or self.fill(name, _Request(inputs, cases=inputs), span)
        if columns:
            self._filled[name, inputs] = columns
        return columns

    def fill(self, name: str, request: _Request, span: Span) -> list[Values] | None:
        """Adds the rows that hold. Returns the values in each column, the result's last, or None if postponed."""
        table, rows, function = self.vocabulary.tables[name], self.rows[name], self._functions[name]
        size, span = _size(request.cases), table.expr.span or span
        require_within(MAX_ROWS, size, f"the table `{name}`", "rows or more", span, _HINT)
        if self._postponed is not None and size > _LARGE:
            self._postponed.setdefault(name, []).append(request)
            return None
        self._limits.check()
        kept = []
        for row in request.rows_for(product(*request.cases)):
            if row not in rows:
                try:
                    result = int(function(*row))
                except Undefined:
                    continue
                if not _has_row(table.kind, result, span):
                    continue
                rows[row] = result
            kept.append(row)
        facts = sum(map(len, self.rows.values()))
        require_within(MAX_FACTS, facts, "this problem", "facts or more", span, _HINT)
        columns = [frozenset([row[n] for row in kept]) for n in range(len(table.inputs))]
        return [*columns, frozenset([rows[row] for row in kept])]


def _size(box: Box) -> int:
    return prod(map(len, box))


def _most_rows(requests: list[_Request]) -> int:
    """Requests for one table overlap, so their sizes add up to no more than that of their bounding box."""
    around = tuple(frozenset().union(*column) for column in zip(*(r.inputs for r in requests), strict=True))
    return min(_size(around), sum(map(_size, {request.cases for request in requests if request.distinct})))


def _has_row(kind: TableKind, result: int, span: Span) -> bool:
    if kind is TableKind.INSTALMENT and result < 0:
        hint = "PDDL pays a loop's costs one by one, and has no negative ones"
        raise InputError("a move that adds to its cost in a loop may add less than 0", span, hint=hint)
    if kind is TableKind.COST:
        return result >= 0
    return bool(result) if kind is TableKind.TEST else kind is not TableKind.PRESENT or result != NONE


class _Run:
    """One action, with the values that each parameter can have given the preconditions so far."""

    def __init__(self, tables: StaticTables, operator: LiftedAction) -> None:
        self._tables = tables
        self._operator = operator
        self._values: dict[str, Values] = {}
        self._sources: dict[str, Literal] = {}  # The table that each computed parameter is the result of.
        for choice, parameter in zip(operator.choices, operator.transition.parameters, strict=True):
            self._narrow(choice, every_value(tables.problem, parameter.type))

    def stored(self) -> Iterator[tuple[Variable, Values]]:
        """Fills the rows that the action may ask for, and gives what it may store in each variable."""
        schema, vocabulary, program = self._operator.schema, self._tables.vocabulary, self._tables.program
        cost = [schema.cost] if isinstance(schema.cost, Literal) else []
        if not all(map(self._may_hold, (*schema.preconditions, *cost))):
            return
        transition = self._operator.transition
        in_use = program.staging.stages[transition.target].registers
        for register in set(in_use).difference(program.staging.stages[transition.source].registers):
            if all(effect.predicate != vocabulary.fluents[register] for effect in schema.effects):
                yield register, frozenset([rest_value(register).value])
        for literal in schema.effects:
            variable = vocabulary.variables.get(literal.predicate)
            if not (literal.positive and variable) or variable in vocabulary.flags:
                continue
            is_idle_register = variable in program.staging.registers and variable not in in_use
            if not is_idle_register and self._is_known(literal.args[-1]):
                yield variable, self._of(literal.args[-1])

    def _may_hold(self, literal: Literal) -> bool:
        tables = self._tables
        if literal.predicate in tables.vocabulary.tables:
            return self._consult(literal)
        variable = tables.vocabulary.variables.get(literal.predicate)
        if variable is None or variable in tables.vocabulary.flags:
            return True
        if variable in tables.program.staging.registers and not is_parameter(literal.args[-1]):
            return True  # It may be the rest value.
        return self._narrow(literal.args[-1], tables.values.of[variable])

    def _consult(self, literal: Literal) -> bool:
        """Whether a table may have a row that fits."""
        tables, name, span = self._tables, literal.predicate, self._operator.transition.action.span
        inputs = literal.args[: len(tables.vocabulary.tables[name].inputs)]
        if not all(map(self._is_known, inputs)):
            return True
        leaves = self._leaves(inputs)
        box, cases = tuple(map(self._of, inputs)), tuple(map(self._of, leaves))
        if _size(cases) < _size(box):
            # Such as a cell and its neighbour: far fewer pairs go together than there are pairs of cells.
            together = partial(self._together, inputs, leaves)
            columns = tables.fill(name, _Request(box, cases, together, set(leaves) <= set(inputs)), span)
        else:
            columns = tables.fill_product(name, box, span)
        if columns is None:
            return True
        for result in literal.args[len(inputs) :]:
            if is_parameter(result) and result not in self._values:
                self._sources[result] = literal._replace(args=inputs)
        return bool(columns[-1]) and all(map(self._narrow, literal.args, columns))

    def _is_known(self, arg: str) -> bool:
        """Only the result of a postponed table is not."""
        return arg in self._values or not is_parameter(arg)

    def _leaves(self, args: Arguments) -> Arguments:
        """The arguments that are not computed, from which the given ones follow."""
        found = (self._leaves(self._sources[arg].args) if arg in self._sources else (arg,) for arg in args)
        return tuple(dict.fromkeys(leaf for leaves in found for leaf in leaves))

    def _together(self, inputs: Arguments, leaves: Arguments, cases: Iterable[Row]) -> Iterator[Row]:
        def value(arg: str) -> int:
            if arg not in known:
                name, args, _ = self._sources[arg]
                known[arg] = self._tables.rows[name][tuple(map(value, args))]
            return known[arg]

        for values in cases:
            known = dict(zip(leaves, values, strict=True))
            try:
                yield tuple(map(value, inputs))
            except KeyError:  # One of the tables on the way has no such row.
                continue

    def _of(self, arg: str) -> Values:
        if is_parameter(arg):
            return self._values[arg]
        return frozenset([self._tables.vocabulary.objects.value_of[arg]])

    def _narrow(self, arg: str, values: Values) -> bool:
        """Whether an argument still has a value."""
        if not is_parameter(arg):
            return not values.isdisjoint(self._of(arg))
        self._values[arg] = values & self._values[arg] if arg in self._values else values
        return bool(self._values[arg])
