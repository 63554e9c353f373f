"""Strengthens the goal by facts that hold wherever a plan first reaches it, so that its wording does not matter."""

from functools import partial

from planner.control.budget import Steps
from planner.grounding.goal import Goal
from planner.grounding.operators import as_bits, indices_in
from planner.grounding.task_analysis import TaskAnalysis
from planner.invariants.counters import counter_invariant, is_clock


def strengthened_goal(analysis: TaskAnalysis) -> Steps[Goal]:
    """For heuristics only: it has no `rest`, and nothing about the variables that the analysis does not know."""
    task, config = analysis.task, analysis.config
    facts = {variable: indices for variable, indices in task.goal.facts.items() if task.is_known(variable)}
    missing = [variable for variable in facts if analysis.start[variable] not in facts[variable]]
    pending = [v for v in missing if task.is_scalar(v) or len(missing) <= config.few_goal_facts]
    is_sole, counted = task.goal.is_facts and len(task.goal.facts) == 1, set()
    for variable in pending:
        if variable in analysis.anchors or not config.uses("landmarks"):
            continue
        implied = None
        if task.array_of(variable).kind in ("int", "number") and not task.is_field(variable):
            step = partial(_counter_landmarks, analysis, variable, facts[variable])
            implied = yield from analysis.persist(step, config.most_landmark_work)
        if implied:
            counted.add(variable)
        else:
            step = partial(_left_by_achievers, analysis, variable, facts[variable], is_sole)
            implied = yield from analysis.persist(step, config.most_landmark_work)
        for other, indices in (implied or {}).items():
            if other not in facts and task.is_scalar(other) and analysis.start[other] not in indices:
                pending.append(other)
            facts[other] = indices & facts.get(other, indices)
        is_sole = False
    shortfalls = {v: by_value for v, by_value in task.goal.shortfalls.items() if task.is_known(v)}
    return Goal(
        facts, shortfalls, task.goal.slack, is_possible=all(facts.values()), counted=frozenset(counted)
    )


def _counter_landmarks(
    analysis: TaskAnalysis, counter: int, indices: frozenset[int]
) -> dict[int, frozenset[int]]:
    """A fact that stores more than the counter can spare is gone in every goal state."""
    variables = analysis.task.variables
    values = [variables.value(counter, value_index) for value_index in indices]
    start = variables.value(counter, analysis.start[counter])
    if not values or min(values) <= start <= max(values) or is_clock(analysis, counter):
        return {}
    sign = 1 if values[0] > start else -1
    for preferred in _preferences(analysis, counter):
        if (invariant := counter_invariant(analysis, counter, sign, preferred)) is None:
            continue
        spare = invariant.total - min(sign * value for value in values)
        if landmarks := {
            variable: frozenset(i for i in variables.value_indices(variable) if by_value.get(i, 0) <= spare)
            for variable, by_value in invariant.potentials.items()
            if max(by_value.values()) > spare
        }:
            return landmarks
    return {}


def _preferences(analysis: TaskAnalysis, counter: int) -> tuple[int | None, ...]:
    """A box that is pushed onto a target uses up two facts: the empty target, and the box where it was.

    If the counter goes both ways, either kind can store it, but a mixture says little.
    """
    rises = {1 << o.effects[counter] > o.conditions.get(counter, 0) for o in analysis.changing(counter)}
    return (0, 1, None) if len(rises) > 1 else (None,)


def _left_by_achievers(
    analysis: TaskAnalysis, variable: int, indices: frozenset[int], is_sole: bool
) -> dict[int, frozenset[int]]:
    """What every move that achieves a fact leaves true, as when a flag is set once the work is done.

    If the fact is the whole goal, that move is the last. Otherwise, what it leaves must also last.
    """
    wanted = as_bits(indices)
    ignored = {variable} if is_sole else {variable, *analysis.anchors}  # A mover's cell never lasts.
    common: dict[int, int] | None = None
    alongside: set[int] | None = None  # What every such move sets as well says no more than the fact itself.
    for operator in analysis.changing(variable):
        if wanted >> operator.effects[variable] & 1:
            analysis.meter.spend(100 + 15 * len(common or operator.conditions))
            others = {*operator.conditions, *operator.effects} - ignored if common is None else common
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
        if is_sole or _lasts(analysis, other, bits, variable, wanted)
    }


def _lasts(analysis: TaskAnalysis, variable: int, indices: int, flag: int, flag_values: int) -> bool:
    """Whether no move takes a variable out of some value indices and leaves the flag among its own."""
    return not any(
        operator.conditions.get(variable, -1) & indices
        and not operator.afterwards(variable) & indices
        and operator.afterwards(flag) & flag_values
        for operator in analysis.changing(variable)
    )
