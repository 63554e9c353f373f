"""Free actions that test a goal which is not a conjunction of facts.

Usually there is one. A quantifier that reads another variable for each item cannot be one STRIPS
precondition, so it becomes a loop of free actions that tally the items, one at a time.
"""

from collections.abc import Iterable
from typing import NamedTuple

from planner.language.diagnostics import InputError, Span
from planner.language.domain import Action, Domain
from planner.language.quantified import changing_read
from planner.language.tree import (
    BOOL,
    FALSE,
    INT,
    NONE,
    QUANTIFIERS,
    TRUE,
    Assign,
    Block,
    Expr,
    If,
    Local,
    Op,
    Require,
    Statement,
    Type,
    Variable,
    const,
    negated,
)
from planner.lowering.actions import lower_action
from planner.lowering.goal import holds
from planner.lowering.path import equal
from planner.lowering.terms import Terms
from planner.lowering.transitions import Effect, Guard, Transition
from planner.pddl.cursors import cursor_over

MOVING, DONE = 0, 1
_MOST_WAYS = 32  # Of meeting the conditions of one closing action.
_COMBINED = {Op.SUM: Op.ADD, Op.LEAST: Op.MIN, Op.GREATEST: Op.MAX}


class Total(NamedTuple):
    """How a variable of a loop grows: by a value of `addend`, or else by 1, once for each item."""

    addend: Variable | None
    cursor: Variable | None  # There are no more items than this has values,
    length: Variable | None  # or than this one's greatest value.


