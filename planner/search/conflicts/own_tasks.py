"""Compiles each mover's own task, and lists its states. Movers whose moves are alike share the work."""

from collections.abc import Callable, Hashable, Mapping
from math import prod

from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.grounding.goal import Goal
from planner.language.domain import Action
from planner.language.tree import NONE, Block, Expr, Op, Require, Variable, const
from planner.machine._machine import Machine
from planner.machine._variables import Layout, Variables
from planner.machine.assembler import first_index
from planner.machine.statements import GroundMove, moves_program
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.conflicts._movers import Movers, OwnGraph
from planner.search.conflicts.independence import OwnRules
from planner.successors._bytecode_successors import BytecodeSuccessors

_GOAL = "(goal)"


class OwnTasks:
    """`start` may be in the middle of a time step. The movers that have had their turn then begin one step earlier,
    with a move that is forced, and `prepaid` is what those moves cost.
    """

    def __init__(
        self, problem: Problem, start: State, rules: OwnRules, meter: Meter, config: SearchConfig
    ) -> None:
        self.problem, self.start, self.rules, self.meter, self.config = problem, start, rules, meter, config
        self.numbers = problem.extent(rules.movers.kind)
        self._turn = problem.value(start, rules.movers.turn)
        self._moves: list[list[GroundMove]] = [[] for _ in self.numbers]
        parks = [0] * len(self.numbers)
        for label, move in enumerate(problem.moves.values()):
            if move.action.name == rules.movers.park:
                parks[rules.movers.mover_of(move)] = label
            else:
                self._moves[rules.movers.mover_of(move)].append(GroundMove(label, *move[1:]))
        labels = [[*(move.label for move in own), park] for own, park in zip(self._moves, parks, strict=True)]
        self.movers = Movers(labels, self._turn, problem.rows * problem.columns, meter)
        self.prepaid = 0
        self.sizes: list[tuple[int, int]] = []  # For each graph: its states, and how many movers share it.
        traits = [problem.evaluator.function(trait, [rules.me]) for trait in rules.traits]
        alike: dict[Hashable, list[int]] = {}
        for number in self.numbers:
            alike.setdefault(self._likeness(number, traits), []).append(number)
        for group in alike.values():
            self._add(group)

    @property
    def joint_states(self) -> int:
        return prod(states**count for states, count in self.sizes)

    def _likeness(self, number: int, traits: list[Callable[..., int]]) -> Hashable:
        def value(trait: Callable[..., int]) -> int | None:
            try:
                return trait(number)
            except Undefined:
                return None

        def without_actor(move: GroundMove) -> Hashable:
            actor = move.action.parameters.index(self.rules.movers.actor(move.action))
            return move.action.name, move.arguments[:actor], move.arguments[actor + 1 :]

        return tuple(map(value, traits)), tuple(map(without_actor, self._moves[number]))

    def _add(self, group: list[int]) -> None:
        """The variables of the group's first mover stand for those of each."""
        problem, rules, first = self.problem, self.rules, group[0]
        changing = [variable for variable in problem.domain.tables if variable.changes]
        arrays = {variable: number for number, variable in enumerate(changing)}
        variables = Variables(
            [(problem.table_in(self.start, v), first_index(problem, v), self._values(v)) for v in changing]
        )
        for variable in rules.variables:
            variables.add(arrays[variable], first, None, 0)
        layout = Layout(variables)

        def successors(bodies: Mapping[str, Block], moves: list[GroundMove]) -> BytecodeSuccessors:
            program = moves_program(problem, arrays, bodies, moves, self.config, is_concrete=True)
            machine = Machine(program, variables, self.meter)
            return BytecodeSuccessors(Diagrams(variables), GoalTest(layout, Goal({})), machine)

        def packed(number: int) -> bytes:
            values = (problem.value(self.start, variable, number) for variable in rules.variables)
            return layout.pack([variables.value_index(*pair) for pair in enumerate(values)])

        def on_first(part: Expr) -> Expr | None:
            is_own = part.op is Op.READ and part.variable in rules.variables
            return part.with_args((const(first, rules.me.type),)) if is_own else None

        span = rules.movers.span
        goal = Action(_GOAL, (rules.me,), (Require(rules.goal.rewrite(on_first), None, span),), False, span)
        moves = [move._replace(label=label) for label, move in enumerate(self._moves[first])]
        tests = [GroundMove(label, goal, (number,)) for label, number in enumerate(group)]
        graph = OwnGraph(
            successors(rules.movers.bodies, moves),
            successors({_GOAL: goal.body}, tests),
            rules.variables.index(rules.movers.position),
            list(map(packed, group)),
        )
        self.sizes.append((graph.states, len(group)))
        for member, number in enumerate(group):
            if problem.value(self.start, rules.movers.parked, number):
                graph.start_parked(member)
            elif number < self._turn:
                self.prepaid += graph.start_earlier(member, self._origin(number))
        self.movers.add(graph, group)

    def _values(self, variable: Variable) -> range:
        values = self.problem.extent(variable.type)
        return range(NONE, values.stop) if variable.type.optional else values

    def _origin(self, number: int) -> int:
        """Where a mover has come from, if one that has yet to move must not go there. Else where it is."""
        value, start, movers = self.problem.value, self.start, self.rules.movers
        cell = value(start, movers.position, number)
        waiting = (
            other for other in self.numbers[self._turn :] if value(start, movers.position, other) == cell
        )
        return next((value(start, movers.barred, other) for other in waiting), cell)
