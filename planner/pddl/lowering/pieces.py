"""A piece's move in the form that grounds best: lift it off its cells, move its anchor, and put it down.

The language's own form holds the old and the new anchor at once, so it would be grounded for pairs of cells.
"""

from collections.abc import Callable

from planner.language import pieces
from planner.language.diagnostics import Span
from planner.language.domain import Domain, Piece
from planner.language.movement import open_function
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
    Let,
    Local,
    MovePiece,
    Op,
    Require,
    negated,
)
from planner.pddl.lowering.path import less


class PieceMove:
    """The statements for one `move`. `lets` come first, so that they read the state before it."""

    def __init__(self, domain: Domain, move: MovePiece) -> None:
        self.span: Span = move.span
        self.lets: list[Let] = []
        self._domain = domain
        self._heading = move.direction and self.kept("heading", move.direction)
        self._target = move.target and self.kept("target", move.target)

    def kept(self, name: str, value: Expr) -> Expr:
        if value.op in (Op.CONST, Op.LOCAL, Op.GIVEN):
            return value
        self.lets.append(Let(Local(name, value.type, self.span), value, self.span))
        return self.lets[-1].local.use()

    def destination(self, anchor: Expr) -> Expr:
        if self._heading:
            return Expr(Op.STEP, CELL.or_none(), (anchor, self._heading))
        assert self._target
        return self._target

    def statements(self, piece: Piece, mover: Expr, anchor: Expr, arrival: Block) -> Block:
        """`mover` gives the shape. `arrival` makes `anchor` the destination."""
        part, owner = Local("part", INT, self.span), Local("piece", mover.type)
        first, last = (
            Expr(Op.CALL, INT, (mover,), Function(name, (owner,), end))
            for name, end in zip(
                ("first_part", "last_part"), pieces.parts(piece, owner.use()).args, strict=True
            )
        )

        def at_each_cell(body: Callable[[Expr], Block]) -> Block:
            if not piece.joined:
                return body(anchor)
            has_parts = Require(
                negated(less(last, first)), None, self.span
            )  # Spares the case that it has none.
            parts, cell = Expr(Op.BETWEEN, INT, (first, last)), pieces.part(piece, anchor, part.use())
            return has_parts, For(part, parts, TRUE, body(cell), self.span)

        def lift(cell: Expr) -> Block:
            return (*self._past_walls(cell), Assign(piece.occupied, cell, FALSE, self.span))

        def put_down(cell: Expr) -> Block:
            kinds = [thing.piece for thing in self._domain.things.values() if thing.piece]
            free = [Require(negated(kind.occupied.read(cell)), None, self.span) for kind in kinds]
            return (*free, Assign(piece.occupied, cell, TRUE, self.span))

        return (*self.lets, *at_each_cell(lift), *arrival, *at_each_cell(put_down))

    def _past_walls(self, cell: Expr) -> Block:
        if not (self._heading and self._domain.walls):
            return ()
        is_open = open_function(self._domain.direction, *self._domain.walls)
        return (Require(Expr(Op.CALL, BOOL, (cell, self._heading), is_open), None, self.span),)


def named_move(domain: Domain, statement: MovePiece) -> Block:
    """For a piece that keeps its name, and has its anchor in the variable `at`."""
    piece, move = domain.things[statement.subject.type.name].piece, PieceMove(domain, statement)
    assert piece
    mover = move.kept("mover", statement.subject)
    anchor = piece.at.read(mover)
    return move.statements(
        piece, mover, anchor, (Assign(piece.at, mover, move.destination(anchor), move.span),)
    )
