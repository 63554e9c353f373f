"""Finds classes of interchangeable things, and the variables of each."""

from collections import defaultdict
from collections.abc import Hashable
from math import prod
from typing import TypeAlias

from planner.analysis.things import interchangeable
from planner.control._meter import Meter
from planner.control.budget import Steps
from planner.grounding.translation import Translation
from planner.language.tree import Type, Variable

ObjectClass: TypeAlias = list[list[int]]  # For each object, its variables.
_WORK_PER_KIND = 20_000


def find_object_classes(translation: Translation, meter: Meter) -> Steps[list[ObjectClass]]:
    by_kind: dict[Type, list[Variable]] = defaultdict(list)
    for array in translation.declarations:
        if array.index and array.index.kind == "thing":
            by_kind[array.index].append(array)
    classes: list[ObjectClass] = []
    for kind, arrays in by_kind.items():
        yield 0
        meter.spend(_WORK_PER_KIND)
        bodies = list(translation.bodies.values())
        for things in interchangeable(translation.problem, translation.goal, bodies, kind):
            classes += _alike(translation, arrays, things)
    return classes


def _alike(translation: Translation, arrays: list[Variable], things: list[int]) -> list[ObjectClass]:
    """Groups the things whose variables can have the same values, numbered in the same way."""
    groups: dict[Hashable, ObjectClass] = defaultdict(list)
    for thing in things:
        numbers = [translation.variable(array, thing) for array in arrays]
        variables = [number for number in numbers if number is not None]
        if variables and prod(map(translation.task.variables.domain_size, variables)) < 1 << 63:
            groups[tuple(_values(translation, array, thing) for array in arrays)].append(variables)
    return [group for group in groups.values() if len(group) > 1]


def _values(translation: Translation, array: Variable, thing: int) -> Hashable:
    variables, variable = translation.task.variables, translation.variable(array, thing)
    if variable is None:
        return translation.problem.value(translation.start, array, thing)
    return tuple((index, variables.value(variable, index)) for index in variables.value_indices(variable))
