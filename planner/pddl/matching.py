"""Finds the ground actions that apply in a state, to spell a plan of moves in the task's terms.

Grounding every action, as unified-planning would, takes time in the product of the parameters' types.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from planner.pddl.encoding import Origin
from planner.pddl.strips import EQUALS, Arguments, Ground, Literal, is_parameter
from planner.pddl.translation import Translation

# For each predicate, and all of a fact's arguments but the last, the last ones with which it is true.
Facts: TypeAlias = dict[str, dict[Arguments, frozenset[Arguments]]]
Binding: TypeAlias = dict[str, str]


class Matcher:
    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self._origins = translation.encoding.origins
        self.start: Facts = {name: _indexed(rows) for name, rows in translation.task.facts.items()}

    def with_facts(self, changing: Iterable[Literal]) -> Facts:
        """The map's tables with other values of the variables."""
        rows: dict[str, list[Arguments]] = {
            name: [] for name in self._translation.encoding.vocabulary.variables
        }
        for literal in changing:
            if literal.positive:
                rows[literal.predicate].append(literal.args)
        return self.start | {name: _indexed(facts) for name, facts in rows.items()}

    def spell(self, labels: Iterable[str]) -> tuple[list[Ground], str | None]:
        """The task's plan for some moves. If there is none: as much of it as there is, and what stops it."""
        facts = self.start
        plan: list[Ground] = []
        for number, label in enumerate(labels, 1):
            step = next(self.moves(facts, label), None)
            if step is None:
                return plan, f"no PDDL action applies for step {number}, `{label}`"
            plan.append(step)
            facts = self._after(facts, step)
        ending = self.ending(facts)
        return (plan, "it does not end in the PDDL goal") if ending is None else (plan + ending, None)

    def moves(self, facts: Facts, label: str) -> Iterator[Ground]:
        move, objects = self._translation.problem.domain.moves[label], self._translation.objects
        values = [
            objects.name(objects.sort(p.type), v)
            for p, v in zip(move.action.parameters, move.arguments, strict=True)
        ]
        for origin in self._origins.values():
            if origin.is_move and origin.action.name == move.action.name:
                pairs = list(zip(origin.choices, values, strict=True))
                binding = {choice: value for choice, value in pairs if is_parameter(choice)}
                if all(binding.get(choice, choice) == value for choice, value in pairs):
                    yield from self._matches(facts, origin, binding)

    def ending(self, facts: Facts) -> list[Ground] | None:
        """The free actions that lead to the goal. Any that apply will do: they differ only in a chosen item."""
        free, steps = [origin for origin in self._origins.values() if not origin.is_move], []
        while step := next((step for origin in free for step in self._matches(facts, origin, {})), None):
            steps.append(step)
            facts = self._after(facts, step)
        return steps if all(_holds(facts, literal) for literal in self._translation.task.goal) else None

    def _matches(self, facts: Facts, origin: Origin, binding: Binding) -> Iterator[Ground]:
        schema, bindings = origin.schema, [binding]
        for name, sort in schema.parameters:
            if name in origin.choices and name not in binding:
                objects = [o for o, its_sort in self._translation.objects.sort_of.items() if its_sort == sort]
                bindings = [so_far | {name: choice} for so_far in bindings for choice in objects]
        for literal in schema.preconditions:
            bindings = [longer for so_far in bindings for longer in _extended(facts, literal, so_far)]
        return (
            Ground(schema.name, tuple(found[name] for name, _ in schema.parameters)) for found in bindings
        )

    def _after(self, facts: Facts, step: Ground) -> Facts:
        schema = self._origins[step.schema].schema
        binding = {name: arg for (name, _), arg in zip(schema.parameters, step.args, strict=True)}
        facts = facts | {effect.predicate: dict(facts[effect.predicate]) for effect in schema.effects}
        for effect in sorted(schema.effects, key=lambda effect: effect.positive):  # An add beats a delete.
            name, args, adds = effect.renamed(binding)
            lasts = facts[name].get(args[:-1], frozenset())
            facts[name][args[:-1]] = lasts | {args[-1:]} if adds else lasts - {args[-1:]}
        return facts


def _indexed(rows: Iterable[Arguments]) -> dict[Arguments, frozenset[Arguments]]:
    lasts: dict[Arguments, list[Arguments]] = {}
    for row in rows:
        lasts.setdefault(row[:-1], []).append(row[-1:])
    return {key: frozenset(values) for key, values in lasts.items()}


def _holds(facts: Facts, literal: Literal) -> bool:
    name, args, positive = literal
    return positive == (args[0] == args[1] if name == EQUALS else args[-1:] in facts[name].get(args[:-1], ()))


def _extended(facts: Facts, literal: Literal, binding: Binding) -> list[Binding]:
    name, args, _ = ground = literal.renamed(binding)
    if args and is_parameter(args[-1]):
        return [binding | {args[-1]: last} for (last,) in facts[name].get(args[:-1], ())]
    return [binding] if _holds(facts, ground) else []
