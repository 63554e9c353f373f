"""Board symmetries and the token perimeter, forced on, against exact costs on small shaped worlds."""

from random import Random

import pytest
from helpers.crate_worlds import COVERED, PULL, crates
from helpers.search_support import Compiled
from helpers.worlds import World, cheapest, native

from planner.control.budget import finish
from planner.search.algorithms._best_first import BestFirst
from planner.search.heuristics.perimeter import PerimeterBuilder
from planner.search.schedule.reductions import SymmetryBuilder

VAULT = """
action vault(d: direction)
    require (here + d).crate
    move d
    move d
    require not here.wall and not here.crate
"""
VARIANTS = {
    "plain": {},
    "free walking": {"walk": "    cost 0"},
    "free pushing": {"push": "    cost 0"},
    "mud": {"walk": "    if here.mud\n        cost 3"},
    "a wind": {"walk": "    if d == east\n        cost 2"},
    "pulling": {"push": PULL + "    cost 3"},
    "vaulting": {"push": VAULT},
    "a heading": {
        "declarations": "var facing: direction = north",
        "walk": "    facing = d",
        "push": "    require facing == d",
    },
    "going home": {"goal": f"({COVERED}) and here == start"},
    "any spots": {"goal": "all c: cell where c.crate: c.spot"},
}
PEGS = """
domain pegs
cell peg: bool
legend
    "."
    "o" peg
action jump(c: cell, d: direction)
    require c.peg and (c + d).peg and not (c + d + d).peg
    c.peg = false
    (c + d).peg = false
    (c + d + d).peg = true
goal count(c: cell where c.peg) <= 2
"""
TWINS = """
domain twins
cell spot: bool
thing robot(origin: cell)
    var at: cell = origin
legend
    "."
    "x" spot
    "r" robot
action step(r: robot, d: direction)
    require inside(r.at + d)
    r.at = r.at + d
goal all r: robot: r.at.spot
"""
SHUFFLE = """
domain shuffle
cell spot, coin: bool
legend
    "."
    "x" spot
    "c" coin
action slide(c: cell, d: direction)
    require c.coin and inside(c + d) and not (c + d).coin
    c.coin = false
    (c + d).coin = true
goal all c: cell where c.spot: c.coin
"""
CROSS = ("--x--", "--c--", "--S--", "--c--", "--x--")


def mirrored_rows(random):
    """Walls, mud and spots are symmetric about some axis or the centre. The crates and the start need not be."""
    rows, columns = random.choice([(4, 4), (4, 4), (3, 6)])
    images = [lambda r, c: (r, columns - 1 - c), lambda r, c: (rows - 1 - r, columns - 1 - c)]
    image = random.choice(images + [lambda r, c: (c, r)] * (rows == columns))
    free = [(r, c) for r in range(rows) for c in range(columns)]
    random.shuffle(free)
    marks = {}
    for mark in random.choice(["x~", "x#~", "xx~"]):
        cell = next(cell for cell in free if cell not in marks)
        marks[cell] = marks[image(*cell)] = mark
    inner = [(r, c) for r, c in free if 0 < r < rows - 1 and 0 < c < columns - 1 and marks.get((r, c)) != "#"]
    for cell in inner[: min(3, max(2, list(marks.values()).count("x")))]:
        marks[cell] = "*" if marks.get(cell) == "x" else "c"
    marks[next(cell for cell in free if cell not in marks)] = "S"
    return ["".join(marks.get((r, c), "-") for c in range(columns)) for r in range(rows)]


def forced_symmetries(compiled):
    builder = SymmetryBuilder(compiled.resources)
    builder.config = compiled.config._replace(worthwhile_symmetry=1)
    finish(builder.steps())
    return builder


def perimeters(compiled):
    compiled.configure(perimeter_step=1)
    yield from compiled.candidates(PerimeterBuilder, work=10**8)


