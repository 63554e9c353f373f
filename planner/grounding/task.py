"""The ground task: all that heuristics and searches see of a problem. It holds no rules and no map."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from planner.control.config import SearchConfig
from planner.grounding._diagrams import Diagrams
from planner.grounding.goal import Goal
from planner.language.diagnostics import Span
from planner.machine._variables import Layout, Variables
from planner.machine.bytecode import Program


class ArrayVariable(NamedTuple):
    """A declaration that changes. A kind is bool, int, number, cell, direction, enum or thing."""

    number: int
    name: str
    kind: str  # Of its values.
    index_kind: str | None  # None for a scalar.
    value_names: tuple[str, ...]  # Empty where values are shown as numbers.

    def spelt(self, value: int) -> str:
        if value < 0 and self.kind not in ("int", "number"):
            return "none"
        return self.value_names[value] if self.value_names else str(value)


class GroundTask(NamedTuple):
    """Covers every state that can be reached from `start`. Variables are numbers, and states are `bytes`.

    Each move is either in `diagrams` or, where they would have been too large, in `bytecode`. Heuristics are
    derived from `abstraction`. In an exact task, that is the diagrams. Otherwise it is the diagrams of relaxed
    rules, which say nothing of the `forgotten` arrays.
    """

    labels: tuple[str, ...]
    rows: int
    columns: int
    offsets: tuple[tuple[int, int], ...]  # What a step in each direction adds to the row and the column.
    arrays: tuple[ArrayVariable, ...]
    variables: Variables
    layout: Layout
    start: bytes
    goal: Goal
    diagrams: Diagrams
    bytecode: Program | None
    abstraction: Diagrams
    forgotten: frozenset[ArrayVariable]
    cost_unit: int  # What a cost of 1 is held as.
    least_cost: int  # No move costs less.
    equal_costs: bool
    endless_loop: Span | None  # A `while` that grounding found a way never to leave.
    config: SearchConfig

    @property
    def is_exact(self) -> bool:
        """Whether the diagrams have every move, and are the abstraction."""
        return self.bytecode is None and not self.forgotten

    @property
    def is_route(self) -> bool:
        """Whether the cell of one mover is all that changes."""
        return self.is_exact and self.variables.count == 1 and self.diagrams.anchors == [0]

    def array_of(self, variable: int) -> ArrayVariable:
        return self.arrays[self.variables.identify(variable)[0]]

    def is_scalar(self, variable: int) -> bool:
        return self.array_of(variable).index_kind is None

    def is_field(self, variable: int) -> bool:
        return self.array_of(variable).index_kind == "cell"

    def is_known(self, variable: int) -> bool:
        """Whether the abstraction tells the truth about it."""
        return not self.forgotten or self.array_of(variable) not in self.forgotten

    def groups(self) -> list[list[int]]:
        """Each scalar, then the indices of each array that start out alike, fewest first.

        Cells of one kind stand or fall together, as when they all share one scarce means of removal.
        """
        variables, alike = self.variables, defaultdict(list)
        for variable, value_index in enumerate(self.layout.unpack(self.start)):
            alike[variables.identify(variable)[0], variables.value(variable, value_index)].append(variable)
        return sorted(
            alike.values(),
            key=lambda group: (not self.is_scalar(group[0]), len(group), variables.domain_size(group[0])),
        )

    def names(self, variables: Iterable[int]) -> str:
        """Some variables in the rules' words, as in `here, load, 4 of delivered`."""
        counts = Counter(map(self.array_of, sorted(variables)))
        return ", ".join(f"{count:,} of {v.name}" if v.index_kind else v.name for v, count in counts.items())
