"""Builds the minimum matching heuristic for each kind of token, and then its tables of deadlocks."""

from functools import cached_property
from math import comb

from planner.control.budget import Steps
from planner.search.heuristics._assignment import CostMatrix
from planner.search.heuristics._heuristic import Heuristic, Max, Sum
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.tokens._deadlocks import Deadlocks, GroupMoves
from planner.search.heuristics.tokens._matching import Matching
from planner.search.heuristics.tokens.token_task import TokenTask, find_token_tasks

_NAMED_KINDS = 3


class MatchingBuilder(Builder):
    topic = "matching"
    counts_goals = True
    refines = True

    def steps(self) -> Steps[None]:
        kinds = []
        for task in (yield from find_token_tasks(self.resources)):
            yield 50 * len(task.live) * task.tokens.number
            kinds.append(_KindTables(task))
        if not kinds:
            return
        self.macro_moves = yield from self.resources.macro_moves()
        self._combine(kinds)
        if not self.config.uses("deadlocks"):
            return
        for group in range(1, self.config.largest_deadlock + 1):
            for kind in kinds:
                if entries := kind.deadlock_entries(group):
                    yield self.config.deadlock_budget * entries
                    kind.find_deadlocks(group)
                    self.states += entries
                    self._combine(kinds)

    def _combine(self, kinds: list["_KindTables"]) -> None:
        """The matchings of kinds that no move carries together add up."""
        groups: list[tuple[set[int], list[Heuristic]]] = []
        for kind in sorted(kinds, key=lambda kind: len(kind.tokens.carries)):
            group = next((group for group in groups if group[0].isdisjoint(kind.tokens.carries)), None)
            if group is None:
                groups.append(group := (set(), []))
            group[0].update(kind.tokens.carries)
            group[1].append(
                Matching(kind.task.sites, kind.tokens.number, kind.matrix, kind.deadlocks, self.meter)
            )
        sums = [Sum(parts) if len(parts) > 1 else parts[0] for _, parts in groups]
        self.heuristic = Max(sums) if len(sums) > 1 else sums[0]
        self.description = "; ".join(map(str, kinds[:_NAMED_KINDS]))
        if len(kinds) > _NAMED_KINDS:
            self.description += f"; and {len(kinds) - _NAMED_KINDS} more"


class _KindTables:
    """For one kind of token."""

    def __init__(self, task: TokenTask) -> None:
        self.task, self.tokens, self.analysis = task, task.tokens, task.analysis
        self.deadlocks: Deadlocks | None = None
        columns, required, live = self._columns(), len(task.required), len(task.live)
        vacancies = len(columns) - self.tokens.number
        self.matrix = CostMatrix(live + vacancies, len(columns))
        for site, row in task.live.items():
            self.matrix.set_row(row, [column.get(site) for column in columns])
        for row in range(live, live + vacancies):
            self.matrix.set_row(row, [None] * required + [0] * (len(columns) - required))

    def __str__(self) -> str:
        live, dead = len(self.task.live), len(self.tokens.sites) - len(self.task.live)
        text = f"{self.tokens.number} of {self.task.name} on {live:,} live cells, and {dead:,} dead cells"
        return f"{text}; deadlocks of up to {self.deadlocks.group}" if self.deadlocks else text

    def _columns(self) -> list[dict[int, int]]:
        """One for each site that must end with a token, then for each that may, or for "any that may"."""
        task = self.task
        spare = self.tokens.number - len(task.required)
        columns = [task.distances([site]) for site in task.required]
        if 0 < spare <= len(task.optional) <= 2 * spare:
            return columns + [task.distances([site]) for site in task.optional]
        return columns + [task.distances(task.optional)] * spare

    def deadlock_entries(self, group: int) -> int:
        """The size of the table for groups of so many tokens, or 0 if it is out of the question."""
        config, cells = self.analysis.config, 1 if self.task.mover is None else self.analysis.buckets.size
        entries, groups = comb(len(self.task.live), group) * cells, comb(self.tokens.number, group)
        return (
            entries
            if 0 < groups <= config.most_deadlock_groups and entries <= config.most_deadlock_entries
            else 0
        )

    @cached_property
    def _moves(self) -> GroupMoves:
        return GroupMoves(len(self.task.live), self.task.cells, self.task.moves)

    def find_deadlocks(self, group: int) -> None:
        ends = [self.task.live[site] for site in self.task.ends]
        self.deadlocks = Deadlocks(group, self._moves, ends, self.analysis.meter)
