"""The unified-planning problem's view of a state, for tests that hold it against the interpreter."""

from typing import Any

from unified_planning.engines import UPSequentialSimulator
from unified_planning.model import UPState

from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.pddl.matching import Matcher
from planner.pddl.strips import Ground
from planner.pddl.translation import Translation
from planner.pddl.unified import Model


class Inspector:
    """Answers for states that the problem can reach. The library's own simulator applies every action."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._translation = translation = Translation(problem)
        self._matcher = Matcher(translation)
        self._model = Model(translation.task.lifted).add_map(translation.task)
        self._simulator = UPSequentialSimulator(self._model.problem)
        self._fluents = translation.encoding.vocabulary.variables
        start = self._model.problem.explicit_initial_values
        self._tables = {
            atom: value for atom, value in start.items() if atom.fluent().name not in self._fluents
        }

    def successors(self, state: State) -> list[tuple[str, Step]]:
        """One entry for each ground action that applies, with its cost before scaling."""
        facts, before = self._matcher.with_facts(self._translation.facts_of(state)), self._lifted(state)
        steps = [step for label in self.problem.domain.moves for step in self._matcher.moves(facts, label)]
        return [
            (
                str(self._translation.label(step)),
                Step(
                    self._lowered(state, step, self._apply(before, step)), self._translation.true_cost(step)
                ),
            )
            for step in steps
        ]

    def is_goal(self, state: State) -> bool:
        """Whether the goal holds, or follows by free actions alone."""
        ending = self._matcher.ending(self._matcher.with_facts(self._translation.facts_of(state)))
        current = self._lifted(state)
        for step in ending or ():
            current = self._apply(current, step)
        return bool(self._simulator.is_goal(current))

    def _apply(self, state: Any, step: Ground) -> Any:
        after = self._simulator.apply(state, self._model.instance(step))
        if after is None:
            raise AssertionError(f"unified-planning refuses {step}")
        return after

    def _lifted(self, state: State) -> Any:
        truth = self._model.problem.environment.expression_manager.Bool
        facts = {
            self._model.atom(name, args): truth(value)
            for name, args, value in self._translation.facts_of(state)
        }
        return UPState(self._tables | facts, self._model.problem)

    def _lowered(self, before: State, step: Ground, after: Any) -> State:
        """The state that has exactly the facts of `after`. Only the action's effects can differ from `before`."""
        problem, translation = self.problem, self._translation
        schema, flags = (
            translation.encoding.origins[step.schema].schema,
            translation.encoding.vocabulary.flags,
        )
        binding = {name: arg for (name, _), arg in zip(schema.parameters, step.args, strict=True)}
        touched = [effect.renamed(binding) for effect in schema.effects if effect.predicate in self._fluents]
        values: dict[Any, int] = {}
        for name, args, _ in dict.fromkeys(
            f._replace(positive=True) for f in (*translation.facts_of(before), *touched)
        ):
            variable, holds = self._fluents[name], after.get_value(self._model.atom(name, args)).is_true()
            numbers = [translation.objects.value_of[arg] for arg in args]
            if holds or variable in flags:
                key, value = (
                    (variable, *numbers[: bool(variable.index)]),
                    int(holds) if variable in flags else numbers[-1],
                )
                if values.setdefault(key, value) != value:
                    raise AssertionError(f"after {step}, `{variable.name}` has two values")
        changes = {
            key: value
            for key, value in values.items()
            if len(key) == 2 and value != problem.value(problem.initial, *key)
        }
        return State(tuple(values[variable,] for variable in problem.domain.scalars), changes)
