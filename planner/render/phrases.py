"""Puts what changed into words."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from planner.analysis.move_geometry import straight_line
from planner.language.diagnostics import printable
from planner.language.domain import Move
from planner.language.tree import NONE, Type
from planner.model.changes import Change
from planner.model.problem import Problem
from planner.render.style.looks import words


def described(problem: Problem, changes: list[Change], letters: Mapping[int, str]) -> str:
    """Emptying something, or keeping track of things, is told only if nothing else happened.

    `letters` are those of the cell where it happened, by the number that each stands for.
    """

    def is_minor(change: Change) -> bool:
        type, index = change.variable.type, change.variable.index
        return (type.nullable and change.new == NONE) or bool(type.kind == "thing" and index)

    told = [change for change in changes if not is_minor(change)] or changes
    flags = {(c.variable, c.new) for c in told if c.variable.is_field and c.variable.type.kind == "bool"}
    moved = {variable for variable, new in flags if (variable, 1 - new) in flags}
    phrases = (
        f"{words(c.variable.name)} moves" if c.variable in moved else _phrase(problem, c, letters)
        for c in told
    )
    return ", ".join(dict.fromkeys(phrases))


def played(move: Move) -> str:
    """A move's label, after its action's name unless it holds that already."""
    name, label = move.action.name, printable(move.label)
    return label if label.startswith(name) or label[:4].isalpha() else f"{words(name)} {label}"


def travelled(cells: Sequence[int], problem: Problem) -> str:
    """Such as `east 2, south`."""
    hops = (_hop(problem, source, target) for source, target in pairwise(cells))
    runs = ((way, sum(length for _, length in run)) for way, run in groupby(hops, lambda hop: hop[0]))
    return ", ".join(f"{way} {length}" if length > 1 else way for way, length in runs)


def _hop(problem: Problem, source: int, target: int) -> tuple[str, int]:
    """Its direction and its length, or where it lands if it follows no direction."""
    if line := straight_line(problem, source, target):
        return problem.domain.direction.values[line[0]], line[1]
    return f"to {divmod(target, problem.columns)}", 1


def shown(problem: Problem, value: int, type: Type) -> str:
    """A value in words. A thing that moves goes by the name that the labels of moves give it."""
    if type.kind == "thing" and value != NONE:
        position = problem.domain.things[type.name].position
        if position and position.changes:
            return printable(f"{words(type.name)} {problem.name_of(type, value).removeprefix(type.name)}")
    return words(problem.show(value, type))


def _phrase(problem: Problem, change: Change, letters: Mapping[int, str]) -> str:
    variable, key, old, new = change
    name, type, index = words(variable.name), variable.type, variable.index
    was, now = (shown(problem, value, type) for value in (old, new))
    if variable.is_field and type.values:
        was = f"{was} {name}" if type.optional else was
        if new == problem.default(type):
            return f"{was} gone"
        return f"{now} {name}" if old == NONE else f"{was} becomes {now}"
    owner = f"{shown(problem, key, index)} " if index and index.kind == "thing" else ""
    if index and not owner and not variable.is_field:
        name = f"{name} {(index.numeric and letters.get(key)) or shown(problem, key, index)}"
    if type.kind != "bool":
        return f"{owner}{name}: {now}"
    if new:
        return f"{owner}{name}"
    return f"{name} gone" if variable.is_field else f"{owner}no longer {name}"
