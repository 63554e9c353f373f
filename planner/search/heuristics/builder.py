"""The one protocol by which heuristics are built."""

from abc import ABC, abstractmethod
from typing import ClassVar

from planner.search.budget import Shared, Steps
from planner.search.heuristics._heuristic import Heuristic
from planner.search.successors.macro_moves import MacroMoves, build_macro_moves
from planner.search.translate.analysis import Analysis
from planner.search.translate.landmarks import strengthened_goal


class Resources:
    """What the builders of one run share. `yield from` a job to get its result."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.goal = Shared(strengthened_goal(analysis))
        self.macro_moves = Shared(build_macro_moves(analysis))


class Builder(ABC):
    """Derives one kind of heuristic, a step at a time, and offers the best that it has so far."""

    topic: ClassVar[str]  # Its line in `--explain`.
    counts_goals: ClassVar[bool] = (
        False  # Whether it adds up what is left to do, so that greedy search can follow it.
    )

    def __init__(self, resources: Resources) -> None:
        self.resources, self.analysis = resources, resources.analysis
        self.task, self.meter = self.analysis.task, self.analysis.meter
        self.heuristic: Heuristic | None = None  # Admissible in every state that the task can reach.
        self.macro_moves: MacroMoves | None = (
            None  # If set, the search should take these along with the offer.
        )
        self.forecast = 0  # A guess at what an unfinished heuristic will say of the start state.

    @abstractmethod
    def steps(self) -> Steps[None]:
        """Ends when there is nothing more to gain, and at once if the heuristic does not apply to the task."""

    @abstractmethod
    def __str__(self) -> str:
        """What the present offer consists of."""
