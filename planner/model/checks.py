"""Holds a map to its rules' `check`s."""

from collections.abc import Callable, Iterator

from planner.language.diagnostics import InputError
from planner.language.domain import MapCheck, symbols_behind
from planner.language.tree import Expr, Given, Local, Op, Symbol, holds, negated
from planner.model.frames import Undefined
from planner.model.instance import Instance, computed, item_span


def run_check(problem: Instance, check: MapCheck) -> None:
    condition = check.condition
    if computed(problem, condition):
        return
    span = problem.map.span
    places = [problem.map.spans.get(part.given.name) for part in condition.walk() if part.op is Op.GIVEN]
    span = next((place for place in places if place), span)
    if condition.op is Op.ALL:
        items, where, body = condition.args
        fails = Expr(Op.AND, body.type, (where, negated(holds(body))))
        culprit = computed(problem, Expr(Op.FIRST, items.type, (items, fails, body), condition.local))
        span = item_span(problem, items.type, culprit)
    related = ((check.span, "required here"),)
    hint = "change the map so that this check holds"
    raise InputError(check.reason or "the map fails a check of its rules", span, "", hint, related)


class Rechecks:
    """The checks to repeat when some of a problem's values change.

    A file of queries changes two places thousands of times, so each check is compiled once, with the places
    as its arguments.
    """

    def __init__(self, problem: Instance, stale: frozenset[Symbol]) -> None:
        self._locals = {s: Local(s.name, s.type) for s in stale if isinstance(s, Given) and not s.is_list}
        self._checks = [
            (check, self._compiled(problem, check.condition, stale))
            for check in problem.domain.checks
            if stale & symbols_behind([check.condition])
        ]

    def _compiled(
        self, problem: Instance, condition: Expr, stale: frozenset[Symbol]
    ) -> Callable[..., int] | None:
        uses: dict[object, Expr] = {given: local.use() for given, local in self._locals.items()}
        condition = condition.rewrite(lambda part: uses.get(part.ref))
        if stale & symbols_behind([condition]):  # They reach it through a function or a table too.
            return None
        return problem.evaluator.function(condition, list(self._locals.values()))

    def in_doubt(self, changed: Instance) -> Iterator[MapCheck]:
        """Those that are not known to hold."""
        arguments = [changed.given(given) for given in self._locals]
        for check, test in self._checks:
            try:
                if not (test and test(*arguments)):
                    yield check
            except Undefined:
                yield check
