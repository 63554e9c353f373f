"""Linear invariants for counters: what a counter can still gain is stored in the facts that its moves use up."""

from collections import deque
from typing import NamedTuple

from planner.grounding.operators import Operator, indices_in, only_index
from planner.grounding.task_analysis import TaskAnalysis

_COMMON = 4  # Above that, a variable that changes in one bucket of this many is no store.


class CounterInvariant(NamedTuple):
    """No move raises `sign` times the counter plus the potentials of the facts that hold. None is negative."""

    potentials: dict[int, dict[int, int]]  # By variable and value index.
    total: int  # That sum in the start state.


def counter_invariant(
    analysis: TaskAnalysis, counter: int, sign: int, preferred: int | None = None
) -> CounterInvariant | None:
    """Starts with no potentials. Whenever a move raises the sum, a fact that it deletes is made worth that more.

    That fact has the `preferred` value index, if any has.
    """
    variables = analysis.task.variables
    if is_clock(analysis, counter):
        return None
    potentials: dict[int, dict[int, int]] = {}
    raises: dict[tuple[int, int], int] = {}
    adders: dict[int, dict[int, list[Operator]]] = {}

    def adding(variable: int, value_index: int) -> list[Operator]:
        if variable not in adders:
            by_value: dict[int, list[Operator]] = {}
            for operator in analysis.changing(variable):
                by_value.setdefault(operator.effects[variable], []).append(operator)
            adders[variable] = by_value
        return adders[variable].get(value_index, [])

    def worth(variable: int, value_index: int) -> int:
        return (
            sign * variables.value(counter, value_index)
            if variable == counter
            else potentials[variable].get(value_index, 0)
        )

    pending = deque(analysis.changing(counter))
    while pending:
        operator, gain = pending.popleft(), 0
        analysis.meter.spend(40)
        for variable, value_index in operator.effects.items():
            if variable == counter or variable in potentials:
                before = operator.conditions.get(variable, analysis.all_values(variable))
                gain += worth(variable, value_index) - min(worth(variable, old) for old in indices_in(before))
        if gain > 0:
            facts = _deleted(analysis, operator, counter)
            fact = min(facts, key=lambda fact: (fact[1] != preferred, len(adding(*fact))), default=None)
            if fact is None or raises.get(fact, 0) == analysis.config.most_potential_raises:
                return None
            raises[fact] = raises.get(fact, 0) + 1
            by_value = potentials.setdefault(fact[0], {})
            by_value[fact[1]] = by_value.get(fact[1], 0) + gain
            pending += adding(*fact)
    return CounterInvariant(potentials, sum(worth(v, analysis.start[v]) for v in [counter, *potentials]))


def is_clock(analysis: TaskAnalysis, counter: int) -> bool:
    """Whether a counter changes nearly everywhere, so that no few facts can store it."""
    return _is_common(analysis, counter) and analysis.writers(counter).size > analysis.buckets.size * 3 // 4


def _deleted(analysis: TaskAnalysis, operator: Operator, counter: int) -> list[tuple[int, int]]:
    return [
        (variable, value_index)
        for variable in operator.effects
        if variable != counter and variable not in analysis.anchors and not _is_common(analysis, variable)
        if (value_index := only_index(operator.conditions.get(variable, 0))) is not None
    ]


def _is_common(analysis: TaskAnalysis, variable: int) -> bool:
    buckets = analysis.writers(variable).size
    return (
        buckets > analysis.config.few_buckets
        and _COMMON * buckets > analysis.buckets.size
        and analysis.task.is_scalar(variable)
    )
