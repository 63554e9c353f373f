"""A recursive function as a table of flags, which sweeps over all of its cases fill until none comes true."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from planner.language.constructors import ONE, ZERO, none_of, values_of, whole
from planner.language.diagnostics import Span
from planner.language.domain import Domain
from planner.language.tree import (
    BOOL,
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
    Op,
    Type,
    While,
    const,
    holds,
    joined,
    negated,
)
from planner.language.typing_rules import fits, substituted
from planner.pddl.lowering.constructors import call, count_of
from planner.pddl.lowering.working import put_to_rest, working_variable

_Case: TypeAlias = tuple[Expr, ...]


class CaseTable:
    def __init__(self, domain: Domain, fixpoint: Expr) -> None:
        self._fixpoint, self._recursion = fixpoint, fixpoint.recursion
        self._span = fixpoint.span or Span(domain.source, 1)
        self._types = types = [parameter.type for parameter in self._recursion.parameters]
        self._numbering: Function | None = None
        index = types[0] if types else None
        if len(types) > 1 or (index and (index.optional or index.kind == "bool")):
            self._numbering, last = _numbering(domain, self._recursion.name, types)
            index = INT._replace(bounds=(ZERO, last))
        self.flags = working_variable(f"{self._recursion.name}-holds", BOOL, index, fixpoint.span)

    def holds(self, case: _Case) -> Expr:
        flag = self.flags.read(self._key(case))
        return flag if self._numbering or not case else joined(Op.AND, [fits(case[0], self._types[0]), flag])

    def fill(self) -> Block:
        span, relation = self._span, self._recursion.relation
        has_grown = Local("grown", BOOL, span)

        def looked_up(part: Expr) -> Expr | None:
            return self.holds(part.args[1:]) if part.op is Op.RECUR and part.args[0].ref is relation else None

        def attempt(case: _Case) -> tuple[Expr, Block]:
            values = dict(zip(self._recursion.parameters, case, strict=True))
            body = substituted(self._fixpoint.args[0].rewrite(looked_up), values)
            comes_true = joined(Op.AND, [negated(self.flags.read(self._key(case))), body])
            return comes_true, (Assign(self.flags, self._key(case), TRUE, span), Let(has_grown, TRUE, span))

        sweep = (Let(has_grown, FALSE, span), *self._each_case(attempt, ()))
        return (*self.clear(), Let(has_grown, TRUE, span), While(has_grown.use(), sweep, span))

    def clear(self) -> Block:
        if self.flags.index is None:
            return (put_to_rest(self.flags, None, self._span),)
        key = Local("case", self.flags.index._replace(bounds=None), self._span)
        rest = put_to_rest(self.flags, key.use(), self._span)
        return (For(key, values_of(self.flags.index), TRUE, (rest,), self._span),)

    def _key(self, case: _Case) -> Expr | None:
        return call(self._numbering, *case) if self._numbering else next(iter(case), None)

    def _each_case(self, attempt: Callable[[_Case], tuple[Expr, Block]], first: _Case) -> Iterator[For | If]:
        """Loops over the cases that start with some values. `attempt` gives a filter and what it guards."""
        span, parameters = self._span, self._recursion.parameters
        if len(first) == len(parameters):
            condition, body = attempt(first)
            yield If(holds(condition), body, (), span)
            return
        name, type = parameters[len(first)].name, parameters[len(first)].type
        item = Local(name, type._replace(bounds=None).or_none(False), span)
        case = (*first, item.use())
        where, body = (
            attempt(case) if len(case) == len(parameters) else (TRUE, (*self._each_case(attempt, case),))
        )
        yield For(item, values_of(type), where, body, span)
        if type.optional:
            yield from self._each_case(attempt, (*first, none_of(type)))


def _numbering(domain: Domain, name: str, types: Sequence[Type]) -> tuple[Function, Expr]:
    """A number for each case, and the last of them. All that do not fit the types get 0, whose flag is never set."""
    parameters = tuple(Local("value", type._replace(bounds=None).or_none()) for type in types)
    number, count = ZERO, ONE
    for parameter, type in zip(parameters, types, strict=True):
        low = type.bounds[0] if type.bounds else const(-type.optional, INT)
        size = whole(Op.ADD, count_of(domain, type), const(type.optional, INT))
        number = whole(Op.ADD, whole(Op.MUL, number, size), whole(Op.SUB, parameter.use(), low))
        count = whole(Op.MUL, count, size)
    all_fit = joined(Op.AND, list(map(fits, (parameter.use() for parameter in parameters), types)))
    body = Expr(Op.IF, INT, (all_fit, whole(Op.ADD, number, ONE), ZERO))
    return Function(f"{name}_case", parameters, body), call(Function(f"{name}_cases", (), count))
