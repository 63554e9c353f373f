"""Merges transitions where the map makes the difference between them irrelevant.

A walker who carries one of six things takes the same step with each, except on the few cells where one of
them is picked up or delivered. Yet STRIPS would ground every edge for every load. So transitions with equal
effects gain a merged one that does not read the load, and a static table says on which cells it may be used.
"""

from collections import defaultdict
from functools import lru_cache

from planner.language.constructors import for_all, none_of, values_of
from planner.language.tree import FALSE, TRUE, Expr, Function, Local, Op, Type, holds, joined
from planner.pddl.lowering.constructors import call
from planner.pddl.lowering.transitions import Guard, Transition


def merged(transitions: list[Transition]) -> list[Transition]:
    alike: defaultdict[object, list[Transition]] = defaultdict(list)
    for transition in transitions:
        alike[_outcome(transition)].append(transition)
    shortcuts = {outcome: _shortcut(group, transitions) for outcome, group in alike.items()}
    result = []
    for transition in transitions:
        shortcut = shortcuts[_outcome(transition)]
        if shortcut:
            if transition is alike[_outcome(transition)][0]:
                result.append(shortcut)
            transition = transition.guarded(shortcut.guards[-1].test, False)
        result.append(transition)
    return result


def _outcome(transition: Transition) -> object:
    return transition._replace(action=transition.action.name, guards=())  # type: ignore[arg-type]


def _shortcut(group: list[Transition], everything: list[Transition]) -> Transition | None:
    """The group's common guards, then a test that one of its transitions applies whatever some variable holds."""
    common = tuple(guard for guard in group[0].guards if all(guard in other.guards for other in group))
    shared = group[0]._replace(guards=common)
    kept = {part for term in shared.terms() for part in term.walk()}
    kept |= {effect.variable.read(effect.at) for effect in shared.effects}
    rests = [[guard for guard in transition.guards if guard not in common] for transition in group]
    parts = [part for rest in rests for guard in rest for part in guard.test.walk()]
    dropped = {part for part in parts if part.op is Op.READ} - kept
    scalars = [read for read in dropped if not read.args]
    if len(scalars) != 1 or scalars[0].type.kind not in ("thing", "enum", "direction"):
        return None
    inputs = {term for rest in rests for guard in rest for term in _inputs(guard.test, dropped)}
    if len(inputs) != 1 or (term := inputs.pop()).type.kind != "cell":
        return None
    (scalar,), cell = scalars, _local(term.type)

    def applies(value: Expr) -> Expr:
        def static(guard: Guard) -> Expr:
            test = _at_start(guard, everything) if _reads_indexed(guard, dropped) else guard.test
            if test is None:
                return FALSE
            test = test.rewrite({term: cell.use(), scalar: value}.get)
            return FALSE if test.dynamic else guard._replace(test=test).condition

        return joined(Op.OR, [holds(joined(Op.AND, [TRUE, *map(static, rest)])) for rest in rests])

    item = _local(scalar.type.or_none(False))
    body = for_all(item, values_of(item.type), applies(item.use()))
    if scalar.type.optional:
        body = joined(Op.AND, [applies(none_of(scalar.type)), body])
    function = Function(f"regardless_of_{scalar.variable.name}", (cell,), body)
    return shared.guarded(call(function, term), True)


@lru_cache(maxsize=64)
def _local(type: Type) -> Local:
    """The same one each time, so that equal tests share a table."""
    return Local(type.name, type)


def _inputs(term: Expr, dropped: set[Expr]) -> list[Expr]:
    """The outermost parts that vary, but not with the dropped variables."""
    if not dropped.isdisjoint(term.walk()):
        return [found for arg in term.args for found in _inputs(arg, dropped)]
    return [term] if term.dynamic or term.free_locals() else []


def _reads_indexed(guard: Guard, dropped: set[Expr]) -> bool:
    return any(part in dropped and part.args for part in guard.test.walk())


def _at_start(guard: Guard, transitions: list[Transition]) -> Expr | None:
    """For a guard `field[i] == k`: the same test on the map, if no transition changes a field that holds `k`."""
    test = guard.test
    if not guard.expected or test.op is not Op.EQ or [arg.op for arg in test.args] != [Op.READ, Op.CONST]:
        return None
    read, value = test.args
    for transition in transitions:
        written = [variable.read(at) for variable, at, _ in transition.effects if variable is read.ref]
        if any((test.with_args((old, value)), False) not in transition.guards for old in written):
            return None
    return test.with_args((Expr(Op.LOOKUP, read.type, read.args, read.ref), value))
