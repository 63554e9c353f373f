"""Code that tests 64 cells at once does what the interpreter does, one cell at a time."""

import os
from random import Random

import pytest
from helpers.machines import as_code, assert_agrees_on_a_walk, work_of_one_state
from helpers.random_boards import board_world
from helpers.search_support import Compiled
from helpers.worlds import World, native

from planner.machine.bytecode import OPCODES

SEEDS = range(24 * int(os.environ.get("PLANNER_EXAMPLES", "1")))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_random_rules_have_the_interpreters_successors(seed):
    world, random = board_world(seed, is_recursive=seed % 2), Random(seed)
    print(world)
    problem = world.problem()
    thresholds = {
        "most_board_work": random.choice((0, 10**6)),
        "least_work_in_core": random.choice((50, 10**6)),
        "short_arithmetic": random.choice((1, 5)),
        "fewest_guarded_loops": random.choice((0, 2)),
        "least_hoisted_parts": random.choice((1, 6)),
    }
    assert_agrees_on_a_walk(problem, as_code(problem, fewest_board_items=1, **thresholds), random)


def test_the_random_rules_bring_out_every_instruction_on_words():
    unused = set(OPCODES[OPCODES.index("defer") : OPCODES.index("set_bits") + 1])
    for seed in SEEDS:
        if unused:
            program = as_code(board_world(seed, is_recursive=seed % 2).problem()).task.bytecode
            unused -= {OPCODES[instruction[0]] for instruction in program.code}
    assert not unused


@pytest.mark.parametrize(
    "line",
    [
        "require (here.row * 3 + here.column - d.row) % 4 != n % 5",
        "require (7 // (here.row - n % 3) + here.column * d.row) % 3 != 0",  # Undefined on some rows.
        "require count(k: 0..2 where inside(here + k * d) and (here + k * d).row != n % 4) != 2",
        "require below(n % 9 - 2) != here.row",  # The argument leaves the parameter's range.
        "require count(c: ray(here, d) where (c.column + n) % 3 == 0) != 1",  # Its table is too large to make at once.
    ],
)
def test_remembered_results_are_the_interpreters(line):
    rules = f"""\
        domain clock
        var n: 0..4999 = 4900
        def below(m: 0..3) = count(k: 0..9 where k < m)
        action step(d: direction)
            move d
            n = (n + 7) % 5000
            {line}
        action wait
            n = (n + 1) % 5000
        goal n == 0
        """
    problem = World(rules, "map\nsize 6, 6\nstart = (2, 2)\n").problem()
    core = as_code(problem, most_arithmetic_cases=10**6)
    assert OPCODES.index("recall") in {instruction[0] for instruction in core.task.bytecode.code}
    assert_agrees_on_a_walk(problem, core, Random(0), steps=400)


SPREADING = """\
    domain spreading
    cell lit: bool
    legend
        "."
        "*" lit
    action spread(d: direction)
        for c: cell where not c.lit and (c - d).lit
            c.lit = true
    goal all c: cell: c.lit
    """


