"""Rules to a lifted STRIPS domain. Nothing here sees a map."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from planner.language.domain import Action, Domain
from planner.language.tree import CELL, Op, Variable
from planner.lowering.actions import lower
from planner.lowering.goal import GoalPart
from planner.lowering.transitions import Transition
from planner.pddl.closing import MOVING, Closing
from planner.pddl.cuts import tidied
from planner.pddl.goal import split_goal
from planner.pddl.names import Names
from planner.pddl.schemas import SchemaBuilder
from planner.pddl.strips import Arguments, Lifted, Schema
from planner.pddl.vocabulary import Kind, Vocabulary


class Origin(NamedTuple):
    """Where a STRIPS action comes from."""

    schema: Schema
    action: Action
    choices: Arguments  # What stands for each of the action's parameters.
    is_move: bool  # Otherwise it is free, and tests the goal.


class Encoding(NamedTuple):
    lifted: Lifted
    vocabulary: Vocabulary
    origins: dict[str, Origin]
    goal: list[GoalPart]  # The parts that are literals.
    closing: Closing | None


@lru_cache(maxsize=32)
def encode(domain: Domain) -> Encoding:
    goal = split_goal(domain.goal)
    transitions = list(lower(domain))
    variables = [variable for variable in domain.tables if variable.changes]
    closing = Closing(domain, goal.conditions) if goal.conditions else None
    if closing:
        transitions = [closing.during(MOVING, t) for t in transitions] + closing.transitions()
        variables += closing.variables
    transitions = [tidied(transition) for transition in transitions]
    vocabulary = Vocabulary(domain, variables, _flags(variables, transitions))
    types = [part.type for t in transitions for term in t.terms() for part in term.walk()]
    optional = [
        type for type in (*types, *(v.type for v in variables)) if type.optional and type.kind != "none"
    ]
    with_none = {vocabulary.objects.sort(type) for type in (CELL, *optional)}

    origins = {}
    for transition, name in zip(transitions, _action_names(transitions, vocabulary.names), strict=True):
        if built := SchemaBuilder(transition, vocabulary, with_none).build(name, domain.cost_unit != 1):
            is_move = any(transition.action is action for action in domain.actions)
            origins[name] = Origin(built[0], transition.action, built[1], is_move)
    costs = {name for name, table in vocabulary.tables.items() if table.kind is Kind.COST}
    lifted = Lifted(
        Names().claim(domain.name),
        tuple(vocabulary.objects.types),
        dict(vocabulary.objects.sort_of),
        tuple(p for p in vocabulary.predicates.values() if p.name not in costs),
        tuple(p for p in vocabulary.predicates.values() if p.name in costs),
        tuple(origin.schema for origin in origins.values()),
    )
    return Encoding(lifted, vocabulary, origins, goal.literals, closing)


def _flags(variables: list[Variable], transitions: list[Transition]) -> set[Variable]:
    """The truth values that are only ever tested or set outright. The others need `yes` and `no` as objects."""
    inner = [arg for t in transitions for term in t.terms() for part in term.walk() for arg in part.args]
    effects = [effect for transition in transitions for effect in transition.effects]
    inner += [term for effect in effects for term in (effect.at, effect.value) if term]
    valued = {term.ref for term in inner if term.op is Op.READ}
    valued |= {effect.variable for effect in effects if effect.value.op is not Op.CONST}
    return {variable for variable in variables if variable.type.kind == "bool"} - valued


def _action_names(transitions: list[Transition], names: Names) -> list[str]:
    """The action's name, then what this path changes that not all of its paths do."""
    claimed = []
    for name, group in groupby(transitions, lambda transition: transition.action.name):
        changes = [list(dict.fromkeys(e.variable.name for e in transition.effects)) for transition in group]
        common = set(changes[0]).intersection(*changes)
        claimed += [
            names.claim("-".join([name, *[v for v in own if v not in common][:4]])) for own in changes
        ]
    return claimed
