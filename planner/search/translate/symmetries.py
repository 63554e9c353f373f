"""Finds classes of interchangeable things, and the variables of each."""

from collections import defaultdict
from collections.abc import Hashable
from math import prod
from typing import TypeAlias

from planner.language.tree import Type, Variable
from planner.search.budget import Steps
from planner.search.containers._meter import Meter
from planner.search.translate.task import GroundTask
from planner.search.translate.things import interchangeable

ObjectClass: TypeAlias = list[list[int]]  # For each object, its variables.
_WORK_PER_KIND = 20_000


def find_object_classes(task: GroundTask, meter: Meter) -> Steps[list[ObjectClass]]:
    by_kind: dict[Type, list[Variable]] = defaultdict(list)
    for family in task.families:
        if family.index and family.index.kind == "thing":
            by_kind[family.index].append(family)
    classes: list[ObjectClass] = []
    for kind, families in by_kind.items():
        yield 0
        meter.spend(_WORK_PER_KIND)
        for things in interchangeable(task.problem, list(task.bodies.values()), kind):
            classes += _alike(task, families, things)
    return classes


def _alike(task: GroundTask, families: list[Variable], things: list[int]) -> list[ObjectClass]:
    """Groups the things whose variables can have the same values, numbered in the same way."""
    groups: dict[Hashable, ObjectClass] = defaultdict(list)
    for thing in things:
        numbers = [task.variables.number(task.families.index(family), thing) for family in families]
        variables = [number for number in numbers if number is not None]
        if variables and prod(map(task.variables.size, variables)) < 1 << 63:
            groups[tuple(_values(task, family, thing) for family in families)].append(variables)
    return [group for group in groups.values() if len(group) > 1]


def _values(task: GroundTask, family: Variable, thing: int) -> Hashable:
    variables = task.variables
    variable = variables.number(task.families.index(family), thing)
    if variable is None:
        return task.problem.value(task.initial, family, thing)
    return tuple((code, variables.value(variable, code)) for code in variables.codes(variable))
