"""A mutant is the rules with one small fault, a larger map, or a search whose visited set lacks a variable."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import cycle, islice, permutations
from random import Random
from typing import NamedTuple

from planner.design._forgetful_search import ForgetfulSearch
from planner.design.enlarging import enlarged
from planner.design.level_graph import LevelGraph, config_for
from planner.design.mutations import Mutation, first_move_line, mutations_of
from planner.language.checker import check_rules
from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.machine._variables import Layout
from planner.model.problem import Problem
from planner.search import solve
from planner.system.limits import LimitReached

_BLIND = 20_000  # States that are searched before a heuristic is derived.
_MOVE_ORDERS = 24  # In which a faulty search is tried, since a student may use any.
_NEAR = 0.9  # The highest score short of a kill.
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


class MutantTrial(NamedTuple):
    """`scores` has one for each way in which the mutant may break ties: 1 if the map then kills it.

    A lower score says how near the map came to that, and guides the search for maps. A mutant of the rules has one
    score, which is 1 only if every one of its best plans fails.
    """

    scores: tuple[float, ...]
    effort: int


class Mutant(ABC):
    """`kind` is that of a `Mutation`, edge or visited."""

    def __init__(self, line: int, kind: str, change: str) -> None:
        self.line, self.kind, self.change = line, kind, change

    def __str__(self) -> str:
        return f"line {self.line}: {self.change}"

    @abstractmethod
    def outcome(self, level: LevelGraph, most_expanded: int) -> Outcome:
        """What the mutant takes for the level's optimum."""

    @abstractmethod
    def trial(self, level: LevelGraph, most_expanded: int) -> MutantTrial:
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

    def trial(self, level: LevelGraph, most_expanded: int) -> MutantTrial:
        try:
            other = LevelGraph(self.applied_to(level.problem), config_for(level.problem))
            is_settled = other.settles_within(most_expanded)
        except InputError:
            return MutantTrial((0,), _SET_UP // 2)
        effort = _SET_UP + other.effort
        if not is_settled:
            return MutantTrial((0,), effort)
        if not (other.graph.ends() and level.graph.ends()):
            return MutantTrial((1 if other.graph.ends() or level.graph.ends() else 0,), effort)
        overlap = level.overlap(other)
        return MutantTrial((_NEAR * (1 - overlap) if overlap else 1,), effort)


class EdgeMutant(RulesMutant):
    """Tests `row <= rows` or `column <= columns`, and so may walk along the outside of the map."""

    def __init__(self, domain: Domain, line: int, side: str) -> None:
        change = f"the agent may go one {side} past the last"
        super().__init__(Mutation(line, "edge", change, domain.source.text), domain.source.name)
        self._growth = int(side == "row"), int(side == "column")

    def applied_to(self, problem: Problem) -> Problem:
        map = enlarged(problem.map, *self._growth)
        map.domain = self.domain
        return Problem(map)


class SearchMutant(Mutant):
    def __init__(self, variable: Variable, line: int) -> None:
        super().__init__(line, "visited", f"the search leaves `{variable.name}` out of its visited set")
        self._variable = variable

    def outcome(self, level: LevelGraph, most_expanded: int) -> Outcome:
        (search,) = _searches(level, self._variable, 1, most_expanded)
        if search.cost >= 0:
            return Outcome("solved", level.problem.cost_value(search.cost), search.expanded)
        return Outcome("unsolvable" if search.is_over else "gave-up", effort=search.expanded)

    def trial(self, level: LevelGraph, most_expanded: int) -> MutantTrial:
        before = level.effort
        (sound,) = _searches(level, None, 1, most_expanded)
        scores = [0.0] * _MOVE_ORDERS
        for order, search in enumerate(_searches(level, self._variable, _MOVE_ORDERS, most_expanded)):
            fails = sound.is_over and search.is_over and search.cost != sound.cost
            scores[order] = 1 if fails else _NEAR * search.share_missed(sound)
            if order and not any(scores):
                break
        return MutantTrial(tuple(scores), _SET_UP // 10 + level.effort - before)


def _searches(
    level: LevelGraph, forgotten: Variable | None, orders: int, most_expanded: int
) -> Iterator[ForgetfulSearch]:
    """One search for each of some orders of the moves. The first is the rules' own."""
    translation, task = level.translation, level.translation.task
    kept = [v for v in range(task.variables.count) if translation.declaration(v) is not forgotten]
    remembered = Layout(task.variables, kept)
    for ranks in _move_orders(len(task.labels))[:orders]:
        search = ForgetfulSearch(level.successors, task.start, remembered, ranks)
        search.run(most_expanded)
        yield search


@lru_cache(maxsize=8)
def _move_orders(moves: int) -> list[Sequence[int]]:
    """Up to four moves come in every order. The second is the reverse of the first."""
    labels, draw = range(moves), Random(0).random
    shuffled = (sorted(labels, key=lambda _: draw()) for _ in range(_MOVE_ORDERS))
    others = cycle(list(permutations(labels))[1:-1] or [labels]) if moves <= 4 else shuffled
    return [labels, labels[::-1], *islice(others, _MOVE_ORDERS - 2)]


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
    if line := first_move_line(domain):
        mutants += [EdgeMutant(domain, line, side) for side in ("row", "column")]
    return tuple(sorted(mutants, key=lambda mutant: mutant.line))


def without_line(domain: Domain, line: int) -> Mutant:
    """The mutant that lacks what a line says: its statement or action, its variable, or its condition."""
    on_line = [mutant for mutant in mutants_of(domain) if mutant.line == line]
    for kind in ("omission", "visited", "condition"):
        if mutant := next((mutant for mutant in on_line if mutant.kind == kind), None):
            return mutant
    hint = "name the line of an action, a statement, a condition or a variable"
    raise InputError(f"line {line} has no rule that could be left out", hint=hint, file=domain.source.name)
