"""Runs h² forwards and backwards, until neither pass rules out anything more."""

from collections.abc import Collection
from typing import NamedTuple

from planner.control.budget import Steps
from planner.grounding._operator_table import OperatorTable
from planner.grounding.goal import Goal
from planner.grounding.task_analysis import TaskAnalysis
from planner.invariants._mutexes import PairReachability, Pairs


class Mutexes(NamedTuple):
    pairs: Pairs  # Every pair of facts in every state of every plan is among these.
    table: OperatorTable  # The operators, with their conditions narrowed to what those pairs allow.
    rules_out_reachable: bool  # Whether the backward pass has found any dead ends.


def find_mutexes(analysis: TaskAnalysis, table: OperatorTable, goal: Goal) -> Steps[Mutexes]:
    sizes = analysis.sizes

    def reach(prior: Pairs, ends: dict[int, Collection[int]], backwards: bool) -> Steps[PairReachability]:
        reachability = PairReachability(table, prior, ends, backwards, analysis.meter)
        while not reachability.advance():
            yield 0
        return reachability

    start: dict[int, Collection[int]] = {variable: [analysis.start[variable]] for variable in analysis.known}
    forwards = first = yield from reach(Pairs(sizes, True), start, False)
    for _ in range(analysis.config.mutex_rounds):
        useful = (yield from reach(forwards.pairs, dict(goal.facts), True)).pairs
        if useful.tobytes() == forwards.pairs.tobytes():
            break
        forwards = yield from reach(useful, start, False)
    if analysis.config.uses("disambiguation"):
        table = forwards.disambiguated()
    return Mutexes(forwards.pairs, table, forwards is not first)
