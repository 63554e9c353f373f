"""Every builder that the schedule may try, in the order that breaks ties.

They come in two rounds, since merely importing the second would slow the many problems that the first settles.
"""

from planner.search.heuristics.builder import Builder


def first_builders() -> list[type[Builder]]:
    from planner.search.heuristics.action_landmarks import ActionLandmarkBuilder
    from planner.search.heuristics.patterns.mover_sum import MoverSumBuilder
    from planner.search.heuristics.patterns.projection import ProjectionBuilder
    from planner.search.heuristics.tokens.matching import MatchingBuilder
    from planner.search.heuristics.tour.builder import TourBuilder
    from planner.search.schedule.reductions import DominanceBuilder, MacroMoveBuilder, SymmetryBuilder

    return [
        DominanceBuilder,
        SymmetryBuilder,
        MacroMoveBuilder,
        MatchingBuilder,
        TourBuilder,
        MoverSumBuilder,
        ProjectionBuilder,
        ActionLandmarkBuilder,
    ]


def second_builders() -> list[type[Builder]]:
    from planner.search.heuristics.dead_ends import DeadEndBuilder
    from planner.search.heuristics.parity import ParityBuilder
    from planner.search.heuristics.patterns.cegar import CegarBuilder
    from planner.search.heuristics.patterns.disjoint_patterns import DisjointPatternBuilder
    from planner.search.heuristics.perimeter import PerimeterBuilder
    from planner.search.heuristics.potential import PotentialBuilder

    return [
        DeadEndBuilder,
        ParityBuilder,
        PotentialBuilder,
        CegarBuilder,
        DisjointPatternBuilder,
        PerimeterBuilder,
    ]
