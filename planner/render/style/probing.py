"""Finds out what a cell is like by trying to walk into it, so that walls look like walls with no hint."""

from collections.abc import Iterable
from enum import Enum, auto

from planner.analysis.move_geometry import direction_of
from planner.language.tree import NONE
from planner.model.interpreter import Refusal, Step
from planner.model.problem import Problem
from planner.model.state import State

_SAMPLES = 7


class Nature(Enum):
    SOLID = auto()
    DEADLY = auto()
    PUSHED = auto()  # Entering it changes another cell.
    OPEN = auto()


def nature_of(problem: Problem, text: str, codes: Iterable[str]) -> Nature:
    """Tries a few cells, spread over the map, whose kind in `text` is one of `codes`."""
    codes, verdicts = set(codes), []
    starts = [len(text) * n // _SAMPLES for n in range(_SAMPLES)]
    for cell in sorted({text.find(code, start) for code in sorted(codes)[:3] for start in starts} - {-1}):
        ways = {way: problem.neighbour(cell, way) for way in range(len(problem.domain.offsets))}
        tries = [
            _entered(problem, cell, way)
            for way, at in ways.items()
            if at != NONE and text[at] not in codes and not _is_walled(problem, cell, at)
        ]
        if tries:
            verdicts.append(next(filter(None, tries), Nature.SOLID))
    if Nature.PUSHED in verdicts:
        return Nature.PUSHED
    if 2 * verdicts.count(Nature.DEADLY) > len(verdicts):
        return Nature.DEADLY
    return Nature.SOLID if verdicts and 2 * verdicts.count(Nature.OPEN) <= len(verdicts) else Nature.OPEN


def _is_walled(problem: Problem, cell: int, neighbour: int) -> bool:
    if not problem.domain.walls:
        return False
    (east, south), in_a_row = problem.domain.walls, cell // problem.columns == neighbour // problem.columns
    return bool(problem.table(east if in_a_row else south)[min(cell, neighbour)])


def _entered(problem: Problem, cell: int, outward: int) -> Nature | None:
    domain, source = problem.domain, problem.neighbour(cell, outward)
    inward = (outward + len(domain.offsets) // 2) % len(domain.offsets)
    pairs = zip(domain.scalars[1:], problem.initial.scalars[1:], strict=True)
    scalars = (source, *(inward if v.type.kind == "direction" else value for v, value in pairs))
    outcomes = {label: problem.interpreter.apply(State(scalars, {}), label) for label in problem.moves}
    for label, after in ((label, step.state) for label, step in outcomes.items() if isinstance(step, Step)):
        # A move towards the cell may slide over it, or be thrown elsewhere by it.
        if after.here == cell or (after.here != source and direction_of(problem.moves[label]) == inward):
            cells = {key for variable, key in after.changes if variable.name in domain.fields}
            return Nature.PUSHED if cells - {cell, source} else Nature.OPEN
    lost = (label for label, outcome in outcomes.items() if isinstance(outcome, Refusal) and outcome.lost)
    ways = {direction_of(problem.moves[label]) for label in lost}
    return Nature.DEADLY if ways & {inward, NONE} else None
