"""Finds classes of interchangeable objects: things, indices of variables, and plain variables."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from math import prod
from typing import TypeAlias

from planner.language.tree import Type, Variable
from planner.search.budget import Steps, persist
from planner.search.containers._meter import Meter
from planner.search.translate.renaming import Renaming, Slot
from planner.search.translate.task import GroundTask
from planner.search.translate.things import interchangeable

ObjectClass: TypeAlias = list[list[int]]  # For each object, its variables.
_MOST_OBJECTS = 16  # Of a class that is tested by renaming.
_MOST_WORK = 20_000_000


def find_object_classes(task: GroundTask, meter: Meter) -> Steps[list[ObjectClass]]:
    problem = task.problem
    bodies = list(task.bodies.values())
    by_index: dict[Type | None, list[Variable]] = defaultdict(list)
    for family in task.families:
        by_index[family.index].append(family)
    classes: list[ObjectClass] = []
    candidates = [[[(family, 0)] for family in by_index.pop(None, [])]]
    for index, families in by_index.items():
        assert index
        if index.kind == "thing":
            yield 0
            meter.spend(20_000)
            for things in interchangeable(problem, bodies, index):
                objects = [[(family, thing) for family in families] for thing in things]
                classes += ([_variables(task, slots) for slots in alike] for alike in _alike(task, objects))
        elif index.kind != "cell" and len(problem.extent(index)) <= _MOST_OBJECTS:
            candidates.append([[(family, at) for family in families] for at in problem.extent(index)])
    groups = [
        alike for objects in candidates for alike in _alike(task, objects) if len(alike) <= _MOST_OBJECTS
    ]
    renaming = (
        (yield from persist(meter, partial(Renaming, problem, meter), 20_000, _MOST_WORK)) if groups else None
    )
    for group in groups if renaming else ():
        while renaming and len(group) > 1:
            first, *others = group
            members, group = [first], []
            for other in others:
                same = yield from persist(
                    meter, partial(renaming.is_symmetry, first, other), 20_000, _MOST_WORK
                )
                (members if same else group).append(other)
            classes += [[_variables(task, slots) for slots in members]] * (len(members) > 1)
    return classes


def _variables(task: GroundTask, slots: list[Slot]) -> list[int]:
    numbers = [task.variables.number(task.families.index(family), at) for family, at in slots]
    return [number for number in numbers if number is not None]


def _alike(task: GroundTask, objects: list[list[Slot]]) -> Iterator[list[list[Slot]]]:
    """Groups of objects whose variables have the same codes for the same values, and can have the same values."""
    groups = defaultdict(list)
    for slots in objects:
        variables = _variables(task, slots)
        if variables and prod(map(task.variables.size, variables)) < 1 << 63:
            groups[tuple(_values(task, slot) for slot in slots)].append(slots)
    return (group for group in groups.values() if len(group) > 1)


def _values(task: GroundTask, slot: Slot) -> Hashable:
    (family, at), variables = slot, task.variables
    variable = variables.number(task.families.index(family), at)
    if variable is None:
        return task.problem.value(task.initial, family, at)
    values = tuple((code, variables.value(variable, code)) for code in variables.codes(variable))
    return family.type.kind, family.type.name, family.type.optional, task.problem.extent(family.type), values
