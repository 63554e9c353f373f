"""The task as pebble motion on a graph (Kornhauser and others 1984): a move takes one pebble to a free cell.

A pebble is a variable that holds a cell, or a value that only one cell of a field has. All else is forgotten.
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import gcd
from typing import NamedTuple

from planner.containers._graph import Graph
from planner.control._meter import Meter
from planner.control.budget import Steps
from planner.grounding.goal import Facts
from planner.grounding.operators import Operator, as_bits, indices_in, only_index
from planner.grounding.task_analysis import TaskAnalysis
from planner.invariants._mutexes import Pairs
from planner.invariants.tokens import Tokens, find_tokens
from planner.search.heuristics.resources import Resources

_MOST_CELLS = 64  # So that they are the bits of one word.
_FEWEST_GOALS = 3  # Fewer pebbles fit in one ordinary pattern database.


class PebbleMove(NamedTuple):
    pebble: int
    origin: int
    target: int
    cost: int


class PebblePuzzle(NamedTuple):
    """Pebbles and cells are numbered from 0. It has no start, so levels with the same board and goal are equal."""

    cells: int
    goals: tuple[int, ...]  # By pebble: the cells where it may end, as bits.
    moves: frozenset[PebbleMove]
    unit: int  # What a cost of 1 stands for.

    @property
    def has_blank(self) -> bool:
        """Whether exactly one cell is free."""
        return len(self.goals) == self.cells - 1

    def has_wrong_parity(self, start: list[int], meter: Meter) -> bool:
        """Whether the 14-15 puzzle's argument shows that the goal is out of reach. `start` has each pebble's cell."""
        ends = [only_index(goal) for goal in self.goals]
        # Pebbles keep apart only in the states of a plan, so without one they may share a cell at the start too.
        if not self.has_blank or None in ends or min(len(set(start)), len(set(ends))) < len(self.goals):
            return False
        (blank,), (last_blank,) = (set(range(self.cells)).difference(cells) for cells in (start, ends))
        steps = self.board().distances([blank], meter)
        if last_blank not in steps or any(
            steps[move.origin] == steps[move.target] for move in self.moves if move.origin in steps
        ):
            return False  # On a cycle of odd length, the blank can come back after any number of moves.
        order = [end or 0 for _, end in sorted(zip([*start, blank], [*ends, last_blank], strict=True))]
        inversions = sum(one > other for one, other in combinations(order, 2))
        return inversions % 2 != steps[last_blank] % 2

    def board(self) -> Graph:
        """The cells, joined both ways wherever a pebble may go."""
        arcs = {(move.origin, move.target, 1) for move in self.moves}
        return Graph(self.cells, sorted(arcs | {(target, origin, 1) for origin, target, _ in arcs}))

    def renaming(self, images: list[int]) -> list[int] | None:
        """What each pebble must become for a permutation of the cells to be a symmetry. None if it is not one."""
        goals = [as_bits(images[cell] for cell in indices_in(goal)) for goal in self.goals]
        if sorted(goals) != list(self.goals):
            return None
        order = sorted(range(len(goals)), key=goals.__getitem__)
        names = [order.index(pebble) for pebble in range(len(goals))]
        moves = {(names[m.pebble], images[m.origin], images[m.target], m.cost) for m in self.moves}
        return names if moves == self.moves else None


class PebbleView(NamedTuple):
    """A puzzle, and how to read its states off the task's."""

    puzzle: PebblePuzzle
    cells: list[int]  # The map's cell for each of the puzzle's.
    places: dict[tuple[int, int], tuple[int, int]]  # By variable and value index: a pebble and its cell.

    def cells_in(self, state: list[int]) -> list[int]:
        """By pebble, given the value index of each variable."""
        return [
            cell for _, cell in sorted(self.places[fact] for fact in enumerate(state) if fact in self.places)
        ]


class _Pebble(NamedTuple):
    """Cells are the map's."""

    facts: dict[int, tuple[int, int]]  # By cell: the variable and the value index that put it there.
    ends: list[int]
    ways: dict[int, list[tuple[int, int]]]  # By each operator that moves it: from where to where.


