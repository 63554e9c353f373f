"""What must hold before a move, and which of its arguments a refusal depends on."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile

from planner.analysis.effects import assignments
from planner.language.diagnostics import InputError
from planner.language.domain import Action
from planner.language.tree import (
    MAX_DEPTH,
    MAX_SIZE,
    Assign,
    Block,
    Expr,
    For,
    Let,
    Op,
    Require,
    Statement,
    expressions_in,
    operands,
)


def leading_tests(body: Block) -> tuple[list[Expr], Block]:
    """What the `require`s that a body starts with ask for, and the rest of the body."""
    requires = [s for s in takewhile(lambda s: isinstance(s, Require), body) if isinstance(s, Require)]
    tests = [test for require in requires for test in operands(Op.AND, require.condition)]
    return tests, body[len(requires) :]


def regressed_tests(body: Block) -> list[Expr]:
    """Tests without loops that are true before any move that applies: its `require`s, in terms of that state."""
    # By local or variable, in terms of the start. None if it is not known.
    values: dict[object, Expr | None] = {}

    def regressed(expr: Expr) -> Expr | None:
        uses = (part.ref for part in expr.walk() if part.op in (Op.LOCAL, Op.READ))
        if expr.has_loop() or any(symbol in values and values[symbol] is None for symbol in uses):
            return None
        with suppress(InputError):  # Written out, it may be too large.
            return expr.rewrite(lambda part: values.get(part.ref) if part.op in (Op.LOCAL, Op.READ) else None)
        return None

    tests: list[Expr] = []
    for statement in body:
        match statement:
            case Require(condition):
                tests += filter(None, map(regressed, operands(Op.AND, condition)))
            case Let(local, value):
                values[local] = regressed(value)
            # Outside its variable's range, a number might make a later test overflow.
            case Assign(variable, None, value) if not variable.type.numeric:
                values[variable] = regressed(value)
            case _:
                values |= dict.fromkeys(assign.variable for assign in assignments((statement,)))
    return tests


def joinable(tests: Iterable[Expr]) -> list[Expr]:
    """As many different tests as stay well within the limits on one expression, when they are joined by `and`."""
    kept, room = [], MAX_SIZE // 10
    for test in dict.fromkeys(tests):
        if test.size < room and test.depth <= MAX_DEPTH // 2:
            kept.append(test)
            room -= 1 + test.size
    return kept


def arguments_read(action: Action, exprs: Iterable[Expr]) -> int:
    """How many, from the first to the last that is read."""
    read = {part.ref for expr in exprs for part in expr.walk() if part.op is Op.LOCAL}
    return max((count for count, local in enumerate(action.parameters, 1) if local in read), default=0)


def arguments_behind_failure(action: Action, part: Statement | Expr) -> int:
    """If a statement or a test fails, so does it in each later move that has the same first so many arguments.

    Later moves count up. So a `for` or an `all` that fails on the way to `n` fails on the way to any later `n`.
    """
    if isinstance(part, Require):
        part = part.condition
    if isinstance(part, Expr):
        exprs = list(part.args) if part.op is Op.ALL else [part]
    else:
        exprs = list(expressions_in((part,)))
    read = arguments_read(action, exprs)
    is_loop = part.op is Op.ALL if isinstance(part, Expr) else isinstance(part, For)
    if read and is_loop and exprs[0].op is Op.BETWEEN:
        low, high = exprs[0].args
        if high == action.parameters[read - 1].use() and arguments_read(action, [low, *exprs[1:]]) < read:
            return read - 1
    return read
