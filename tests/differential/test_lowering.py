"""The transitions and the goal's parts mean what the interpreter says, and keep their contract."""

import re
from itertools import product
from random import Random

from hypothesis import Phase, given, reject, seed, settings
from hypothesis import strategies as st
from random_expressions import ACTION, GOAL
from random_rules import ACCIDENTS, FACTOR, SEED, VARIABLES, RulesWriter, on_random_worlds
from worlds import World, reachable, sample

from planner.language.diagnostics import InputError
from planner.language.tree import NONE, QUANTIFIERS, Op
from planner.lowering.actions import lower
from planner.lowering.goal import goal_parts
from planner.model.frames import or_false
from planner.model.interpreter import Step
from planner.model.quantifiers import compile_range
from planner.model.state import State
from planner.search.inspection import successors

NOT_IN_TERMS = QUANTIFIERS | {Op.AND, Op.OR, Op.IF, Op.NOT}


class Transitions:
    """Runs the lowered rules. An `Undefined` out of any term breaks the contract, and so fails the test."""

    def __init__(self, problem):
        self.problem = problem
        self.transitions = lower(problem.domain)
        self.code = {}
        for transition in self.transitions:
            for term in transition.terms():
                assert not NOT_IN_TERMS & {part.op for part in term.walk()}
                assert set(term.free_locals()) <= set(transition.action.parameters)
                self.code[id(term)] = problem.evaluator.compile(term)

    def successors(self, state):
        evaluator = self.problem.evaluator
        for label, action, arguments in self.problem.domain.moves.values():
            slots = [evaluator.slot(parameter) for parameter in action.parameters]
            frame = evaluator.frame(state)
            for slot, value in zip(slots, arguments, strict=True):
                frame[slot] = value
            for transition in self.transitions:
                if transition.action is action and all(
                    self.code[id(test)](frame) == expected for test, expected in transition.guards
                ):
                    yield label, self._step(transition, state, frame)

    def _step(self, transition, state, frame):
        problem, scalars, changes, written = self.problem, list(state.scalars), dict(state.changes), set()
        for variable, at, term in transition.effects:
            key, value = at and self.code[id(at)](frame), self.code[id(term)](frame)
            assert problem.fits(value, variable.type) and (variable, key) not in written
            written.add((variable, key))
            if at is None:
                scalars[problem.domain.scalars.index(variable)] = value
                continue
            assert problem.fits(key, variable.index)
            changes[variable, key] = value
            if value == problem.value(problem.initial, variable, key):
                del changes[variable, key]
        return Step(State(tuple(scalars), changes), self.code[id(transition.cost)](frame))


def parts_hold(problem, states):
    evaluator = problem.evaluator
    parts = [
        (
            [evaluator.slot(local) for local, _ in part.over],
            [compile_range(evaluator, items) for _, items in part.over],
            or_false(evaluator.compile(part.condition)),
        )
        for part in goal_parts(problem.domain.goal)
    ]

    def verdicts(frame):
        for slots, ranges, condition in parts:
            for values in product(*(items(frame) for items in ranges)):
                for slot, value in zip(slots, values, strict=True):
                    frame[slot] = value
                yield condition(frame)

    return [all(verdicts(evaluator.frame(state))) for state in states]


@on_random_worlds(free=30, shaped=2)
def test_lowering_agrees_with_the_interpreter(world):
    problem = world.problem()
    transitions, states = Transitions(problem), sample(reachable(problem, 400), 60)
    for state in states:
        assert list(transitions.successors(state)) == list(problem.interpreter.successors(state)), state
    assert parts_hold(problem, states) == [problem.interpreter.is_goal(state) for state in states]


def probes(number):
    """Rules whose actions each lay one expression bare, and arbitrary states to try them in."""
    random = Random(number)
    writer = RulesWriter(random, variables=len(VARIABLES))
    uses = {
        "bool": "cost 1 if {} else 2",
        "int": "cost 50 + {}",
        "number": "cost 50 + {}",
        "cell": "memo = {}",
    }
    uses |= {"direction": "last = {}", "colour": "tint = {}", "pet": "pal = {}"}
    lines = writer.declarations()
    for type in random.choices(list(uses), weights=[4, 4, 1, 2, 1, 1, 1], k=8):
        write = random.choice([writer.quantifier, writer.expression])
        lines += [f"action {writer.fresh()}", *writer.block(1, random.randint(0, 1))]
        lines.append("    " + uses[type].format(write(type, 2, ACTION)))
    return World("\n".join([*lines, f"goal {writer.expression('bool', 3, GOAL)}\n"]), writer.grid())


def arbitrary_state(problem, random):
    def value(type):
        return random.choice([*problem.every(type), *[NONE] * type.optional])

    domain = problem.domain
    indexed = [(v, key) for v in domain.tables if v.changes and v.index for key in problem.every(v.index)]
    changes = {(variable, key): value(variable.type) for variable, key in indexed}
    changes = {at: new for at, new in changes.items() if new != problem.value(problem.initial, *at)}
    return State(tuple(value(variable.type) for variable in domain.scalars), changes)


@settings(max_examples=20 * FACTOR, phases=[Phase.generate])
@seed(SEED)
@given(st.integers(0, 2**32).map(probes))
def test_single_expressions_agree_in_arbitrary_states(world):
    try:
        problem = world.problem()
        transitions = Transitions(problem)
    except InputError as error:
        assert re.search(ACCIDENTS, error.message)
        reject()
    random = Random(0)
    states = [arbitrary_state(problem, random) for _ in range(12)]
    for state in states:
        assert list(transitions.successors(state)) == list(problem.interpreter.successors(state)), state
    assert parts_hold(problem, states) == [problem.interpreter.is_goal(state) for state in states]
    for state in states[:3]:
        assert dict(successors(problem, state)) == dict(problem.interpreter.successors(state)), state
