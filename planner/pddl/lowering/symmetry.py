"""Decides whether the pieces of one kind can do without their names, and what then tells them apart."""

from collections.abc import Iterator
from typing import NamedTuple

from planner.analysis.effects import assignments
from planner.analysis.things import is_of
from planner.language.domain import Action, Domain, Piece
from planner.language.tree import CELL, Expr, For, Given, Op, Type, Variable, expressions_in, statements_in


class AnonymousKind(NamedTuple):
    """Pieces that agree in every attribute in `features` form a class, which its first piece stands for."""

    type: Type
    piece: Piece
    features: tuple[Variable, ...]
    anchored: Variable  # For each cell, the class of the piece that has its anchor there.
    singled_out: dict[Given, Variable]  # The anchor of each piece that the rules name. It is a class alone.


def anonymous_kinds(domain: Domain, actions: list[Action]) -> Iterator[AnonymousKind]:
    roots = [domain.goal, *(expr for action in actions for expr in expressions_in(action.body))]
    loops = [s for action in actions for s in statements_in(action.body) if isinstance(s, For)]
    assigned = [assign.variable for action in actions for assign in assignments(action.body)]
    parts = [part for root in roots for part in root.walk_with_bodies()]
    for type, _, piece in domain.things.values():
        if piece is None:
            continue
        # A variable would remember a name, and a `for` takes the pieces in the order of their names.
        changing = [v for v in (*domain.tables, *assigned) if v.changes and v is not piece.at]
        uses = [use for variable in changing for use in (variable.type, variable.index)]
        uses += [loop.items.type for loop in loops]
        # Pieces that each have a cell of their own, such as a home, are all different anyway.
        cells = [part for part in parts if part.op in (Op.LOOKUP, Op.CALL) and part.type.kind == "cell"]
        uses += [part.args[0].type for part in cells if len(part.args) == 1]
        if any(is_of(use, type) for use in uses) or not all(_is_symmetric(root, type) for root in roots):
            continue
        read = [p.variable for p in parts if p.op is Op.LOOKUP and is_of(p.variable.index, type)]
        named = [part.given for part in parts if part.op is Op.GIVEN and is_of(part.type, type)]
        anchored = Variable(f"{type.name}-anchored", type.or_none(), index=CELL, changes=True)
        singled_out = {given: Variable(f"{given.name}-at", CELL.or_none(), changes=True) for given in named}
        yield AnonymousKind(type, piece, tuple(dict.fromkeys([piece.shape, *read])), anchored, singled_out)


def is_about_the_map(expr: Expr) -> bool:
    """Whether it is the same in every state, so that it may go on speaking of pieces by name."""
    return not (expr.dynamic or expr.free_locals())


def _is_symmetric(expr: Expr, type: Type) -> bool:
    """Whether swapping two pieces of one class cannot change its value."""
    if not is_of(expr.type, type) and is_about_the_map(expr):
        return True
    if is_of(expr.type, type) and expr.op not in (Op.CONST, Op.LOCAL, Op.GIVEN, Op.IF, Op.THE, Op.EVERY):
        return False
    takes_pieces = any(is_of(arg.type, type) for arg in expr.args)
    if takes_pieces and expr.op in (Op.LT, Op.FIXPOINT, Op.RECUR):
        return False
    if takes_pieces and expr.op is Op.CALL:  # The function is given only their classes.
        comparisons = (part for part in expr.function.body.walk_with_bodies() if part.op in (Op.EQ, Op.LT))
        if any(_tells_apart(comparison, type) for comparison in comparisons):
            return False
    return all(_is_symmetric(arg, type) for arg in expr.args)


def _tells_apart(comparison: Expr, type: Type) -> bool:
    with_a_name = comparison.op is Op.EQ and any(arg.op in (Op.CONST, Op.GIVEN) for arg in comparison.args)
    return any(is_of(arg.type, type) for arg in comparison.args) and not with_a_name
