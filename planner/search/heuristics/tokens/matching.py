"""Builds the minimum matching heuristic for each kind of token, and then its tables of deadlocks."""

from math import comb

from planner.control.budget import Steps
from planner.search.heuristics._assignment import Assignment
from planner.search.heuristics._heuristic import Heuristic, Max, Sum
from planner.search.heuristics.builder import Builder, Resources
from planner.search.heuristics.tokens._matching import Matching
from planner.search.heuristics.tokens.token_task import TokenTask, find_deadlocks, find_token_tasks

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
        for task in (yield from find_token_tasks(self.resources)):
            yield 50 * len(task.live) * task.tokens.number
            self.kinds.append(TokenMatching(task))
        if not self.kinds:
            return
        self.macro_moves = yield from self.resources.macro_moves
        self.heuristic = _combined(self.kinds)
        if not self.config.uses("deadlocks"):
            return
        for group in range(1, self.config.largest_deadlock + 1):
            for kind in self.kinds:
                if entries := kind.deadlock_entries(group):
                    yield _WORK_PER_ENTRY * entries
                    kind.find_deadlocks(group)  # That needs no new offer, since it only prunes.
                    self.states += entries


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
    """For one kind of token."""

    def __init__(self, kind: TokenTask) -> None:
        self.kind, self.tokens, self.analysis = kind, kind.tokens, kind.analysis
        columns, required, live = self._columns(), len(kind.required), len(kind.live)
        vacancies = len(columns) - self.tokens.number
        table = Assignment(live + vacancies, len(columns), self.analysis.meter)
        for site, row in kind.live.items():
            table.set_row(row, [column.get(site) for column in columns])
        for row in range(live, live + vacancies):
            table.set_row(row, [None] * required + [0] * (len(columns) - required))
        self.heuristic = Matching(
            self.analysis.task.layout, kind.mover, kind.sites, self.tokens.number, table
        )

    def __str__(self) -> str:
        live, dead = len(self.kind.live), len(self.tokens.sites) - len(self.kind.live)
        text = f"{self.tokens.number} of {self.kind.name} on {live:,} live cells, and {dead:,} dead cells"
        deadlocks = self.heuristic.deadlocks
        return f"{text}; deadlocks of up to {deadlocks.group}" if deadlocks else text

    def _columns(self) -> list[dict[int, int]]:
        """One for each site that must end with a token, then for each that may, or for "any that may"."""
        kind = self.kind
        spare = self.tokens.number - len(kind.required)
        columns = [kind.distances([site]) for site in kind.required]
        if 0 < spare <= len(kind.optional) <= 2 * spare:
            return columns + [kind.distances([site]) for site in kind.optional]
        return columns + [kind.distances(kind.optional)] * spare

    def deadlock_entries(self, group: int) -> int:
        """The size of the table for groups of so many tokens, or 0 if it is out of the question."""
        cells = 1 if self.kind.mover is None else self.analysis.buckets.size
        entries = comb(len(self.kind.live), group) * cells
        return (
            entries
            if 0 < comb(self.tokens.number, group) <= self.analysis.config.most_deadlock_groups
            and entries <= self.analysis.config.most_deadlock_entries
            else 0
        )

    def find_deadlocks(self, group: int) -> None:
        kind = self.kind
        ends = [kind.live[site] for site in kind.ends]
        self.heuristic.deadlocks = find_deadlocks(
            group, len(kind.live), ends, list(kind.cells), kind.moves, self.analysis.meter
        )
