"""Fills a domain's tables for one map, over the values that their inputs can take and no others."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from planner.language.diagnostics import Span
from planner.language.tree import NONE, Variable
from planner.limits import current
from planner.model.evaluator import Evaluator
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.pddl.encoding import Encoding, Origin
from planner.pddl.forecast import Box, Forecast, Row, sample, worth_sampling
from planner.pddl.sizes import MAX_FACTS, MAX_ROWS, require_within
from planner.pddl.strips import Arguments, Literal, is_parameter
from planner.pddl.values import Values, VariableValues
from planner.pddl.vocabulary import Kind

_HINT = "narrow the ranges that it reads, or split it into steps that each read fewer changing values"


class _Request(NamedTuple):
    """The rows that an action may ask a table for: those that some cases give."""

    inputs: Box  # Holds them all.
    cases: Box
    rows_for: Callable[[Iterable[Row]], Iterable[Row]] = iter
    distinct: bool = True  # Whether no two cases give the same row.


class Tables:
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
        self._origins = encoding.origins.values()
        self._forecast: Forecast | None = None  # While it is set, large tables are only sampled.
        while self.values.grow(self._round()):
            pass

    def _round(self) -> list[tuple[Variable, Values]]:
        self._forecast = forecast = Forecast()
        stored = self._run_all()
        self._forecast = None
        return self._run_all() if forecast.rows else stored

    def _run_all(self) -> list[tuple[Variable, Values]]:
        return [found for origin in self._origins for found in _Run(self, origin).stored()]

    def fill_product(self, name: str, inputs: Box, span: Span) -> list[Values]:
        columns = self._filled.get((name, inputs)) or self.fill(name, _Request(inputs, cases=inputs), span)
        if not (self._forecast and worth_sampling(inputs)):
            self._filled[name, inputs] = columns
        return columns

    def fill(self, name: str, request: _Request, span: Span) -> list[Values]:
        """Adds the rows that hold. Returns the values in each column, the result's last."""
        inputs, cases, rows_for, distinct = request
        table, rows, function = self.vocabulary.tables[name], self.rows[name], self._functions[name]
        size, forecast = prod(map(len, cases)), self._forecast if worth_sampling(cases) else None
        require_within(MAX_ROWS, size, f"the table `{name}`", "rows or more", table.expr.span or span, _HINT)
        self._limits.check()
        keeps = _KEEPS[table.kind]
        kept = []
        for row in rows_for(sample(cases) if forecast else product(*cases)):
            if row not in rows:
                try:
                    result = int(function(*row))
                except Undefined:
                    continue
                if not keeps(result):
                    continue
                rows[row] = result
            kept.append(row)
        if forecast:
            forecast.add(name, inputs, size if distinct else 0, kept)
        foreseen = self._forecast.rows if self._forecast else {}
        facts = sum(max(len(held), foreseen.get(other, 0)) for other, held in self.rows.items())
        require_within(MAX_FACTS, facts, "this problem", "facts or more", span, _HINT)
        columns = [frozenset([row[n] for row in kept]) for n in range(len(table.inputs))]
        return [*columns, frozenset([rows[row] for row in kept])]


_KEEPS: dict[Kind, Callable[[int], bool]] = {
    Kind.TEST: bool,
    Kind.VALUE: lambda value: True,
    Kind.PRESENT: lambda value: value != NONE,
    Kind.COST: lambda value: value >= 0,
}


class _Run:
    """One action, with the values that each parameter can have given the preconditions so far."""

    def __init__(self, tables: Tables, origin: Origin) -> None:
        self._tables = tables
        self._origin = origin
        self._values: dict[str, Values] = {}
        self._sources: dict[str, Literal] = {}  # The table that each computed parameter is the result of.
        for choice, parameter in zip(origin.choices, origin.action.parameters, strict=True):
            self._narrow(choice, frozenset(tables.problem.every(parameter.type)))

    def stored(self) -> Iterator[tuple[Variable, Values]]:
        """Fills the rows that the action may ask for, and gives what it may store in each variable."""
        schema, vocabulary = self._origin.schema, self._tables.vocabulary
        for literal in (*schema.preconditions, *[schema.cost] * isinstance(schema.cost, Literal)):
            assert isinstance(literal, Literal)
            variable = vocabulary.variables.get(literal.predicate)
            if literal.predicate in vocabulary.tables:
                if not self._consult(literal):
                    return
                continue
            has_value = variable and variable not in vocabulary.flags
            if (
                variable
                and has_value
                and not self._narrow(literal.args[-1], self._tables.values.of[variable])
            ):
                return
        for literal in schema.effects:
            variable = vocabulary.variables.get(literal.predicate)
            if literal.positive and variable and variable not in vocabulary.flags:
                yield variable, self._of(literal.args[-1])

    def _consult(self, literal: Literal) -> bool:
        """Whether a table has any row that fits."""
        tables, name, span = self._tables, literal.predicate, self._origin.action.span
        inputs = literal.args[: len(tables.vocabulary.tables[name].inputs)]
        leaves = self._leaves(inputs)
        box, cases = tuple(map(self._of, inputs)), tuple(map(self._of, leaves))
        if prod(map(len, cases)) < prod(map(len, box)):
            # Such as a cell and its neighbour: far fewer pairs go together than there are pairs of cells.
            request = _Request(
                box, cases, partial(self._together, inputs, leaves), set(leaves) <= set(inputs)
            )
            columns = tables.fill(name, request, span)
        else:
            columns = tables.fill_product(name, box, span)
        for result in literal.args[len(inputs) :]:
            if is_parameter(result) and result not in self._values:
                self._sources[result] = literal._replace(args=inputs)
        return bool(columns[-1]) and all(map(self._narrow, literal.args, columns))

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
        return (
            self._values[arg]
            if is_parameter(arg)
            else frozenset([self._tables.vocabulary.objects.value_of[arg]])
        )

    def _narrow(self, arg: str, values: Values) -> bool:
        """Whether an argument still has a value."""
        if not is_parameter(arg):
            return not values.isdisjoint(self._of(arg))
        self._values[arg] = values & self._values[arg] if arg in self._values else values
        return bool(self._values[arg])
