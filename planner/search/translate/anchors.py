"""Finds what moves, and gives each move its anchor: the variable that selects its diagram."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from planner.language.tree import Assign, Block, Expr, Let, Local, Op, Variable, expressions_in, statements_in
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.search.translate.statements import GroundMove


class Anchor(NamedTuple):
    variable: Variable
    at: int  # Its index, or 0.


def movers(bodies: Iterable[Block]) -> list[Variable]:
    """The variables that hold a cell, and whose next value is worked out from their last."""
    found: dict[Variable, None] = {}
    for body in bodies:
        sources: dict[object, set[object]] = {}
        for statement in statements_in(body):
            if isinstance(statement, Let):
                sources[statement.local] = _sources(statement.value, sources)
            elif isinstance(statement, Assign):
                variable = statement.variable
                is_field = variable.index is not None and variable.index.kind == "cell"
                if (
                    variable.type.kind == "cell"
                    and not is_field
                    and variable in _sources(statement.value, sources)
                ):
                    found[variable] = None
    return list(found)


def _sources(value: Expr, of_locals: dict[object, set[object]]) -> set[object]:
    symbols: set[object] = {part.ref for part in value.walk() if part.op in (Op.READ, Op.LOCAL)}
    return symbols.union(*(of_locals.get(symbol, ()) for symbol in symbols))


def group_by_anchor(
    problem: Problem, moves: Sequence[GroundMove], moving: Sequence[Variable]
) -> dict[Anchor | None, list[GroundMove]]:
    """A move's anchor is the first mover that it changes, or else reads, or else the only one that there is."""
    only = moving[0] if len(moving) == 1 and moving[0].index is None else None
    reads = {
        name: _anchor_of(body, moving) for name, body in {m.action.name: m.action.body for m in moves}.items()
    }
    groups: dict[Anchor | None, list[GroundMove]] = {}
    for move in moves:
        anchor = Anchor(only, 0) if only else _resolved(problem, reads[move.action.name], move)
        groups.setdefault(anchor, []).append(move)
    return groups


def _anchor_of(body: Block, moving: Sequence[Variable]) -> Expr | None:
    """As a read whose index depends on the action's parameters alone."""
    statements = list(statements_in(body))
    lets = {s.local: s.value for s in statements if isinstance(s, Let) and not s.value.args}

    def written_out(part: Expr) -> Expr | None:
        return lets[part.local].rewrite(written_out) if part.op is Op.LOCAL and part.local in lets else None

    written = [s.variable.read(s.at) for s in statements if isinstance(s, Assign) and s.variable in moving]
    read = [
        p for expr in expressions_in(body) for p in expr.walk() if p.op is Op.READ and p.variable in moving
    ]
    first = next(iter(written or read), None)
    if first is None or not first.args:
        return first
    index = first.args[0].rewrite(written_out)
    return None if index.dynamic else first.with_args((index,))


def _resolved(problem: Problem, read: Expr | None, move: GroundMove) -> Anchor | None:
    if read is None or not read.args:
        return Anchor(read.variable, 0) if read else None
    arguments: dict[Local, int] = dict(zip(move.action.parameters, move.arguments, strict=True))
    index = read.args[0]
    if not arguments.keys() >= set(index.free_locals()):
        return None
    try:
        at = problem.evaluator.function(index, list(arguments))(*arguments.values())
    except Undefined:
        return None
    return Anchor(read.variable, at) if at in problem.keys(read.variable) else None
