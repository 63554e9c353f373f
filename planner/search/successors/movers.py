"""Chooses the short-lived variables, which walks pass through without a state of their own."""

from math import prod

from planner.search.explanation import Explanation
from planner.search.successors._poses import Poses
from planner.search.translate._goal import Goal
from planner.search.translate.task import GroundTask

_MOST_POSES = 20_000_000
_MOST_PER_CELL = 256
_MOST_STOPS = 5000
_SPARSE = 4  # Jumping between stops pays if at most one pose in this many is a stop.


def short_lived(task: GroundTask) -> list[int]:
    """The scalars that moves on at least half of the cells may change."""
    live, writers = task.writers
    return [variable for variable in task.scalars[1:] if 2 * writers[variable].size >= live.size > 0]


def poses(task: GroundTask, goal: Goal, journal: Explanation, most_stops: int | None = None) -> Poses | None:
    """None if there would be too many."""
    assert task.diagrams
    passing = short_lived(task)
    per_cell = prod(task.variables.size(variable) for variable in passing)
    if per_cell > _MOST_PER_CELL or per_cell * task.problem.rows * task.problem.columns > _MOST_POSES:
        journal.note("stops", "not used: too many poses")
        return None
    graph = Poses(task.diagrams, passing, task.meter)
    # A walk must notice the goal, so the cells where it may become true are stops.
    anywhere = 0 not in goal.facts and (goal.rest is not None or any(v in goal.facts for v in passing))
    if most_stops is None:
        most_stops = min(_MOST_STOPS, task.writers[0].size * per_cell // _SPARSE)
    stops = None if anywhere else graph.contract(goal.facts.get(0, ()), most_stops)
    jumps = "" if stops is None else f", with cached distances between {stops:,} stops"
    journal.note("stops", f"one edge for each walk that changes only {task.names([0, *passing])}{jumps}")
    return graph
