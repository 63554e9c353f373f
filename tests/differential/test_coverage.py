"""The random rules reach every construct, so that agreement on them means something."""

from random import Random

from random_rules import RulesWriter
from worlds import domain_of

from planner.language.diagnostics import InputError
from planner.language.tree import Op, expressions_in


def test_the_random_rules_use_every_operation():
    used = set()
    for seed in range(60):
        try:
            domain = domain_of(RulesWriter(Random(seed)).rules() + "goal true\n")
        except InputError:  # Such as a cost of -1.
            continue
        for action in domain.actions:
            used |= {part.op for expr in expressions_in(action.body) for part in expr.walk()}
    assert set(Op) - used == {Op.DEFINED, Op.UNDEFINED}  # Only the lowering makes these two.