def find_pebbles(resources: Resources) -> Steps[PebbleView | None]:
    analysis, goal = resources.analysis, (yield from resources.goal())
    task = analysis.task
    wanted = [variable for variable in goal.facts if _FEWEST_GOALS < analysis.sizes[variable] <= _MOST_CELLS]
    mutexes = (yield from resources.mutexes()) if len(wanted) >= _FEWEST_GOALS else None
    operators = (yield from resources.operators()) if mutexes else None
    if not mutexes or not operators:
        return None
    candidates = []
    for variable in analysis.known:
        if task.array_of(variable).kind == "cell" and analysis.sizes[variable] <= _MOST_CELLS:
            yield 0
            candidates.append(_of_variable(analysis, operators, variable, goal.facts))
    for field in dict.fromkeys(task.array_of(variable) for variable in wanted if task.is_field(variable)):
        for tokens in (yield from find_tokens(analysis, operators, field)):
            if tokens.number == len(tokens.values) == 1 and not tokens.losses:
                candidates.append(_of_token(analysis, tokens, goal.facts))
    pebbles = list(_independent(candidates, mutexes.pairs))
    analysis.meter.spend(sum(5 * len(pebbles) * len(c.facts) + 40 * len(c.ways) for c in candidates))
    cells = sorted({cell for pebble in pebbles for cell in pebble.facts})
    if len(cells) > _MOST_CELLS or sum(len(p.ends) < len(p.facts) for p in pebbles) < _FEWEST_GOALS:
        return None
    return _view(pebbles, cells, operators, analysis.config.most_pebble_cost)


def _of_variable(analysis: TaskAnalysis, operators: list[Operator], variable: int, goal: Facts) -> _Pebble:
    variables = analysis.task.variables
    cells = {index: variables.value(variable, index) for index in variables.value_indices(variable)}
    analysis.meter.spend(2 * len(operators))
    ways = {}
    for position, operator in enumerate(operators):
        if (target := operator.effects.get(variable)) in cells:
            origins = indices_in(operator.conditions.get(variable, -1) & analysis.all_values(variable))
            ways[position] = [(cells[i], cells[target]) for i in origins if i in cells and i != target]
    return _Pebble(
        {cell: (variable, index) for index, cell in cells.items()},
        [cell for index, cell in cells.items() if index in goal.get(variable, cells)],
        {position: pairs for position, pairs in ways.items() if pairs},
    )


def _of_token(analysis: TaskAnalysis, tokens: Tokens, goal: Facts) -> _Pebble:
    cells = {site: analysis.task.variables.identify(site)[1] for site in tokens.sites}
    facts = {cells[site]: (site, bits.bit_length() - 1) for site, bits in tokens.sites.items()}
    required = [cell for cell, (site, index) in facts.items() if goal.get(site) == frozenset([index])]
    ways = {position: [(cells[taken], cells[placed])] for position, (taken, placed) in tokens.carries.items()}
    return _Pebble(facts, required or list(facts), ways)


def _independent(candidates: list[_Pebble], pairs: Pairs) -> Iterator[_Pebble]:
    """Some that never share a cell or a move. Rules may also track the blank, which moves most and so is left out."""
    moved: set[int] = set()
    chosen: list[_Pebble] = []
    for candidate in sorted(candidates, key=lambda candidate: len(candidate.ways)):
        may_meet = any(
            pairs.allows(*fact, *other.facts[cell])
            for other, (cell, fact) in product(chosen, candidate.facts.items())
            if cell in other.facts
        )
        if not may_meet and moved.isdisjoint(candidate.ways):
            moved.update(candidate.ways)
            chosen.append(candidate)
            yield candidate


def _view(pebbles: list[_Pebble], cells: list[int], operators: list[Operator], most_cost: int) -> PebbleView:
    """Levels may list their things in any order, so the pebbles are numbered by their goals."""
    number = {cell: position for position, cell in enumerate(cells)}
    goals = sorted((as_bits(map(number.__getitem__, p.ends)), position) for position, p in enumerate(pebbles))
    pebbles = [pebbles[position] for _, position in goals]
    costs = {operators[position].cost for pebble in pebbles for position in pebble.ways}
    unit = max(1, gcd(*costs))
    if max(costs, default=0) > most_cost * unit:
        unit = max(unit, min(costs))
    moves = frozenset(
        PebbleMove(name, number[origin], number[target], min(most_cost, operators[position].cost // unit))
        for name, pebble in enumerate(pebbles)
        for position, ways in pebble.ways.items()
        for origin, target in ways
    )
    places = {
        fact: (name, number[cell])
        for name, pebble in enumerate(pebbles)
        for cell, fact in pebble.facts.items()
    }
    return PebbleView(PebblePuzzle(len(cells), tuple(goal for goal, _ in goals), moves, unit), cells, places)
