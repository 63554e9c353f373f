"""Strengthens the goal by facts that hold wherever a plan first reaches it, so that its wording does not matter."""

from functools import partial

from planner.control.budget import Steps, persist
from planner.grounding.goal import Goal
from planner.grounding.operator_index import OperatorIndex
from planner.grounding.operators import as_bits, indices_in
from planner.invariants.counters import counter_invariant


def strengthened_goal(analysis: OperatorIndex) -> Steps[Goal]:
    """For heuristics only: it has no `rest`, and nothing about the variables that the analysis does not know."""
    task, facts = analysis.task, dict(analysis.goal_facts)
    pending = [variable for variable in facts if analysis.start[variable] not in facts[variable]]
    pending = [v for v in pending if task.is_scalar(v) or len(pending) <= analysis.config.few_goal_facts]
    if not analysis.config.uses("landmarks"):
        pending = []
    is_sole = task.goal.is_facts and len(task.goal.facts) == 1
    for variable in pending:
        if variable in analysis.anchors:
            continue
        is_counter = task.declaration(variable).type.numeric and not task.is_field(variable)
        implied = None
        if is_counter:
            step = partial(_counter_landmarks, analysis, variable, facts[variable])
            implied = yield from persist(
                analysis.meter, step, analysis.config.first_attempt, analysis.config.most_landmark_work
            )
            analysis.counted.update([variable] if implied else [])
        if not implied:
            step = partial(_left_by_achievers, analysis, variable, facts[variable], is_sole)
            implied = yield from persist(
                analysis.meter, step, analysis.config.first_attempt, analysis.config.most_landmark_work
            )
        for other, indices in (implied or {}).items():
            if other not in facts and task.is_scalar(other) and analysis.start[other] not in indices:
                pending.append(other)
            facts[other] = indices & facts.get(other, indices)
        is_sole = False
    known = set(analysis.known)
    shortfalls = {
        variable: by_value for variable, by_value in task.goal.shortfalls.items() if variable in known
    }
    return Goal(facts, shortfalls, task.goal.slack, None, all(facts.values()))


def _counter_landmarks(
    analysis: OperatorIndex, counter: int, indices: frozenset[int]
) -> dict[int, frozenset[int]]:
    """A fact that stores more than the counter can spare is gone in every goal state."""
    variables = analysis.task.variables
    values = [variables.value(counter, value_index) for value_index in indices]
    start = variables.value(counter, analysis.start[counter])
    if not values or min(values) <= start <= max(values):
        return {}
    sign = 1 if values[0] > start else -1
    invariant = counter_invariant(analysis, counter, sign)
    if invariant is None:
        return {}
    spare = invariant.total - min(sign * value for value in values)
    return {
        variable: frozenset(
            value_index
            for value_index in variables.value_indices(variable)
            if by_value.get(value_index, 0) <= spare
        )
        for variable, by_value in invariant.potentials.items()
        if max(by_value.values()) > spare
    }


def _left_by_achievers(
    analysis: OperatorIndex, variable: int, indices: frozenset[int], is_sole: bool
) -> dict[int, frozenset[int]]:
    """What every move that achieves a fact leaves true, as when a flag is set once the work is done.

    If the fact is the whole goal, that move is the last. Otherwise, what it leaves must also last.
    """
    wanted = as_bits(indices)
    common: dict[int, int] | None = None
    alongside: set[int] | None = None  # What every such move sets as well says no more than the fact itself.
    for operator in analysis.changing(variable):
        if wanted >> operator.effects[variable] & 1:
            analysis.meter.spend(5 * len(common or operator.conditions))
            others = {*operator.conditions, *operator.effects} - {variable} if common is None else common
            joined = {
                other: (common or {}).get(other, 0) | operator.afterwards(other) for other in sorted(others)
            }
            common = {other: bits for other, bits in joined.items() if 0 < bits < analysis.all_values(other)}
            alongside = operator.effects.keys() & (operator.effects if alongside is None else alongside)
            if not common:
                return {}
    return {
        other: frozenset(indices_in(bits))
        for other, bits in (common or {}).items()
        if other not in (alongside or ())
        if is_sole or (other not in analysis.anchors and _lasts(analysis, other, bits, variable, wanted))
    }


def _lasts(analysis: OperatorIndex, variable: int, indices: int, flag: int, flag_values: int) -> bool:
    """Whether no move takes a variable out of some value indices and leaves the flag among its own."""
    return not any(
        operator.conditions.get(variable, -1) & indices
        and not operator.afterwards(variable) & indices
        and operator.afterwards(flag) & flag_values
        for operator in analysis.changing(variable)
    )
