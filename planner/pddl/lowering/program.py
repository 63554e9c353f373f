"""All of a domain's rules as transitions."""

from typing import NamedTuple

from planner.analysis.goal import GoalPart
from planner.language.diagnostics import Span
from planner.language.domain import Action, Domain
from planner.language.tree import Expr, Local, Require, Type, Variable, const
from planner.pddl.lowering.anonymous import Anonymiser
from planner.pddl.lowering.flow import Accumulator, Counter
from planner.pddl.lowering.goal import split_goal
from planner.pddl.lowering.path import equal
from planner.pddl.lowering.stages import StageInfo, Staging
from planner.pddl.lowering.statements import graph_of
from planner.pddl.lowering.symmetry import AnonymousKind, anonymous_kinds
from planner.pddl.lowering.transitions import DONE, READY, Effect, Guard, Transition


class Program(NamedTuple):
    transitions: list[Transition]
    variables: list[Variable]  # Those that hold the state between moves.
    stage: Variable | None  # None if each move is one transition, and the goal is literals alone.
    stages: list[StageInfo]
    registers: list[Variable]
    register_of: dict[Local, Variable]
    induction: dict[Local, Counter | Accumulator]
    goal: list[GoalPart]  # The parts that are literals.
    goal_test: Action | None  # Tests the other parts, and leads to the stage `DONE`.
    anonymous: list[AnonymousKind]


def lower(domain: Domain) -> Program:
    actions = [action for action in domain.actions if not action.games_only]
    variables = [v for v in domain.tables if v.changes and (domain.has_agent or v is not domain.here)]
    condition, anonymous = domain.goal, list(anonymous_kinds(domain, actions))
    for kind in anonymous:
        anonymiser = Anonymiser(domain, kind)
        actions, condition = list(map(anonymiser.action, actions)), anonymiser.expression(condition)
        variables = [
            *(v for v in variables if v is not kind.piece.at),
            kind.anchored,
            *kind.singled_out.values(),
        ]
    goal = split_goal(condition)
    goal_test = _goal_test(domain, goal.conditions)
    staging = Staging()
    induction: dict[Local, Counter | Accumulator] = {}
    for action in [*actions, *filter(None, [goal_test])]:
        graph = graph_of(domain, action, 0 if action is goal_test else domain.cost_unit)
        staging.add(action, graph, DONE if action is goal_test else READY)
        induction |= graph.induction
    transitions, stage = staging.transitions, None
    if goal_test or len(staging.stages) > DONE + 1:
        stage = Variable("stage", Type("enum", "move stage", tuple(info.name for info in staging.stages)))
        stage.changes = True
        transitions = [_staged(transition, stage) for transition in transitions]
    registers = list(staging.registers.values())
    register_of = {local: register for (local, _), register in staging.registers.items()}
    return Program(
        transitions,
        variables,
        stage,
        staging.stages,
        registers,
        register_of,
        induction,
        goal.literals,
        goal_test,
        anonymous,
    )


def _goal_test(domain: Domain, conditions: list[Expr]) -> Action | None:
    span = domain.goal.span or Span(domain.source, 1)
    body = tuple(Require(condition, None, span) for condition in conditions)
    return Action("reach-goal", (), body, False, span) if body else None


def _staged(transition: Transition, stage: Variable) -> Transition:
    source, target = (const(number, stage.type) for number in (transition.source, transition.target))
    effects = [Effect(stage, None, target)] if target != source else []
    return transition._replace(
        guards=(Guard(equal(stage.read(), source), True), *transition.guards),
        effects=(*transition.effects, *effects),
    )
