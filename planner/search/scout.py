"""A quick, incomplete search for agents: what is in reach, how, and whether it wins. It proves nothing."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from planner import limits
from planner.language.tree import Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._survey import Survey
from planner.search.containers._meter import Meter
from planner.search.explanation import Explanation
from planner.search.successors.single_moves import single_moves
from planner.search.translate.analysis import Analysis
from planner.search.translate.task import GroundTask
from planner.search.translate.translator import Translator

FORBIDDEN = -1
_ANY_DISTANCE = 1 << 60
_MOST_BYTES, _BYTES_BESIDE_A_STATE = 400_000_000, 100


class Tolls(NamedTuple):
    """What a survey adds to the costs of moves, in whole units."""

    rises: Mapping[Variable, int]  # For a move that raises the variable, or `FORBIDDEN`.
    falls: Mapping[Variable, int]
    tallied: frozenset[Variable]  # States are kept apart if these have risen a different number of times.
    givers: frozenset[
        str
    ]  # DiagramSuccessors that pay `waste` if they change a cell and nothing that is carried.
    waste: int
    dear: int  # A move whose tolls come to this much is a purchase.


class Arrival(NamedTuple):
    number: int  # Of the state.
    cell: int
    cost: int  # With tolls.
    purchase: int  # The number of the state after the last purchase on the way, or 0.


class Reach:
    """What a survey found. Each list is cheapest first. A load is the values of all that is carried."""

    def __init__(self, task: GroundTask, carried: Mapping[int, Variable], survey: Survey) -> None:
        self._task, self._carried, self._survey = task, carried, survey
        self.targets = list(map(Arrival._make, survey.targets))  # The first on each target.
        self.holdings = list(map(Arrival._make, survey.holdings))  # The first with each load.
        self.homecomings = list(map(Arrival._make, survey.homecomings))  # The same, on the start cell.
        self.goal = Arrival._make(survey.arrival(survey.found)) if survey.found >= 0 else None
        self.expanded = survey.expanded
        self.finished = survey.exhausted  # False if it ran out of budget, or ended at the goal.
        self.crowded = survey.crowded  # Whether a wider survey would see more states.

    def plan(self, arrival: Arrival) -> list[str]:
        return [self._task.labels[label] for label in self._survey.plan(arrival.number)]

    def way(self, arrival: Arrival) -> Iterator[Arrival]:
        """The state after each move of the plan."""
        return map(Arrival._make, self._survey.way(arrival.number))

    def state(self, arrival: Arrival) -> bytes:
        """Packed, to start another survey from."""
        return self._survey.state(arrival.number)

    def load(self, arrival: Arrival) -> list[tuple[Variable, int]]:
        codes = zip(self._carried.items(), self._survey.codes(arrival.number), strict=True)
        return [(variable, self._task.variables.value(number, code)) for (number, variable), code in codes]


class Scout:
    """Compiles a problem once, for surveys from `start` or from any state that they find."""

    def __init__(self, problem: Problem, start: State) -> None:
        self._meter = Meter(limits.current())
        translator = Translator(problem, start, self._meter)
        self._task = task = translator.task(Explanation(limits.current()))
        self._start = task.start
        scalars = [n for n in range(task.variables.count) if task.is_scalar(n)]
        self._pose = [n for n in scalars if n == 0 or task.declaration(n).type.kind == "direction"]
        declarations = {n: task.declaration(n) for n in range(task.variables.count) if n not in self._pose}
        self._carried = {n: variable for n, variable in declarations.items() if not task.is_field(n)}

    @cached_property
    def hopeless(self) -> bool:
        """Whether the goal asks for a value that no move anywhere could bring about."""
        task, codes = self._task, self._task.layout.unpack(self._start)
        analysis = Analysis(task, self._meter)
        return not task.goal.is_possible or any(
            number and task.is_exact and codes[number] not in wanted and not analysis.writers(number).size
            for number, wanted in task.goal.facts.items()
        )

    def survey(
        self,
        tolls: Tolls,
        start: bytes | None = None,
        *,
        budget: int,
        width: int = 1,
        fine: bool = False,
        goal: bool = False,
        targets: Iterable[int] = (),
        slack: int | None = None,
    ) -> Reach:
        """Expands up to `budget` states, cheapest first, and only `width` for each pose and load.

        With `fine`, states also differ by where they last gained something. With `goal`, it ends at the first
        goal state. With `slack`, it goes no farther than that beyond twice the distance of the nearest target.
        """
        task, problem = self._task, self._task.problem
        survey = Survey(
            single_moves(task, self._meter),
            start or self._start,
            self._pose,
            [
                (n, tolls.rises.get(v, 0), tolls.falls.get(v, 0), v in tolls.tallied)
                for n, v in self._carried.items()
            ],
            givers=bytes(label in tolls.givers for label in task.labels),
            waste=tolls.waste,
            dear=tolls.dear,
            unit=problem.domain.cost_unit,
            width=width,
            fine=fine,
            home=problem.start,
            variables=task.variables,
        )
        marks = bytearray(problem.rows * problem.columns)
        for cell in targets:
            marks[cell] = 1
        budget = min(budget, _MOST_BYTES // (len(self._start) + _BYTES_BESIDE_A_STATE))
        survey.explore(marks, budget, _ANY_DISTANCE if slack is None else slack, goal)
        return Reach(task, self._carried, survey)
