"""Pieces in plainer terms: things with an anchor cell and a shape, and a field that marks their cells."""

from planner.language.constructors import ONE, exists, none_of, values_of, whole
from planner.language.diagnostics import Span
from planner.language.domain import Piece
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    TRUE,
    Expr,
    Function,
    Given,
    Local,
    Op,
    Type,
    Variable,
    equals,
)
from planner.language.typing_rules import applied


def new_piece(type: Type, joined: bool, span: Span) -> Piece:
    at = Variable("at", CELL, span, index=type, changes=True, required=True)
    occupied = Variable(f"{type.name}.occupied", BOOL, span, index=CELL, changes=True, hidden=True)
    letter, size, height, width = (
        Variable(name, INT, span, index=type, derived=True) for name in ("letter", "size", "height", "width")
    )
    shape = Variable("shape", INT, span, index=type, derived=True, hidden=True)
    downs = Given(f"{type.name}.downs", INT, span, role="let", is_list=True)
    acrosses = Given(f"{type.name}.acrosses", INT, span, role="let", is_list=True)
    part = _part_function(f"{type.name}.part", downs, acrosses)
    covers = _covers_function(f"{type.name}.covers", part)
    return Piece(joined, at, occupied, letter, size, height, width, shape, downs, acrosses, part, covers)


def _part_function(name: str, downs: Given, acrosses: Given) -> Function:
    anchor, position = Local("anchor", CELL), Local("position", INT)

    def shifted(coordinate: Op, offsets: Given) -> Expr:
        offset = Expr(Op.ITEM, INT, (position.use(),), offsets)
        return whole(Op.ADD, whole(coordinate, anchor.use()), offset)

    cell = Expr(Op.CELL, CELL.or_none(), (shifted(Op.ROW, downs), shifted(Op.COLUMN, acrosses)))
    return Function(name, (anchor, position), cell)


def _covers_function(name: str, part: Function) -> Function:
    shape, size, position = Local("shape", INT), Local("size", INT), Local("position", INT)
    anchor, cell = Local("anchor", CELL), Local("cell", CELL.or_none())
    found = equals(applied(part, (anchor.use(), position.use()), None), cell.use())
    body = exists(position, _positions(shape.use(), size.use()), found)
    return Function(name, (shape, size, anchor, cell), body)


def _positions(shape: Expr, size: Expr) -> Expr:
    return whole(Op.BETWEEN, shape, whole(Op.SUB, whole(Op.ADD, shape, size), ONE), span=shape.span)


def parts(piece: Piece, owner: Expr) -> Expr:
    """The range of positions that stand for a piece's cells."""
    return _positions(piece.shape.read(owner, owner.span), piece.size.read(owner, owner.span))


def part(piece: Piece, anchor: Expr, position: Expr) -> Expr:
    return applied(piece.part, (anchor, position), anchor.span)


def covers(piece: Piece, owner: Expr, anchor: Expr, cell: Expr, span: Span | None = None) -> Expr:
    """Whether a piece, if it stood at the anchor, would take up the cell."""
    if not piece.joined:
        return equals(anchor, cell, span)
    return applied(piece.covers, (piece.shape.read(owner), piece.size.read(owner), anchor, cell), span)


def occupant(piece: Piece, cell: Expr, span: Span) -> Expr:
    """`cell.car`. It is a `the` and not a `first`, so that the order of the pieces cannot matter."""
    assert piece.at.index
    kind = piece.at.index
    item, type = Local(kind.name, kind), kind.or_none()
    here = covers(piece, item.use(), piece.at.read(item.use()), cell)
    found = Expr(Op.THE, type, (values_of(kind), here, TRUE), item, span)
    return Expr(Op.IF, type, (piece.occupied.read(cell, span), found, none_of(kind)), span=span)
