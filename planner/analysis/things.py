"""Finds the things that rules cannot tell apart, by how they are used (Ip and Dill's scalarsets, 1996)."""

from collections.abc import Iterable, Iterator
from itertools import compress
from operator import not_

from planner.analysis.loop_order import ordered_loops
from planner.language.tree import (
    Assign,
    Block,
    Expr,
    For,
    Op,
    Together,
    Type,
    Variable,
    While,
    expressions_in,
    statements_in,
)
from planner.model.frames import Undefined
from planner.model.problem import Problem

# By a move's arguments of one kind of thing: the action's name, and its other arguments.
_MovesByThings = dict[tuple[int, ...], set[tuple[str, tuple[int, ...]]]]


def is_of(type: Type | None, kind: Type) -> bool:
    return type is not None and type.kind == "thing" and type.name == kind.name


def _is_constant(expr: Expr) -> bool:
    is_range = expr.op in (Op.EVERY, Op.BETWEEN, Op.RAY, Op.ITEMS)
    return not expr.dynamic and not is_range and not expr.free_locals()


def _parts(roots: Iterable[Expr]) -> Iterator[Expr]:
    """All parts, those of functions too, but nothing inside a part whose value the map fixes."""
    pending, seen = list(roots), set()
    while pending:
        if (expr := pending.pop()) not in seen:
            seen.add(expr)
            yield expr
            if not _is_constant(expr):
                pending += (*expr.args, expr.function.body) if expr.op is Op.CALL else expr.args


def _all_parts(goal: Expr, bodies: Iterable[Block]) -> list[Expr]:
    return list(_parts([goal, *(expr for body in bodies for expr in expressions_in(body))]))


def interchangeable(problem: Problem, goal: Expr, bodies: list[Block], kind: Type) -> list[list[int]]:
    """Classes of things. Swapping the variables of two in one class leads to a state with the same plans."""
    arrays = [variable for variable in problem.domain.tables if variable.changes]
    loops = (loop for body in bodies for loop in ordered_loops(body))
    if any(is_of(v.type, kind) for v in arrays) or any(is_of(loop.local.type, kind) for loop in loops):
        return []
    own = [variable for variable in arrays if is_of(variable.index, kind)]
    attributes: list[Variable] = []
    named: set[int] = set()
    has_first = False
    for part in _all_parts(goal, bodies):
        if _is_constant(part):
            named.update(_value(problem, part) if is_of(part.type, kind) else ())
        elif (part.op in (Op.LT, Op.IN) and is_of(part.args[0].type, kind)) or (
            part.op in (Op.LOOKUP, Op.ITEM, Op.ITEMS) and is_of(part.type, kind)
        ):
            return []
        elif part.op is Op.LOOKUP and is_of(part.variable.index, kind):
            attributes.append(part.variable)
        elif part.op is Op.FIRST and is_of(part.type, kind):
            if not _pins_down(part, own) or any(_follows_a_write(part, body, own) for body in bodies):
                return []
            has_first = True
    classes: dict[tuple[int, ...], list[int]] = {}
    for thing in problem.extent(kind):
        if thing not in named:
            classes.setdefault(tuple(problem.table(a)[thing] for a in attributes), []).append(thing)
    several = [things for things in classes.values() if len(things) > 1]
    moves = _moves_by_things(problem, kind) if several else {}
    alike = [things for things in several if _have_the_same_moves(things, moves)]
    # Between things that tie, `first` goes by their order, so no other may stand between two of a class.
    return [c for c in alike if not (has_first and c[-1] - c[0] >= len(c))]


def _moves_by_things(problem: Problem, kind: Type) -> _MovesByThings:
    positions = {
        action.name: [is_of(parameter.type, kind) for parameter in action.parameters]
        for action in problem.domain.actions
    }
    moves: _MovesByThings = {}
    for move in problem.moves.values():
        name, are_things = move.action.name, positions[move.action.name]
        others = tuple(compress(move.arguments, map(not_, are_things)))
        moves.setdefault(tuple(compress(move.arguments, are_things)), set()).add((name, others))
    return moves


def _have_the_same_moves(things: list[int], moves: _MovesByThings) -> bool:
    """A label may leave a move out for one of them. One swap and one rotation generate every permutation."""
    for images in ([things[1], things[0], *things[2:]], [*things[1:], things[0]]):
        image = dict(zip(things, images, strict=True))
        if any(moves.get(tuple(image.get(a, a) for a in moved)) != own for moved, own in moves.items()):
            return False
    return True


def _value(problem: Problem, constant: Expr) -> list[int]:
    try:
        return [problem.evaluator.value(constant)]
    except Undefined:
        return []


def _pins_down(first: Expr, own: list[Variable]) -> bool:
    """Whether all things that pass a filter are in the same state, so that it does not matter which is taken."""
    item, test = first.local, first.args[1]
    if len(own) != 1 or test.op is not Op.EQ:
        return False
    sides = (test.args, test.args[::-1])
    return any(one == own[0].read(item.use()) and item not in other.free_locals() for one, other in sides)


def _follows_a_write(part: Expr, body: Block, own: list[Variable]) -> bool:
    written = False
    for statement in statements_in(body):
        inner = statements_in(statement.body) if isinstance(statement, For | While) else ()
        written |= any(isinstance(other, Assign) and other.variable in own for other in inner)
        if written and any(part in expr.walk() for expr in statement if isinstance(expr, Expr)):
            return True
        written |= isinstance(statement, Assign) and statement.variable in own
    return False


def are_anonymous(problem: Problem, bodies: list[Block], kind: Type) -> bool:
    """Whether things are only passed from variable to variable and compared with `none`, so that all are alike."""
    if any(variable.changes and is_of(variable.index, kind) for variable in problem.domain.tables):
        return False
    at_once = [s for body in bodies for s in statements_in(body) if isinstance(s, Together)]
    if any(is_of(variable.type, kind) for together in at_once for variable in together.variables):
        return False  # A `together` compares the values that it writes to one place.
    for part in _all_parts(problem.domain.goal, bodies):
        compared = [arg for arg in part.args if is_of(arg.type, kind)]
        with_none = any(arg.op is Op.CONST and arg.value < 0 for arg in part.args)
        if compared and part.op not in (Op.IF, Op.DEFINED) and not (part.op is Op.EQ and with_none):
            return False
    return True
