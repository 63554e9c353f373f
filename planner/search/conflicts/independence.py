"""Whether simultaneous movers affect each other only by colliding, read from the rules alone."""

from collections.abc import Iterator
from typing import NamedTuple

from planner.analysis.effects import assignments, reads_of
from planner.analysis.goal import GoalPart, goal_parts
from planner.language.diagnostics import Span
from planner.language.domain import Action, Domain, Simultaneous
from planner.language.tree import (
    BOOL,
    TRUE,
    Assign,
    Expr,
    Let,
    Local,
    Op,
    Statement,
    Variable,
    joined,
    negated,
    statements_in,
)
from planner.language.typing_rules import substituted


class Coupling(NamedTuple):
    """A place at which the rules tie one mover to the others."""

    span: Span
    reason: str


class OwnRules:
    """The rules as they bear on one mover, which `me` stands for. The rest holds only if there is no `coupling`."""

    def __init__(self, domain: Domain, movers: Simultaneous) -> None:
        self.movers, self.me = movers, Local("me", movers.kind)
        self.actions = [
            action._replace(body=movers.bodies[action.name])
            for action in domain.actions
            if action.name != movers.park and not action.games_only
        ]
        piece = domain.things[movers.kind.name].piece
        self._occupied = piece.occupied if piece else None
        written = {assign.variable for action in self.actions for assign in assignments(action.body)}
        self._shared = {v for v in written if v.index != movers.kind and not v.is_local}
        bookkeeping = (movers.parked, movers.barred)
        self.variables: list[Variable] = [
            v for v in domain.tables if v.changes and v.index == movers.kind and v not in bookkeeping
        ]
        self.traits: dict[Expr, None] = {}  # All that the actions ask of the map about `me`.
        self._goals: list[Expr] = []
        self.coupling: Coupling | None = next(self._couplings(), None)

    @property
    def goal(self) -> Expr:
        """The whole goal holds exactly if this holds of each mover."""
        return joined(Op.AND, self._goals)

    def _couplings(self) -> Iterator[Coupling]:
        for action in self.actions:
            yield from self._in_action(action)
        for part in goal_parts(self.movers.goal):
            yield from self._in_goal(part)
        for condition in self.movers.parking_conditions(self.movers.goal):
            if self._owners(condition) - {condition.local.use()}:
                reason = f"makes one {self.movers.kind.name}'s parking depend on another"
                yield Coupling(condition.span or self.movers.span, reason)

    def _owners(self, expr: Expr) -> set[Expr]:
        """The movers whose variables it reads."""
        return {read.args[0] for read in reads_of(expr) if read.variable in self.variables}

    def _in_action(self, action: Action) -> Iterator[Coupling]:
        names = self.movers.names_for_actor(action)
        me = {name.local: self.me.use() for name in names}
        for statement in statements_in(action.body):
            if self._is_bookkeeping(statement, names):
                continue
            exprs = [part for part in statement if isinstance(part, Expr)]
            if isinstance(statement, Assign):
                exprs = [statement.variable.read(statement.at), statement.value]
            for expr in (substituted(expr, me) for expr in exprs):
                for read in reads_of(expr):
                    if read.variable in self._shared:
                        yield self._through(read, statement.span)
                    elif read.variable in self.variables and read.args[0] != self.me.use():
                        kind = self.movers.kind.name
                        yield Coupling(statement.span, f"uses another {kind}'s `{read.variable.name}`")
                self._note_traits(expr)

    def _is_bookkeeping(self, statement: Statement, names: set[Expr]) -> bool:
        """Which cells are taken matters only to the rules that read it."""
        if isinstance(statement, Assign):
            return statement.variable is self._occupied
        return isinstance(statement, Let) and statement.value in names

    def _through(self, read: Expr, span: Span) -> Coupling:
        kind, variable = self.movers.kind.name, read.variable
        if variable is self._occupied:
            return Coupling(span, f"asks whether a cell holds any {kind}")
        if variable.hidden:
            return Coupling(span, f"involves pieces that any {kind} may move")
        return Coupling(span, f"uses `{variable.name}`, which any {kind} may change")

    def _note_traits(self, expr: Expr) -> None:
        if expr.op is Op.READ and expr.variable in self.variables:
            return
        if not expr.dynamic and expr.op not in (Op.BETWEEN, Op.RAY) and expr.free_locals() == [self.me]:
            self.traits[expr] = None
            return
        for arg in expr.args:
            self._note_traits(arg)

    def _in_goal(self, part: GoalPart) -> Iterator[Coupling]:
        """A part may be about each mover in turn, about those that the rules name or list, or about none."""
        reads, over, goal = reads_of(part.expr), dict(part.over), part.expr
        span = next((expr.span for expr in goal.walk() if expr.span), self.movers.span)
        yield from (self._through(read, span) for read in reads if read.variable in self._shared)
        owners = self._owners(goal)
        for owner in owners:
            items = over.get(owner.local) if owner.op is Op.LOCAL else None
            if len(owners) > 1 or owner.type.optional or not (items or owner.op is Op.GIVEN):
                yield Coupling(span, f"has a goal that is not about each {self.movers.kind.name} alone")
            elif items and items.op is Op.EVERY:
                del over[owner.local]
                goal = substituted(goal, {owner.local: self.me.use()})
            else:
                is_another = negated(Expr(Op.EQ, BOOL, (self.me.use(), owner)))
                goal = joined(Op.OR, [is_another, goal])
        for local, items in reversed(over.items()):
            goal = Expr(Op.ALL, BOOL, (items, TRUE, goal), local)
        self._goals.append(goal)
