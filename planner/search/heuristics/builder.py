"""The one protocol by which heuristics are built."""

from abc import ABC, abstractmethod
from typing import ClassVar

from planner.control.budget import Steps
from planner.invariants._symmetries import Symmetries
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.resources import Resources
from planner.successors.macro_moves import MacroMoves


class Builder(ABC):
    """Derives one kind of heuristic, a step at a time. Its *candidate* is the best that it has so far."""

    topic: ClassVar[str]  # Its name in `--explain` and `--without`.
    counts_goals: ClassVar[bool] = (
        False  # Whether it adds up what is left to do, which guides a greedy search.
    )
    is_reduction: ClassVar[bool] = False  # Whether it leaves the search fewer states, and has no heuristic.
    refines: ClassVar[bool] = False  # Whether each candidate is as quick as the last, and never says less.
    extends_tables: ClassVar[bool] = False  # Whether it goes on writing to those of a candidate.

    def __init__(self, resources: Resources) -> None:
        self.resources, self.analysis = resources, resources.analysis
        self.task, self.meter, self.config = self.analysis.task, self.analysis.meter, self.analysis.config
        self.heuristic: Heuristic | None = (
            None  # Admissible in every state that the task can reach, goals aside.
        )
        self.macro_moves: MacroMoves | None = (
            None  # For the search to take, along with the heuristic if there is one.
        )
        self.symmetries: Symmetries | None = None
        self.dominance: list[tuple[int, int]] = []  # Resources, with 1 if more is better and else -1.
        self.description = ""  # Of the candidate, for `--explain`.
        self.is_exact = False  # Whether its candidate has the true distances of the task's `abstraction`.
        self.is_reused = False  # Whether its tables serve other levels of a batch too.
        self.states = 0  # How many it has gone through, in all its tables.
        self.start_estimate = 0  # A guess at what an unfinished heuristic will say of the start state.

    @property
    def has_candidate(self) -> bool:
        return bool(self.heuristic or self.macro_moves or self.symmetries or self.dominance)

    @abstractmethod
    def steps(self) -> Steps[None]:
        """Ends when there is nothing more to gain, and at once if the heuristic does not apply to the task."""
