"""A mutant is the rules with one small fault, or a search that leaves one variable out of its visited set."""

import math
from abc import ABC, abstractmethod
from contextlib import suppress
from copy import copy
from functools import lru_cache
from random import Random
from typing import NamedTuple

from planner.design._forgetful_search import ForgetfulSearch
from planner.design.level_graph import LevelGraph, config_for
from planner.design.mutations import Mutation, mutations_of
from planner.language.checker import check_rules
from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.machine._variables import Layout
from planner.model.problem import Problem
from planner.search import solve
from planner.system.limits import LimitReached

_BLIND = 20_000  # States that are searched before a heuristic is derived.
_MOVE_ORDERS = 12  # In which a faulty search must fail, for a map to count as catching it.
_SET_UP = 1500  # What compiling a problem is counted as, in states.


class Outcome(NamedTuple):
    """`status` is solved, unsolvable, gave-up, or refused if the map does not fit the mutant's rules."""

    status: str
    cost: int | float | None = None
    effort: int = 0  # In states.
    moves: list[str] | None = None

    def differs_from(self, cost: float | None) -> bool | None:
        """Whether the answer is another than a level's, in which None is no plan. None if it is not known."""
        return self.cost != cost if self.status in ("solved", "unsolvable") else None


def optimum_of(problem: Problem, most_expanded: int) -> Outcome:
    """A limit on time or memory is raised, so that the outcome does not depend on the machine."""
    result = solve(problem, search="ucs", max_expanded=min(_BLIND, most_expanded), config=config_for(problem))
    effort = _SET_UP + result.expanded
    if result.limit == "expanded" and most_expanded > _BLIND:
        result = solve(problem, max_expanded=most_expanded)
        effort += _BLIND + result.expanded
    if result.limit in ("time", "memory"):
        raise LimitReached(result.limit)
    if result.limit:
        return Outcome("gave-up", effort=effort)
    return Outcome(result.status, result.cost, effort, result.moves)


class Trial(NamedTuple):
    """A map kills a mutant if every plan that the mutant may give fails."""

    kills: bool
    nearness: (
        float  # How near it came to that, from 0 for no sign of the fault. It guides the search for maps.
    )
    effort: int


class Mutant(ABC):
    """`kind` is that of a `Mutation`, or visited."""

    def __init__(self, line: int, kind: str, change: str) -> None:
        self.line, self.kind, self.change = line, kind, change

    def __str__(self) -> str:
        return f"line {self.line}: {self.change}"

    @abstractmethod
    def outcome(self, level: LevelGraph, most_expanded: int) -> Outcome:
        """What the mutant takes for the level's optimum."""

    @abstractmethod
    def trial(self, level: LevelGraph, most_expanded: int) -> Trial:
        """How the mutant fares on a level whose graph is settled."""


class RulesMutant(Mutant):
    def __init__(self, mutation: Mutation, name: str) -> None:
        super().__init__(mutation.line, mutation.kind, mutation.change)
        self.domain = domain = check_rules(Source(name, mutation.text))
        domain.checks = []  # They say which maps are fit, and the true rules have settled that.
        if mutation.kind == "option":  # Declining is no move, so `after each move` does not follow it.
            *actions, choice = domain.actions
            domain.actions = [*actions, choice._replace(body=choice.body[:2])]

    def applied_to(self, problem: Problem) -> Problem:
        map = copy(problem.map)
        map.domain = self.domain
        return Problem(map)

    def outcome(self, level: LevelGraph, most_expanded: int) -> Outcome:
        try:
            return optimum_of(self.applied_to(level.problem), most_expanded)
        except InputError:
            return Outcome("refused", effort=_SET_UP // 2)

    def trial(self, level: LevelGraph, most_expanded: int) -> Trial:
        try:
            other = LevelGraph(self.applied_to(level.problem), config_for(level.problem))
            is_settled = other.explore(most_expanded)
        except InputError:
            return Trial(False, 0, _SET_UP // 2)
        effort = _SET_UP + other.graph.expanded
        if not is_settled:
            return Trial(False, 0, effort)
        if not (other.graph.ends() and level.graph.ends()):
            return Trial(other.graph.ends() != level.graph.ends(), 0, effort)
        fewer, more = sorted((level.count_plans(), other.count_plans()))
        return Trial(not level.shares_a_plan(other), 1 - fewer / more if more < math.inf else 0, effort)


class SearchMutant(Mutant):
    def __init__(self, variable: Variable, line: int) -> None:
        super().__init__(line, "visited", f"the search leaves `{variable.name}` out of its visited set")
        self._variable = variable

    def outcome(self, level: LevelGraph, most_expanded: int) -> Outcome:
        search = _searched(level, self._variable, 0, most_expanded)
        if search.cost >= 0:
            return Outcome("solved", level.problem.cost_value(search.cost), search.expanded)
        return Outcome("unsolvable" if search.is_over else "gave-up", effort=search.expanded)

    def trial(self, level: LevelGraph, most_expanded: int) -> Trial:
        sound = _searched(level, None, 0, most_expanded)
        effort, missed, failures = _SET_UP // 10 + sound.expanded, 0.0, 0
        for order in range(_MOVE_ORDERS):
            search = _searched(level, self._variable, order, most_expanded)
            effort, missed = effort + search.expanded, missed + search.share_missed(sound)
            if sound.is_over and search.is_over and search.cost != sound.cost:
                failures += 1
            elif order and not (missed or failures):
                break
        return Trial(failures == _MOVE_ORDERS, (failures + missed) / _MOVE_ORDERS, effort)


def _searched(
    level: LevelGraph, forgotten: Variable | None, order: int, most_expanded: int
) -> ForgetfulSearch:
    """`order` numbers the orders in which the moves may be tried. The rules' own is 0."""
    translation, task = level.translation, level.translation.task
    kept = [v for v in range(task.variables.count) if translation.declaration(v) is not forgotten]
    draw, labels = Random(order).random, range(len(task.labels))
    ranks = sorted(labels, key=lambda _: draw()) if order else labels
    search = ForgetfulSearch(level.successors, task.start, Layout(task.variables, kept), ranks)
    search.run(most_expanded)
    return search


@lru_cache(maxsize=4)
def mutants_of(domain: Domain) -> tuple[Mutant, ...]:
    """By line."""
    mutants: list[Mutant] = [
        SearchMutant(variable, variable.span.line)
        for variable in domain.tables
        if variable.changes and variable.span and not variable.hidden
    ]
    for mutation in mutations_of(domain):
        with suppress(InputError):
            mutants.append(RulesMutant(mutation, domain.source.name))
    return tuple(sorted(mutants, key=lambda mutant: mutant.line))


def without_line(domain: Domain, line: int) -> Mutant:
    """The mutant that lacks what a line says: its statement or action, its variable, or its condition."""
    on_line = [mutant for mutant in mutants_of(domain) if mutant.line == line]
    for kind in ("omission", "visited", "condition"):
        if mutant := next((mutant for mutant in on_line if mutant.kind == kind), None):
            return mutant
    hint = "name the line of an action, a statement, a condition or a variable"
    raise InputError(f"line {line} has no rule that could be left out", hint=hint, file=domain.source.name)
