"""Builds the minimum matching heuristic for each kind of token, and then its tables of deadlocks."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from math import comb

from planner.search.budget import Steps
from planner.search.costs import MAX_COST
from planner.search.heuristics._assignment import Assignment
from planner.search.heuristics._deadlocks import Deadlocks
from planner.search.heuristics._heuristic import Heuristic, Max, Sum
from planner.search.heuristics._matching import Matching
from planner.search.heuristics.builder import Builder, Resources
from planner.search.translate.analysis import Analysis
from planner.search.translate.goal import Facts
from planner.search.translate.operators import Operator, as_bits, only_code
from planner.search.translate.tokens import Tokens, find_tokens

_LARGEST_GROUP = 5
_MOST_GROUPS = 600  # To test in each state.
_MOST_ENTRIES = 4_000_000_000  # Of a table of deadlocks, at a bit each.
_WORK_PER_ENTRY = 1
_NAMED_KINDS = 3


class MatchingBuilder(Builder):
    topic = "matching"
    priority = 6
    counts_goals = True

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self.kinds: list[TokenMatching] = []

    def __str__(self) -> str:
        more = [f"and {len(self.kinds) - _NAMED_KINDS} more"] * (len(self.kinds) > _NAMED_KINDS)
        return "; ".join([*map(str, self.kinds[:_NAMED_KINDS]), *more])

    def steps(self) -> Steps[None]:
        task, analysis = self.task, self.analysis
        goal = yield from self.resources.goal
        fields = list(
            dict.fromkeys(task.declaration(variable) for variable in goal.facts if task.is_field(variable))
        )
        operators = (yield from analysis.operators) if fields else None
        if operators is None:
            return
        for field in fields:
            for tokens in (yield from find_tokens(analysis, operators, field)):
                if _is_worth_matching(tokens, goal.facts):
                    yield 50 * len(tokens.sites) * tokens.number
                    self.kinds.append(TokenMatching(analysis, operators, tokens, goal.facts))
        if not self.kinds:
            return
        self.macro_moves = yield from self.resources.macro_moves
        self.heuristic = _combined(self.kinds)
        for group in range(1, _LARGEST_GROUP + 1):
            for kind in self.kinds:
                if entries := kind.deadlock_entries(group):
                    yield _WORK_PER_ENTRY * entries
                    kind.find_deadlocks(group)  # That needs no new offer, since it only prunes.


def _required(tokens: Tokens, facts: Facts) -> list[int]:
    return [
        site for site, codes in tokens.sites.items() if site in facts and not as_bits(facts[site]) & ~codes
    ]


def _allowed(tokens: Tokens, facts: Facts) -> list[int]:
    return [site for site, codes in tokens.sites.items() if site not in facts or as_bits(facts[site]) & codes]


def _is_worth_matching(tokens: Tokens, facts: Facts) -> bool:
    """The empty cells are conserved too, but following them tells less and takes longer."""
    required = len(_required(tokens, facts))
    if tokens.losses and required < tokens.number:
        return False  # A token may then be lost without harm.
    is_wanted = required or len(_allowed(tokens, facts)) < len(tokens.sites)
    return bool(is_wanted and tokens.carries) and tokens.number <= (len(tokens.sites) + 1) // 2


def _combined(kinds: list["TokenMatching"]) -> Heuristic:
    """The matchings of kinds that no move carries together add up."""
    groups: list[tuple[set[int], list[Heuristic]]] = []
    for kind in sorted(kinds, key=lambda kind: len(kind.tokens.carries)):
        group = next((group for group in groups if group[0].isdisjoint(kind.tokens.carries)), None)
        if group is None:
            groups.append(group := (set(), []))
        group[0].update(kind.tokens.carries)
        group[1].append(kind.heuristic)
    sums = [Sum(parts) if len(parts) > 1 else parts[0] for _, parts in groups]
    return Max(sums) if len(sums) > 1 else sums[0]


class TokenMatching:
    """For one kind of token. A site is *live* if a token there can still reach one where it may end."""

    def __init__(self, analysis: Analysis, operators: list[Operator], tokens: Tokens, facts: Facts) -> None:
        self.analysis, self.operators, self.tokens = analysis, operators, tokens
        self.mover = analysis.anchors[0] if len(analysis.anchors) == 1 else None
        if any(only_code(operator.conditions.get(self.mover or 0, 0)) is None for operator in operators):
            self.mover = None
        self._sources: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for position, (taken, placed) in tokens.carries.items():
            self._sources[placed].add((taken, operators[position].cost))
        required = _required(tokens, facts)
        optional = [site for site in _allowed(tokens, facts) if site not in required]
        self._ends = required + optional * (tokens.number > len(required))
        columns = self._columns(required, optional)
        self._live = [site for site in tokens.sites if any(site in column for column in columns)]
        vacancies = len(columns) - tokens.number
        table = Assignment(len(self._live) + vacancies, len(columns), analysis.meter)
        for row, site in enumerate(self._live):
            table.set_row(row, [column.get(site) for column in columns])
        for row in range(len(self._live), len(self._live) + vacancies):
            table.set_row(row, [None] * len(required) + [0] * (len(columns) - len(required)))
        sites = [(site, tokens.sites[site]) for site in self._live]
        self.heuristic = Matching(analysis.task.layout, self.mover, sites, tokens.number, table)

    def __str__(self) -> str:
        field, values, sites, number, *_ = self.tokens
        shown = [self.analysis.task.problem.show(value, field.type) for value in sorted(values)]
        name = field.name if shown == ["true"] else " or ".join(shown)
        text = f"{number} of {name} on {len(self._live):,} live cells, and {len(sites) - len(self._live):,} dead cells"
        deadlocks = self.heuristic.deadlocks
        return f"{text}; deadlocks of up to {deadlocks.group}" if deadlocks else text

    def _columns(self, required: list[int], optional: list[int]) -> list[dict[int, int]]:
        """One for each site that must end with a token, then for each that may, or for "any that may"."""
        spare = self.tokens.number - len(required)
        columns = [self._distances([site]) for site in required]
        if 0 < spare <= len(optional) <= 2 * spare:
            return columns + [self._distances([site]) for site in optional]
        return columns + [self._distances(optional)] * spare

    def _distances(self, ends: Iterable[int]) -> dict[int, int]:
        distances: dict[int, int] = {}
        queue = [(0, site) for site in sorted(ends)]
        while queue:
            cost, site = heappop(queue)
            if site not in distances:
                self.analysis.meter.spend(50)
                distances[site] = min(cost, MAX_COST)
                for source, step in self._sources.get(site, ()):
                    heappush(queue, (cost + step, source))
        return distances

    def deadlock_entries(self, group: int) -> int:
        """The size of the table for groups of so many tokens, or 0 if it is out of the question."""
        cells = 1 if self.mover is None else self.analysis.menus.size
        entries = comb(len(self._live), group) * cells
        return (
            entries if 0 < comb(self.tokens.number, group) <= _MOST_GROUPS and entries <= _MOST_ENTRIES else 0
        )

    def find_deadlocks(self, group: int) -> None:
        tokens, live = self.tokens, {site: number for number, site in enumerate(self._live)}
        moves: dict[tuple[int, int, int, int, tuple[int, ...]], None] = {}
        for position, operator in enumerate(self.operators):
            taken, placed = tokens.carries.get(position, (-1, -1))
            if position not in tokens.losses and (placed < 0 or placed in live):
                origin, target = self._way_of(operator)
                empty = [
                    live[v]
                    for v, codes in operator.conditions.items()
                    if v in live and not codes & tokens.sites[v]
                ]
                moves[target, origin, live.get(taken, -1), live.get(placed, -1), tuple(empty)] = None
        self.analysis.meter.spend(50 * len(self.operators))
        cells = sorted({cell for operator in self.operators for cell in self._way_of(operator)})
        number = {cell: position for position, cell in enumerate(cells)}
        arrivals: list[list[tuple[int, int, int, tuple[int, ...]]]] = [[] for _ in cells]
        for target, origin, taken, placed, needs in moves:
            arrivals[number[target]].append((number[origin], taken, placed, needs))
        ends = sorted(live[site] for site in self._ends)
        self.heuristic.deadlocks = Deadlocks(group, len(live), ends, cells, arrivals, self.analysis.meter)

    def _way_of(self, operator: Operator) -> tuple[int, int]:
        """The mover's code before and after."""
        if self.mover is None:
            return 0, 0
        origin = operator.conditions[self.mover].bit_length() - 1
        return origin, operator.effects.get(self.mover, origin)
