"""Reads from the rules which cells stop a move, for worlds with no agent to walk into them."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from planner.language.domain import Domain
from planner.language.tree import (
    NONE,
    Expr,
    Let,
    Local,
    Op,
    Require,
    Variable,
    While,
    expressions_in,
    statements_in,
)

# A field and a value of it. `None` is any value but zero or `none`.
Obstacle: TypeAlias = tuple[Variable, int | None]


def obstacles(domain: Domain) -> set[Obstacle]:
    """The values of fields that a move requires to be absent, or at which a slide ends."""
    found: set[Obstacle] = set()
    for action in domain.actions:
        statements = list(statements_in(action.body))
        lets = {part.local: part.value for part in statements if isinstance(part, Let)}
        needs = [(part.condition, True) for part in statements if isinstance(part, Require | While)]
        for part in (part for expr in expressions_in(action.body) for part in expr.walk()):
            if part.op is Op.FIRST and part.args[0].op is Op.RAY:
                needs.append((part.args[1], False))
        found.update(_forbidden(needs, lets))
    return found


def _forbidden(needs: list[tuple[Expr, bool]], lets: Mapping[Local, Expr]) -> Iterator[Obstacle]:
    """`needs` are conditions, each with the truth value that lets a move go on."""
    seen = set()
    while needs:
        if (need := needs.pop()) in seen:
            continue
        seen.add(need)
        (expr, wanted), args = need, need[0].args
        match expr.op:
            case Op.NOT:
                needs.append((args[0], not wanted))
            case Op.AND | Op.OR:
                needs += [(arg, wanted) for arg in args]
            case Op.ALL | Op.ANY:
                needs.append((args[2], wanted))
            case Op.CALL:
                needs.append((expr.function.body, wanted))
            case Op.LOCAL if expr.local in lets:
                needs.append((lets[expr.local], wanted))
            case Op.READ | Op.LOOKUP if expr.variable.derived and expr.variable.initial:
                needs.append((expr.variable.initial, wanted))
            case Op.READ | Op.LOOKUP if not wanted:
                yield expr.variable, None
            case Op.IN if _is_field(args[0]) and not wanted:
                yield from ((args[0].variable, value) for value in expr.options)
            case Op.EQ if _is_field(args[0]) and args[1].op is Op.CONST:
                field, value = args[0].variable, args[1].value
                if not wanted:
                    yield field, value
                elif value == (0 if field.type.numeric else NONE):
                    yield field, None
                else:
                    yield from ((field, other) for other in range(len(field.type.values)) if other != value)


def _is_field(expr: Expr) -> bool:
    return expr.op in (Op.READ, Op.LOOKUP)
