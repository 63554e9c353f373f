"""One problem as a STRIPS task, and the way back from the task's names to moves, costs and states."""

from collections.abc import Iterable, Iterator
from math import prod

from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.pddl.closing import DONE
from planner.pddl.costs import choose_scale
from planner.pddl.encoding import encode
from planner.pddl.goal_facts import demands
from planner.pddl.sizes import MAX_CELLS, MAX_FACTS, require_within
from planner.pddl.strips import Arguments, Ground, Literal, Predicate, Task
from planner.pddl.tables import Tables

_MOVES_A_CELL = 16  # How long a plan is assumed to be at most, where the states cannot be counted.
_FEWEST_MOVES = 4096


def require_small_map(problem: Problem) -> None:
    span, hint = problem.map.span, "`planner solve` takes larger maps"
    require_within(MAX_CELLS, problem.rows * problem.columns, "this map", "cells", span, hint)
    facts = sum(len(problem.table(variable)) for variable in problem.domain.tables if variable.changes)
    require_within(MAX_FACTS, facts, "this map", "facts", span, hint)


class Translation:
    """`plan_cost`, in the domain's `cost_unit`, is that of a known plan. It allows a finer scale of costs."""

    def __init__(self, problem: Problem, plan_cost: int | None = None) -> None:
        self.problem = problem
        require_small_map(problem)
        self.encoding = encoding = encode(problem.domain)
        self._vocabulary = encoding.vocabulary
        self._variables = [variable for variable in problem.domain.tables if variable.changes]
        tables = Tables(problem, encoding)
        self._values = tables.values.of
        self.objects = encoding.vocabulary.objects.extended(problem.columns)
        for sort, type in self.objects.types.items():
            for value in problem.every(type) if type.kind in ("cell", "thing") else ():
                self.objects.name(sort, value)
        self._labels = {
            (move.action.name, move.arguments): label for label, move in problem.domain.moves.items()
        }

        lifted = encoding.lifted
        self._true_costs = {
            f.name: dict(self._named(f, tables.rows[f.name].items())) for f in lifted.functions
        }
        costs = {cost for table in self._true_costs.values() for cost in table.values()}
        costs |= {schema.cost for schema in lifted.schemas if isinstance(schema.cost, int)}
        self.dearest = max(costs, default=0)
        total = self._most_moves() * self.dearest if plan_cost is None else 2 * (plan_cost + self.dearest)
        self.scale = choose_scale(costs, problem.domain.cost_unit, total)

        facts: dict[str, list[Arguments]] = {predicate.name: [] for predicate in lifted.predicates}
        unset: dict[str, list[Arguments]] = {}
        for literal in self.facts_of(problem.initial):
            (facts if literal.positive else unset).setdefault(literal.predicate, []).append(literal.args)
        for predicate in lifted.predicates:
            if table := self._vocabulary.tables.get(predicate.name):
                rows = tables.rows.pop(predicate.name).items()
                complete = (((*row, result), result) for row, result in rows) if table.has_result else rows
                facts[predicate.name] = [args for args, _ in self._named(predicate, complete)]
        # Fast Downward makes an axiom of an empty goal, and its heuristics refuse those.
        goal = tuple(dict.fromkeys(self._goal())) or (self._never()._replace(positive=False),)
        self.task = Task(
            lifted,
            {name: sort for name, sort in self.objects.sort_of.items() if name not in lifted.constants},
            facts,
            unset,
            {
                name: {args: self.scale.scaled(c) for args, c in table.items()}
                for name, table in self._true_costs.items()
            },
            goal,
        )

    def _named(
        self, predicate: Predicate, rows: Iterable[tuple[tuple[int, ...], int]]
    ) -> Iterator[tuple[Arguments, int]]:
        sorts, name = [sort for _, sort in predicate.parameters], self.objects.name
        return ((tuple(map(name, sorts, row)), result) for row, result in sorted(rows))

    def _most_moves(self) -> int:
        """A shortest plan visits no state twice. Where that says too little, this is a generous guess."""
        guess = max(_FEWEST_MOVES, _MOVES_A_CELL * len(self._values[self.problem.domain.here]))
        if any(variable.index for variable in self._variables):
            return guess
        return min(guess, prod(len(self._values[variable]) for variable in self._variables))

    def _goal(self) -> Iterator[Literal]:
        for part in self.encoding.goal:
            for demand in demands(self.problem, part, self._values):
                if demand is None:
                    yield self._never()
                    continue
                variable, key, allowed = demand
                if len(allowed) == 1:
                    yield self._fact(variable, key, allowed[0])
                else:
                    for value in sorted(self._values[variable].difference(allowed)):
                        yield self._fact(variable, key, value)._replace(positive=False)
        if closing := self.encoding.closing:
            yield self._fact(closing.stage, (), DONE)

    def _never(self) -> Literal:
        return self._fact(self.problem.domain.here, (), NONE)

    def _fact(self, variable: Variable, key: tuple[int, ...], value: int) -> Literal:
        name, is_flag = self._vocabulary.fluents[variable], variable in self._vocabulary.flags
        sorts = [sort for _, sort in self._vocabulary.predicates[name].parameters]
        args = tuple(map(self.objects.name, sorts, key if is_flag else (*key, value)))
        return Literal(name, args, bool(value) or not is_flag)

    def facts_of(self, state: State) -> Iterator[Literal]:
        """The facts that can change, in a state before any free action. A flag that is false is a negative one."""
        problem = self.problem
        for variable in self._variables:
            for key in [(index,) for index in problem.every(variable.index)] if variable.index else [()]:
                yield self._fact(variable, key, problem.value(state, variable, *key))
        for variable in self.encoding.closing.variables if self.encoding.closing else ():
            yield self._fact(variable, (), NONE if variable.type.optional else 0)

    def label(self, step: Ground) -> str | None:
        """The move that a step of a plan makes, or None if it is one of the free actions that test the goal."""
        origin = self.encoding.origins[step.schema]
        if not origin.is_move:
            return None
        values = tuple(self.objects.value_of[arg] for arg in self._bound(step, origin.choices))
        return self._labels[origin.action.name, values]

    def true_cost(self, step: Ground) -> int:
        """What a step costs before scaling, in the domain's `cost_unit`."""
        cost = self.encoding.origins[step.schema].schema.cost
        return (
            cost if isinstance(cost, int) else self._true_costs[cost.predicate][self._bound(step, cost.args)]
        )

    def _bound(self, step: Ground, args: Arguments) -> Arguments:
        parameters = self.encoding.origins[step.schema].schema.parameters
        binding = {name: arg for (name, _), arg in zip(parameters, step.args, strict=True)}
        return tuple(binding.get(arg, arg) for arg in args)
