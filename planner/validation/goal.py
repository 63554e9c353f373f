"""Says which parts of the goal a state misses."""

from contextlib import suppress
from typing import NamedTuple

from planner.language.diagnostics import Span
from planner.language.tree import NONE, Expr, Op, Type, operands
from planner.model.frames import Undefined, or_false
from planner.model.problem import Problem
from planner.model.quantifiers import compile_range
from planner.model.state import State

_MOST_NAMED = 4


class Unmet(NamedTuple):
    """A part of the goal as the rules word it, and what falls short. `cells` are the places to mark."""

    span: Span | None
    text: str
    cells: tuple[int, ...]


def unmet_goal(problem: Problem, state: State) -> list[Unmet]:
    """The parts between the goal's `and`s that do not hold. There are none in a goal state."""
    movers = problem.domain.simultaneous
    parts = operands(Op.AND, movers.goal if movers else problem.domain.goal)
    unmet = [_explained(problem, state, part) for part in parts if not _value(problem, state, part)]
    if movers and (turn := problem.value(state, movers.turn)) > 0:
        text = f"the last time step has no move for {_named(problem, turn, movers.kind)}"
        unmet.append(Unmet(movers.span, text, tuple(problem.cells_of(state, movers.kind, turn))))
    return unmet


def _value(problem: Problem, state: State, expr: Expr) -> int | None:
    try:
        return problem.evaluator.value(expr, state)
    except Undefined:
        return None


def _explained(problem: Problem, state: State, part: Expr) -> Unmet:
    span, inner = part.span, part.args[0] if part.op is Op.NOT else part
    wording = f"`{span.text}`" if span else "the goal"
    is_universal = inner.op is (Op.ANY if part.op is Op.NOT else Op.ALL)
    if is_universal and (items := _counterexamples(problem, state, inner)):
        type = inner.local.type
        names = [_named(problem, item, type) for item in items[:_MOST_NAMED]]
        more = f" and {len(items) - _MOST_NAMED:,} more" if len(items) > _MOST_NAMED else ""
        cells = items if type.kind == "cell" else []
        if type.kind == "thing":
            cells = [cell for item in items for cell in problem.cells_of(state, type, item)]
        return Unmet(span, f"{wording} fails for {', '.join(names)}{more}", tuple(cells))
    sides = inner.args if inner.op in (Op.EQ, Op.LT) else ()
    values = [(side, _value(problem, state, side)) for side in sides if side.op is not Op.CONST and side.span]
    known = [(side, value) for side, value in values if value is not None]
    said = [f"`{side.span.text}` is {problem.show(v, side.type)}" for side, v in known if side.span]
    targets = tuple(v for side, v in known if side.type.kind == "cell" and not side.dynamic and v != NONE)
    because = f", as {' and '.join(said)}" if said else ""
    return Unmet(span, f"{wording} is false{because}", targets)


def _counterexamples(problem: Problem, state: State, inner: Expr) -> list[int]:
    """The items for which an `all` fails, or for which a negated `any` holds."""
    evaluator, (among, test, body) = problem.evaluator, inner.args
    slot, items = evaluator.slot(inner.local), compile_range(evaluator, among)
    passes, holds = or_false(evaluator.compile(test)), or_false(evaluator.compile(body))
    frame, found = evaluator.frame(state), []
    with suppress(Undefined):
        for item in items(frame):
            frame[slot] = item
            if passes(frame) and bool(holds(frame)) == (inner.op is Op.ANY):
                found.append(item)
    return found


def _named(problem: Problem, item: int, type: Type) -> str:
    """A thing goes by its character, or else by its number and where the map puts it."""
    if type.kind != "thing":
        return problem.show(item, type)
    if problem.map.things[type.name][item].character:
        return f"{type.name} {problem.name_of(type, item)}"
    cells = problem.cells_of(problem.initial, type, item)
    return problem.show(item, type) + (f" from {divmod(cells[0], problem.columns)}" if cells else "")
