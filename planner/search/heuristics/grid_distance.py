"""The bound that needs no table: what it must cost to cover the rows and columns up to the goal."""

from planner.search.containers._vectors import MOST_COST
from planner.search.heuristics._heuristic import GridDistance
from planner.search.translate._goal import Goal
from planner.search.translate.task import GroundTask


def geometry(task: GroundTask, goal: Goal) -> GridDistance:
    """Manhattan, Chebyshev or octile distance, whichever the moves turn out to allow."""
    columns, cells = task.problem.columns, goal.facts.get(0)
    if not cells or task.diagrams is None:
        return GridDistance(task.layout, columns, (0, 0, 0, 0), (0, 0, 0, 0))
    across = [cell % columns for cell in cells]
    box = (min(cells) // columns, min(across), max(cells) // columns, max(across))
    strides = task.diagrams.strides
    most = MOST_COST // (task.problem.rows + columns)  # So that the way across the map is still a cost.
    by_columns = _rates({(across, down): cost for (down, across), cost in strides.items()}, most)
    return GridDistance(task.layout, columns, box, (*_rates(strides, most), *by_columns[::-1]))


def _rates(strides: dict[tuple[int, int], int], most: int) -> tuple[int, int]:
    """The highest price for the first axis, and then for the second, at which no move earns more than it costs."""
    first = min([most, *(cost // one for (one, _), cost in strides.items() if one)])
    second = min([most, *((cost - first * one) // other for (one, other), cost in strides.items() if other)])
    return first, second
