"""Works out an expression of the map for many values at once: on the evaluator, or in the core if that pays."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import prod

from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.language.tree import (
    INT,
    NONE,
    QUANTIFIERS,
    TRUE,
    Expr,
    Local,
    Op,
    const,
    fixed_items,
    joined,
    operands,
)
from planner.maps.map import Table, filled_table
from planner.model.evaluator import Evaluator
from planner.model.frames import Undefined
from planner.model.map_values import MapValues
from planner.model.quantifiers import has_index

_CORE = "planner.machine.declarations:answers"  # The machine is a layer above, so it is found by name.
NO_LOCAL = Local("nothing", INT)  # For an expression that has only one value.
_INDEX_GAIN = 500  # The core tests about so many items while the evaluator looks one up.


def work_of(problem: MapValues, expr: Expr, *, with_index: bool = False) -> int:
    """Roughly how many parts of an expression are evaluated, if no quantifier ends early."""
    work = 1 + sum(work_of(problem, arg, with_index=with_index) for arg in expr.args)
    if expr.op is Op.CALL:
        return work + work_of(problem, expr.function.body, with_index=with_index)
    if expr.op is Op.FIXPOINT:
        return work * prod(len(problem.extent(parameter.type)) for parameter in expr.recursion.parameters)
    if expr.op not in QUANTIFIERS or (with_index and has_index(expr)):
        return work
    return work * count_of(problem, expr.args[0])


def count_of(problem: MapValues, items: Expr) -> int:
    """Roughly how many items a range has."""
    if items.op is Op.ITEMS:
        return len(problem.items(items.given))
    if items.op is Op.EVERY:
        return len(problem.extent(items.type))
    if items.op is Op.RAY:
        return max(problem.rows, problem.columns)
    return len(fixed_items(items) or range(problem.rows * problem.columns))


def in_core(
    problem: MapValues, expr: Expr, local: Local, values: Sequence[int], config: SearchConfig = DEFAULT_CONFIG
) -> list[int | None] | None:
    """The expression for each value of a local, with None where it is undefined.

    There is no list if the evaluator would be as quick, or if only it can tell whether arithmetic overflows.
    """
    if len(values) == 1 and not expr.loops_or_calls():
        return None  # The core's compiler asks for such values itself.
    work = work_of(problem, expr, with_index=True)
    if work * len(values) < config.least_work_in_core or work * _INDEX_GAIN < work_of(problem, expr):
        return None
    from pkgutil import resolve_name

    answers: list[int | None] | None = resolve_name(_CORE)(problem, expr, local, values, config)
    return answers


def counts_by_cell(problem: MapValues, expr: Expr, this: Local) -> Table | None:
    """An `any` or a `count` of the items that lie on `this`, for every cell, from one pass over the items.

    None for any other expression, and if the core does not take that pass.
    """
    is_count = expr.op is Op.SUM and expr.args[2] == const(1, INT)
    if this.type.kind != "cell" or not (is_count or expr.op is Op.ANY) or expr.args[0].op is not Op.EVERY:
        return None
    tests = [test for part in expr.args[1 : 3 - is_count] for test in operands(Op.AND, part)]
    placing = [test for test in tests if this in test.free_locals()]
    if len(placing) != 1 or placing[0].op is not Op.EQ or this.use() not in placing[0].args:
        return None
    place = placing[0].args[placing[0].args[0] == this.use()]
    if this in place.free_locals():
        return None
    passes = joined(Op.AND, [TRUE, *(test for test in tests if test not in placing)])
    where = Expr(
        Op.IF, place.type.or_none(), (passes, place, const(NONE, place.type.or_none())), span=expr.span
    )
    cells = in_core(problem, where, expr.local, list(problem.every(expr.local.type)))
    if cells is None:
        return None
    counts = filled_table(0, problem.rows * problem.columns, largest=len(cells) if is_count else 1)
    for cell in cells:
        if cell is not None and cell != NONE:
            counts[cell] = counts[cell] + 1 if is_count else 1
    return counts


def tabulate(
    evaluator: Evaluator, expr: Expr, local: Local, values: Sequence[int], config: SearchConfig
) -> list[int | None]:
    """The expression for each value of a local, with None where it is undefined."""
    answers = in_core(evaluator.problem, expr, local, values, config)
    if answers is None:
        function, answers = evaluator.function(expr, [local]), [None] * len(values)
        for position, value in enumerate(values):
            with suppress(Undefined):
                answers[position] = function(value)
    return answers
