"""A task in unified-planning's model. Importing this takes over a second, so import it late."""

from collections import OrderedDict
from typing import Any

from unified_planning import shortcuts as up
from unified_planning.plans import ActionInstance, SequentialPlan

from planner.pddl.strips import EQUALS, Arguments, GroundAction, Literal, Predicate, Schema, StripsTask


class SparseProblem(up.Problem):  # type: ignore[misc]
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
        lifted = task.lifted
        self.problem = problem = SparseProblem(lifted.name)
        self._sorts, self._fluents = lifted.constants | task.objects, {}
        changing = {effect.predicate for schema in lifted.schemas for effect in schema.effects}
        self._static = {name: rows for name, rows in task.facts.items() if name not in changing}
        for declared in (*lifted.predicates, *lifted.functions):
            type, default = (up.IntType(), 0) if declared in lifted.functions else (up.BoolType(), False)
            fluent = up.Fluent(declared.name, type, _signature(declared))
            self._fluents[declared.name] = problem.add_fluent(fluent, default_initial_value=default)
        self._nodes = {name: self._object(name, sort) for name, sort in self._sorts.items()}
        costs = dict(map(self._action, lifted.schemas))
        problem.add_actions(costs)
        problem.add_quality_metric(up.MinimizeActionCosts(costs, default=0))
        values = problem.explicit_initial_values
        for facts, truth in ((task.facts, up.TRUE()), (task.unset, up.FALSE())):
            values.update((self.atom(name, args), truth) for name, rows in facts.items() for args in rows)
        for name, table in task.costs.items():
            values.update((self.atom(name, args), up.Int(cost)) for args, cost in table.items())
        for literal in task.goal:
            problem.add_goal(self._condition(literal, self._nodes))

    def atom(self, name: str, args: Arguments, nodes: dict[str, Any] | None = None) -> Any:
        return up.FluentExp(self._fluents[name], [(nodes or self._nodes)[arg] for arg in args])

    def instance(self, step: GroundAction) -> Any:
        return ActionInstance(self.problem.action(step.schema), [self._nodes[arg] for arg in step.args])

    def plan(self, steps: list[GroundAction]) -> Any:
        return SequentialPlan(list(map(self.instance, steps)))

    def _object(self, name: str, sort: str) -> Any:
        """`add_object` compares each name with all before it, so it gets only the first of a type, to declare that."""
        item = up.Object(name, up.UserType(sort))
        if item.type in self.problem.user_types:
            self.problem.all_objects.append(item)
        else:
            self.problem.add_object(item)
        return up.ObjectExp(item)

    def _action(self, schema: Schema) -> tuple[Any, Any]:
        action = up.InstantaneousAction(schema.name, _signature(schema))
        nodes = self._nodes | {f"?{p.name}": up.ParameterExp(p) for p in action.parameters}
        overlapping = self._overlapping_filters(schema)
        for literal in schema.preconditions:
            condition = self._condition(literal, nodes)
            action.add_precondition(up.Iff(condition, True) if literal in overlapping else condition)
        for name, args, value in schema.effects:
            action.add_effect(self.atom(name, args, nodes), value)
        cost = schema.cost
        return action, cost if isinstance(cost, int) else self.atom(cost.predicate, cost.args, nodes)

    def _overlapping_filters(self, schema: Schema) -> set[Literal]:
        """The static preconditions that rule out an object for a parameter, when an earlier one does too.

        The library's grounder strikes such an object off its list twice, and crashes. It passes over `x iff true`.
        """
        found = set()
        for parameter, sort in schema.parameters:
            objects = {name for name, its_sort in self._sorts.items() if its_sort == sort}
            struck: set[str] = set()
            for literal in schema.preconditions:
                if literal.positive and literal.predicate in self._static and parameter in literal.args:
                    column = literal.args.index(parameter)
                    ruled_out = objects - {args[column] for args in self._static[literal.predicate]}
                    if not struck.isdisjoint(ruled_out):
                        found.add(literal)
                    struck |= ruled_out
        return found

    def _condition(self, literal: Literal, nodes: dict[str, Any]) -> Any:
        name, args, positive = literal
        atom = nodes[args[0]].Equals(nodes[args[1]]) if name == EQUALS else self.atom(name, args, nodes)
        return atom if positive else ~atom


def _signature(of: Predicate | Schema) -> OrderedDict[str, Any]:
    return OrderedDict((name[1:], up.UserType(sort)) for name, sort in of.parameters)
