"""One problem as a STRIPS task, and the way back from the task's names to moves, costs and states."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod

from planner.language.diagnostics import InputError
from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.pddl.instance.anonymous_values import anonymous_values
from planner.pddl.instance.costs import MAX_ROUNDING, MAX_TOTAL, choose_scale, rounding_note
from planner.pddl.instance.goal_facts import demands
from planner.pddl.instance.naming import MoveNaming
from planner.pddl.instance.sizes import MAX_CELLS, MAX_FACTS, require_within
from planner.pddl.instance.tables import StaticTables
from planner.pddl.lifted.encoding import encode
from planner.pddl.lowering.registers import rest_value
from planner.pddl.lowering.transitions import DONE, READY
from planner.pddl.strips import Arguments, GroundAction, Literal, Predicate, StripsTask

_MOVES_A_CELL = 16  # How long a plan is assumed to be at most, where the states cannot be counted.
_FEWEST_MOVES = 4096


def require_small_map(problem: Problem) -> None:
    span, hint = problem.map.span, "`planner solve` takes larger maps"
    require_within(MAX_CELLS, problem.rows * problem.columns, "this map", "cells", span, hint)
    facts = sum(len(problem.table(variable)) for variable in problem.domain.tables if variable.changes)
    require_within(MAX_FACTS, facts, "this map", "facts", span, hint)


class PddlInstance:
    """`plan_cost`, in the domain's `cost_unit`, is that of a known plan. It allows a finer scale of costs."""

    def __init__(self, problem: Problem, plan_cost: int | None = None) -> None:
        require_small_map(problem)
        encoding = encode(problem.domain)
        self.problem, self.encoding = problem, encoding
        self._vocabulary, self._variables = encoding.vocabulary, encoding.program.variables
        tables = StaticTables(problem, encoding)
        self._values = tables.values.of
        self.objects = encoding.vocabulary.objects.extended(problem.columns)
        for sort, type in self.objects.types.items():
            for value in problem.every(type) if type.kind in ("cell", "thing") else ():
                self.objects.name(sort, value)

        lifted = encoding.lifted
        self._true_costs = {f.name: self._named_costs(f, tables.rows[f.name]) for f in lifted.functions}
        costs = {cost for table in self._true_costs.values() for cost in table.values()}
        costs |= {schema.cost for schema in lifted.schemas if isinstance(schema.cost, int)}
        self.cheapest, self.dearest = min(filter(None, costs), default=0), max(costs, default=0)
        total = self._most_moves() * self.dearest if plan_cost is None else 2 * (plan_cost + self.dearest)
        self.scale = choose_scale(costs, problem.domain.cost_unit, total)
        self.may_overflow = self.scale.scaled(total) >= MAX_TOTAL

        facts: dict[str, list[Arguments]] = {predicate.name: [] for predicate in lifted.predicates}
        unset: dict[str, list[Arguments]] = {}
        for literal in self.facts_of(problem.initial):
            (facts if literal.positive else unset).setdefault(literal.predicate, []).append(literal.args)
        for predicate in lifted.predicates:
            if table := self._vocabulary.tables.get(predicate.name):
                rows = tables.rows.pop(predicate.name)
                complete = [(*row, result) for row, result in rows.items()] if table.has_result else rows
                facts[predicate.name] = self._named(predicate, sorted(complete))
        possible = Literal(self._vocabulary.possible)
        goal = tuple(dict.fromkeys(self._goal(possible)))
        if possible not in goal:
            facts[possible.predicate].append(())
        objects = {name: sort for name, sort in self.objects.sort_of.items() if name not in lifted.constants}
        scaled = {function.name: self._scaled_costs(function) for function in lifted.functions}
        # Fast Downward makes an axiom of an empty goal, and its heuristics refuse those.
        self.task = StripsTask(lifted, objects, facts, unset, scaled, goal or (possible,))

    def require_faithful_costs(self) -> None:
        """Refuses costs that rounding changes so much that a planner would solve another problem."""
        if self.scale.is_material:
            low, high = map(self.problem.cost_value, (self.cheapest, self.dearest))
            title = f"the costs are too uneven for PDDL: they run from {low} to {high}"
            label = f"{rounding_note(float(self.scale.rounding))}, and the limit is {float(MAX_ROUNDING):.1%}"
            hint = "totals must stay under 2^29, so narrow the costs, or give them at most three decimals"
            raise InputError(title, self.problem.map.span, label, hint)

    def _named_costs(self, function: Predicate, rows: dict[tuple[int, ...], int]) -> dict[Arguments, int]:
        ordered = sorted(rows)
        return dict(zip(self._named(function, ordered), map(rows.__getitem__, ordered), strict=True))

    def _scaled_costs(self, function: Predicate) -> dict[Arguments, int]:
        """Validators refuse a function with gaps, so it is 0 wherever no action can ask for it."""
        objects = (self.objects.of_sort(sort) for _, sort in function.parameters)
        known = self._true_costs[function.name]
        return {args: self.scale.scaled(known.get(args, 0)) for args in product(*objects)}

    def _named(self, predicate: Predicate, rows: Iterable[tuple[int, ...]]) -> list[Arguments]:
        sorts, name = [sort for _, sort in predicate.parameters], self.objects.name
        return [tuple(map(name, sorts, row)) for row in rows]

    def _most_moves(self) -> int:
        """A shortest plan visits no state twice. Where that says too little, this is a generous guess."""
        guess = max(_FEWEST_MOVES, _MOVES_A_CELL * self.problem.rows * self.problem.columns)
        if any(variable.index for variable in self._variables):
            return guess
        return min(guess, prod(len(self._values[variable]) for variable in self._variables))

    def _goal(self, possible: Literal) -> Iterator[Literal]:
        """`possible`, which is then left false, stands for a part that can never hold."""
        program = self.encoding.program
        for part in program.goal:
            for demand in demands(self.problem, part, self._values):
                if demand is None:
                    yield possible
                    continue
                variable, key, allowed = demand
                if len(allowed) == 1:
                    yield self._fact(variable, key, allowed[0])
                else:
                    for value in sorted(self._values[variable].difference(allowed)):
                        yield self._fact(variable, key, value)._replace(positive=False)
        if program.stage:
            yield self._fact(program.stage, (), DONE if program.goal_test else READY)

    def _fact(self, variable: Variable, key: tuple[int, ...], value: int) -> Literal:
        name, is_flag = self._vocabulary.fluents[variable], variable in self._vocabulary.flags
        (args,) = self._named(self._vocabulary.predicates[name], [key if is_flag else (*key, value)])
        return Literal(name, args, bool(value) or not is_flag)

    def facts_of(self, state: State) -> Iterator[Literal]:
        """The facts that can change, in a state between moves. A flag that is false is a negative one."""
        problem = self.problem
        anonymous: dict[Variable, dict[int, int]] = {}
        for kind in self.encoding.program.anonymous:
            anonymous |= anonymous_values(problem, kind, state)
        for variable in self._variables:
            for index in problem.every(variable.index) if variable.index else [0]:
                known = anonymous.get(variable)
                value = problem.value(state, variable, index) if known is None else known.get(index, NONE)
                yield self._fact(variable, (index,) if variable.index else (), value)
        for variable in self.encoding.program.working:
            for index in problem.every(variable.index) if variable.index else [0]:
                yield self._fact(variable, (index,) if variable.index else (), problem.table(variable)[0])
        if stage := self.encoding.program.stage:
            yield self._fact(stage, (), READY)
        for register in self.encoding.program.staging.registers:
            yield self._fact(register, (), rest_value(register).value)

    def naming(self, state: State | None = None) -> MoveNaming:
        """For a plan that sets out from a state, or else from the start."""
        return MoveNaming(self.problem, self.encoding, self.objects, state or self.problem.initial)

    def moves(self, plan: Iterable[GroundAction]) -> list[str]:
        """The labels of a plan's moves. A step that names no move stands as it is."""
        naming, labels = self.naming(), []
        for step in plan:
            if self.encoding.operators[step.schema].begins_move:
                if label := naming.label(step):
                    naming.follow(label)
                labels.append(label or str(step))
        return labels

    def costs(self, plan: Iterable[GroundAction]) -> tuple[int, int]:
        """What some steps cost in the domain's `cost_unit`, and in PDDL."""
        costs = []
        for step in plan:
            schema = self.encoding.operators[step.schema].schema
            if isinstance(cost := schema.cost, Literal):
                cost = self._true_costs[cost.predicate][cost.renamed(schema.binding(step)).args]
            costs.append(cost)
        return sum(costs), sum(map(self.scale.scaled, costs))