class Closing:
    """`stage` is `MOVING` until the first free action, and `DONE` once the goal is known to hold."""

    def __init__(self, domain: Domain, conditions: list[Expr]) -> None:
        self.variables: list[Variable] = []
        self.totals: dict[Variable, Total] = {}
        self._domain = domain
        self._span = domain.goal.span or Span(domain.source, 1)
        self._terms = Terms()
        self._steps: list[tuple[int, Transition]] = []
        self._stages = 2
        self._now = MOVING
        self._pending: list[Statement] = []  # What the next action starts with.
        self._chosen: list[Local] = []
        self._next = Variable("next stage", INT)  # Stands in until the number of stages is known.
        self._next.changes = True
        self._test(sorted(conditions, key=lambda condition: _has_loop(_opened(condition)[1])))
        stages = ("moving", "done", *(f"tally{n}" for n in range(1, self._stages - 1)))
        self.stage = self._declared(Variable("stage", Type("enum", "goal stage", stages)))

    def _test(self, conditions: list[Expr]) -> None:
        for condition in conditions:
            chosen, condition = _opened(condition)
            required = Require(self._without_loops(condition), None, self._span)
            if not self._fits(chosen, required):
                self._now = self._emit("test-goal", self._go(self._new_stage()))
            self._chosen += chosen
            self._pending.append(required)
        self._emit("reach-goal", self._go(DONE))

    def _fits(self, chosen: list[Local], required: Require) -> bool:
        """Whether one more condition can join the pending ones. Paths multiply, and so do chosen items."""
        if not self._pending:
            return True
        try:
            return (
                not (chosen and self._chosen)
                and len(self._lowered("goal", (required,), Terms())) <= _MOST_WAYS
            )
        except InputError:
            return False

    def transitions(self) -> list[Transition]:
        def staged(now: int, transition: Transition) -> Transition:
            effects = tuple(
                Effect(self.stage, None, const(e.value.ref, self.stage.type))
                if e.variable is self._next
                else e
                for e in transition.effects
            )
            return self.during(now, transition._replace(effects=effects, cost=const(0, INT)))

        return [staged(*step) for step in self._steps]

    def during(self, stage: int, transition: Transition) -> Transition:
        guard = Guard(equal(self.stage.read(), const(stage, self.stage.type)), True)
        return transition._replace(guards=(guard, *transition.guards))

    def _without_loops(self, expr: Expr) -> Expr:
        return expr.rewrite(lambda part: self._tally(part) if _is_loop(part) else None)

    def _tally(self, quantifier: Expr) -> Expr:
        """Emits a quantifier's loop, and gives an expression for its result."""
        op, type, name = quantifier.op, quantifier.type, quantifier.ref.name
        items = quantifier.args[0].with_args(tuple(map(self._without_loops, quantifier.args[0].args)))
        if self._chosen:
            self._now = self._emit("test-goal", self._go(self._new_stage()))
        cursor = cursor_over(self._domain, items, quantifier.ref, quantifier.args[1], self._variable)
        result = self._variable(f"{op}-{name}", type)
        valid, seen = self._variable(f"valid-{name}", BOOL), self._variable(f"seen-{name}", BOOL)
        head, end = self._new_stage(), self._new_stage()
        fail = (self._set(valid, FALSE), self._go(end))
        nothing = const(NONE if type.nullable else op is Op.ALL, result.type)
        begin: Block = (*(self._set(*start) for start in cursor.starts), self._go(head))
        for arg in items.args:
            begin = (If(Expr(Op.DEFINED, BOOL, (arg,)), begin, fail, self._span),)
        self._emit(
            f"begin-{op}", self._set(result, nothing), self._set(valid, TRUE), self._set(seen, FALSE), *begin
        )
        self._now = head
        self._emit(f"end-{op}", Require(negated(cursor.more), None, self._span), self._go(end))

        self._pending = [Require(cursor.more, None, self._span)]
        where, body = (
            self._without_loops(_bound(part, quantifier.ref, cursor.item)) for part in quantifier.args[1:]
        )
        onward = (self._set(cursor.variable, cursor.next), self._go(head))
        found = (self._set(result, cursor.item), self._set(seen, TRUE))
        counted: Block
        if op in (Op.ALL, Op.ANY):
            settles = holds(body) if op is Op.ANY else negated(holds(body))
            counted = self._if(settles, (self._set(result, const(op is Op.ANY, BOOL)), self._go(end)), onward)
        elif op is Op.FIRST:
            counted = (*found, self._go(end))
        elif op is Op.THE:
            counted = self._if(seen.read(), fail, (*found, *onward))
        else:
            added = self._accumulated(op, result, seen, body, cursor.variable)
            counted = self._if(Expr(Op.DEFINED, BOOL, (body,)), (*added, *onward), fail)
        self._emit(f"tally-{op}", *self._if(holds(where), counted, onward))
        self._now = end
        if cursor.length:
            self.totals[cursor.variable] = Total(None, None, cursor.length)
        known = valid.read()
        if op in (Op.FIRST, Op.THE) and not type.nullable:
            known = Expr(Op.AND, BOOL, (known, seen.read()))
        return Expr(Op.IF, type, (known, result.read(), Expr(Op.UNDEFINED, type)))

    def _accumulated(self, op: Op, result: Variable, seen: Variable, body: Expr, cursor: Variable) -> Block:
        combined = self._set(result, Expr(_COMBINED[op], result.type, (result.read(), body)))
        if op is not Op.SUM:
            return self._if(seen.read(), (combined,), (self._set(result, body), self._set(seen, TRUE)))
        addend = None if body == const(1, INT) else self._variable(f"last-{result.name}", result.type)
        self.totals[result] = Total(addend, cursor, None)
        return (self._set(addend, body), combined) if addend else (combined,)

    def _emit(self, name: str, *statements: Statement) -> int:
        """Adds the action that leaves the present stage, and gives the newest stage."""
        self._steps += [(self._now, t) for t in self._lowered(name, statements, self._terms)]
        self._pending, self._chosen = [], []
        return self._stages - 1

    def _lowered(self, name: str, statements: Block, terms: Terms) -> list[Transition]:
        action = Action(name, tuple(self._chosen), (*self._pending, *statements), False, self._span)
        return lower_action(self._domain, action, terms)

    def _new_stage(self) -> int:
        self._stages += 1
        return self._stages - 1

    def _variable(self, name: str, type: Type) -> Variable:
        return self._declared(Variable(name, type._replace(bounds=None).or_none(), self._span))

    def _declared(self, variable: Variable) -> Variable:
        variable.changes = True
        self.variables.append(variable)
        return variable

    def _set(self, variable: Variable, value: Expr) -> Assign:
        return Assign(variable, None, value, self._span)

    def _go(self, stage: int) -> Assign:
        return self._set(self._next, const(stage, INT))

    def _if(self, condition: Expr, then: Iterable[Statement], otherwise: Iterable[Statement]) -> Block:
        return (If(condition, tuple(then), tuple(otherwise), self._span),)


def _is_loop(expr: Expr) -> bool:
    return expr.op in QUANTIFIERS and changing_read(expr) is not None


def _has_loop(expr: Expr) -> bool:
    return any(map(_is_loop, expr.walk()))


def _opened(condition: Expr) -> tuple[list[Local], Expr]:
    """An outermost `any` needs no loop: the planner chooses the item."""
    if condition.op is Op.ANY and _is_loop(condition) and condition.args[0].op is Op.EVERY:
        inner = Expr(Op.AND, BOOL, condition.args[1:], span=condition.span)
        if not _has_loop(inner):
            item = Local(condition.ref.name, condition.ref.type)
            return [item], _bound(inner, condition.ref, item.use())
    return [], condition


def _bound(expr: Expr, item: Local, value: Expr) -> Expr:
    return expr.rewrite(lambda part: value if part.op is Op.LOCAL and part.ref is item else None)
