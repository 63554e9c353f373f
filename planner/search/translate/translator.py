"""Turns a problem into a ground task: finds the variables, then grounds the moves and the goal."""

from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from planner.language.diagnostics import Span
from planner.language.tree import NONE, Block, Variable
from planner.maps.map import Table
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.containers._meter import Meter, OverBudget
from planner.search.explanation import Explanation
from planner.search.translate._diagrams import Diagrams
from planner.search.translate._grounding import Grounding
from planner.search.translate._machine import Machine
from planner.search.translate._reachability import Reachability
from planner.search.translate._variables import Layout, Variables
from planner.search.translate.anchors import Anchor, group_by_anchor, movers
from planner.search.translate.assembler import first_index
from planner.search.translate.costs import possible_costs
from planner.search.translate.goal import ground_goal
from planner.search.translate.relaxation import Relaxation, relax
from planner.search.translate.statements import GroundMove, moves_program
from planner.search.translate.task import GroundTask

# The work that one pass over the rules may take: at once, spread over the map, and for each move on each cell.
_WORK_AT_ONCE = 1_500_000
_WORK_SPREAD = 30_000_000
_WORK_PER_MOVE = 150
_MOST_SHARE = 75_000  # Of the spread, for one cell: a tiny map should not wait for all of it.
_MOST_ATTEMPTS = 3  # At grounding, each without the action that spoiled the last.
_WIDE = 32  # Values of a counter.


def translate(problem: Problem, start: State, meter: Meter, explanation: Explanation) -> GroundTask:
    """The problems of one family share a task if a single variable, with all of its values, is the state."""
    shared: GroundTask | None = problem.family.cache.get(GroundTask)
    if shared:
        families = {shared.families[0]: 0}
        goal = ground_goal(problem, families, shared.variables, meter)
        return replace(shared, problem=problem, initial=start, start=shared.pack(start), goal=goal)
    task = Translator(problem, start, meter).task(explanation)
    if task.is_route and len(task.families) == 1 and task.is_scalar(0):
        problem.family.cache[GroundTask] = task
    return task


