"""Keeps what was worked out for a small problem, so that no step and no later solve repeats it."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.control.explanation import Explanation
from planner.machine.bytecode import Program
from planner.model.family import PerFamily
from planner.model.problem import Problem
from planner.model.state import State

T = TypeVar("T")
_MOST_CELLS = 4096  # What a larger map needs would weigh on a program that holds many problems.
_MOST_PROGRAMS = 8


class _Step(NamedTuple):
    value: Any
    work: int
    notes: dict[str, str]


_KEPT = PerFamily[tuple[tuple[Problem, State, SearchConfig], dict[Hashable, _Step]]]()
_PROGRAMS = PerFamily[tuple[tuple[Problem, SearchConfig], dict[Hashable, Program]]]()


def kept_program(
    problem: Problem, config: SearchConfig, key: Hashable, make: Callable[[], Program]
) -> Program:
    """What `make` gives, which may depend only on the problem, the configuration and the key."""
    if problem.rows * problem.columns > _MOST_CELLS:
        return make()
    kept = _PROGRAMS.get(problem.family)
    if not kept or kept[0] != (problem, config) or len(kept[1]) > _MOST_PROGRAMS:
        kept = _PROGRAMS.put(problem.family, ((problem, config), {}))
    if key not in kept[1]:
        kept[1][key] = make()
    return kept[1][key]


class KeptSteps:
    """A kept step charges the meter and fills the explanation as it first did, so no plan depends on history."""

    def __init__(
        self, problem: Problem, start: State, meter: Meter, explanation: Explanation, config: SearchConfig
    ) -> None:
        self._meter, self._explanation = meter, explanation
        self._most_work = config.work_before_probing  # Any later step may pause for a probe, and so must run.
        self._steps: dict[Hashable, _Step] = {}
        question, kept = (problem, start, config), _KEPT.get(problem.family)
        if kept and kept[0] == question:
            self._steps = kept[1]
        elif problem.rows * problem.columns <= _MOST_CELLS:
            _KEPT.put(problem.family, (question, self._steps))

    def result(self, name: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, which must be immutable."""
        if step := self._steps.get(name):
            self._meter.charge(step.work)
            for topic, text in step.notes.items():
                self._explanation.note(topic, text)
        else:
            began, before = self._meter.work, self._explanation.notes()
            made = make()
            notes = {
                topic: text for topic, text in self._explanation.notes().items() if before.get(topic) != text
            }
            step = _Step(made, self._meter.work - began, notes)
            if self._meter.work < self._most_work:
                self._steps[name] = step
        value: T = step.value
        return value
