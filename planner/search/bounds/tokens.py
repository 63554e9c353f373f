"""Finds values of cell fields that moves only carry about, and the matching bound that follows."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import NamedTuple, TypeAlias

from planner.search._core.buffers import MOST_COST, Meter
from planner.search._core.goal import Goal
from planner.search._core.matching import Matching
from planner.search.task import Task

_MOST_TOKENS = 200
_MOST_KINDS = 8
Sources: TypeAlias = dict[int, dict[int, int]]  # By site: the sites that a token can come from, and the cost.


class Tokens(NamedTuple):
    bound: Matching
    description: str


def find_tokens(task: Task, goal: Goal, start: list[int]) -> list[Tokens]:
    """One bound for each field and value that is conserved and that the goal cares about."""
    variables, found = task.variables, []
    for field in task.fields:
        members = [v for v in range(variables.count) if task.declaration(v) is field]
        wanted = [v for v in members if v in goal.facts]
        values = sorted({variables.value(v, code) for v in wanted for code in range(variables.size(v))})
        for value in values[:_MOST_KINDS]:
            sites = {v: code for v in members if (code := variables.code(v, value)) >= 0}
            count = sum(start[v] == code for v, code in sites.items())
            # The empty cells are conserved too, but following them tells less and takes longer.
            if 0 < count <= min(_MOST_TOKENS, (len(sites) + 1) // 2) and (sources := _carriage(task, sites)):
                costs = _costs(goal, sites, sources, count, task.meter)
                dead = sum(all(cost is None for cost in row) for row in costs[: len(sites)])
                what = (
                    field.name
                    if field.type.kind == "bool" and value
                    else task.problem.show(value, field.type)
                )
                bound = Matching(task.layout, list(sites.items()), costs, task.meter)
                found.append(
                    Tokens(bound, f"{count} of {what}, on {len(sites):,} cells of which {dead:,} are dead")
                )
    return found


def _carriage(task: Task, sites: dict[int, int]) -> Sources | None:
    """How tokens move, or None if some move may make one, lose one or carry several."""
    assert task.diagrams
    sources: Sources = defaultdict(dict)
    for cell in sorted({cell for site in sites for cell in task.writers[1][site].tolist()}):
        for needs, effects, cost in task.diagrams.paths(cell, task.meter):
            gained, lost = [], []
            for site in effects.keys() & sites.keys():
                before = {code == sites[site] for code in needs.get(site, range(task.variables.size(site)))}
                if len(before) > 1:
                    return None
                if before != {after := effects[site] == sites[site]}:
                    (gained if after else lost).append(site)
            if len(gained) != len(lost) or len(gained) > 1:
                return None
            if gained:
                sources[gained[0]][lost[0]] = min(cost, sources[gained[0]].get(lost[0], cost))
    return sources


def _costs(
    goal: Goal, sites: dict[int, int], sources: Sources, count: int, meter: Meter
) -> list[list[int | None]]:
    """A column for each site that must end with a token, and for those that may, or for "any that may"."""
    must = [site for site, code in sites.items() if goal.facts.get(site) == [code]]
    may = [site for site, code in sites.items() if code in goal.facts.get(site, [code]) and site not in must]
    spare = count - len(must)
    columns = [_distances([site], sources, meter) for site in must]
    if spare > 0 and spare <= len(may) <= 2 * spare:
        columns += [_distances([site], sources, meter) for site in may]
    elif spare > 0:
        columns += [_distances(may, sources, meter)] * spare
    meter.spend(len(sites) * len(columns))
    vacancy: list[int | None] = [None if column < len(must) else 0 for column in range(len(columns))]
    return [[column.get(site) for column in columns] for site in sites] + [vacancy] * (len(columns) - count)


def _distances(ends: Iterable[int], sources: Sources, meter: Meter) -> dict[int, int]:
    distances: dict[int, int] = {}
    queue = [(0, site) for site in ends]
    while queue:
        cost, site = heappop(queue)
        if site not in distances:
            meter.spend(50)
            distances[site] = min(cost, MOST_COST)
            for source, step in sources.get(site, {}).items():
                heappush(queue, (cost + step, source))
    return distances