class Translator:
    def __init__(self, problem: Problem, start: State, meter: Meter) -> None:
        domain = problem.domain
        self.problem, self.start, self.meter = problem, start, meter
        changing = [v for v in domain.tables if v.changes and (v is not domain.here or domain.has_agent)]
        changing.sort(
            key=lambda variable: 0 if variable.index is None else 1 + (variable.index.kind == "cell")
        )
        self.families = {variable: number for number, variable in enumerate(changing)}
        self.moves = [
            GroundMove(n, move.action, move.arguments) for n, move in enumerate(problem.moves.values())
        ]
        self.bodies: Mapping[str, Block] = {move.action.name: move.action.body for move in self.moves}
        self.movers = movers(self.bodies.values())
        self.groups = group_by_anchor(problem, self.moves, self.movers)
        self.variables = Variables([self._family(variable) for variable in changing])
        self.endless_loop: Span | None = None

    def task(self, explanation: Explanation, as_bytecode: frozenset[str] = frozenset()) -> GroundTask:
        """The actions named in `as_bytecode` get no diagrams, even if those would fit."""
        with explanation.timing("variables"):
            self._find_variables()
            layout = Layout(self.variables)
        with explanation.timing("moves"):
            diagrams, as_bytecode = self._ground_what_fits(as_bytecode)
            coded = [move for move in self.moves if move.action.name in as_bytecode]
            bytecode = moves_program(self.problem, self.families, self.bodies, coded) if coded else None
            abstraction, forgotten = self._ground_relaxed() if coded else (diagrams, frozenset())
            goal = ground_goal(self.problem, self.families, self.variables, self.meter)
        costs = (
            {diagrams.least_cost, diagrams.most_cost} if diagrams.least_cost <= diagrams.most_cost else set()
        )
        known_costs = [
            possible_costs(self.bodies[name], self.problem.domain.cost_unit) for name in as_bytecode
        ]
        costs.update(*({0, 1} if some is None else some for some in known_costs))
        task = GroundTask(
            problem=self.problem,
            initial=self.start,
            labels=tuple(self.problem.moves),
            families=tuple(self.families),
            variables=self.variables,
            layout=layout,
            start=layout.pack(self.variables.start_codes()),
            goal=goal,
            diagrams=diagrams,
            bytecode=bytecode,
            abstraction=abstraction,
            forgotten=forgotten,
            least_cost=min(costs, default=0),
            equal_costs=len(costs) <= 1,
            endless_loop=self.endless_loop,
        )
        names = task.names(range(self.variables.count)) or "none"
        explanation.note("variables", f"{names}; {layout.width} bits a state")
        explanation.note("moves", self._describe_moves(diagrams, as_bytecode))
        return task

    def _describe_moves(self, diagrams: Diagrams, as_bytecode: frozenset[str]) -> str:
        actions = {move.action.name: move.action for move in self.moves if move.action.name in as_bytecode}
        parts = [f"decision diagrams of {diagrams.bytes:,} bytes"] * (len(actions) < len(self.bodies))
        if actions:
            named = ", ".join(f"`{name}` (line {action.span.line})" for name, action in actions.items())
            parts.append(
                f"code that runs on each state for {named}, where a move depends on too much to tabulate"
            )
        return f"{len(self.moves):,}, as {' and '.join(parts)}" if parts else "none"

    def _family(self, variable: Variable) -> tuple[Table, int, range]:
        problem, first = self.problem, first_index(self.problem, variable)
        if variable.index is None:
            table = array("q", [problem.value(self.start, variable)])
        else:
            changes = {
                index: value for (owner, index), value in self.start.changes.items() if owner is variable
            }
            table = array("q", problem.table(variable)) if changes else problem.table(variable)
            for index, value in changes.items():
                table[index - first] = value
        values = problem.extent(variable.type)
        return table, first, range(NONE, values.stop) if variable.type.optional else values

    def _relaxations(self) -> Iterator[Relaxation]:
        """Ever coarser: without the wide counters, with only movers and cell fields, and with only movers."""
        others = [variable for variable in self.families if variable not in self.movers]
        wide = [v for v in others if v.type.numeric and len(self.problem.extent(v.type)) > _WIDE]
        apart_from_fields = [v for v in others if v.index is None or v.index.kind != "cell"]
        last: frozenset[Variable] = frozenset()
        for forgotten in (wide, [*wide, *apart_from_fields], others):
            if not last.issuperset(forgotten):
                relaxation = relax(self.bodies, forgotten)
                last = relaxation.forgotten
                if len(last) < len(self.families):
                    yield relaxation

    def _machine(
        self, bodies: Mapping[str, Block], groups: Mapping[Anchor | None, list[GroundMove]]
    ) -> Machine:
        moves = [move for group in groups.values() for move in group]
        return Machine(moves_program(self.problem, self.families, bodies, moves), self.variables, self.meter)

    def _earnings(self, groups: Mapping[Anchor | None, list[GroundMove]]) -> list[int]:
        """What each move adds to the allowance when it is run: once for each cell, or once in all."""
        cells = self.problem.rows * self.problem.columns
        on_one_cell = min(_MOST_SHARE, _WORK_SPREAD // cells) // max(1, len(self.moves)) + _WORK_PER_MOVE
        return [on_one_cell * (1 if anchor else cells) for anchor, group in groups.items() for _ in group]

    def _find_variables(self) -> None:
        """Scalars get their whole range, unless they hold a cell. For the rest, reachability tells."""
        wide = {v for v in self.families if v.index is None and v.type.kind != "cell"}
        narrow = [variable for variable in self.families if variable not in wide]
        found = None
        if len(narrow) > 1 or any(variable.index for variable in narrow):
            found = self._reachable(self.bodies, wide)
            for relaxation in () if found is not None else self._relaxations():
                found = self._reachable(relaxation.bodies, wide | relaxation.forgotten)
                if found is not None:
                    wide |= relaxation.forgotten
                    break
        by_family: dict[int, list[tuple[int, list[int] | None]]] = {}
        for family, position, values in found or ():
            by_family.setdefault(family, []).append((position, values))
        for variable, family in self.families.items():
            if found is None or variable in wide:
                self.variables.add_family(family)
            for position, values in by_family.get(family, ()):
                self.variables.add(family, position, values)

    def _reachable(
        self, bodies: Mapping[str, Block], wide: set[Variable]
    ) -> list[tuple[int, int, list[int] | None]] | None:
        reachability = Reachability(
            self._machine(bodies, self.groups),
            self._earnings(self.groups),
            is_wide=[variable in wide for variable in self.families],
            is_unbounded=[variable.type.kind == "cell" for variable in self.families],
        )
        slots = [
            a and (self.families[a.variable], a.at - first_index(self.problem, a.variable))
            for a in self.groups
        ]
        self.meter.allow(_WORK_AT_ONCE)
        try:
            return reachability.run(zip(slots, _ranges(list(self.groups.values())), strict=True))
        except OverBudget:
            return None
        finally:
            self.meter.allow(None)

    def _ground_what_fits(self, as_bytecode: frozenset[str]) -> tuple[Diagrams, frozenset[str]]:
        for _ in range(_MOST_ATTEMPTS):
            diagrams = self._ground(
                {name: body for name, body in self.bodies.items() if name not in as_bytecode}
            )
            if isinstance(diagrams, Diagrams):
                return diagrams, as_bytecode
            as_bytecode |= {diagrams}
        none = self._ground({})
        assert isinstance(none, Diagrams)
        return none, frozenset(self.bodies)

    def _ground_relaxed(self) -> tuple[Diagrams | None, frozenset[Variable]]:
        for relaxation in self._relaxations():
            if isinstance(diagrams := self._ground(relaxation.bodies), Diagrams):
                return diagrams, relaxation.forgotten
        return None, frozenset(self.families)

    def _ground(self, bodies: Mapping[str, Block]) -> Diagrams | str:
        """The diagrams of some actions, or else the name of the one that made them too large."""
        groups = {
            anchor: moves
            for anchor, group in self.groups.items()
            if (moves := [move for move in group if move.action.name in bodies])
        }
        entries: dict[int | None, list[int]] = {}
        for anchor, numbers in zip(groups, _ranges(list(groups.values())), strict=True):
            variable = anchor and self.variables.number(self.families[anchor.variable], anchor.at)
            entries.setdefault(variable, []).extend(numbers)
        machine = self._machine(bodies, groups)
        grounding = Grounding(machine, self._earnings(groups))
        self.meter.allow(_WORK_AT_ONCE)
        try:
            return grounding.run(entries.items())
        except OverBudget:
            work: Counter[str] = Counter()
            moves = [move for group in groups.values() for move in group]
            for move, spent in zip(moves, grounding.work_by_entry(), strict=True):
                work[move.action.name] += spent
            return work.most_common(1)[0][0]
        finally:
            self.meter.allow(None)
            self.endless_loop = self.endless_loop or machine.endless_loop


def _ranges(groups: Sequence[Sequence[GroundMove]]) -> Iterator[range]:
    """The entries of each group, in a program that has the groups one after another."""
    first = 0
    for group in groups:
        yield range(first, first + len(group))
        first += len(group)
