"""The one protocol by which heuristics are built."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from planner.control.budget import Shared, Steps
from planner.grounding.operator_index import OperatorIndex
from planner.invariants._symmetries import Symmetries
from planner.invariants.landmarks import strengthened_goal
from planner.search.heuristics._heuristic import Heuristic
from planner.search.successors.macro_moves import MacroMoves, build_macro_moves

if TYPE_CHECKING:  # Only the second round of builders needs these.
    from planner.grounding._operator_table import OperatorTable
    from planner.invariants.mutexes import Mutexes


class Resources:
    """What the builders of one run share. `yield from` a job to get its result."""

    def __init__(self, analysis: OperatorIndex) -> None:
        self.analysis = analysis
        self.goal = Shared(strengthened_goal(analysis))
        self.macro_moves = Shared(build_macro_moves(analysis))
        self.table = Shared(self._table())
        self.mutexes = Shared(self._mutexes())

    def _table(self) -> Steps["OperatorTable | None"]:
        from planner.grounding._operator_table import OperatorTable

        operators = yield from self.analysis.operators
        if operators is None:
            return None
        yield 30 * len(operators)
        return OperatorTable(operators, self.analysis.sizes, self.analysis.meter)

    def _mutexes(self) -> Steps["Mutexes | None"]:
        from planner.invariants.mutexes import find_mutexes

        goal = yield from self.goal
        config = self.analysis.config
        fits = config.uses("mutexes") and sum(self.analysis.sizes) <= config.most_mutex_facts
        table = (yield from self.table) if goal.facts and fits else None
        return (yield from find_mutexes(self.analysis, table, goal)) if table else None


class Builder(ABC):
    """Derives one kind of heuristic, a step at a time, and offers the best that it has so far."""

    topic: ClassVar[str]  # Its line in `--explain`.
    priority: ClassVar[float] = 1  # Its weight in sharing work, beside the others.
    counts_goals: ClassVar[bool] = (
        False  # Whether it adds up what is left to do, so that greedy search can follow it.
    )

    def __init__(self, resources: Resources) -> None:
        self.resources, self.analysis = resources, resources.analysis
        self.task, self.meter, self.config = self.analysis.task, self.analysis.meter, self.analysis.config
        self.heuristic: Heuristic | None = None  # Admissible in every state that the task can reach.
        self.macro_moves: MacroMoves | None = (
            None  # If set, the search should take these along with the offer.
        )
        self.symmetries: Symmetries | None = None
        self.is_reused = False  # Whether its tables serve other levels of a batch too.
        self.states = 0  # How many it has gone through, in all its tables.
        self.forecast = 0  # A guess at what an unfinished heuristic will say of the start state.

    @property
    def has_offer(self) -> bool:
        return bool(self.heuristic or self.macro_moves or self.symmetries)

    @abstractmethod
    def steps(self) -> Steps[None]:
        """Ends when there is nothing more to gain, and at once if the heuristic does not apply to the task."""

    @abstractmethod
    def __str__(self) -> str:
        """What the present offer consists of."""
