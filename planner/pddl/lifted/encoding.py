"""Puts a domain's transitions, predicates and constants together."""

from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from planner.language.domain import Domain
from planner.language.tree import Op, Variable
from planner.pddl.lifted.captions import captions
from planner.pddl.lifted.invariants import with_invariants
from planner.pddl.lifted.merging import merged
from planner.pddl.lifted.names import Names
from planner.pddl.lifted.parameters import tidied
from planner.pddl.lifted.schemas import SchemaBuilder
from planner.pddl.lifted.vocabulary import Vocabulary
from planner.pddl.lowering.goal import may_be_negative
from planner.pddl.lowering.program import LoweredRules, lower
from planner.pddl.lowering.transitions import READY, Transition
from planner.pddl.strips import EQUALS, Arguments, Schema, StripsDomain


class LiftedAction(NamedTuple):
    """A STRIPS action, and where it comes from."""

    schema: Schema
    transition: Transition
    choices: Arguments  # What stands for each of the transition's parameters.
    begins_move: bool  # Otherwise it goes on with one, or tests the goal.


class Encoding(NamedTuple):
    lifted: StripsDomain
    vocabulary: Vocabulary
    operators: dict[str, LiftedAction]
    program: LoweredRules


@lru_cache(maxsize=32)
def encode(domain: Domain) -> Encoding:
    program = lower(domain)
    cases = merged(program.transitions)
    transitions = [tidied(transition) for transition in with_invariants(cases, domain.here)]
    variables = [
        *program.variables,
        *program.working,
        *filter(None, [program.stage]),
        *program.staging.registers,
    ]
    vocabulary = Vocabulary(domain, variables, _flags(variables, transitions))
    types = [part.type for t in transitions for term in t.terms() for part in term.walk()]
    types += [symbol.type for symbol in (*variables, *(p for t in transitions for p in t.parameters))]
    with_none = {vocabulary.objects.sort(type) for type in types if type.optional and type.kind != "none"}

    operators = {}
    wording = vocabulary.wording
    named = [(vocabulary.names.claim(wish), lines) for wish, *lines in captions(program, cases, wording)]
    for transition, (name, comment) in zip(transitions, named, strict=True):
        builder = SchemaBuilder(transition, vocabulary, with_none)
        if built := builder.build(name, tuple(comment), domain.cost_unit != 1):
            begins_move = transition.source == READY and transition.action is not program.goal_test
            operators[name] = LiftedAction(built[0], transition, built[1], begins_move)
    schemas = tuple(operator.schema for operator in operators.values())
    costs = {name for name, table in vocabulary.tables.items() if table.is_cost}
    predicates = tuple(p for p in vocabulary.predicates.values() if p.name not in costs)
    functions = tuple(p for p in vocabulary.predicates.values() if p.name in costs)
    header = Names().claim(domain.name), _requirements(schemas, program), tuple(vocabulary.objects.types)
    lifted = StripsDomain(*header, dict(vocabulary.objects.sort_of), predicates, functions, schemas)
    return Encoding(lifted, vocabulary, operators, program)


def _flags(variables: list[Variable], transitions: list[Transition]) -> set[Variable]:
    """The truth values that are only ever tested or set outright. The others need `yes` and `no` as objects."""
    inner = [arg for t in transitions for term in t.terms() for part in term.walk() for arg in part.args]
    effects = [effect for transition in transitions for effect in transition.effects]
    inner += [term for transition in transitions for term in transition.written_terms()]
    valued = {term.variable for term in inner if term.op is Op.READ}
    valued |= {effect.variable for effect in effects if effect.value.op is not Op.CONST}
    return {variable for variable in variables if variable.type.kind == "bool"} - valued


def _requirements(schemas: tuple[Schema, ...], program: LoweredRules) -> tuple[str, ...]:
    conditions = [literal for schema in schemas for literal in schema.preconditions]
    negative = not all(literal.positive for literal in conditions) or any(map(may_be_negative, program.goal))
    equality = any(literal.predicate == EQUALS for literal in conditions)
    optional = compress(("negative-preconditions", "equality"), (negative, equality))
    return ("strips", "typing", *optional, "action-costs")
