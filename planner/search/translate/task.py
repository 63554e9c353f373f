"""A problem compiled for the core: its variables, their packing, and its moves."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from planner.language.tree import NONE, Expr, Op, Variable
from planner.lowering.actions import lower
from planner.lowering.transitions import Transition
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._grid_astar import GridAStar
from planner.search.containers._vectors import Ints, Meter, OverBudget
from planner.search.explanation import Explanation
from planner.search.successors._generator import BytecodeSuccessors, DiagramSuccessors, SuccessorGenerator
from planner.search.translate._diagrams import Diagrams
from planner.search.translate._goal import Goal
from planner.search.translate._grounding import Discovery, Grounding
from planner.search.translate._machine import Machine
from planner.search.translate._variables import Layout, Variables
from planner.search.translate.programs import moves_program, relaxed

# How many cases grounding may try: at once, spread over the map, and for each move on each cell.
_CASES_AT_ONCE = 1_000_000
_CASES_SPREAD = 20_000_000
_CASES_PER_MOVE = 100
_MOST_SHARE = 50_000  # Of the spread, for one cell: a tiny map should not wait for all of it.


class GroundTask:
    """Covers every state that can be reached from `start`.

    If `exact`, the diagrams are the moves. Otherwise they would have been too large: the machine then runs
    the rules on each state, and the diagrams, if there are any, only sketch where the agent can go.
    """

    def __init__(
        self, problem: Problem, start: State, journal: Explanation, *, with_diagrams: bool = True
    ) -> None:
        domain = problem.domain
        self.problem = problem
        self.labels = list(domain.moves)
        self.meter = Meter()
        self.meter.restart(journal.limits)
        changing = [variable for variable in domain.tables if variable.changes]
        self.fields = [variable for variable in changing if variable in domain.fields.values()]
        self.declared = [
            *domain.scalars,
            *(v for v in changing if v.index and v not in self.fields),
            *self.fields,
        ]
        self.families = {variable: number for number, variable in enumerate(self.declared)}
        self.variables = Variables()
        self.routes: GridAStar | None = None  # Kept for the family's next query.
        with journal.timing("variables"):
            self._transitions = lower(domain)
            for variable in self.declared:
                self._declare(variable, start)
            groups = [[t for t in self._transitions if t.action is action] for action in domain.actions]
            self.machine = self._machine([group for group in groups if group])
            cells = self._discover(start.here) if self.fields else None
            self.layout = Layout(self.variables)
        journal.note(
            "variables", f"{self.names(range(self.variables.count))}; {self.layout.width} bits a state"
        )
        with journal.timing("moves"):
            self.diagrams = self._ground(self.machine, cells) if with_diagrams else None
            self.exact = self.diagrams is not None
            if not self.exact:
                sketch = relaxed(self._transitions, lambda variable: variable is domain.here)
                self.diagrams = self._ground(self._machine(sketch), cells)
        form = f"decision diagrams of {self.diagrams.bytes:,} bytes" if self.diagrams and self.exact else None
        journal.note(
            "moves", f"{len(self._transitions)} transitions, as {form or 'code that runs on each state'}"
        )

    def _declare(self, variable: Variable, start: State) -> None:
        table = self.problem.table(variable)
        first = self.problem.extent(variable.index).start if variable.index else 0
        changes = {index: value for (owner, index), value in start.changes.items() if owner is variable}
        table = array("q", table) if changes else table
        for index, value in changes.items():
            table[index - first] = value
        values = self.problem.extent(variable.type)
        self.variables.declare(table, first, range(NONE, values.stop) if variable.type.optional else values)
        if variable not in self.fields:
            self.variables.widen_all(self.families[variable])

    def _machine(self, groups: list[list[Transition]]) -> Machine:
        return Machine(moves_program(self.problem, self.families, groups), self.variables, self.meter)

    def _allow_grounding(self) -> int:
        """Starts an allowance, and returns what each cell adds to it."""
        self.meter.allow(_CASES_AT_ONCE)
        share = min(_MOST_SHARE, _CASES_SPREAD // (self.problem.rows * self.problem.columns))
        return share + _CASES_PER_MOVE * len(self.labels)

    def _discover(self, cell: int) -> Ints | None:
        """Makes variables of the cell fields that can change. Returns the cells in reach, if it can tell."""
        here, fields = self.problem.domain.here, self.fields
        reads = [p for t in self._transitions for term in t.terms() for p in term.walk() if p.op is Op.READ]
        steps = [_steps_from(here, read.args[0]) for read in reads if read.ref in fields]
        whole_map = max(self.problem.rows, self.problem.columns)
        reach = max((whole_map if count is None else count for count in steps), default=0)
        sketch = relaxed(self._transitions, lambda variable: variable is here or variable in fields)
        for groups in (None, sketch):
            try:
                machine = self.machine if groups is None else self._machine(groups)
                return Discovery(machine, self._allow_grounding()).run(cell, self.families[fields[0]], reach)
            except OverBudget:
                continue
            finally:
                self.meter.allow(None)
        for field in fields:
            self.variables.widen_all(self.families[field])
        return None

    def _ground(self, machine: Machine, cells: Ints | None) -> Diagrams | None:
        try:
            return Grounding(machine, self._allow_grounding()).run(cells)
        except OverBudget:
            return None
        finally:
            self.meter.allow(None)

    @property
    def is_route(self) -> bool:
        """Whether the agent's cell is all that changes."""
        return self.exact and self.variables.count == 1

    @property
    def equal_costs(self) -> bool:
        if self.diagrams and self.exact:
            return self.diagrams.least_cost >= self.diagrams.most_cost
        costs = {transition.cost for transition in self._transitions}
        return len(costs) <= 1 and all(cost.op is Op.CONST for cost in costs)

    @property
    def least_cost(self) -> int:
        """No move costs less."""
        if self.diagrams and self.exact:
            return min(self.diagrams.least_cost, self.diagrams.most_cost)
        return min((t.cost.ref if t.cost.op is Op.CONST else 0 for t in self._transitions), default=0)

    @cached_property
    def writers(self) -> tuple[Ints, list[Ints]]:
        """The cells with a move, and by variable the cells where a move may change it."""
        assert self.diagrams
        return self.diagrams.writers(self.meter)

    def writes(self, variable: int) -> Iterator[tuple[dict[int, list[int]], dict[int, int]]]:
        """What each move that sets a variable needs, and all that it sets."""
        assert self.diagrams
        for cell in self.writers[1][variable].tolist():
            for needs, effects, *_ in self.diagrams.paths(cell, self.meter):
                if variable in effects:
                    yield needs, effects

    @property
    def scalars(self) -> range:
        """The variables that have no index."""
        return range(len(self.problem.domain.scalars))

    def moves(self, goal: Goal) -> SuccessorGenerator:
        return (
            DiagramSuccessors(self.diagrams, goal, self.meter)
            if self.diagrams and self.exact
            else BytecodeSuccessors(self.machine, goal)
        )

    def declaration(self, variable: int) -> Variable:
        return self.declared[self.variables.identify(variable)[0]]

    def names(self, variables: Iterable[int]) -> str:
        """Some variables in the rules' words, as in `here, load, 4 of delivered`."""
        counts = Counter(map(self.declaration, sorted(variables)))
        return ", ".join(f"{count:,} of {v.name}" if v.index else v.name for v, count in counts.items())

    def pack(self, state: State) -> bytes:
        codes = []
        for variable in range(self.variables.count):
            family, index = self.variables.identify(variable)
            codes.append(
                self.variables.code(variable, self.problem.value(state, self.declared[family], index))
            )
        return self.layout.pack(codes)

    def unpack(self, packed: bytes, start: State) -> State:
        """The state that some packed words stand for, given the one that the task was compiled from."""
        values = [self.variables.value(*pair) for pair in enumerate(self.layout.unpack(packed))]
        changes = dict(start.changes)
        for variable in range(len(self.scalars), len(values)):
            family, index = self.variables.identify(variable)
            changes[self.declared[family], index] = values[variable]
            if values[variable] == self.problem.value(self.problem.initial, self.declared[family], index):
                del changes[self.declared[family], index]
        return State(tuple(values[: len(self.scalars)]), changes)


def _steps_from(here: Variable, cell: Expr) -> int | None:
    """How many steps a term is from the agent's cell, or None if it could be anywhere."""
    steps = 0
    while cell.op is Op.STEP:
        cell, steps = cell.args[0], steps + 1
    return steps if cell.op is Op.READ and cell.ref is here else None
