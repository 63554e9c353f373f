"""Rewrites rules so that a piece is known by the cell of its anchor, and the state holds only its class.

With names, the 14 squares of a Klotski board would give 14! copies of each position.
"""

from planner.analysis.things import is_of
from planner.language import tree
from planner.language.constructors import none_of
from planner.language.diagnostics import Span
from planner.language.domain import Action, Domain
from planner.language.tree import CELL, TRUE, Block, Expr, Local, Op, holds, joined, negated
from planner.pddl.lowering.constructors import equal, is_none
from planner.pddl.lowering.pieces import PieceMove
from planner.pddl.lowering.symmetry import AnonymousKind, is_about_the_map

_NOWHERE = none_of(CELL)


class Anonymiser:
    def __init__(self, domain: Domain, kind: AnonymousKind) -> None:
        self._domain, self._kind = domain, kind
        self._anchors: dict[Local, Local] = {}
        self._classes: dict[Local, Local] = {}  # Of parameters and `let`s, so that each is read only once.

    def action(self, action: Action) -> Action:
        pieces = [parameter for parameter in action.parameters if self._is_piece(parameter.use())]
        picks: list[tree.Statement] = []
        for piece in pieces:
            anchor = self._local(piece).use()
            is_there = _unless_none(anchor, TRUE, self._is_anchor(anchor))
            picks += [tree.Require(is_there, None, action.span), self._class_let(piece, action.span)]
        body = (*picks, *self._block(action.body, list(map(self._local, pieces))))
        return action._replace(parameters=tuple(map(self._local, action.parameters)), body=body)

    def expression(self, expr: Expr) -> Expr:
        """The same value, or the anchor's cell if the value is a piece."""
        if expr.op is Op.CONST and self._is_piece(expr):
            return _NOWHERE
        if expr.op is Op.LOCAL:
            return self._local(expr.local).use(expr.span)
        if expr.op is Op.GIVEN and self._is_piece(expr):
            return Expr(Op.READ, CELL.or_none(expr.type.optional), (), self._kind.singled_out[expr.given])
        if not expr.args or (is_about_the_map(expr) and not self._is_piece(expr)):
            return expr
        if expr.op is Op.READ and expr.ref is self._kind.piece.at:
            anchor = self.expression(expr.args[0])
            return _unless_none(anchor, Expr(Op.UNDEFINED, CELL), anchor)
        if expr.op in tree.QUANTIFIERS and self._is_piece(expr.args[0]):
            return self._quantifier(expr)
        of_piece = self._class if expr.op in (Op.LOOKUP, Op.CALL) else self.expression
        args = tuple(of_piece(arg) if self._is_piece(arg) else self.expression(arg) for arg in expr.args)
        type = CELL.or_none(expr.type.optional) if self._is_piece(expr) else expr.type
        return Expr(expr.op, type, args, expr.ref, expr.span)

    def _quantifier(self, quantifier: Expr) -> Expr:
        item = self._local(quantifier.local)
        where, body = map(self.expression, quantifier.args[1:])
        if quantifier.op is Op.THE and where.op is Op.EQ and where.args[0] == item.use():
            cell = where.args[1]
            if item not in cell.free_locals():  # As in `c.robot`, which then needs no search.
                return Expr(Op.IF, _NOWHERE.type, (holds(self._is_anchor(cell)), cell, _NOWHERE))
        is_there = self._is_anchor(item.use())
        where = is_there if where == TRUE else joined(Op.AND, [is_there, where])
        type = _NOWHERE.type if quantifier.op is Op.THE else quantifier.type
        return Expr(quantifier.op, type, (Expr(Op.EVERY, CELL), where, body), item, quantifier.span)

    def _class(self, piece: Expr) -> Expr:
        if piece.op in (Op.CONST, Op.GIVEN):
            return piece
        if piece.op is Op.LOCAL and piece.local in self._classes:
            return self._classes[piece.local].use()
        anchor, type = self.expression(piece), self._kind.type
        found = Expr(Op.READ, type, (anchor,), self._kind.anchored)
        return _unless_none(anchor, none_of(type), found)

    def _class_let(self, piece: Local, span: Span) -> tree.Let:
        self._classes.pop(piece, None)  # The `after each move` block is part of every action.
        value = self._class(piece.use())
        self._classes[piece] = Local(f"{piece.name}-class", value.type, span)
        return tree.Let(self._classes[piece], value, span)

    def _block(self, block: Block, in_scope: list[Local]) -> Block:
        in_scope = list(in_scope)
        statements: list[tree.Statement] = []
        for statement in block:
            statements += self._statement(statement, in_scope)
            if isinstance(statement, tree.Let) and self._is_piece(statement.local.use()):
                in_scope.append(self._local(statement.local))
                statements.append(self._class_let(statement.local, statement.span))
        return tuple(statements)

    def _statement(self, statement: tree.Statement, in_scope: list[Local]) -> Block:
        if isinstance(statement, tree.MovePiece) and self._is_piece(statement.subject):
            return self._move(statement, in_scope)
        fields = statement._asdict()
        changes = {name: self.expression(part) for name, part in fields.items() if isinstance(part, Expr)}
        statement = statement._replace(**changes)  # type: ignore[arg-type]
        if isinstance(statement, tree.Let):
            return (statement._replace(local=self._local(statement.local)),)
        if isinstance(statement, tree.MovePiece):  # Of another kind. Its body is never lowered.
            return (statement,)
        return (tree.with_blocks(statement, lambda block: self._block(block, in_scope)),)

    def _move(self, statement: tree.MovePiece, in_scope: list[Local]) -> Block:
        kind, span = self._kind, statement.span
        subject, direction, target = (part and self.expression(part) for part in statement[:3])
        assert subject
        move = PieceMove(self._domain, tree.MovePiece(subject, direction, target, (), span))
        anchor = move.kept("mover", subject)
        mover = move.kept(kind.type.name, self._class(statement.subject))
        new = Local("anchor", CELL.or_none(), span)

        def change(variable: tree.Variable, at: Expr | None, old: Expr, now: Expr) -> Block:
            # The `Require` holds if the move applies. Saying so spares a ground action for each old value.
            holds_old = tree.Require(equal(variable.read(at), old), None, span)
            return holds_old, tree.Assign(variable, at, now, span)

        departure = change(kind.anchored, anchor, mover, none_of(kind.type))
        arrival = change(kind.anchored, anchor, none_of(kind.type), mover)
        for given, variable in kind.singled_out.items():
            is_mover = equal(mover, given.use())
            departure += (tree.If(is_mover, change(variable, None, anchor, _NOWHERE), (), span),)
            arrival += (tree.If(is_mover, change(variable, None, _NOWHERE, anchor), (), span),)
        shift: Block = (tree.Let(new, move.destination(anchor), span),)
        shift += (tree.Require(negated(is_none(new.use())), None, span),)
        for other in in_scope:
            if other is not anchor.local:  # They may name the same piece.
                shift += (tree.If(equal(other.use(), anchor), (tree.Let(other, new.use(), span),), (), span),)
        body = (*departure, *shift, tree.Let(anchor.local, new.use(), span), *arrival)
        return move.statements(kind.piece, mover, anchor, body)

    def _local(self, local: Local) -> Local:
        if not self._is_piece(local.use()):
            return local
        anchor = Local(local.name, CELL.or_none(local.type.optional), local.span)
        return self._anchors.setdefault(local, anchor)

    def _is_anchor(self, cell: Expr) -> Expr:
        return negated(is_none(self._kind.anchored.read(cell)))

    def _is_piece(self, expr: Expr) -> bool:
        return is_of(expr.type, self._kind.type)


def _unless_none(cell: Expr, otherwise: Expr, value: Expr) -> Expr:
    return Expr(Op.IF, otherwise.type, (is_none(cell), otherwise, value)) if cell.type.optional else value
