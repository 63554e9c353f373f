"""Masks refuse only the moves that the diagrams would, in states of several words too."""

from random import Random

import pytest
from helpers.machines import assert_agrees_on_a_walk
from helpers.search_support import Compiled
from helpers.worlds import World, native

from planner.successors._masked_successors import MaskedSuccessors


@pytest.mark.parametrize(
    "test",
    [
        "c.level == 1 and (c + d).level == 0",
        "c.level > 3 and (c + d).level != 5",  # Only some bits of a variable are the same on every way.
        "c.level != 2 and (c.level == 3 or (c + d).level == 3)",
    ],
)
def test_masked_moves_are_the_interpreters(test):
    rules = f"""\
        domain heaps
        cell level: 0..5
        legend
            "0".."5" level = digit
        action shift(c: cell, d: direction)
            require {test}
            (c + d).level = (c.level + 2) % 6
            c.level = (c.level + 5) % 6
        action turn(c: cell)
            c.level = (c.level + 1) % 6
        goal all c: cell: c.level == 0
        """
    random = Random(0)
    problem = World(rules, native("".join(random.choices("012345", k=15)) for _ in range(3))).problem()
    core = Compiled(problem, mask_delay=0)
    assert isinstance(core.moves, MaskedSuccessors)
    assert core.task.layout.words > 2
    assert_agrees_on_a_walk(problem, core, random, steps=60)
