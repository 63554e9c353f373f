"""The moves and their labels, where they depend on the map."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import prod
from string import ascii_lowercase

from planner.language.diagnostics import InputError
from planner.language.domain import COMPASS, Action, Move
from planner.language.labels import check_label, value_name
from planner.language.tree import NONE, Expr, Op, Type
from planner.model.frames import Undefined
from planner.model.instance import Instance

MAX_MOVES = 100_000
_INITIALS = dict(zip(COMPASS, ("U", "UR", "R", "DR", "D", "DL", "L", "UL"), strict=True))


def moves_on_map(problem: Instance) -> dict[str, Move]:
    moves: dict[str, Move] = {}
    for action in problem.domain.actions:
        count = len(moves) + prod(len(problem.extent(p.type)) + p.type.optional for p in action.parameters)
        if count > MAX_MOVES:
            title = f"the rules have more than {MAX_MOVES:,} moves on {problem.map.source.name}"
            hint = (
                "`require` does not lower the count: take offsets or directions for a cell, or a smaller map"
            )
            raise InputError(title, action.span, f"{count:,} with this action", hint)
        for label, case in _labelled(problem, action):
            check_label(label, action.span, moves)
            moves[label] = Move(label, action, case)
    return moves


def _labelled(problem: Instance, action: Action) -> Iterator[tuple[str, tuple[int, ...]]]:
    types = [parameter.type for parameter in action.parameters]
    cases = action.cases([problem.every(type) for type in types])
    if action.labels is not None:
        yield from zip(action.labels, cases, strict=True)
    elif not action.spelling:
        spelt = [
            [label_word(problem, v, t) for v in (*problem.every(t), *[NONE] * t.optional)] for t in types
        ]
        yield from zip(map("-".join, product([action.name], *spelt)), cases, strict=True)
    else:
        exprs = [part for part in action.spelling if isinstance(part, Expr)]
        value_of = {expr: problem.evaluator.function(expr, action.parameters) for expr in exprs}
        for case in cases:
            try:
                words = {expr: _part(problem, expr, value(*case)) for expr, value in value_of.items()}
            except Undefined:
                continue  # A move with no label does not exist, like a jump that would land off the map.
            yield "".join(part if isinstance(part, str) else words[part] for part in action.spelling), case


def _part(problem: Instance, expr: Expr, value: int) -> str:
    if value == NONE and expr.type.nullable:
        if expr.op is not Op.LOCAL:
            raise Undefined(expr, "it is `none`")
        return "_"
    word = label_word(problem, value, expr.type)
    return _INITIALS[word] if expr.type.kind == "direction" else word


def label_word(problem: Instance, value: int, type: Type) -> str:
    if value != NONE and type.kind == "cell":
        return cell_name(*divmod(value, problem.columns))
    return problem.name_of(type, value) if value != NONE and type.kind == "thing" else value_name(value, type)


def names_cells(action: Action) -> bool:
    """Whether an action's labels hold a `cell_name`."""
    parts = action.spelling or action.parameters
    return action.labels is None and any(not isinstance(p, str) and p.type.kind == "cell" for p in parts)


def cell_name(row: int, column: int) -> str:
    """As in a spreadsheet: `a1` is the top left, and `aa1` follows `z1`."""
    return f"{column_name(column)}{row + 1}"


@cache
def column_name(column: int) -> str:
    letters = ""
    while column >= 0:
        column, last = divmod(column, len(ascii_lowercase))
        letters, column = ascii_lowercase[last] + letters, column - 1
    return letters
