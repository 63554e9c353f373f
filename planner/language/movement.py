"""What `move` comes down to, for the agent, for a thing and for a piece. No subject means the agent."""

from collections.abc import Callable
from functools import partial

from planner.language import pieces
from planner.language.constructors import is_none, stepped, values_of
from planner.language.diagnostics import Span
from planner.language.domain import Piece
from planner.language.scope import Scope
from planner.language.tree import (
    BOOL,
    CELL,
    FALSE,
    INT,
    TRUE,
    Assign,
    Block,
    Expr,
    For,
    Function,
    If,
    Let,
    Local,
    MovePiece,
    Op,
    Require,
    Statement,
    Together,
    Type,
    Variable,
    const,
    equals,
    negated,
    statements_in,
)
from planner.language.typing_rules import applied, described, plain


def open_function(direction: Type, east: Variable, south: Variable) -> Function:
    """`open(c, d)`: there is a next cell, and no wall stands before it."""
    cell, way = Local("cell", CELL.or_none()), Local("direction", direction.or_none())
    beyond = stepped(cell.use(), way.use())
    wall = east.read(beyond)
    sides = {"south": south.read(cell.use()), "east": east.read(cell.use()), "north": south.read(beyond)}
    for name, side in sides.items():
        facing = equals(way.use(), const(direction.values.index(name), direction))
        wall = Expr(Op.IF, BOOL, (facing, side, wall))
    return Function("open", (cell, way), Expr(Op.AND, BOOL, (negated(is_none(beyond)), negated(wall))))


def step(scope: Scope, subject: Expr | None, direction: Expr, span: Span, waits: bool = False) -> Block:
    """A move `waits` inside `together`, which then sees to the cells that pieces take up."""
    if subject and (piece := scope.pieces.get(subject.type.name)):
        if not waits:
            return _PieceMove(scope, subject, span).step(direction)
        walls = _at_each_cell(piece, subject, lambda cell: _past_walls(scope, cell, direction, span), span)
        target = stepped(piece.at.read(subject, span), direction, span)
        return (*(walls if scope.domain.walls else ()), Assign(piece.at, subject, target, span))
    origin = _position(scope, subject).read(subject, span)
    target = stepped(origin, direction, span)
    return (*_past_walls(scope, origin, direction, span), *jump(scope, subject, target, span))


def jump(scope: Scope, subject: Expr | None, target: Expr, span: Span, waits: bool = False) -> Block:
    if subject and subject.type.name in scope.pieces and not waits:
        return _PieceMove(scope, subject, span).jump(target)
    return (Assign(_position(scope, subject), subject, target, span),)


def together(scope: Scope, body: Block, span: Span) -> Block:
    """All pieces of a kind that moves are lifted along with the writes, and put down after them."""

    def written(block: Block) -> tuple[Variable, ...]:
        variables = (s.variable for s in statements_in(block) if isinstance(s, Assign))
        return tuple(dict.fromkeys(variable for variable in variables if not variable.is_local))

    def lift(piece: Piece, cell: Expr) -> Block:
        return (Assign(piece.occupied, cell, FALSE, span),)

    def for_all(piece: Piece, act: Callable[[Piece, Expr], Block]) -> Statement:
        assert piece.at.index
        item = Local(piece.at.index.name, piece.at.index, span)
        each = _at_each_cell(piece, item.use(), partial(act, piece), span)
        return For(item, values_of(item.type, span), TRUE, each, span)

    moved = [piece for piece in scope.pieces.values() if piece.at in written(body)]
    body += tuple(for_all(piece, lift) for piece in moved)
    put_down = partial(_put_down, scope, span=span)
    return (Together(written(body), body, span), *(for_all(piece, put_down) for piece in moved))


def _at_each_cell(piece: Piece, subject: Expr, act: Callable[[Expr], Block], span: Span) -> Block:
    anchor = piece.at.read(subject, span)
    if not piece.joined:
        return act(anchor)
    position, cell = Local("part", INT, span), Local("cell", CELL.or_none(), span)
    body = (Let(cell, pieces.part(piece, anchor, position.use()), span), *act(cell.use(span)))
    return (For(position, pieces.parts(piece, subject), TRUE, body, span),)


