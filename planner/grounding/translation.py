"""A ground task together with the problem that it came from."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from planner.grounding.task import ArrayVariable, GroundTask
from planner.language.tree import Block, Expr, Variable
from planner.model.problem import Problem
from planner.model.state import State


class Translation(NamedTuple):
    problem: Problem
    start: State
    bodies: Mapping[str, Block]  # The statements that were compiled, by the action's name.
    goal: Expr  # The condition that was compiled.
    declarations: tuple[Variable, ...]  # Of the task's arrays, in their order.
    task: GroundTask

    def declaration(self, variable: int) -> Variable:
        return self.declarations[self.task.array_of(variable).number]

    def variable(self, declaration: Variable, index: int = 0) -> int | None:
        """None if it never changes."""
        return self.task.variables.number(self.declarations.index(declaration), index)

    def arrays(self, declarations: Iterable[Variable]) -> frozenset[ArrayVariable]:
        return frozenset(
            self.task.arrays[self.declarations.index(declaration)] for declaration in declarations
        )

    def pack(self, state: State) -> bytes:
        """Raises `ValueError` for a state that has a value which none of the task's can."""
        variables, indices = self.task.variables, []
        for variable in range(variables.count):
            array, index = variables.identify(variable)
            indices.append(
                variables.value_index(variable, self.problem.value(state, self.declarations[array], index))
            )
        if -1 in indices:
            raise ValueError("the state cannot be reached from the task's start")
        return self.task.layout.pack(indices)

    def unpack(self, packed: bytes) -> State:
        problem, variables = self.problem, self.task.variables
        scalars, changes = list(self.start.scalars), dict(self.start.changes)
        for variable, value_index in enumerate(self.task.layout.unpack(packed)):
            array, index = variables.identify(variable)
            declaration, value = self.declarations[array], variables.value(variable, value_index)
            if declaration.index is None:
                scalars[problem.domain.scalars.index(declaration)] = value
            elif value == problem.value(problem.initial, declaration, index):
                changes.pop((declaration, index), None)
            else:
                changes[declaration, index] = value
        return State(tuple(scalars), changes)
