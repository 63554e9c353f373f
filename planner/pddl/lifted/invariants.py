"""Limits the old values that an overwriting action is grounded for.

STRIPS must name a variable's old value in order to delete it, even where the rules only overwrite it. But the
agent's cell often says which values are possible: a count of steps inside a zone is 0 outside the zones. That
is an inductive invariant: it holds at the start, and after each transition by that transition's own guards.
"""

from planner.language.tree import Expr, Function, Local, Op, Variable, holds, joined
from planner.pddl.lowering.constructors import call, equal
from planner.pddl.lowering.transitions import Transition


def with_invariants(transitions: list[Transition], here: Variable) -> list[Transition]:
    transitions = list(transitions)
    for variable in dict.fromkeys(variable for t in transitions for variable in _overwritten(t)):
        if invariant := _invariant(variable, transitions, here):
            for number, t in enumerate(transitions):
                if variable in _overwritten(t) and any(effect.variable is here for effect in t.effects):
                    transitions[number] = t.guarded(invariant, True)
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
        tests = [guard.condition.rewrite(stand_ins.get) for guard in transition.guards]
        known += [test for test in tests if not test.dynamic and {zone, held}.issuperset(test.free_locals())]
        if not known:
            return None
        cases.append(holds(joined(Op.AND, known)))
    function = Function(f"possible_{variable.name}", (zone, held), joined(Op.OR, list(dict.fromkeys(cases))))
    return call(function, field.read(here.read()), variable.read())


def _value_after(transition: Transition, variable: Variable) -> Expr:
    values = (effect.value for effect in transition.effects if effect.variable is variable)
    return next(values, variable.read())