def _put_down(scope: Scope, piece: Piece, cell: Expr, span: Span) -> Block:
    free = [
        Require(negated(other.occupied.read(cell, span)), f"{described(type)} is in the way", span)
        for type, _, other in scope.domain.things.values()
        if other and not (other is piece and _holder(scope, piece))
    ]
    return (*free, Assign(piece.occupied, cell, TRUE, span))


def _holder(scope: Scope, piece: Piece) -> Variable | None:
    """Simultaneous movers may follow each other, so their turns keep them apart, and they make no `MovePiece`."""
    movers = scope.domain.simultaneous
    return movers.holder if movers and movers.position is piece.at else None


def _position(scope: Scope, subject: Expr | None) -> Variable:
    position = scope.domain.things[subject.type.name].moving_cell if subject else scope.domain.here
    assert position
    return position


def _past_walls(scope: Scope, origin: Expr, direction: Expr, span: Span) -> Block:
    if not scope.domain.walls:
        return ()
    is_open = scope.find_global("open")
    assert isinstance(is_open, Function)
    return (Require(applied(is_open, (origin, direction), span), "a wall is in the way", span),)


class _PieceMove:
    """Writes only the cells that a piece leaves or enters, so that a move changes as little as it can."""

    def __init__(self, scope: Scope, subject: Expr, span: Span) -> None:
        self.scope, self.written, self.span = scope, subject, span
        self.piece: Piece = scope.pieces[subject.type.name]
        self.holder = _holder(scope, self.piece)
        self.lets: list[Statement] = []
        self.subject = self._kept("mover", subject)
        self.origin = self._kept("origin", self.piece.at.read(self.subject, span))

    def _kept(self, name: str, value: Expr) -> Expr:
        """The value as it is before anything is written."""
        if value.op in (Op.CONST, Op.LOCAL, Op.GIVEN):
            return value
        local = Local(name, plain(value.type, value.type.optional), self.span)
        self.lets.append(Let(local, value, self.span))
        return local.use(self.span)

    def step(self, direction: Expr) -> Block:
        heading = self._kept("heading", direction)
        body = self._to(self._kept("target", stepped(self.origin, heading, self.span)), heading)
        return body if self.holder else (MovePiece(self.written, direction, None, body, self.span),)

    def jump(self, target: Expr) -> Block:
        body = self._to(self._kept("target", target), None)
        return body if self.holder else (MovePiece(self.written, None, target, body, self.span),)

    def _to(self, target: Expr, direction: Expr | None) -> Block:
        piece, span = self.piece, self.span
        arrive = Assign(piece.at, self.subject, target, span)
        if not piece.joined:
            leave, enter = self._leave(self.origin), self._enter(target)
            # After a jump to its own cell, the token must not find itself in the way.
            writes = (*self._walls(self.origin, direction), *enter, leave) if direction else (leave, *enter)
            return (*self.lets, arrive, *writes)
        position = Local("part", INT, span)
        old, new = (pieces.part(piece, anchor, position.use()) for anchor in (self.origin, target))
        on_map = Require(negated(is_none(new)), "it leads off the map", span)
        enters = If(pieces.covers(piece, self.subject, self.origin, new), (), self._enter(new), span)
        leaves = If(pieces.covers(piece, self.subject, target, old), (), (self._leave(old),), span)
        body = (on_map, *self._walls(old, direction), enters, leaves)
        return (*self.lets, arrive, For(position, pieces.parts(piece, self.subject), TRUE, body, span))

    def _walls(self, cell: Expr, direction: Expr | None) -> Block:
        return _past_walls(self.scope, cell, direction, self.span) if direction else ()

    def _leave(self, cell: Expr) -> Statement:
        if self.holder is None:
            return Assign(self.piece.occupied, cell, FALSE, self.span)
        holder = self.holder.read(cell, self.span)
        is_left_empty = Expr(Op.OR, BOOL, (is_none(holder), equals(holder, self.subject)))
        return Assign(self.piece.occupied, cell, negated(is_left_empty), self.span)

    def _enter(self, cell: Expr) -> Block:
        return _put_down(self.scope, self.piece, cell, self.span)
