"""Limits the old values that an overwriting action is grounded for.

STRIPS must name a variable's old value in order to delete it, even where the rules only overwrite it. But the
agent's cell often says which values are possible: a count of steps inside a zone is 0 outside the zones. That
is an inductive invariant: it holds at the start, and after each transition by that transition's own guards.
"""

from planner.language.tree import BOOL, Expr, Function, Local, Op, Variable, holds, joined, negated
from planner.pddl.lowering.path import equal
from planner.pddl.lowering.transitions import Guard, Transition


def with_invariants(transitions: list[Transition], here: Variable) -> list[Transition]:
    overwritten = dict.fromkeys(variable for t in transitions for variable in _overwritten(t))
    for variable in overwritten:
        if invariant := _invariant(variable, transitions, here):
            transitions = [
                t._replace(guards=(*t.guards, Guard(invariant, True)))
                if variable in _overwritten(t) and any(effect.variable is here for effect in t.effects)
                else t
                for t in transitions
            ]
    return transitions


def _overwritten(transition: Transition) -> list[Variable]:
    read = {part.ref for term in transition.terms() for part in term.walk() if part.op is Op.READ}
    written = (effect.variable for effect in transition.effects if effect.at is None)
    return [variable for variable in written if variable not in read and variable.type.kind == "int"]


def _invariant(variable: Variable, transitions: list[Transition], here: Variable) -> Expr | None:
    """A test of the variable against one fixed field of the agent's cell."""
    writers = [t for t in transitions if any(effect.variable in (variable, here) for effect in t.effects)]
    after = [(t, _value_after(t, here), _value_after(t, variable)) for t in writers]
    fields = {
        part.variable
        for t, cell, value in after
        for guard in t.guards
        if value.op is not Op.CONST and value in guard.test.walk()
        for part in guard.test.walk()
        if part.op is Op.LOOKUP and part.args == (cell,)
    }
    if len(fields) != 1:
        return None
    field = fields.pop()
    zone, held = Local(field.name, field.type), Local(variable.name, variable.type)
    start = (field.read(Expr(Op.LOOKUP, here.type, (), here)), Expr(Op.LOOKUP, variable.type, (), variable))
    cases = [joined(Op.AND, [equal(zone.use(), start[0]), equal(held.use(), start[1])])]
    for transition, cell, value in after:
        known = [equal(held.use(), value)] if value.op is Op.CONST else []
        stand_ins = {field.read(cell): zone.use()} | ({} if known else {value: held.use()})
        tests = [
            (test if expected else negated(test)).rewrite(stand_ins.get)
            for test, expected in transition.guards
        ]
        known += [test for test in tests if not test.dynamic and {zone, held}.issuperset(test.free_locals())]
        if not known:
            return None
        cases.append(holds(joined(Op.AND, known)))
    function = Function(f"possible_{variable.name}", (zone, held), joined(Op.OR, list(dict.fromkeys(cases))))
    return Expr(Op.CALL, BOOL, (field.read(here.read()), variable.read()), function)


def _value_after(transition: Transition, variable: Variable) -> Expr:
    return next(
        (effect.value for effect in transition.effects if effect.variable is variable), variable.read()
    )
