"""Between the labels of moves and the arguments of the actions that begin them."""

from planner.language.tree import NONE
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.pddl.lifted.encoding import Encoding
from planner.pddl.lifted.names import ObjectNames
from planner.pddl.strips import Arguments, GroundAction


class MoveNaming:
    """Follows a plan, since an anonymous piece is known only by the cell where it now stands."""

    def __init__(self, problem: Problem, encoding: Encoding, objects: ObjectNames, state: State) -> None:
        self._problem, self._encoding, self._objects, self._state = problem, encoding, objects, state
        self._labels = {(move.action.name, move.arguments): label for label, move in problem.moves.items()}
        self._anchors = {kind.type.name: kind.piece.at for kind in encoding.program.anonymous}

    def choices(self, label: str) -> tuple[str, Arguments]:
        """A move's action, and the objects that stand for its arguments."""
        _, action, values = self._problem.moves[label]
        names = []
        for parameter, value in zip(action.parameters, values, strict=True):
            type = parameter.type
            if anchor := self._anchors.get(type.name):
                type = anchor.type
                value = NONE if value == NONE else self._problem.value(self._state, anchor, value)
            names.append(self._objects.name(self._objects.sort(type), value))
        return action.name, tuple(names)

    def label(self, step: GroundAction) -> str | None:
        """The move that a step begins, or None if its arguments name none."""
        operator = self._encoding.operators[step.schema]
        binding, name = operator.schema.binding(step), operator.transition.action.name
        action = next(action for action in self._problem.domain.actions if action.name == name)
        values = []
        for parameter, choice in zip(action.parameters, operator.choices, strict=False):
            value = self._objects.value_of.get(binding.get(choice, choice))
            if value is not None and value != NONE and (anchor := self._anchors.get(parameter.type.name)):
                pieces = self._problem.every(parameter.type)
                at = {self._problem.value(self._state, anchor, piece): piece for piece in pieces}
                value = at.get(value)
            values.append(value)
        return self._labels.get((name, tuple(values)))  # type: ignore[arg-type]

    def follow(self, label: str) -> None:
        if self._anchors and isinstance(step := self._problem.interpreter.apply(self._state, label), Step):
            self._state = step.state
