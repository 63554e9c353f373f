"""Decides which parts of the rules the machine works out once and remembers, and which it writes out in place."""

from itertools import compress
from math import prod

from planner.analysis.effects import reads_of
from planner.control.config import SearchConfig
from planner.language.tree import (
    BINDERS,
    MAX_RANGE,
    NEEDS_VALUES,
    NONE,
    TRUE,
    Expr,
    Function,
    Local,
    Op,
    Type,
    joined,
    operands,
)
from planner.machine.assembler import Assembler
from planner.model.instance import Instance

_CASES_OF_A_NUMBER = 16
_LAZY = frozenset({Op.AND, Op.OR, Op.IF, Op.DEFINED})
_STRICT = NEEDS_VALUES | {
    *(Op.LOOKUP, Op.ITEM, Op.NOT, Op.EQ, Op.LT, Op.IN, Op.STEP, Op.TURN, Op.CELL),
    *(Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MOD, Op.ABS, Op.MIN, Op.MAX),
}


def is_remembered(problem: Instance, function: Function, config: SearchConfig) -> bool:
    """A function with too many cases is written out, and the functions that it calls may then be remembered."""
    if any(part.op in BINDERS for part in function.body.walk()):
        return True
    cases = 1
    for parameter in function.parameters:
        cases *= _CASES_OF_A_NUMBER if parameter.type.numeric else len(problem.extent(parameter.type))
    return function.body.size >= config.short_function and cases <= config.most_function_cases


def flat_ranges(problem: Instance, function: Function, room: int) -> list[range] | None:
    """The values of each parameter, `none` included, if a flat table has room for an entry for every case."""
    ranges = [values_of(problem, parameter.type) for parameter in function.parameters]
    fits = (
        all(-MAX_RANGE <= values.start <= values.stop <= MAX_RANGE for values in ranges)
        and prod(map(len, ranges)) <= room
    )
    return ranges if fits else None


def values_of(problem: Instance, type: Type) -> range:
    values = problem.extent(type)
    return range(NONE, values.stop) if type.nullable else values


def arithmetic_of(expr: Expr) -> tuple[int, list[Expr]]:
    """How many operations at the top of an expression read only the map, and the parts that they start from.

    Each of those parts is a local, or is needed whatever the others are. So they can be worked out first.
    """
    operations: set[Expr] = set()
    inputs: dict[Expr, None] = {}

    def visit(part: Expr) -> None:
        if not (part.dynamic or part.free_locals()):
            return
        if part.op in _STRICT or (part.op in _LAZY and _is_only_arithmetic(part)):
            operations.add(part)
            for arg in part.args:
                visit(arg)
        else:
            inputs[part] = None

    visit(expr)
    return len(operations), list(inputs)


def _is_only_arithmetic(expr: Expr) -> bool:
    return all(
        part.op in _STRICT | _LAZY or part.op in (Op.CONST, Op.GIVEN, Op.LOCAL) for part in expr.walk()
    )


def is_plain(expr: Expr) -> bool:
    """Whether it always has a value, and costs next to nothing, so that it can stand wherever it is used."""
    return expr.op in (Op.CONST, Op.GIVEN, Op.LOCAL, Op.READ) and not expr.args


def fixed_items(
    assembler: Assembler, item: Local, items: Expr, where: Expr
) -> tuple[tuple[int, ...], Expr] | None:
    """The items that pass what a filter asks of the map alone, and the rest of it. None if a list gains nothing."""
    problem, config, tests = assembler.problem, assembler.config, conjuncts(where)
    fixed = [test for test in tests if not test.dynamic and test.free_locals() == [item]]
    if items.op is Op.ITEMS:
        values = problem.items(items.given)
    elif items.op is Op.EVERY and fixed and len(problem.extent(items.type)) <= config.most_filtered_items:
        values = tuple(problem.every(items.type))
    else:
        return None
    kept = compress(values, assembler.tabulated(conjunction(fixed), item, values))
    return tuple(kept), conjunction([test for test in tests if test not in fixed])


def conjuncts(condition: Expr) -> list[Expr]:
    return [test for test in operands(Op.AND, condition) if test != TRUE]


def conjunction(tests: list[Expr]) -> Expr:
    return joined(Op.AND, tests or [TRUE])


def as_call(quantifier: Expr) -> Expr | None:
    """A quantifier as a function of its locals and variables, unless it reads indexed variables."""
    reads = reads_of(quantifier)
    if any(read.args for read in reads) or any(part.op is Op.RECUR for part in quantifier.walk()):
        return None
    arguments = [*(local.use() for local in quantifier.free_locals()), *reads]
    arguments.sort(key=lambda argument: argument.type.kind == "cell")  # Neighbours then lie close in a table.
    parameters = {argument: Local("argument", argument.type) for argument in arguments}
    body = quantifier.rewrite(lambda part: parameters[part].use() if part in parameters else None)
    function = Function(quantifier.op, tuple(parameters.values()), body)
    return Expr(Op.CALL, quantifier.type, tuple(arguments), function, quantifier.span)


def are_alike(one: Expr, other: Expr, names: dict[object, object]) -> bool:
    """Equal but for the names of the items. `names` has those of `other`, by those of `one`."""
    if one.op is not other.op or one.type != other.type or len(one.args) != len(other.args):
        return False
    if len(one.bound_locals) != len(other.bound_locals):
        return False
    if one.bound_locals:
        pairs = list(zip(one.bound_locals, other.bound_locals, strict=True))
        if any(own.type != others.type for own, others in pairs):
            return False
        names = {**names, **dict(pairs)}
    elif names.get(one.ref, one.ref) != other.ref:
        return False
    return all(are_alike(*args, names) for args in zip(one.args, other.args, strict=True))
