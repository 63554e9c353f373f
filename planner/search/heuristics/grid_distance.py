"""The heuristic that needs no table: what it must cost to cover the rows and columns up to the goal."""

from planner.containers.costs import MAX_COST
from planner.grounding.task import GroundTask
from planner.search.heuristics._grid_distance import GridDistance


def grid_distances(task: GroundTask) -> list[GridDistance]:
    """Manhattan, Chebyshev or octile distance, as its moves allow, for each mover that the goal gives a place."""
    found, columns = [], task.columns
    most = MAX_COST // (task.rows + columns)  # So that the way across the map is still a cost.
    for variable, strides in task.abstraction.strides.items():
        cells = [
            task.variables.value(variable, value_index) for value_index in task.goal.facts.get(variable, ())
        ]
        if cells and min(cells) >= 0 and task.is_known(variable):
            across = [cell % columns for cell in cells]
            box = (min(cells) // columns, min(across), max(cells) // columns, max(across))
            by_columns = _rates({(across, down): cost for (down, across), cost in strides.items()}, most)
            rates = (*_rates(strides, most), *by_columns[::-1])
            found.append(GridDistance(task.variables, task.layout, variable, columns, box, rates))
    return found


def _rates(strides: dict[tuple[int, int], int], most: int) -> tuple[int, int]:
    """The highest price for the first axis, and then for the second, at which no move earns more than it costs."""
    first = min([most, *(cost // one for (one, _), cost in strides.items() if one)])
    second = min([most, *((cost - first * one) // other for (one, other), cost in strides.items() if other)])
    return first, second
