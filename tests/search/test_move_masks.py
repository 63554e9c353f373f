"""Masks change neither the edges of a state, nor their order, nor the counted work."""

from random import Random

import pytest
from helpers.random_techniques import Shapes
from helpers.search_support import Compiled
from helpers.support import ROOT

from planner import load
from planner.search.successors._masked_successors import MaskedSuccessors


def assert_same_edges(problem, steps):
    masked = Compiled(problem, fewest_masked_moves=0.01, mask_delay=0)
    plain, random = Compiled(problem, without=frozenset({"move masks"})), Random(0)
    assert not isinstance(plain.moves, MaskedSuccessors)
    state, moves = plain.task.start, masked.moves
    for step in range(steps):
        edges = plain.moves.successors(state)
        assert moves.successors(state) == edges
        state = random.choice([target for _, _, target in edges] or [plain.task.start])
        moves = moves.fork(masked.meter) if step == 2 else moves
    assert masked.meter.work == plain.meter.work
    return isinstance(moves, MaskedSuccessors)


@pytest.mark.parametrize("name", ["fellowship", "klotski", "rushhour", "sokoban", "treasure", "vault"])
def test_the_bundled_domains_keep_their_edges(name):
    assert assert_same_edges(load(ROOT / "domains" / name / "example.txt", domain=name), 300)


@pytest.mark.parametrize("kind", ["dials", "pegs", "tiles", "crew", "tokens", "marbles", "pods", "scalars"])
def test_random_worlds_keep_their_edges(kind):
    assert sum(assert_same_edges(getattr(Shapes(seed), kind)().problem(), 40) for seed in range(4))
