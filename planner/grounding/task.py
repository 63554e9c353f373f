"""The ground task: all that heuristics and searches see of a problem."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from planner.grounding._diagrams import Diagrams
from planner.grounding.goal import Goal
from planner.language.diagnostics import Span
from planner.language.tree import Block, Variable
from planner.machine._variables import Layout, Variables
from planner.machine.bytecode import Program
from planner.model.problem import Problem
from planner.model.state import State


@dataclass(frozen=True, eq=False)
class GroundTask:
    """Covers every state that can be reached from `start`. Variables are numbers, and states are `bytes`.

    Each move is either in `diagrams` or, where they would have been too large, in `bytecode`. Heuristics are
    derived from `abstraction`. Without bytecode, that is the diagrams. With it, it is the diagrams of relaxed
    rules, which say nothing of the `forgotten` declarations.
    """

    problem: Problem
    initial: State
    labels: tuple[str, ...]
    bodies: Mapping[str, Block]  # The statements that were compiled, by the action's name.
    arrays: tuple[Variable, ...]  # The declarations that change.
    variables: Variables
    layout: Layout
    start: bytes
    goal: Goal
    diagrams: Diagrams
    bytecode: Program | None
    abstraction: Diagrams
    forgotten: frozenset[Variable]
    least_cost: int  # No move costs less.
    equal_costs: bool
    endless_loop: Span | None  # A `while` that grounding found a way never to leave.

    @property
    def is_exact(self) -> bool:
        """Whether the diagrams have every move."""
        return self.bytecode is None

    @property
    def is_route(self) -> bool:
        """Whether the cell of one mover is all that changes."""
        return self.is_exact and self.variables.count == 1 and self.diagrams.anchors == [0]

    def declaration(self, variable: int) -> Variable:
        return self.arrays[self.variables.identify(variable)[0]]

    def is_scalar(self, variable: int) -> bool:
        return self.declaration(variable).index is None

    def is_field(self, variable: int) -> bool:
        index = self.declaration(variable).index
        return index is not None and index.kind == "cell"

    def groups(self) -> list[list[int]]:
        """Each scalar, then the indices of each array that start out alike, fewest first.

        Cells of one kind stand or fall together, as when they all share one scarce means of removal.
        """
        variables, alike = self.variables, defaultdict(list)
        for variable, value_index in enumerate(self.layout.unpack(self.start)):
            alike[variables.identify(variable)[0], variables.value(variable, value_index)].append(variable)
        return sorted(
            alike.values(),
            key=lambda group: (not self.is_scalar(group[0]), len(group), variables.size(group[0])),
        )

    def names(self, variables: Iterable[int]) -> str:
        """Some variables in the rules' words, as in `here, load, 4 of delivered`."""
        counts = Counter(map(self.declaration, sorted(variables)))
        return ", ".join(f"{count:,} of {v.name}" if v.index else v.name for v, count in counts.items())

    def pack(self, state: State) -> bytes:
        """Raises `ValueError` for a state that has a value which none of this task's can."""
        indices = []
        for variable in range(self.variables.count):
            array, index = self.variables.identify(variable)
            indices.append(
                self.variables.value_index(variable, self.problem.value(state, self.arrays[array], index))
            )
        if -1 in indices:
            raise ValueError("the state cannot be reached from the task's start")
        return self.layout.pack(indices)

    def unpack(self, packed: bytes) -> State:
        problem = self.problem
        scalars, changes = list(self.initial.scalars), dict(self.initial.changes)
        for variable, value_index in enumerate(self.layout.unpack(packed)):
            array, index = self.variables.identify(variable)
            declaration, value = self.arrays[array], self.variables.value(variable, value_index)
            if declaration.index is None:
                scalars[problem.domain.scalars.index(declaration)] = value
            elif value == problem.value(problem.initial, declaration, index):
                changes.pop((declaration, index), None)
            else:
                changes[declaration, index] = value
        return State(tuple(scalars), changes)
