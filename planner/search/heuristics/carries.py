"""Proves that moves only carry some value of a cell field about, one at a time."""

from typing import NamedTuple

from planner.search.translate.task import GroundTask


class Carry(NamedTuple):
    """A move, as far as tokens go. A *site* is a variable that can hold one."""

    origin: int
    target: int
    taken: int | None
    placed: int | None
    empty: tuple[int, ...]  # The sites that it needs to be without a token.
    cost: int


def carries_of(task: GroundTask, sites: dict[int, int], start: list[int]) -> list[Carry] | None:
    """Every move, in a fixed order, or None if one may make a token, lose one or carry several.

    A move may overwrite the agent's own cell unseen, as in a sliding puzzle, if no token can ever be there.
    """
    assert task.diagrams
    site_on = {task.variables.identify(site)[1]: site for site in sites}

    def held(site: int, needs: dict[int, list[int]]) -> set[bool]:
        return {code == sites[site] for code in needs[site]} if site in needs else {False, True}

    first = site_on.get(start[0])
    never_on_token, relied_on = first is None or start[first] != sites[first], False
    carries = []
    for cell in task.writers[0].tolist():
        for needs, effects, cost, target in task.diagrams.paths(cell, task.meter):
            changed: dict[bool, list[int]] = {True: [], False: []}
            for site in effects.keys() & sites.keys():
                before = held(site, needs)
                if len(before) > 1:
                    if site != site_on.get(cell):
                        return None
                    before, relied_on = {False}, True
                if before != {after := effects[site] == sites[site]}:
                    changed[after].append(site)
            if (landing := site_on.get(target)) in effects:
                never_on_token &= effects[landing] != sites[landing]
            elif landing is not None and target != cell:
                never_on_token &= True not in held(landing, needs)
            if len(changed[True]) != len(changed[False]) or len(changed[True]) > 1:
                return None
            if relied_on and not never_on_token:
                return None
            empty = tuple(site for site, codes in needs.items() if site in sites and sites[site] not in codes)
            taken, placed = (next(iter(changed[gained]), None) for gained in (False, True))
            carries.append(Carry(cell, target, taken, placed, empty, cost))
    return carries
