"""Every heuristic that the schedule may try. The order only breaks ties."""

from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.macro_moves import MacroMoveBuilder
from planner.search.heuristics.matching import MatchingBuilder
from planner.search.heuristics.projection import ProjectionBuilder
from planner.search.heuristics.schedule import Schedule
from planner.search.heuristics.tour import TourBuilder
from planner.search.progress import Progress
from planner.search.translate.analysis import Analysis
from planner.search.translate.task import GroundTask

BUILDERS: tuple[type[Builder], ...] = (MacroMoveBuilder, MatchingBuilder, TourBuilder, ProjectionBuilder)


def schedule_for(task: GroundTask, base: list[Heuristic], progress: Progress) -> Schedule | None:
    """None if there are no diagrams to derive a heuristic from."""
    if task.abstraction is None:
        return None
    return Schedule(Analysis(task, task.abstraction, progress.meter), base, BUILDERS, progress.explanation)
