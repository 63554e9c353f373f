"""Finds classes of interchangeable things, and the variables of each."""

from collections import defaultdict
from collections.abc import Hashable
from math import prod
from typing import TypeAlias

from planner.control._meter import Meter
from planner.control.budget import Steps
from planner.grounding.task import GroundTask
from planner.invariants.things import interchangeable
from planner.language.tree import Type, Variable

ObjectClass: TypeAlias = list[list[int]]  # For each object, its variables.
_WORK_PER_KIND = 20_000


def find_object_classes(task: GroundTask, meter: Meter) -> Steps[list[ObjectClass]]:
    by_kind: dict[Type, list[Variable]] = defaultdict(list)
    for array in task.arrays:
        if array.index and array.index.kind == "thing":
            by_kind[array.index].append(array)
    classes: list[ObjectClass] = []
    for kind, arrays in by_kind.items():
        yield 0
        meter.spend(_WORK_PER_KIND)
        for things in interchangeable(task.problem, list(task.bodies.values()), kind):
            classes += _alike(task, arrays, things)
    return classes


def _alike(task: GroundTask, arrays: list[Variable], things: list[int]) -> list[ObjectClass]:
    """Groups the things whose variables can have the same values, numbered in the same way."""
    groups: dict[Hashable, ObjectClass] = defaultdict(list)
    for thing in things:
        numbers = [task.variables.number(task.arrays.index(array), thing) for array in arrays]
        variables = [number for number in numbers if number is not None]
        if variables and prod(map(task.variables.size, variables)) < 1 << 63:
            groups[tuple(_values(task, array, thing) for array in arrays)].append(variables)
    return [group for group in groups.values() if len(group) > 1]


def _values(task: GroundTask, array: Variable, thing: int) -> Hashable:
    variables = task.variables
    variable = variables.number(task.arrays.index(array), thing)
    if variable is None:
        return task.problem.value(task.initial, array, thing)
    return tuple(
        (value_index, variables.value(variable, value_index))
        for value_index in variables.value_indices(variable)
    )
