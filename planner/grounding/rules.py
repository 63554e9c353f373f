"""The rules of one problem, ready to be compiled and explored."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from planner.analysis.movers import moving_variables
from planner.control._meter import Meter
from planner.control.budget import within
from planner.control.config import SearchConfig
from planner.grounding._diagrams import Diagrams
from planner.grounding._grounding import Grounding
from planner.grounding._reachability import Reachability
from planner.grounding._symbolic_executor import SymbolicExecutor
from planner.grounding.anchors import Anchor, group_by_anchor, own_anchors
from planner.grounding.kept import kept_program
from planner.grounding.relaxation import without_costs
from planner.language.diagnostics import Span
from planner.language.tree import Block, Variable
from planner.machine._machine import Machine
from planner.machine._variables import Variables
from planner.machine.assembler import first_index
from planner.machine.bytecode import Program
from planner.machine.statements import GroundMove, moves_program
from planner.model.problem import Problem

Bodies = Mapping[str, Block]  # The statements to run, by the action's name. An action may be left out.
# Called when grounding turns out to be slow, with the work that it has left, if that can be told.
Interlude = Callable[[int | None], None] | None
Reached = tuple[int, int, list[int] | None]  # An array, a position, and its values or None for all.
T = TypeVar("T")
_Groups = Sequence[tuple[Anchor | None, list[GroundMove]]]
_PART_AT_ONCE = 8  # Of the work that a pass may take, so much is allowed from its start.


class TooLarge(NamedTuple):
    action: str  # Of the move that ran out of work.
    is_hopeless: bool  # Whether that one run alone took more than any pass would give it.


class Rules:
    def __init__(
        self,
        problem: Problem,
        bodies: Bodies,
        arrays: Sequence[Variable],
        meter: Meter,
        config: SearchConfig,
        interlude: Interlude = None,
    ) -> None:
        self.config, self._interlude = config, interlude
        self.problem, self.bodies, self.meter = problem, bodies, meter
        self.arrays = {variable: number for number, variable in enumerate(arrays)}
        self.moves = [
            GroundMove(n, move.action, move.arguments) for n, move in enumerate(problem.moves.values())
        ]
        self.movers = moving_variables(bodies.values())
        self.endless_loop: Span | None = None  # A `while` that grounding has found a way never to leave.
        anchors = own_anchors(problem, self.moves, self.movers)
        self.anchors = {anchor.variable for anchor in anchors if anchor}
        self._groups = group_by_anchor(problem, self.moves, anchors, self.movers)

    def program(self, bodies: Bodies) -> Program:
        """For running on whole states, with the moves in the order of their labels."""
        moves = [move for move in self.moves if move.action.name in bodies]
        return self._compiled(bodies, moves, is_concrete=True)

    def reachable(
        self, bodies: Bodies, variables: Variables, wide: set[Variable]
    ) -> list[Reached] | TooLarge:
        """The ground variables that change, with their values, if `wide` arrays may have any."""
        bodies = {name: without_costs(body) for name, body in bodies.items()}
        groups, work = self._groups_of(bodies, wide), self.config.grounding_work
        if refusal := self._too_many_moves(groups):
            return refusal
        reachability = Reachability(
            self._machine(bodies, groups, variables),
            self._budgets(groups, work),
            self._most_saved(work),
            is_wide=[variable in wide for variable in self.arrays],
            is_unbounded=[variable.type.kind == "cell" for variable in self.arrays],
        )
        ground_variables = [
            a and (self.arrays[a.variable], a.at - first_index(self.problem, a.variable)) for a, _ in groups
        ]
        jobs = zip(ground_variables, _ranges(groups), strict=True)
        return self._attempt(reachability, groups, work, lambda: reachability.run(jobs), None)

    def ground(
        self,
        bodies: Bodies,
        variables: Variables,
        forgotten: frozenset[Variable] = frozenset(),
        work: int | None = None,
    ) -> Diagrams | TooLarge:
        """A test of a forgotten variable becomes a choice that is left open."""
        groups = self._groups_of(bodies, forgotten)
        if refusal := self._too_many_moves(groups):
            return refusal
        entries: dict[int | None, list[int]] = {}
        for (anchor, _), numbers in zip(groups, _ranges(groups), strict=True):
            variable = anchor and variables.number(self.arrays[anchor.variable], anchor.at)
            entries.setdefault(variable, []).extend(numbers)
        machine = self._machine(bodies, groups, variables)
        work = self.config.grounding_work if work is None else work
        budgets = self._budgets(groups, work)
        grounding = Grounding(
            machine, budgets, self._most_saved(work), [variable in forgotten for variable in self.arrays]
        )
        shared: list[int] = []
        if len(groups) == 1 and None not in entries:
            shared = self._share_diagrams(grounding, _in_order(groups), bodies, variables, *entries)

        def work_left(executor: SymbolicExecutor) -> int | None:
            runs = {v: 1 if v is None else variables.count_values(v) for v in entries}
            wanted = {n: runs[v] for v, numbers in entries.items() for n in numbers if n not in shared}
            return _work_left(executor, wanted, budgets)

        diagrams = self._attempt(grounding, groups, work, lambda: grounding.run(entries.items()), work_left)
        self.endless_loop = self.endless_loop or machine.endless_loop
        return diagrams

    def _too_many_moves(self, groups: _Groups) -> TooLarge | None:
        """Merely compiling them for a pass that cannot end would take longer than many a search."""
        most = self.config.most_moves_on_cells // (self.problem.rows * self.problem.columns)
        for anchor, group in groups:
            if anchor and len(group) > max(most, self.config.most_sharing_moves):
                return TooLarge(Counter(move.action.name for move in group).most_common(1)[0][0], True)
        return None

    def _attempt(
        self,
        executor: SymbolicExecutor,
        groups: _Groups,
        work: int,
        run: Callable[[], T],
        work_left: Callable[[SymbolicExecutor], int | None] | None,
    ) -> T | TooLarge:
        if interlude := self._interlude:
            pause_at = self.config.work_before_probing
            executor.pause_for(lambda paused: interlude(work_left and work_left(paused)), pause_at)
        if (result := within(self.meter, work // _PART_AT_ONCE, run)) is not None:
            return result
        entry, spent = executor.last_entry, self.meter.work - executor.last_began
        most = max(work // _PART_AT_ONCE, self._budgets(groups, work)[entry])
        return TooLarge(_in_order(groups)[entry].action.name, spent >= most)

    def _most_saved(self, work: int) -> int:
        return int(self.config.saved_grounding_share * work)

    def _share_diagrams(
        self,
        grounding: Grounding,
        moves: list[GroundMove],
        bodies: Bodies,
        variables: Variables,
        anchor: int | None,
    ) -> list[int]:
        """On a large map, most cells have the same surroundings as some other. Returns the entries that share."""
        problem = self.problem
        if (
            anchor is None
            or not self.config.uses("shared diagrams")
            or problem.rows * problem.columns < self.config.many_cells
            or variables.is_listed(anchor)
            or len(moves) > self.config.most_sharing_moves
        ):
            return []
        from planner.grounding.locality import neighbourhood

        mover, directions = list(self.arrays)[variables.identify(anchor)[0]], problem.domain.offsets
        found = [neighbourhood(move, bodies[move.action.name], mover, directions) for move in moves]
        fields = dict.fromkeys(field for near in found if near for field in near.fields)
        grounding.share([near.offsets if near else () for near in found], list(map(problem.table, fields)))
        return [entry for entry, near in enumerate(found) if near and near.offsets]

    def _groups_of(self, bodies: Bodies, unknown: Container[Variable]) -> _Groups:
        """An anchor whose value is not known selects nothing."""
        groups = []
        for anchor, moves in self._groups.items():
            if own := [move for move in moves if move.action.name in bodies]:
                groups.append((anchor if anchor and anchor.variable not in unknown else None, own))
        return groups

    def _machine(self, bodies: Bodies, groups: _Groups, variables: Variables) -> Machine:
        return Machine(self._compiled(bodies, _in_order(groups), is_concrete=False), variables, self.meter)

    def _compiled(self, bodies: Bodies, moves: list[GroundMove], *, is_concrete: bool) -> Program:
        """Reachability and grounding mostly run the same program, as do a probe and the search after it."""
        labels = tuple(move.label for move in moves)
        return kept_program(
            self.problem,
            self.config,
            (tuple(self.arrays), tuple(bodies.items()), labels, is_concrete),
            lambda: moves_program(
                self.problem, self.arrays, bodies, moves, self.config, is_concrete=is_concrete
            ),
        )

    def _budgets(self, groups: _Groups, work: int) -> list[int]:
        """What each move adds to the allowance when it is run: once for each cell, or once in all.

        Most of `work` is spread over them too, so a pass that would need far more gives up at its first moves.
        """
        config, cells = self.config, self.problem.rows * self.problem.columns
        for_a_cell = min(config.grounding_work_per_cell, config.grounding_work_for_map // cells)
        spread = (work - work // _PART_AT_ONCE) // (cells * max(1, len(_in_order(groups))))
        budgets = []
        for anchor, group in groups:
            own = config.grounding_work_per_move * min(len(group), config.most_paid_moves) // len(group)
            on_one_cell = for_a_cell // len(self.moves) + spread + own
            budgets += [
                on_one_cell if anchor else on_one_cell * cells + config.grounding_work_per_move
            ] * len(group)
        return budgets


def _work_left(executor: SymbolicExecutor, wanted: Mapping[int, int], budgets: list[int]) -> int | None:
    """Going by the runs so far. `wanted` has how many each entry needs. None if the pass may well be given up."""
    work, runs = executor.work_by_entry(), executor.runs_by_entry()
    means = {entry: work[entry] / runs[entry] for entry in wanted if runs[entry]}
    if not means or sum(means.values()) > sum(budgets[entry] for entry in means):
        return None
    usual = sum(means.values()) / len(means)
    return int(sum(means.get(entry, usual) * (count - runs[entry]) for entry, count in wanted.items()))


def _in_order(groups: _Groups) -> list[GroundMove]:
    return [move for _, group in groups for move in group]


def _ranges(groups: _Groups) -> Iterator[range]:
    """The entries of each group, in a program that has the groups one after another."""
    first = 0
    for _, group in groups:
        yield range(first, first + len(group))
        first += len(group)
