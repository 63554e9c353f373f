"""Analyses a level, the cheap questions first, so that a limit leaves as little unknown as it can."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from planner.design.level_graph import LevelGraph
from planner.design.mutants import mutants_of, optimum_of
from planner.design.report import Analysis, MutantReport
from planner.maps.values import require_whole
from planner.model.problem import Problem, require_problem
from planner.search.solver import check_options
from planner.system import limits
from planner.system.limits import LimitReached, limit_of

_FIRST_STATES = 200_000  # Of the level, before its mutants get a turn.
_FIRST_MUTANT_STATES = 20_000
_MUTANT_STATES = 300_000  # A mutant may have vastly more states than the level, as when boxes multiply.
_UNLIMITED = 1 << 60


def analyse(
    problem: Problem,
    *,
    plans: int = 1,
    mutants: bool = True,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
) -> Analysis:
    """Counts a level's optimal plans, states and dead ends, lists up to `plans` plans, and solves each mutant.

    `max_expanded` is for the level and for each mutant. Without it, a mutant gets 300,000 states.
    """
    require_problem(problem)
    check_options("ucs", None, time_limit=time_limit, memory_limit=memory_limit, max_expanded=max_expanded)
    require_whole("plans", plans, 0)
    with limits.applying(time_limit, memory_limit):
        *_, analysis = Analyst(problem, plans, mutants, max_expanded).stages()
    return analysis


class Analyst:
    def __init__(
        self, problem: Problem, plans: int = 1, mutants: bool = True, max_expanded: int | None = None
    ) -> None:
        self._problem, self._plans = problem, plans
        self._has_mutants, self._max_expanded = mutants, max_expanded
        self._most = min(_UNLIMITED if max_expanded is None else max_expanded, _UNLIMITED)
        self._analysis = Analysis(domain=problem.domain.name)
        self._level: LevelGraph | None = None

    def stages(self) -> Iterator[Analysis]:
        """What is known after each stage. The last is `complete`, or names the limit."""
        stages: list[Callable[[], None]] = [
            partial(self._explore, min(_FIRST_STATES, self._most)),
            self._solve,
        ]
        most = _MUTANT_STATES if self._max_expanded is None else self._most
        if self._has_mutants:
            stages.append(partial(self._mutate, min(_FIRST_MUTANT_STATES, most)))
        stages.append(partial(self._explore, self._most))
        if self._has_mutants and most > _FIRST_MUTANT_STATES:
            stages.append(partial(self._mutate, most))
        for stage in stages:
            try:
                with limits.current().enforced():
                    stage()
            except (LimitReached, MemoryError) as error:
                self._level = None  # Its graph may be half way through a state, and its memory is wanted.
                self._learn(limit=limit_of(error))
                if self._analysis.limit == "time":
                    break
            yield self._analysis
        analysis = self._analysis
        is_cut = self._max_expanded is not None and any(m.status == "gave-up" for m in analysis.mutants or ())
        limit = analysis.limit or ("expanded" if is_cut or analysis.dead_ends is None else None)
        yield replace(analysis, complete=not limit, limit=limit)

    def _learn(self, **facts: Any) -> None:
        self._analysis = replace(self._analysis, **facts)

    def _current_level(self) -> LevelGraph:
        self._level = self._level or LevelGraph(self._problem)
        return self._level

    def _explore(self, most: int) -> None:
        if self._analysis.dead_ends is not None:
            return
        level = self._current_level()
        if not level.explore(most):
            return
        if self._analysis.optimal_plans is None:
            self._learn(status="unsolvable" if level.cost is None else "solved", cost=level.cost)
            self._learn(optimal_plans=level.count_plans())
            self._learn(plans=list(islice(level.plans(), min(self._plans, _UNLIMITED))))
        if level.explore(most, wholly=True):
            self._learn(states=level.graph.size)
            self._learn(dead_ends=level.graph.count_dead_ends())

    def _solve(self) -> None:
        """A* may reach an optimum that lies far beyond the graph."""
        if self._analysis.status == "gave-up":
            outcome = optimum_of(self._problem, self._most)
            self._learn(status=outcome.status, cost=outcome.cost)
            if outcome.status == "unsolvable":
                self._learn(optimal_plans=0)
            elif outcome.moves is not None and self._plans:
                self._learn(plans=[outcome.moves])

    def _mutate(self, most: int) -> None:
        mutants = mutants_of(self._problem.domain)
        reports = list(self._analysis.mutants or (MutantReport(m.line, m.kind, m.change) for m in mutants))
        self._learn(mutants=reports)
        for number, (mutant, report) in enumerate(zip(mutants, reports, strict=True)):
            if report.status == "gave-up":
                limits.current().status = f"mutant {number + 1} of {len(mutants)}"
                outcome = mutant.outcome(self._current_level(), most)
                is_known = self._analysis.status != "gave-up"
                needed = outcome.differs_from(self._analysis.cost) if is_known else None
                reports[number] = replace(report, status=outcome.status, cost=outcome.cost, needed=needed)
