"""Conflict-based search on random rules, against Dijkstra's algorithm on the turns and against itself."""

import re
from random import Random

import pytest
from helpers.random_crowds import check_crowd, crowd
from helpers.worlds import World, native

from planner import solve
from planner.crosscheck import check
from planner.loading import load_domain

REASONING = ("target reasoning", "corridor reasoning", "rectangle reasoning")
ROOMS = "...#.... ........ ...#.... .###.##. ...#.... ........"


@pytest.mark.parametrize("first", (0, 30))
def test_random_rules_agree_with_ucs(first):
    statuses = {result.status for seed in range(first, first + 30) if (result := check_crowd(seed, 20_000))}
    assert statuses == {"solved", "unsolvable"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "world",
    [
        World(load_domain("mapf").source.text, native(["abAB"])),
        World(load_domain("mapf").source.text, native(["aBAb"])),
    ],
    ids=["following", "swapping"],
)
def test_the_export_agrees(world):
    pytest.importorskip("up_fast_downward")
    assert check(world.problem()).status == "agree"


def rooms(seed):
    """Too many movers for the turns, with the rules of a random crowd."""
    random, rows = Random(seed), ROOMS.split()
    free = [(row, column) for row, text in enumerate(rows) for column, mark in enumerate(text) if mark == "."]
    ends = zip(random.sample(free, 7), random.sample(free, 7), strict=True)
    bots = "".join(f"bot at = {at}, home = {home}, rank = {random.choice([1, 2])}\n" for at, home in ends)
    return World(crowd(seed)[0].rules, "map\ngrid\n" + "".join(f"    {row}\n" for row in rows) + bots)


def check_rooms(seed):
    """Returns how often each kind of reasoning was used."""
    problem, alone = rooms(seed).problem(), ("joint search", "neighbourhood search")
    clever = solve(problem, without=alone, max_expanded=100)
    plain = solve(problem, without=(*alone, *REASONING, "pairwise heuristic", "bypassing"), max_expanded=300)
    for one, other in ((clever, plain), (plain, clever)):
        if one.moves is not None:
            assert other.status != "unsolvable" and other.lower_bound <= one.cost, seed
    counts = re.search(
        r"(\d+) on a target (\d+) in a corridor (\d+) by", str(clever.explanation).replace(",", "")
    )
    return list(map(int, counts.groups())) if counts else [0, 0, 0]


def test_reasoning_loses_no_plan_and_each_kind_is_used():
    used = [check_rooms(seed) for seed in range(15) if not crowd(seed)[1]]
    assert all(sum(count > 0 for count in counts) >= 4 for counts in zip(*used, strict=True))
