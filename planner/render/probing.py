"""Finds out what a cell is like by trying to walk into it, so that walls look like walls with no hint."""

from collections.abc import Iterable
from enum import Enum, auto

from planner.language.tree import NONE
from planner.model.problem import Problem
from planner.model.state import State


class Nature(Enum):
    SOLID = auto()
    PUSHED = auto()  # Entering it changes another cell.
    OPEN = auto()


def nature_of(problem: Problem, text: str, codes: Iterable[str]) -> Nature:
    """Tries a few cells, spread over the map, whose kind in `text` is one of `codes`."""
    codes, tried = set(codes), False
    samples = {text.find(code, len(text) * n // 7) for code in sorted(codes)[:3] for n in range(7)} - {-1}
    for cell in sorted(samples):
        for direction in range(len(problem.domain.offsets)):
            source = problem.neighbour(cell, direction)
            if source != NONE and text[source] not in codes:
                tried = True
                if nature := _entered(problem, source, cell, direction):
                    return nature
    return Nature.SOLID if tried else Nature.OPEN


def _entered(problem: Problem, source: int, cell: int, outward: int) -> Nature | None:
    domain = problem.domain
    inward = (outward + len(domain.offsets) // 2) % len(domain.offsets)
    pairs = zip(domain.scalars[1:], problem.initial.scalars[1:], strict=True)
    scalars = (source, *(inward if v.type.kind == "direction" else value for v, value in pairs))
    row, column = divmod(source, problem.columns)
    for _, (after, _) in problem.interpreter.successors(State(scalars, {})):
        down, across = after.here // problem.columns - row, after.here % problem.columns - column
        reach = max(abs(down), abs(across))
        if reach and (down / reach, across / reach) == domain.offsets[inward]:
            cells = {key for variable, key in after.changes if variable.name in domain.fields}
            return Nature.PUSHED if cells - {cell, source} else Nature.OPEN
    return None
