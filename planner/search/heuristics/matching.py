"""Finds values of cell fields that moves only carry about, and the bound and dead ends that follow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import comb

from planner.search.containers._vectors import MOST_COST
from planner.search.heuristics._deadlocks import Deadlocks
from planner.search.heuristics._heuristic import Heuristic, Sum
from planner.search.heuristics._matching import Matching
from planner.search.heuristics.carries import Carry, carries_of
from planner.search.translate._goal import Goal
from planner.search.translate.task import GroundTask

_MOST_TOKENS = 200
_MOST_KINDS = 32
_LARGEST_GROUP = 5
_MOST_GROUPS = 600  # To test in each state.
_WORK_PER_ENTRY = 2  # Of a table of deadlocks.


class Tokens:
    """`sites` gives the code that means a token at each site."""

    def __init__(
        self, task: GroundTask, goal: Goal, name: str, sites: dict[int, int], count: int, carries: list[Carry]
    ) -> None:
        self.task, self.name, self.count = task, name, count
        self.carries = list(dict.fromkeys(carries))
        self.carrying = {number for number, carry in enumerate(carries) if carry.placed is not None}
        self._sources: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for carry in self.carries:
            if carry.taken is not None and carry.placed is not None:
                self._sources[carry.placed].append((carry.taken, carry.cost))
        must = [site for site, code in sites.items() if goal.facts.get(site) == [code]]
        may = [
            site for site, code in sites.items() if code in goal.facts.get(site, [code]) and site not in must
        ]
        may = may if count > len(must) else []
        columns = self._columns(must, may)
        task.meter.spend(len(sites) * len(columns))
        self._ends = must + may
        self._live = [site for site in sites if any(site in column for column in columns)]
        self._dead = len(sites) - len(self._live)
        costs = [[column.get(site) for column in columns] for site in self._live]
        vacancy = [None if position < len(must) else 0 for position in range(len(columns))]
        self.bound = Matching(
            task.layout,
            [(site, sites[site]) for site in self._live],
            count,
            costs + [vacancy] * (len(columns) - count),
            len(columns),
            task.meter,
        )

    def __str__(self) -> str:
        text = f"{self.count} of {self.name} on {len(self._live):,} live cells, and {self._dead:,} dead cells"
        return text + (f"; deadlocks of up to {self.bound.deadlocks.group}" if self.bound.deadlocks else "")

    def _columns(self, must: list[int], may: list[int]) -> list[dict[int, int]]:
        """One for each site that must end with a token, then for each that may, or for "any that may"."""
        spare = self.count - len(must)
        columns = [self._distances([site]) for site in must]
        if spare <= len(may) <= 2 * spare:
            return columns + [self._distances([site]) for site in may]
        return columns + [self._distances(may)] * spare

    def _distances(self, ends: Iterable[int]) -> dict[int, int]:
        distances: dict[int, int] = {}
        queue = [(0, site) for site in sorted(ends)]
        while queue:
            cost, site = heappop(queue)
            if site not in distances:
                self.task.meter.spend(50)
                distances[site] = min(cost, MOST_COST)
                for source, step in self._sources.get(site, ()):
                    heappush(queue, (cost + step, source))
        return distances

    def sharpen(self, budget: int) -> None:
        """Rules out the largest groups that the budget covers. A search need not start again for that."""
        cells = sorted({cell for carry in self.carries for cell in (carry.origin, carry.target)})
        known = self.bound.deadlocks.group if self.bound.deadlocks else 0
        groups = [
            group
            for group in range(known + 1, min(self.count, _LARGEST_GROUP) + 1)
            if comb(self.count, group) <= _MOST_GROUPS
            and 0 < comb(len(self._live), group) * len(cells) * _WORK_PER_ENTRY <= budget
        ]
        if not groups:
            return
        position = {cell: number for number, cell in enumerate(cells)}
        live: dict[int | None, int] = {site: number for number, site in enumerate(self._live)}
        arrivals: list[list[tuple[int, int, int, tuple[int, ...]]]] = [[] for _ in cells]
        for origin, target, taken, placed, empty, _ in self.carries:
            needs = tuple(live[site] for site in empty if site in live)
            if placed is None or placed in live:
                arrivals[position[target]].append(
                    (position[origin], live.get(taken, -1), live.get(placed, -1), needs)
                )
        ends = sorted(live[site] for site in self._ends)
        self.bound.deadlocks = Deadlocks(groups[-1], len(live), ends, cells, arrivals, self.task.meter)


def find_tokens(task: GroundTask, goal: Goal, start: list[int]) -> Iterator[Tokens]:
    """Each value of a field that is conserved and that the goal cares about."""
    variables = task.variables
    for field in task.fields:
        members = [v for v in range(variables.count) if task.declaration(v) is field]
        wanted = [v for v in members if v in goal.facts]
        values = sorted({variables.value(v, code) for v in wanted for code in range(variables.size(v))})
        for value in values[:_MOST_KINDS]:
            sites = {v: code for v in members if (code := variables.code(v, value)) >= 0}
            count = sum(start[v] == code for v, code in sites.items())
            # The empty cells are conserved too, but following them tells less and takes longer.
            if 0 < count <= min(_MOST_TOKENS, (len(sites) + 1) // 2) and (
                carries := carries_of(task, sites, start)
            ):
                name = (
                    field.name
                    if field.type.kind == "bool" and value
                    else task.problem.show(value, field.type)
                )
                yield Tokens(task, goal, name, sites, count, carries)


def joint_bounds(kinds: list[Tokens]) -> list[Heuristic]:
    """The matchings of kinds that no move carries together add up."""
    groups: list[tuple[set[int], list[Heuristic]]] = []
    for tokens in sorted(kinds, key=lambda tokens: len(tokens.carrying)):
        group = next((group for group in groups if group[0].isdisjoint(tokens.carrying)), None)
        if group is None:
            groups.append(group := (set(), []))
        group[0].update(tokens.carrying)
        group[1].append(tokens.bound)
    return [Sum(bounds) if len(bounds) > 1 else bounds[0] for _, bounds in groups]
