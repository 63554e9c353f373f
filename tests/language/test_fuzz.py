"""Any rules file gives a result or an `InputError`, from the parser through to the lowering."""

import re
from contextlib import suppress
from random import Random

import pytest
from helpers.random_maps import MAPS
from helpers.random_rules import FACTOR, KINDS, SEED
from helpers.search_support import Compiled
from helpers.worlds import World, domain_of, reachable
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from planner.language.diagnostics import InputError
from planner.language.grammars import grammar_text
from planner.system.limits import LimitReached, Limits

pytestmark = pytest.mark.slow

TOKEN = re.compile(r'"[^"\n]*"|\w+|\.\.|[=!<>+-]=|\n *|.')
WORDS = [
    *re.findall(r'"([^" \n]+)"', grammar_text("rules")),
    *[
        "here",
        "this",
        "start",
        "rows",
        "north",
        "int",
        "number",
        "bool",
        "direction",
        "letter",
        "digit",
        "ray",
    ],
    *["count", "length", "0", "-1", "0.5", "1000000000", '""', '"ab"', "\n", "\n    ", "\t", "é", "\0", "²"],
]
VALUES = [
    "none",
    "here",
    "this",
    "start",
    "true",
    "0",
    "-1",
    "0.5",
    "1000000000",
    "rows",
    "north",
    "(1 // 0)",
]
ALIKE = [
    ["0", "1", "2", "3", "9", "1000000", "rows", "(0 - columns)", "(1 // 0)", "count(z: cell)"],
    ["here", "start", "exit", "this", "none", "cell(9, 9)", "(start + north)"],
    ["bool", "cell", "cell?", "direction", "direction?", "int", "number", "0..0", "rows..1", "y | z"],
    ["==", "!=", "<", ">", "<=", ">=", "in"],
    ["+", "-", "*", "/", "//", "%"],
    ["and", "or"],
    ["all", "any", "first", "the"],
    ["var", "cell", "let", "param", "def"],
    ["require", "cost", "move", "move to", "if"],
]


def mutated(random, text):
    """Most changes swap like for like, so that many get past the parser and some past the checker."""
    lines = [line for line in text.splitlines(keepends=True) if not line.startswith("#")]
    at, other = random.randrange(len(lines)), random.choice(lines)
    tokens = TOKEN.findall(lines[at])
    words = [n for n, token in enumerate(tokens) if re.match(r"\w", token)]
    position = random.choice(words[1:] or range(len(tokens)))
    alike = [(n, group) for n, token in enumerate(tokens) for group in ALIKE if token in group]
    match random.randrange(20 if alike else 10):
        case 0:
            tokens = random.choice([[], [*tokens, other], [other]])
        case 1:
            tokens[random.randrange(len(tokens))] = random.choice(["", *WORDS])
        case 2:
            tokens.insert(random.randrange(len(tokens)), f"{random.choice(WORDS)} ")
        case 3:
            tokens[position] += random.choice(["?", ".row", "[0]", "()", "..1", " | z", " + 1", " = none"])
        case 4 | 5 | 6:
            tokens[position] = random.choice(VALUES)
        case 7 | 8 | 9:
            tokens[position] = random.choice(re.findall(r"\w+", "".join(lines)))
        case _:
            position, group = random.choice(alike)
            tokens[position] = random.choice(group)
    return "".join([*lines[:at], *tokens, *lines[at + 1 :]])


def exercise(world):
    """How far a world gets: 0 if its rules are refused, 1 if its map or its lowering is, else 2."""
    reached = 0
    # A mutation can ask for honest work without end, such as a sum over a billion numbers.
    with suppress(LimitReached), Limits(seconds=5).enforced():
        try:
            domain_of(world.rules)
            reached = 1
            problem = world.problem()
            Compiled(problem)
            for state in reachable(problem, 10):
                problem.interpreter.is_goal(state)
                problem.describe(state)
        except InputError as error:
            assert error.line and str(error).startswith("error: ")
            return reached
    return 2


def mutant(number):
    random = Random(number)
    world = KINDS[random.choice([*MAPS, "free", "free", "free", "couriers", "parcels"])](random.randrange(3))
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        world = world._replace(rules=mutated(random, world.rules))
    return world


def test_mutated_rules_give_a_result_or_a_diagnostic():
    reached = set()

    @settings(max_examples=300 * FACTOR)
    @seed(SEED)
    @given(st.integers(0, 2**32).map(mutant))
    def run(world):
        reached.add(exercise(world))

    run()
    assert {0, 2} <= reached


@settings(max_examples=60 * FACTOR)
@seed(SEED)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12), st.sampled_from(["", "domain a\n"])
)
def test_a_soup_of_words_gives_a_diagnostic(words, head):
    assert exercise(World(head + " ".join(words), "map\n")) < 2
