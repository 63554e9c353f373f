"""A piece's move in the form that grounds best: lift it off its cells, move its anchor, and put it down.

The language's own form holds the old and the new anchor at once, so it would be grounded for pairs of cells.
"""

from collections.abc import Callable

from planner.language import pieces, tree
from planner.language.constructors import stepped, whole
from planner.language.domain import Domain, Piece
from planner.language.movement import open_function
from planner.language.tree import FALSE, INT, TRUE, Block, Expr, Function, Local, Op, negated
from planner.pddl.lowering.constructors import call, less


class PieceMove:
    """The statements for one `move`. `lets` come first, so that they read the state before it."""

    def __init__(self, domain: Domain, move: tree.MovePiece) -> None:
        self.span = move.span
        self.lets: list[tree.Let] = []
        self._domain = domain
        self._heading = move.direction and self.kept("heading", move.direction)
        self._target = move.target and self.kept("target", move.target)

    def kept(self, name: str, value: Expr) -> Expr:
        if value.op in (Op.CONST, Op.LOCAL, Op.GIVEN):
            return value
        self.lets.append(tree.Let(Local(name, value.type, self.span), value, self.span))
        return self.lets[-1].local.use()

    def destination(self, anchor: Expr) -> Expr:
        if self._heading:
            return stepped(anchor, self._heading)
        assert self._target
        return self._target

    def statements(self, piece: Piece, mover: Expr, anchor: Expr, arrival: Block) -> Block:
        """`mover` gives the shape. `arrival` makes `anchor` the destination."""
        part, owner = Local("part", INT, self.span), Local("piece", mover.type)
        low, high = pieces.parts(piece, owner.use()).args
        first = call(Function("first_part", (owner,), low), mover)
        last = call(Function("last_part", (owner,), high), mover)

        def at_each_cell(body: Callable[[Expr], Block]) -> Block:
            if not piece.joined:
                return body(anchor)
            has_parts = tree.Require(negated(less(last, first)), None, self.span)  # Saves an action for none.
            parts, cell = whole(Op.BETWEEN, first, last), pieces.part(piece, anchor, part.use())
            return has_parts, tree.For(part, parts, TRUE, body(cell), self.span)

        def lift(cell: Expr) -> Block:
            return (*self._past_walls(cell), tree.Assign(piece.occupied, cell, FALSE, self.span))

        def put_down(cell: Expr) -> Block:
            kinds = [thing.piece for thing in self._domain.things.values() if thing.piece]
            free = [tree.Require(negated(kind.occupied.read(cell)), None, self.span) for kind in kinds]
            return (*free, tree.Assign(piece.occupied, cell, TRUE, self.span))

        return (*self.lets, *at_each_cell(lift), *arrival, *at_each_cell(put_down))

    def _past_walls(self, cell: Expr) -> Block:
        if not (self._heading and self._domain.walls):
            return ()
        is_open = open_function(self._domain.direction, *self._domain.walls)
        return (tree.Require(call(is_open, cell, self._heading), None, self.span),)


def named_move(domain: Domain, statement: tree.MovePiece) -> Block:
    """For a piece that keeps its name, and has its anchor in the variable `at`."""
    piece, move = domain.things[statement.subject.type.name].piece, PieceMove(domain, statement)
    assert piece
    mover = move.kept("mover", statement.subject)
    anchor = piece.at.read(mover)
    arrival = tree.Assign(piece.at, mover, move.destination(anchor), move.span)
    return move.statements(piece, mover, anchor, (arrival,))
