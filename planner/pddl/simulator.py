"""Runs a STRIPS task's actions, finding the ground ones that apply by matching their preconditions.

Grounding every action, as unified-planning would, takes time in the product of the parameters' types.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from planner.pddl.instance.translation import PddlInstance
from planner.pddl.lifted.encoding import LiftedAction
from planner.pddl.lowering.transitions import DONE, READY
from planner.pddl.strips import EQUALS, Arguments, GroundAction, Literal, is_parameter

# For a predicate and all of its arguments but the last, the last ones with which it is true.
Facts: TypeAlias = dict[tuple[str, Arguments], frozenset[Arguments]]
Binding: TypeAlias = dict[str, str]
_NOTHING: frozenset[Arguments] = frozenset()


class MoveRun(NamedTuple):
    """Some actions, and the facts after them."""

    steps: tuple[GroundAction, ...]
    facts: Facts


class Simulator:
    """A state is given as the facts that differ from those at the start, so `{}` is the start."""

    def __init__(self, translation: PddlInstance) -> None:
        self._translation = translation
        self._operators = translation.encoding.operators
        self.start = indexed((name, args) for name, rows in translation.task.facts.items() for args in rows)
        self._idle = translation.encoding.vocabulary.idled  # No action reads it.
        self._leaving: defaultdict[int, list[LiftedAction]] = defaultdict(list)
        for operator in self._operators.values():
            self._leaving[operator.transition.source].append(operator)

    def spell(self, labels: Iterable[str]) -> tuple[list[GroundAction], str | None]:
        """The task's plan for some moves. If there is none: as much of it as there is, and what stops it."""
        facts: Facts = {}
        plan: list[GroundAction] = []
        naming = self._translation.naming()
        for number, label in enumerate(labels, 1):
            run = next(self.runs(facts, *naming.choices(label)), None)
            if run is None:
                return plan, f"no PDDL action applies for step {number}, `{label}`"
            plan += run.steps
            facts = run.facts
            naming.follow(label)
        ending = self.ending(facts)
        return (plan, "it does not end in the PDDL goal") if ending is None else ([*plan, *ending], None)

    def runs(self, facts: Facts, action: str, arguments: Arguments) -> Iterator[MoveRun]:
        """Each way to make a move: its first action, then those that go on with it."""
        for operator in self._leaving[READY]:
            if operator.begins_move and operator.transition.action.name == action:
                pairs = list(zip(operator.choices, arguments, strict=False))
                binding = {choice: value for choice, value in pairs if is_parameter(choice)}
                if all(binding.get(choice, choice) == value for choice, value in pairs):
                    for step in self._matches(facts, operator, binding):
                        yield from self._completed(facts, step)

    def ending(self, facts: Facts) -> tuple[GroundAction, ...] | None:
        """The free actions that lead to the goal, or None if none do."""
        run: MoveRun | None = MoveRun((), facts)
        if self._translation.encoding.program.goal_test:
            tests = (operator for operator in self._leaving[READY] if not operator.begins_move)
            steps = (step for operator in tests for step in self._matches(facts, operator, {}))
            run = next((run for step in steps for run in self._completed(facts, step)), None)
        if run and all(self._holds(run.facts, fact) for fact in self._translation.task.goal):
            return run.steps
        return None

    def applies(self, facts: Facts, step: GroundAction) -> bool:
        """Whether a step, which may come from anywhere, is an action of the task whose preconditions hold."""
        operator, sort_of = self._operators.get(step.schema), self._translation.objects.sort_of
        if not operator or [sort for _, sort in operator.schema.parameters] != [*map(sort_of.get, step.args)]:
            return False
        binding = operator.schema.binding(step)
        return all(self._holds(facts, literal.renamed(binding)) for literal in operator.schema.preconditions)

    def after(self, facts: Facts, step: GroundAction) -> Facts:
        schema, facts = self._operators[step.schema].schema, dict(facts)
        binding = schema.binding(step)
        for effect in sorted(schema.effects, key=lambda effect: effect.positive):  # An add beats a delete.
            name, args, adds = effect.renamed(binding)
            key, lasts = (name, args[:-1]), self._lasts(facts, name, args)
            facts[key] = lasts | {args[-1:]} if adds else lasts - {args[-1:]}
            if facts[key] == self.start.get(key, _NOTHING) or name == self._idle:
                del facts[key]
        return facts

    def _completed(self, facts: Facts, first: GroundAction) -> Iterator[MoveRun]:
        """Depth-first search for the end of a move or a test. It branches only where a witness is chosen."""
        steps: list[GroundAction] = []
        pending, seen = [(0, facts, first)], set()
        while pending:
            depth, facts, step = pending.pop()
            steps[depth:] = [step]
            facts, stage = self.after(facts, step), self._operators[step.schema].transition.target
            if stage in (READY, DONE):
                yield MoveRun(tuple(steps), facts)
            elif (key := frozenset(facts.items())) not in seen:  # Else it is in a loop that never ends.
                seen.add(key)
                for operator in self._leaving[stage]:
                    pending += [(depth + 1, facts, step) for step in self._matches(facts, operator, {})]

    def _matches(self, facts: Facts, operator: LiftedAction, binding: Binding) -> Iterator[GroundAction]:
        schema, bindings = operator.schema, [binding]
        for name, sort in schema.parameters:
            if name in operator.choices and name not in binding:
                objects = self._translation.objects.of_sort(sort)
                bindings = [so_far | {name: choice} for so_far in bindings for choice in objects]
        for literal in schema.preconditions:
            bindings = [longer for so_far in bindings for longer in self._extended(facts, literal, so_far)]
        for found in bindings:
            yield GroundAction(schema.name, tuple(found[name] for name, _ in schema.parameters))

    def _extended(self, facts: Facts, literal: Literal, binding: Binding) -> list[Binding]:
        name, args, _ = ground = literal.renamed(binding)
        if args and is_parameter(args[-1]):
            return [binding | {args[-1]: last} for (last,) in self._lasts(facts, name, args)]
        return [binding] if self._holds(facts, ground) else []

    def _holds(self, facts: Facts, literal: Literal) -> bool:
        name, args, positive = literal
        is_true = args[0] == args[1] if name == EQUALS else args[-1:] in self._lasts(facts, name, args)
        return is_true == positive

    def _lasts(self, facts: Facts, name: str, args: Arguments) -> frozenset[Arguments]:
        key = name, args[:-1]
        return facts[key] if key in facts else self.start.get(key, _NOTHING)


def indexed(facts: Iterable[tuple[str, Arguments]]) -> Facts:
    lasts: defaultdict[tuple[str, Arguments], list[Arguments]] = defaultdict(list)
    for name, args in facts:
        lasts[name, args[:-1]].append(args[-1:])
    return {key: frozenset(values) for key, values in lasts.items()}
