"""The task as one kind of token sees it: only the tokens and the mover are left, and every other test passes."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import NamedTuple

from planner.containers._graph import Graph
from planner.control.budget import Steps
from planner.grounding.goal import Facts
from planner.grounding.operators import Operator, as_bits, only_index
from planner.grounding.task import ArrayVariable
from planner.grounding.task_analysis import TaskAnalysis
from planner.invariants.tokens import Tokens, find_tokens
from planner.search.heuristics.resources import Resources
from planner.search.heuristics.tokens._sites import Sites


class TokenMove(NamedTuple):
    """Cells are positions in `TokenTask.cells`, and sites in `TokenTask.live`."""

    origin: int
    target: int
    taken: int  # Both are -1 if no token is carried.
    placed: int
    empty: frozenset[int]  # The sites that must have no token beforehand,
    full: frozenset[int]  # and those that must have one.
    cost: int

    def reversed(self) -> "TokenMove":
        carried = {self.taken, self.placed} - {-1}
        empty, full = self.empty ^ carried, self.full ^ carried
        return TokenMove(self.target, self.origin, self.placed, self.taken, empty, full, self.cost)


class TokenTask:
    """A site is *live* if a token there can still reach one where it may end. No plan uses the others."""

    def __init__(
        self, analysis: TaskAnalysis, operators: list[Operator], tokens: Tokens, facts: Facts
    ) -> None:
        self.analysis, self.operators, self.tokens = analysis, operators, tokens
        self.required = _required(tokens, facts)
        self.optional = [site for site in _allowed(tokens, facts) if site not in self.required]
        self.ends = self.required + self.optional if tokens.number > len(self.required) else self.required
        self.mover = analysis.anchors[0] if len(analysis.anchors) == 1 else None
        if any(only_index(operator.conditions.get(self.mover or 0, 0)) is None for operator in operators):
            self.mover = None
        carries = {(placed, taken, operators[n].cost) for n, (taken, placed) in tokens.carries.items()}
        self._carries_reversed = Graph(len(analysis.sizes), sorted(carries))
        distances = self.distances(self.ends)
        self.live = {site: n for n, site in enumerate(site for site in tokens.sites if site in distances)}
        self.sites = Sites(
            analysis.task.layout, self.mover, [(site, tokens.sites[site]) for site in self.live]
        )

    @property
    def name(self) -> str:
        field = self.tokens.field
        shown = list(map(field.spelt, sorted(self.tokens.values)))
        return field.name if shown == ["true"] else " or ".join(shown)

    def distances(self, ends: Iterable[int]) -> dict[int, int]:
        """By site, the least cost of carrying a token from there to one of some others."""
        self.analysis.meter.spend(10 * len(self.tokens.sites))
        return self._carries_reversed.distances(ends, self.analysis.meter)

    @cached_property
    def cells(self) -> dict[int, int]:
        """Numbers the mover's value indices."""
        indices = {value_index for operator in self.operators for value_index in self._way_of(operator)}
        return {value_index: number for number, value_index in enumerate(sorted(indices))}

    @cached_property
    def moves(self) -> list[TokenMove]:
        tokens, live = self.tokens, self.live
        moves: dict[TokenMove, None] = {}
        self.analysis.meter.spend(100 * len(self.operators))
        for position, operator in enumerate(self.operators):
            taken, placed = tokens.carries.get(position, (-1, -1))
            if position not in tokens.losses and (placed < 0 or placed in live):
                tests = [(v, indices) for v, indices in operator.conditions.items() if v in live]
                empty = [v for v, indices in tests if not indices & tokens.sites[v]] + [placed]
                full = [v for v, indices in tests if not indices & ~tokens.sites[v]] + [taken]
                origin, target = self._way_of(operator)
                move = TokenMove(
                    self.cells[origin],
                    self.cells[target],
                    live.get(taken, -1),
                    live.get(placed, -1),
                    frozenset(live[site] for site in empty if site >= 0),
                    frozenset(live[site] for site in full if site >= 0),
                    operator.cost,
                )
                moves[move] = None
        return list(moves)

    def _way_of(self, operator: Operator) -> tuple[int, int]:
        """The mover's value index before and after."""
        if self.mover is None:
            return 0, 0
        origin = operator.conditions[self.mover].bit_length() - 1
        return origin, operator.effects.get(self.mover, origin)


def find_token_tasks(resources: Resources) -> Steps[list[TokenTask]]:
    """One for each kind of token that the goal has a use for."""
    analysis = resources.analysis
    task, goal = analysis.task, (yield from resources.goal())
    in_goal = dict.fromkeys(task.array_of(variable) for variable in goal.facts if task.is_field(variable))
    fields = []
    for field in in_goal if analysis.may_have_operators else ():
        step = partial(_changes_both_ways, analysis, field)
        if (yield from analysis.persist(step, analysis.config.most_work_per_bucket)):
            fields.append(field)
    operators = (yield from resources.operators()) if fields else None
    if not operators:
        return []
    found = []
    for field in fields:
        for tokens in (yield from find_tokens(analysis, operators, field)):
            if _is_worth_following(tokens, goal.facts):
                yield 50 * len(tokens.sites) * tokens.number
                found.append(TokenTask(analysis, operators, tokens, goal.facts))
    return found


def _changes_both_ways(analysis: TaskAnalysis, field: ArrayVariable) -> bool:
    """A move that carries a token writes two different values. Coins that are only picked up need no more study."""
    task, written = analysis.task, set()
    for variable in analysis.known:
        for operator in analysis.changing(variable) if task.array_of(variable) == field else ():
            written.add(task.variables.value(variable, operator.effects[variable]))
            if len(written) > 1:
                return True
    return False


def _required(tokens: Tokens, facts: Facts) -> list[int]:
    return [
        site
        for site, indices in tokens.sites.items()
        if site in facts and not as_bits(facts[site]) & ~indices
    ]


def _allowed(tokens: Tokens, facts: Facts) -> list[int]:
    return [
        site for site, indices in tokens.sites.items() if site not in facts or as_bits(facts[site]) & indices
    ]


def _is_worth_following(tokens: Tokens, facts: Facts) -> bool:
    """The empty cells are conserved too, but following them tells less and takes longer."""
    required = len(_required(tokens, facts))
    if tokens.losses and required < tokens.number:
        return False  # A token may then be lost without harm.
    is_wanted = required or len(_allowed(tokens, facts)) < len(tokens.sites)
    return bool(is_wanted and tokens.carries) and tokens.number <= (len(tokens.sites) + 1) // 2
