"""A quick, incomplete search for agents: what is in reach, how, and whether it wins."""

from collections.abc import Iterable

from planner import limits
from planner.language.tree import Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.search._core.goal import Goal
from planner.search._core.survey import Survey, Thrifty
from planner.search._core.variables import Layout
from planner.search.goals import ground_goal
from planner.search.journal import Journal
from planner.search.task import Task

_UNLIMITED = 1 << 60


class Report:
    """States go by number. `winner` is that of the first goal state, or None."""

    def __init__(self, task: Task, start: State, survey: Survey) -> None:
        self._task, self._start, self._survey = task, start, survey
        self.winner = survey.found if survey.found >= 0 else None
        self.complete = survey.exhausted

    def reached(self) -> list[tuple[int, int, int]]:
        """Each state's number, the agent's cell and the cost, cheapest first."""
        return self._survey.reached()

    def state(self, number: int) -> State:
        return self._task.unpack(self._survey.state(number), self._start)

    def plan(self, number: int) -> list[str]:
        return [self._task.labels[label] for label in self._survey.plan(number)]


class Scout:
    """Compiles a problem once, for surveys from any state that can be reached from `start`."""

    def __init__(self, problem: Problem, start: State | None = None) -> None:
        self.start = start or problem.initial
        self._task = task = Task(problem, self.start, Journal(limits.current()))
        self._goal = ground_goal(task, problem)
        self._no_goal = Goal(task.layout, {0: []}, None)
        self._outline = Layout(task.variables, task.scalars)

    def survey(
        self,
        start: State | None = None,
        *,
        frozen: Iterable[Variable] = (),
        quota: int = 1,
        to_goal: bool = True,
        max_expanded: int = _UNLIMITED,
    ) -> Report:
        """Searches cheapest first, through `quota` states for each valuation of the scalar variables.

        No move may lower a `frozen` variable. With `to_goal`, the survey ends at the first goal state.
        """
        task, start = self._task, start or self.start
        space = task.moves(self._goal if to_goal else self._no_goal)
        if kept := [task.families[variable] for variable in frozen if variable.index is None]:
            space = Thrifty(space, kept)
        survey = Survey(space, None, task.pack(start), 1, self._outline, quota)
        survey.advance(max_expanded, _UNLIMITED)
        return Report(task, start, survey)
