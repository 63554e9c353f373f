"""The meaning of quantifiers."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from planner.language.tree import LARGEST, NONE, TRUE, Expr, Local, Op, operands, too_large
from planner.model.frames import Code, Compiler, Frame, Undefined, or_false

Items: TypeAlias = Callable[[Frame], Iterable[int]]
Index: TypeAlias = dict[int, list[int]]


def compile_quantifier(evaluator: Compiler, expr: Expr) -> Code:
    slot = evaluator.slot(expr.local)
    items = _candidates(evaluator, expr) or compile_range(evaluator, expr.args[0])
    passes, body = or_false(evaluator.compile(expr.args[1])), evaluator.compile(expr.args[2])
    holds = or_false(body)

    def matches(frame: Frame) -> Iterator[int]:
        for item in items(frame):
            frame[slot] = item
            if passes(frame):
                yield item

    def pick(frame: Frame) -> int:
        found = tuple(islice(matches(frame), 2 if expr.op is Op.THE else 1))
        if len(found) == 2:
            noun = "item" if expr.type.numeric else expr.type.name
            raise Undefined(expr, f"more than one {noun} fits", found)
        if not found and not expr.type.nullable:
            raise Undefined(expr, "nothing fits")
        return found[0] if found else NONE

    def total(frame: Frame) -> int:
        value = sum(body(frame) for _ in matches(frame))
        if abs(value) > LARGEST:
            raise too_large(expr.span, expr.type, value)
        return value

    match expr.op:
        case Op.ALL:
            return lambda frame: all(holds(frame) for _ in matches(frame))
        case Op.ANY:
            return lambda frame: any(holds(frame) for _ in matches(frame))
        case Op.SUM:
            return total
        case Op.LEAST:
            return lambda frame: min((body(frame) for _ in matches(frame)), default=0)
        case Op.GREATEST:
            return lambda frame: max((body(frame) for _ in matches(frame)), default=0)
    return pick


def compile_range(evaluator: Compiler, expr: Expr) -> Items:
    problem = evaluator.problem
    if expr.op is Op.EVERY:
        return lambda frame: problem.every(expr.type)
    if expr.op is Op.ITEMS:
        return lambda frame: problem.items(expr.given)
    first, second = map(evaluator.compile, expr.args)
    if expr.op is Op.BETWEEN:
        return lambda frame: range(first(frame), second(frame) + 1)

    def ray(cell: int, direction: int) -> Iterator[int]:
        while (cell := problem.neighbour(cell, direction)) != NONE:
            yield cell

    return lambda frame: ray(first(frame), second(frame))


class _Search(NamedTuple):
    """A filter that starts with `key == probe` or `distance(key, probe) <= reach`, where the item fixes the
    key and the reach. A field such as "the thing on this cell" would take cells times things without an index.
    """

    key: Expr
    reach: Expr | None
    probe: Expr


def _search_in(quantifier: Expr) -> _Search | None:
    items, test, body = quantifier.args
    item = quantifier.local
    test = body if test == TRUE and quantifier.op is Op.ANY else test
    test, reach = operands(Op.AND, test)[0], None
    if test.op is Op.NOT and test.args[0].op is Op.LT and test.args[0].args[1].op is Op.DISTANCE:
        reach, test = test.args[0].args
    elif test.op is not Op.EQ:
        return None
    key, probe = test.args if item in test.args[0].free_locals() else reversed(test.args)
    if items.op is not Op.EVERY or item in probe.free_locals() or probe.op is Op.CONST:
        return None
    if any(part and (part.dynamic or set(part.free_locals()) - {item}) for part in (key, reach)):
        return None
    return _Search(key, reach, probe)


def has_index(quantifier: Expr) -> bool:
    """Whether the evaluator looks its items up, and does not go through them all."""
    return _search_in(quantifier) is not None


def _candidates(evaluator: Compiler, quantifier: Expr) -> Items | None:
    """Looks the items up. The filter still runs on every candidate, so the index changes no result."""
    search = _search_in(quantifier)
    if search is None:
        return None
    index = cache(lambda: _index(evaluator, quantifier.local, search.key, search.reach))
    wanted = evaluator.compile(search.probe)

    def candidates(frame: Frame) -> Iterable[int]:
        if (found := index()) is None:
            return evaluator.problem.every(quantifier.local.type)
        try:
            return found.get(wanted(frame), ())
        except Undefined:
            return ()

    return candidates


def probes_that_pick(evaluator: Compiler, expr: Expr, this: Local) -> list[int] | None:
    """The only values of `this` at which a `first` or a `the` can be other than `none`, if an index tells."""
    search = _search_in(expr) if expr.op in (Op.FIRST, Op.THE) and expr.type.nullable else None
    if search is None or search.probe != this.use() or this.type.kind != "cell":
        return None
    index = _index(evaluator, expr.local, search.key, search.reach)
    return None if index is None else sorted(c for c in index if evaluator.problem.fits(c, this.type))


def _index(evaluator: Compiler, item: Local, key: Expr, reach: Expr | None) -> Index | None:
    """The items by key, or None if their reaches overlap so much that the index would dwarf the map."""
    problem = evaluator.problem
    key_of, reach_of = evaluator.function(key, [item]), reach and evaluator.function(reach, [item])
    index: Index = {}
    room = 4 * problem.rows * problem.columns + 1000
    for value in problem.every(item.type):
        try:
            keys: Iterable[int] = [key_of(value)]
            if reach_of:
                keys = _diamond(key_of(value), reach_of(value), problem.rows, problem.columns)
        except Undefined:
            continue
        for found in keys:
            index.setdefault(found, []).append(value)
            room -= 1
        if room < 0 and reach:
            return None
    return index


def _diamond(centre: int, reach: int, rows: int, columns: int) -> Iterator[int]:
    row, column = divmod(centre, columns)
    for r in range(max(0, row - reach), min(rows, row + reach + 1)):
        spare = reach - abs(r - row)
        yield from range(r * columns + max(0, column - spare), r * columns + min(columns, column + spare + 1))
