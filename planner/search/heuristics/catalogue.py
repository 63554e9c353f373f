"""Every heuristic that the schedule may try. The order only breaks ties."""

from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.cegar import CegarBuilder
from planner.search.heuristics.dead_ends import DeadEndBuilder
from planner.search.heuristics.disjoint_patterns import DisjointPatternBuilder
from planner.search.heuristics.macro_moves import MacroMoveBuilder
from planner.search.heuristics.matching import MatchingBuilder
from planner.search.heuristics.parity import ParityBuilder
from planner.search.heuristics.perimeter import PerimeterBuilder
from planner.search.heuristics.potential import PotentialBuilder
from planner.search.heuristics.projection import ProjectionBuilder
from planner.search.heuristics.schedule import Schedule
from planner.search.heuristics.symmetry import SymmetryBuilder
from planner.search.heuristics.tour import TourBuilder
from planner.search.progress import Progress
from planner.search.translate.analysis import Analysis
from planner.search.translate.task import GroundTask

BUILDERS: tuple[type[Builder], ...] = (
    SymmetryBuilder,
    MacroMoveBuilder,
    MatchingBuilder,
    TourBuilder,
    ProjectionBuilder,
    DeadEndBuilder,
    ParityBuilder,
    PotentialBuilder,
    CegarBuilder,
    DisjointPatternBuilder,
    PerimeterBuilder,
)


def schedule_for(task: GroundTask, base: list[Heuristic], progress: Progress) -> Schedule:
    return Schedule(Analysis(task, progress.meter), base, BUILDERS, progress.explanation)
