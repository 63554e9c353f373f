"""Finds the rotations and reflections of the board that leave the moves and the goal as they are.

These are *structural symmetries* (Shleyfman and others 2015). Geometry only proposes them: each is checked
against the goal and every ground operator.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from planner.control.budget import Steps
from planner.grounding.operators import Operator, as_bits, indices_in
from planner.grounding.task import GroundTask
from planner.grounding.task_analysis import TaskAnalysis
from planner.language.tree import NONE

_WORK_PER_FACT = 30
_WORK_PER_OPERATOR = 200


class Permutation(NamedTuple):
    """Maps each fact to another. Both lists go by variable."""

    variables: list[int]
    indices: list[dict[int, int]]


class _Isometry(NamedTuple):
    """Swaps rows with columns or not, and then multiplies each by a sign."""

    transposes: bool
    row_sign: int
    column_sign: int

    def of(self, row: int, column: int) -> tuple[int, int]:
        row, column = (column, row) if self.transposes else (row, column)
        return self.row_sign * row, self.column_sign * column


class _Box(NamedTuple):
    """The rectangle round the cells in use."""

    top: int
    left: int
    bottom: int
    right: int


def propose_symmetries(analysis: TaskAnalysis) -> Steps[list[Permutation]]:
    """The rotations and reflections, but for the identity, that map the facts to each other and keep the goal."""
    task = analysis.task
    if not task.is_exact or task.goal.rest is not None:
        return []
    work = _WORK_PER_FACT * sum(analysis.sizes)
    yield work
    analysis.meter.spend(work)
    cells = _cells_in_use(task)
    if not cells:
        return []
    fitting = []
    for images in _isometries(task, cells):
        fitting.append(images)
        analysis.meter.spend(_WORK_PER_FACT * len(cells))
        yield 0
    if not fitting:
        return []
    yield work * (1 + len(fitting))
    analysis.meter.spend(work * (1 + len(fitting)))
    seen = [_identity(task)]  # On a single row, some isometries do the same.
    for images in fitting:
        permutation = _permutation(task, images)
        if permutation and permutation not in seen:
            seen.append(permutation)
    return [permutation for permutation in seen[1:] if _keeps_goal(permutation, task)]


def verify_symmetries(
    analysis: TaskAnalysis, proposed: list[Permutation], operators: list[Operator]
) -> Steps[list[Permutation]]:
    """Those that map every operator to one of the same cost. With the identity, they form a group."""
    yield _WORK_PER_OPERATOR * len(operators)
    analysis.meter.spend(_WORK_PER_OPERATOR * len(operators))
    originals = set(map(_operator_images(_identity(analysis.task)), operators))
    verified = []
    for permutation in proposed:
        yield 0
        image_of = _operator_images(permutation)
        for operator in operators:
            analysis.meter.spend(_WORK_PER_OPERATOR)
            if image_of(operator) not in originals:
                break
        else:
            verified.append(permutation)
    return verified


def fits_image_table(analysis: TaskAnalysis) -> bool:
    """Whether the images of whole states are cheap enough to tabulate."""
    config, words = analysis.config, analysis.task.layout.words
    return words <= config.most_symmetry_words and sum(analysis.sizes) <= config.most_symmetry_facts


def cell_permutations(task: GroundTask, cells: list[int]) -> Iterator[list[int]]:
    """The rotations and reflections that map some cells to each other, by position in that list. None is verified."""
    for images in _isometries(task, set(cells) - {NONE}):
        yield [cells.index(images["cell"].get(cell, cell)) for cell in cells]


def _isometries(task: GroundTask, cells: set[int]) -> Iterator[dict[str, dict[int, int]]]:
    """The images under each one that fits, but for the identity."""
    columns = [cell % task.columns for cell in cells]
    box = _Box(min(cells) // task.columns, min(columns), max(cells) // task.columns, max(columns))
    for parts in list(product((False, True), (1, -1), (1, -1)))[1:]:
        if images := _images(task, cells, box, _Isometry(*parts)):
            yield images


def _identity(task: GroundTask) -> Permutation:
    numbers = range(task.variables.count)
    return Permutation(
        list(numbers),
        [{value_index: value_index for value_index in task.variables.value_indices(v)} for v in numbers],
    )


def _cells_in_use(task: GroundTask) -> set[int]:
    variables, cells = task.variables, set()
    for variable in range(variables.count):
        if task.is_field(variable):
            cells.add(variables.identify(variable)[1])
        if task.array_of(variable).kind == "cell":
            cells.update(
                variables.value(variable, value_index) for value_index in variables.value_indices(variable)
            )
    return cells - {NONE}


def _images(
    task: GroundTask, cells: set[int], box: _Box, isometry: _Isometry
) -> dict[str, dict[int, int]] | None:
    """By kind of value, where each goes. None if the cells, or the directions, do not land on each other."""
    offsets = list(task.offsets)
    turned = [isometry.of(*offset) for offset in offsets]
    if set(turned) != set(offsets):  # As on hexagons. Leaving the directions alone would not give a group.
        return None
    top, left = map(min, isometry.of(box.top, box.left), isometry.of(box.bottom, box.right))
    images = {}
    for cell in cells:
        row, column = isometry.of(*divmod(cell, task.columns))
        row, column = row - top + box.top, column - left + box.left
        images[cell] = row * task.columns + column
        if column > box.right or images[cell] not in cells:
            return None
    return {"cell": images, "direction": dict(enumerate(map(offsets.index, turned)))}


def _permutation(task: GroundTask, images: dict[str, dict[int, int]]) -> Permutation | None:
    """None if some fact would go to one that the task does not have."""

    def image(value: int, kind: str | None) -> int:
        return images[kind].get(value, value) if kind in images else value

    variables, permutation = task.variables, Permutation([], [])
    for variable in range(variables.count):
        (number, index), array = variables.identify(variable), task.array_of(variable)
        target = variables.number(number, image(index, array.index_kind))
        if target is None:
            return None
        indices = {
            value_index: variables.value_index(
                target, image(variables.value(variable, value_index), array.kind)
            )
            for value_index in variables.value_indices(variable)
        }
        if sorted(indices.values()) != variables.value_indices(target):
            return None
        permutation.variables.append(target)
        permutation.indices.append(indices)
    return permutation


def _keeps_goal(permutation: Permutation, task: GroundTask) -> bool:
    facts, shortfalls = task.goal.facts, task.goal.shortfalls

    def demand(variable: int, value_index: int) -> tuple[bool, int]:
        is_allowed = variable not in facts or value_index in facts[variable]
        return is_allowed, shortfalls[variable][value_index] if variable in shortfalls else 0

    return all(
        demand(variable, value_index) == demand(target, image)
        for variable, (target, indices) in enumerate(zip(*permutation, strict=True))
        for value_index, image in indices.items()
    )


def _operator_images(permutation: Permutation) -> Callable[[Operator], Hashable]:
    """What an operator becomes, its label aside. None if it needs or makes a fact that no state has."""
    variables, indices = permutation

    @cache  # A test such as `!= x` lists nearly every cell, and many operators have it.
    def mapped(v: int, bits: int) -> int:
        return as_bits(
            indices[v][value_index] for value_index in indices_in(bits) if value_index in indices[v]
        )

    def image_of(operator: Operator) -> Hashable:
        conditions = {variables[v]: mapped(v, bits) for v, bits in operator.conditions.items()}
        effects = {variables[v]: indices[v].get(value_index) for v, value_index in operator.effects.items()}
        if 0 in conditions.values() or None in effects.values():
            return None
        return frozenset(conditions.items()), frozenset(effects.items()), operator.cost

    return image_of