@pytest.mark.parametrize("width", [7, 8, 63, 64, 65, 129])
def test_a_loop_sees_what_it_has_written_for_later_cells(width):
    problem = World(SPREADING, ("." * (width // 2) + "*").ljust(width, ".") + "\n" + "." * width).problem()
    core = as_code(problem)
    lit = {
        core.task.labels[label]: len(core.translation.unpack(target).changes)
        for label, _, target in core.moves.successors(core.task.start)
    }
    assert list(lit.values()) == [0, width - width // 2 - 1, 1, 1]


FLOOD = """\
    domain flood
    cell wall, wet: bool
    legend
        "."
        "#" wall
        "@" start
    def joined(c: cell) = c == here or not c.wall and any d: direction: joined(c + d)
    action pour
        for c: cell where joined(c) together
            c.wet = true
    action dig(d: direction)
        move d
        here.wall = false
        for c: cell where joined(c)
            c.wet = not c.wet
    goal all c: cell: c.wall or joined(c)
    """


@pytest.mark.parametrize(("rows", "columns"), [(9, 8), (5, 63), (5, 64), (5, 65), (41, 7)])
def test_recursion_follows_a_winding_corridor_against_the_sweeps(rows, columns):
    walls = ["#" * (columns - 1) + ".", "." + "#" * (columns - 1)]
    grid = [walls[row // 2 % 2] if row % 2 else "." * columns for row in range(rows - 1)]
    problem = World(FLOOD, native([*grid, "@".ljust(columns, ".")])).problem()
    core = as_code(problem)
    _, _, poured = core.moves.successors(core.task.start)[0]
    assert len(core.translation.unpack(poured).changes) == rows * columns - "".join(grid).count("#")
    assert core.moves.goal.accepts(core.task.start)


def test_the_moves_from_one_state_share_a_recursion_only_until_they_write():
    problem = World(FLOOD, native([".#.#.", "#@#..", ".#.#."])).problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=12)


def test_a_chain_of_tail_calls_that_comes_round_is_false():
    rules = """\
        domain arrows
        cell arrow: direction?
        legend
            "."
            "^" arrow = north
            ">" arrow = east
            "v" arrow = south
            "<" arrow = west
            "@" start
        def escapes(c: cell) = c.arrow == none or escapes(c + c.arrow)
        action turn(c: cell)
            require escapes(c)
            c.arrow = right(c.arrow)
        goal escapes(cell(0, 0))
        """
    problem = World(rules, native([">>>>>v>", ">@^<<<^", "^<<<<<<"])).problem()
    for without in ([], ["tail calls"]):
        assert_agrees_on_a_walk(problem, as_code(problem, without=without), Random(0), steps=10)
    assert work_of_one_state(problem) < work_of_one_state(problem, ["tail calls"], most_shared_cases=0)


def test_bitboards_save_most_of_the_work():
    problem = World(SPREADING, "*".ljust(40, ".") + "\n" + ("." * 40 + "\n") * 39).problem()
    assert 10 * work_of_one_state(problem) < work_of_one_state(problem, ["bitboards"])


def test_a_failed_precondition_passes_over_the_moves_that_share_it():
    rules = """\
        domain cards
        var played[0..3]: bool = this != 2
        var score: 0..99
        legend
            "."
        action play(card: 0..3, stake: 0..49)
            require stake % 2 == 1 and score < stake
            require not played[card]
            score = stake
        goal score == 7
        """
    problem = World(rules, ".").problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))
    assert 3 * work_of_one_state(problem) < work_of_one_state(problem, ["preconditions"])


def test_a_later_refusal_passes_over_the_moves_that_share_its_arguments():
    rules = """\
        domain cards
        var left[0..3]: 0..9 = 9 if this == 2 else 0
        var score: 0..99
        legend
            "."
        action play(card: 0..3, stake: 0..49)
            left[card] -= 1
            score = stake
        goal score == 7
        """
    problem = World(rules, ".").problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=8)
    assert 2 * work_of_one_state(problem) < work_of_one_state(problem, ["preconditions"])


@pytest.mark.parametrize(
    "lines",
    [
        ["score = card", "cost stake - 1"],
        ["let high = stake > 0", "score = card", "require high"],
        ["score = stake", "require score > 0"],
        ["score = card", "require stake > 0", "if card == 1\n        lose"],
        ["if stake == 0\n        score = 3", "score += 1"],
    ],
)
def test_a_refusal_that_a_later_argument_has_caused_passes_over_no_move(lines):
    rules = 'domain cards\nvar score: 0..3\nlegend\n    "."\naction play(card: 0..2, stake: 0..2)\n'
    problem = World(rules + "".join(f"    {line}\n" for line in lines) + "goal score == 2\n", ".").problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))


@pytest.mark.parametrize("weight", ["2 // c.column", "(c + west).column"])
def test_a_sum_keeps_the_items_whose_value_is_undefined(weight):
    rules = f"""\
        domain lamps
        cell lit: bool
        legend
            "."
        action light(x: cell)
            x.lit = true
            cost sum(c: cell where c.lit, {weight})
        goal all c: cell: c.lit
        """
    problem = World(rules, ".....").problem()
    assert len(list(problem.interpreter.successors(problem.initial))) == 4
    for core in (as_code(problem), Compiled(problem)):
        assert_agrees_on_a_walk(problem, core, Random(0))


def test_a_jump_stays_settled_when_the_move_that_settles_it_is_dropped():
    rules = """\
        domain lamps
        cell lit: bool
        var seen: bool
        legend
            "."
            "*" lit
            "@" start
        action look(d: direction)
            here.lit = false
            let bright = (here + d).lit or seen
            if bright
                seen = true
        goal seen
        """
    problem = World(rules, "...\n.@*\n...").problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))


@pytest.mark.parametrize("second", ["(c + west).lit", "(c + south).lit", "c.lit"])
def test_a_field_that_only_has_to_be_defined_still_limits_what_follows(second):
    rules = f"""\
        domain lamps
        cell lit: bool
        legend
            "."
            "*" lit
            "@" start
        def either(a: bool, b: bool) = a or b
        action look
            cost count(c: cell where either((c + east).lit, {second}))
            here.lit = not here.lit
        goal here.lit
        """
    problem = World(rules, native([".*..*", ".@*..", "*...."])).problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))


PIPES = """\
    domain pipes
    cell turn: direction
    legend
        "^" ">" "v" "<" turn = arrow
    def opens(c: cell, d: direction) = d in (c.turn, opposite(c.turn)) or c.row == 0 and d == right(c.turn)
    def wet(c: cell) = c == cell(0, 0) or any d: direction: opens(c, d) and opens(c + d, opposite(d)) and wet(c + d)
    action spin(k: 0..1)
        for c: cell where c.column == 3 * k and wet(c) together
            c.turn = right(c.turn)
    goal wet(cell(rows - 1, columns - 1))
    """


@pytest.mark.parametrize("columns", [20, 64, 90])
def test_what_does_not_depend_on_the_set_is_worked_out_before_its_rounds(columns):
    problem = World(PIPES, native([">" * columns, "v" * columns, "<" * columns])).problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))
    assert 2 * work_of_one_state(problem) < work_of_one_state(problem, ["code motion"])
