"""All of a domain's rules as transitions."""

from typing import NamedTuple

from planner.analysis.goal import GoalPart
from planner.language.diagnostics import Span
from planner.language.domain import Action, Domain
from planner.language.tree import Expr, Require, Type, Variable, const
from planner.pddl.lowering.anonymous import Anonymiser
from planner.pddl.lowering.constructors import equal
from planner.pddl.lowering.goal import split_goal
from planner.pddl.lowering.stages import Staging
from planner.pddl.lowering.statements import graph_of
from planner.pddl.lowering.symmetry import AnonymousKind, anonymous_kinds
from planner.pddl.lowering.transitions import DONE, READY, Effect, Guard, Transition
from planner.pddl.lowering.working import WorkingVariables


class LoweredRules(NamedTuple):
    transitions: list[Transition]
    variables: list[Variable]  # Those that hold the state between moves.
    working: list[Variable]  # Those that hold something within a move. They have their start values between.
    stage: Variable | None  # None if each move is one transition, and the goal is literals alone.
    staging: Staging
    goal: list[GoalPart]  # The parts that are literals.
    goal_test: Action | None  # Tests the other parts, and leads to the stage `DONE`.
    anonymous: list[AnonymousKind]


def lower(domain: Domain) -> LoweredRules:
    rewriter = WorkingVariables()
    actions = [rewriter.action(action) for action in domain.actions if not action.games_only]
    variables = [v for v in domain.tables if v.changes and (domain.has_agent or v is not domain.here)]
    condition, anonymous = domain.goal, list(anonymous_kinds(domain, actions))
    for kind in anonymous:
        anonymiser = Anonymiser(domain, kind)
        actions, condition = list(map(anonymiser.action, actions)), anonymiser.expression(condition)
        variables = [variable for variable in variables if variable is not kind.piece.at]
        variables += [kind.anchored, *kind.singled_out.values()]
    goal = split_goal(condition)
    goal_test = _goal_test(domain, goal.conditions)
    staging, working = Staging(), rewriter.variables
    for action in [*actions, *filter(None, [goal_test])]:
        graph = graph_of(domain, action, 0 if action is goal_test else domain.cost_unit)
        staging.add(action, graph, DONE if action is goal_test else READY)
        working += graph.working
    transitions, stage = staging.transitions, None
    if goal_test or len(staging.stages) > DONE + 1:
        stage = Variable(
            "stage", Type("enum", "move stage", tuple(s.name for s in staging.stages)), changes=True
        )
        transitions = [_staged(transition, stage) for transition in transitions]
    return LoweredRules(transitions, variables, working, stage, staging, goal.literals, goal_test, anonymous)


def _goal_test(domain: Domain, conditions: list[Expr]) -> Action | None:
    span = domain.goal.span or Span(domain.source, 1)
    body = tuple(Require(condition, None, span) for condition in conditions)
    return Action("reach-goal", (), body, False, span) if body else None


def _staged(transition: Transition, stage: Variable) -> Transition:
    source, target = (const(number, stage.type) for number in (transition.source, transition.target))
    guard = Guard(equal(stage.read(), source), True)
    effects = (Effect(stage, None, target),) if target != source else ()
    return transition._replace(guards=(guard, *transition.guards), effects=transition.effects + effects)
