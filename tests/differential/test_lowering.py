"""The export's actions and goal mean what the interpreter says, in reachable states and in arbitrary ones."""

import re
from random import Random
from unittest.mock import patch

import pytest
from helpers.pddl_inspector import Inspector
from helpers.pddl_support import assert_export_agrees
from helpers.random_expressions import ACTION, GOAL
from helpers.random_rules import ACCIDENTS, FACTOR, SEED, VARIABLES, RulesWriter, on_random_worlds
from helpers.search_support import successors
from helpers.worlds import World
from hypothesis import Phase, given, reject, seed, settings
from hypothesis import strategies as st

from planner.language.diagnostics import InputError
from planner.language.tree import NONE
from planner.model.state import State
from planner.pddl.lifted.encoding import encode

pytestmark = pytest.mark.slow


@on_random_worlds(free=20, shaped=1, movers=12, puzzles=1)
def test_the_export_agrees_with_the_interpreter(world):
    assert_export_agrees(world, 10, with_library=False)


@on_random_worlds(free=5, shaped=0, movers=6)
def test_a_stage_may_begin_anywhere(world):
    with patch("planner.pddl.lowering.stages.LONGEST", 0):
        encode.cache_clear()
        assert_export_agrees(world, 4, with_library=False)
    encode.cache_clear()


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
    lines = [*writer.declarations(), "action stay", "    move to here"]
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


@settings(max_examples=12 * FACTOR, phases=[Phase.generate])
@seed(SEED)
@given(st.integers(0, 2**32).map(probes))
def test_single_expressions_agree_in_arbitrary_states(world):
    try:
        problem = world.problem()
        inspector = Inspector(problem, with_library=False)
    except InputError as error:
        assert re.search(f"{ACCIDENTS}|too large for PDDL", error.message)
        reject()
    random = Random(0)
    states = [arbitrary_state(problem, random) for _ in range(6)]
    for state in states:
        inspector.assert_same_moves(state)
        assert inspector.is_goal(state) == problem.interpreter.is_goal(state), state
    for state in states[:3]:
        assert dict(successors(problem, state)) == dict(problem.interpreter.successors(state)), state
