"""The random rules reach every construct and shortcut, so that agreement on them means something."""

from itertools import product
from random import Random

import pytest
from helpers.random_programs import ProgramsWriter
from helpers.random_rules import KINDS, RulesWriter
from helpers.search_support import solve_every_way
from helpers.worlds import domain_of

from planner.language.diagnostics import InputError
from planner.language.tree import Op, expressions_in


@pytest.mark.slow
def test_the_random_rules_use_every_operation():
    used = set()
    for seed, writer in product(range(60), [RulesWriter, ProgramsWriter]):
        try:
            domain = domain_of(writer(Random(seed)).rules() + "goal true\n")
        except InputError:  # Such as a cost of -1.
            continue
        for action in domain.actions:
            used |= {part.op for expr in expressions_in(action.body) for part in expr.walk()}
    assert set(Op) - used == {Op.DEFINED, Op.UNDEFINED}  # Only the lowering makes these two.


@pytest.mark.parametrize(
    ("family", "way"),
    [
        ("tokens", "deadlocks"),
        ("marbles", "matching:"),
        ("slides", "dead cells; 1 of 2"),
        ("parcels", "tour over hops"),
        ("lamps", "tour with Held-Karp"),
        ("coins", "tour:"),
        ("positions", "ALT"),
        ("positions", "contraction hierarchy"),
    ],
)
@pytest.mark.slow
def test_a_family_brings_out_the_shortcut_that_it_is_shaped_for(family, way):
    assert any(way in name for seed in range(10) for name in solve_every_way(KINDS[family](seed).problem()))
