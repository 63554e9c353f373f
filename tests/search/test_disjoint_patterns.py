"""Disjoint pattern databases on sliding puzzles, however the rules put it."""

from functools import cache
from itertools import permutations

import pytest
from helpers.search_support import Compiled
from helpers.worlds import World, cheapest, native

from planner import loads, solve
from planner.control.budget import finish
from planner.search.heuristics.patterns.disjoint_patterns import DisjointPatternBuilder
from planner.search.heuristics.patterns.pebbles import find_pebbles
from planner.search.sharing import sharing_tables

HOME = "cell((t.number - 1) // columns, (t.number - 1) % columns)"
TOKENS = f"""
domain tokens
token tile(number: 1..8)
legend
    "S"
    "1".."8" tile, number = digit
goal all t: tile: t.at == {HOME}
action slide(t: tile, d: direction)
    move t d
"""
THINGS_AND_GAP = f"""
domain things
thing tile(number: 1..8)
    var at: cell
legend
    "S" start
    "1".."8" tile, number = digit
goal all t: tile: t.at == {HOME}
action slide(t: tile, d: direction)
    require t.at + d == here
    move to t.at
    move t d
"""
FIELD = """
domain field
cell tile: 0..8
legend
    "S" start
    "1".."8" tile = digit
goal all c: cell: c.tile == (c.row * columns + c.column + 1) % (rows * columns)
action slide(d: direction)
    here.tile = (here + d).tile
    move d
    here.tile = 0
"""
HARDEST = ("867", "254", "3S1")  # 31 moves.


def compiled(rows, rules=TOKENS, **thresholds):
    return Compiled(World(rules, native(rows)).problem(), **thresholds)


def last_builder(task):
    builder = DisjointPatternBuilder(task.resources)
    finish(builder.steps())
    return builder


def estimate(rows, rules=TOKENS, **thresholds):
    task = compiled(rows, rules, **thresholds)
    return last_builder(task).heuristic.at(task.task.start)


@cache
def puzzle(rules, rows):
    return finish(find_pebbles(compiled(rows, rules).resources)).puzzle


@pytest.mark.parametrize("rules", [TOKENS, THINGS_AND_GAP, FIELD], ids=["tokens", "things", "field"])
def test_every_wording_and_start_gives_the_same_puzzle(rules):
    assert puzzle(rules, ("123", "456", "7S8")) == puzzle(TOKENS, HARDEST)
    assert puzzle(TOKENS, HARDEST).has_blank


@pytest.mark.parametrize("rules", [TOKENS, FIELD], ids=["tokens", "field"])
def test_one_table_of_all_the_tiles_is_exact(rules):
    assert estimate(HARDEST, rules) == 31
    assert estimate(("213", "456", "78S"), rules) is None


def test_a_table_knows_that_the_blank_must_come_round():
    """Tiles 1 and 2 are each one step from home. But when 2 has gone, the blank is not where 1 wants it."""
    three_cells = {"disjoint_sizes": (6 * 5 * 4,)}
    assert estimate(("S12", "453"), **three_cells) == 3
    assert estimate(("412", "5S3"), **three_cells) == 5


def test_the_mirror_image_is_looked_up_too():
    groups_of_three = {"disjoint_sizes": (9 * 8 * 7 * 6,)}
    boards = [("321", "456", "78S"), ("723", "456", "18S")]  # Each is the other's image.
    mirrored = {estimate(rows, without=frozenset({"parity"}), **groups_of_three) for rows in boards}
    plain = {
        estimate(rows, without=frozenset({"parity", "board symmetry"}), **groups_of_three) for rows in boards
    }
    assert len(plain) == 2
    assert mirrored == {max(plain)}


def test_a_mirror_image_with_other_costs_is_not():
    task = compiled(HARDEST, TOKENS + "    cost t.number\n", disjoint_sizes=(9 * 8 * 7 * 6,))
    assert "symmetries" not in last_builder(task).description


def test_a_distance_too_great_for_a_byte_is_cut_short_and_is_no_dead_end():
    rules, rows = TOKENS + "    cost 19 + t.number\n", ("45S", "123")
    assert cheapest(compiled(rows, rules).problem) > 255
    assert estimate(rows, rules) == 255


def test_free_moves_are_followed_to_their_end():
    rules, rows = TOKENS + "    cost 1 if t.number == 3 else 0\n", ("45S", "123")
    assert estimate(rows, rules) == cheapest(compiled(rows, rules).problem)


def test_a_later_level_starts_from_the_largest_tables_that_are_ready():
    def candidates(rows):
        task = compiled(rows, disjoint_sizes=(600, 4000))
        return [builder.description[:15] for builder in task.candidates(DisjointPatternBuilder)]

    with sharing_tables({}):
        assert candidates(HARDEST) == ["groups of 2-2-2", "groups of 3-3-2"]
        assert candidates(("123", "456", "7S8")) == ["groups of 3-3-2"]


def test_the_14_15_puzzle_is_proved_unsolvable():
    problem = loads("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 15 14 0\n", domain="tiles")
    assert solve(problem, max_expanded=400_000).status == "unsolvable"
    assert solve(problem, max_expanded=400_000, without="parity").status == "gave-up"


@pytest.mark.parametrize(("directions", "unsolvable"), [(4, 12), (8, 0)])
def test_parity_refuses_just_the_boards_that_have_no_plan(directions, unsolvable):
    rules = f"""\
        domain sliding
        directions {directions}
        token tile(number: 1..3)
        legend
            "."
            "1".."3" tile number = digit
        action slide(t: tile, d: direction)
            move t d
        goal all t: tile: t.at == cell(t.number // 2, t.number % 2)
        """
    refused = 0
    for a, b, c, d in permutations("123."):
        problem = World(rules, native([a + b, c + d])).problem()
        *_, builder = Compiled(problem).candidates(DisjointPatternBuilder)
        assert ("parity" in builder.description) == (cheapest(problem) is None)
        refused += "parity" in builder.description
    assert refused == unsolvable


def test_parity_says_nothing_of_a_start_with_two_pebbles_on_one_cell():
    """No plan has such a state, as there is no plan. So the mutexes keep the beads apart, though the map does not."""
    rules = """\
        domain beads
        thing bead(home: cell)
            var at: cell
        action slide(b: bead, d: direction)
            require all other: bead: other.at != b.at + d
            move b d
        goal all b: bead: b.at == b.home
        """
    beads = [(0, 3), (0, 2), (1, 0)]
    text = "map\nsize 1, 4\n" + "".join(f"bead at = (0, {at}), home = (0, {home})\n" for at, home in beads)
    problem = World(rules, text).problem()
    assert cheapest(problem) is None
    *_, builder = Compiled(problem).candidates(DisjointPatternBuilder)
    assert "parity" not in builder.description