def costs_to_goal(compiled):
    """For a sample of the reachable states."""
    states, seen = [compiled.task.start], {compiled.task.start}
    for state in states:
        for _, _, following in compiled.moves.successors(state):
            if following not in seen:
                seen.add(following)
                states.append(following)
    costs = {}
    for state in states[:: 1 + len(states) // 60]:
        search = BestFirst(compiled.moves, None, state)
        search.advance(10**9, 10**12)
        costs[state] = search.node(search.found)[0] if search.found >= 0 else None
    return costs


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
def test_no_estimate_is_too_high_and_no_best_plan_is_lost(variant):
    random, ran = Random(variant), set()
    for _ in range(8):
        world = crates(mirrored_rows(random), **VARIANTS[variant])
        compiled = Compiled(world.problem())
        best, costs = compiled.astar().cost, costs_to_goal(compiled)
        symmetries = forced_symmetries(compiled).symmetries
        assert compiled.astar(symmetries=symmetries).cost == best, world
        for builder in perimeters(compiled):
            estimates = {state: builder.heuristic.at(state) for state in costs}
            for state, cost in costs.items():
                assert cost is None or (estimates[state] is not None and estimates[state] <= cost), world
            walks = builder.macro_moves and builder.macro_moves.successors
            assert compiled.astar(builder.heuristic, walks, symmetries).cost == best, world
            if best is not None and any(estimate != 0 for estimate in estimates.values()):
                ran |= (
                    {"perimeter", "mirrored perimeter"}
                    if "reflections" in builder.description
                    else {"perimeter"}
                )
        ran |= {"symmetries"} if symmetries else set()
    assert ran >= (
        {"perimeter"} if variant in ("a wind", "going home") else {"symmetries", "mirrored perimeter"}
    )


@pytest.mark.parametrize(
    ("world", "cost", "images"),
    [
        pytest.param(crates(CROSS), 3, 4, id="a cross"),
        pytest.param(World(SHUFFLE, native(["cc.", "...", "x.x"])), 5, 2, id="no mover"),
        pytest.param(
            crates(["-x" + "-" * 33 + "cSc" + "-" * 33 + "x-"]),
            102,
            2,
            id="more sites than a word has bits",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_finished_perimeter_knows_the_whole_cost(world, cost, images):
    compiled = Compiled(world.problem())
    *_, builder = perimeters(compiled)
    assert builder.heuristic.at(compiled.task.start) == cheapest(world.problem()) == cost
    assert f"up to {images} rotations and reflections" in builder.description


@pytest.mark.parametrize(
    ("world", "order"),
    [
        (crates(CROSS), 4),
        (crates(("--x--", "--c--", "xcScx", "--c--", "--x--")), 8),
        (crates(("x-c-S-c-x",)), 2),
        (crates(CROSS, **VARIANTS["a heading"]), 4),
        (crates(CROSS, **VARIANTS["a wind"]), 2),
        (crates(("~-x--", *CROSS[1:]), **VARIANTS["mud"]), 1),
        (crates(CROSS, goal=f"({COVERED}) and here == cell(2, 0)"), 2),
        (crates(CROSS, goal="cell(0, 2).crate or (cell(2, 0).crate and cell(4, 4).crate)"), 1),
    ],
)
def test_only_what_keeps_the_moves_their_costs_and_the_goal_is_a_symmetry(world, order):
    assert len(finish(Compiled(world.problem()).resources.board_symmetries())) + 1 == order


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (World(PEGS, native([".oo.", "oooo", "oooo", ".oo."])), "8 rotations"),
        (
            World(TWINS, native(["..x..", ".....", "r...r", ".....", "..x.."])),
            "interchangeable: 2 of at; 4 rotations",
        ),
        (crates(CROSS, **VARIANTS["a heading"]), "4 rotations"),
    ],
)
def test_symmetries_save_work_and_keep_the_cost(world, words):
    compiled = Compiled(world.problem())
    builder = forced_symmetries(compiled)
    plain, reduced = compiled.astar(), compiled.astar(symmetries=builder.symmetries)
    assert words in builder.description
    assert reduced.cost == plain.cost
    assert reduced.expanded < plain.expanded


def test_symmetries_that_the_search_would_never_meet_are_not_used():
    compiled = Compiled(crates(("x--c-c-S----x",)).problem())
    builder = SymmetryBuilder(compiled.resources)
    finish(builder.steps())
    assert builder.symmetries is None
    assert forced_symmetries(compiled).symmetries
