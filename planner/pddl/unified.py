"""A task in unified-planning's model. Importing this takes over a second, so import it late."""

from collections import OrderedDict
from typing import Any

from unified_planning import model
from unified_planning.environment import get_environment
from unified_planning.plans import ActionInstance

from planner.pddl.strips import EQUALS, Arguments, GroundAction, Literal, Predicate, Schema, StripsTask


class SparseProblem(model.Problem):  # type: ignore[misc]
    """The library lists every false fact, which takes time in the square of the cells. This leaves them out."""

    @property
    def initial_values(self) -> Any:
        return self.explicit_initial_values

    def clone(self) -> Any:
        copy = super().clone()
        copy.__class__ = SparseProblem
        return copy


class LibraryModel:
    def __init__(self, task: StripsTask) -> None:
        environment, lifted = get_environment(), task.lifted
        self._types, self._expressions = environment.type_manager, environment.expression_manager
        self._task = task
        self._static = {p.name for p in lifted.predicates} - {
            e.predicate for s in lifted.schemas for e in s.effects
        }
        self._nodes: dict[str, Any] = {}  # Objects, as expressions.
        self.problem = SparseProblem(lifted.name)
        self._fluents = {p.name: self._fluent(p, self._types.BoolType(), False) for p in lifted.predicates}
        self._fluents |= {f.name: self._fluent(f, self._types.IntType(), 0) for f in lifted.functions}
        self._add_objects(lifted.constants | task.objects)
        costs = dict(map(self._action, lifted.schemas))
        self._actions = {action.name: action for action in costs}
        self.problem.add_actions(costs)
        self.problem.add_quality_metric(model.MinimizeActionCosts(costs, default=0))
        values = self.problem.explicit_initial_values
        for facts, truth in ((task.facts, self._expressions.TRUE()), (task.unset, self._expressions.FALSE())):
            values.update((self.atom(name, args), truth) for name, rows in facts.items() for args in rows)
        for name, table in task.costs.items():
            for args, cost in table.items():
                values[self.atom(name, args)] = self._expressions.Int(cost)
        for literal in task.goal:
            self.problem.add_goal(self._condition(literal, self._nodes))

    def atom(self, name: str, args: Arguments, nodes: dict[str, Any] | None = None) -> Any:
        known = self._nodes if nodes is None else nodes
        return self._expressions.FluentExp(self._fluents[name], [known[arg] for arg in args])

    def instance(self, step: GroundAction) -> Any:
        return ActionInstance(self._actions[step.schema], [self._nodes[arg] for arg in step.args])

    def _add_objects(self, sorts: dict[str, str]) -> None:
        """`add_object` compares each name with all before it, so it gets only the first of a type, to declare that."""
        for name, sort in sorts.items():
            item = model.Object(name, self._types.UserType(sort))
            if item.type in self.problem.user_types:
                self.problem.all_objects.append(item)
            else:
                self.problem.add_object(item)
            self._nodes[name] = self._expressions.ObjectExp(item)

    def _fluent(self, predicate: Predicate, type: Any, default: int) -> Any:
        signature = self._signature(predicate)
        return self.problem.add_fluent(
            model.Fluent(predicate.name, type, signature), default_initial_value=default
        )

    def _signature(self, of: Predicate | Schema) -> OrderedDict[str, Any]:
        return OrderedDict((name[1:], self._types.UserType(sort)) for name, sort in of.parameters)

    def _action(self, schema: Schema) -> tuple[Any, Any]:
        action = model.InstantaneousAction(schema.name, self._signature(schema))
        nodes = self._nodes | {f"?{p.name}": self._expressions.ParameterExp(p) for p in action.parameters}
        disguised = self._overlapping_filters(schema)
        for literal in schema.preconditions:
            condition = self._condition(literal, nodes)
            action.add_precondition(
                self._expressions.Iff(condition, True) if literal in disguised else condition
            )
        for name, args, value in schema.effects:
            action.add_effect(self.atom(name, args, nodes), value)
        cost = schema.cost
        return action, cost if isinstance(cost, int) else self.atom(cost.predicate, cost.args, nodes)

    def _overlapping_filters(self, schema: Schema) -> set[Literal]:
        """The static preconditions that rule out an object for a parameter, when an earlier one does too.

        The library's grounder strikes such an object off its list twice, and crashes. It passes over `x iff true`.
        """
        sorts, found = self._task.lifted.constants | self._task.objects, set()
        for parameter, sort in schema.parameters:
            objects = {name for name in sorts if sorts[name] == sort}
            struck: set[str] = set()
            for literal in schema.preconditions:
                if literal.positive and literal.predicate in self._static and parameter in literal.args:
                    column = literal.args.index(parameter)
                    ruled_out = objects - {args[column] for args in self._task.facts[literal.predicate]}
                    if not struck.isdisjoint(ruled_out):
                        found.add(literal)
                    struck |= ruled_out
        return found

    def _condition(self, literal: Literal, nodes: dict[str, Any]) -> Any:
        name, args, positive = literal
        atom = nodes[args[0]].Equals(nodes[args[1]]) if name == EQUALS else self.atom(name, args, nodes)
        return atom if positive else ~atom
