"""The bundled puzzles and the examples with several movers, on the interpreter alone."""

import heapq
import re
from itertools import count

import pytest
from helpers.random_maps import PUZZLES
from helpers.support import CORPUS, ROOT, corpus_table
from helpers.worlds import cheapest

from planner import InputError, load, loads

EXAMPLES = ROOT / "docs" / "examples"
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


@pytest.mark.parametrize("name", PUZZLES)
def test_a_puzzle_is_short_and_its_example_loads(name):
    rules = re.split(
        r"^(?:style|generate)\b", (ROOT / "domains" / name / f"{name}.rules").read_text("utf-8"), flags=re.M
    )
    assert len(re.findall(r"^ *[^ #\n]", rules[0], re.M)) <= 35
    problem = load(ROOT / "domains" / name / "example.txt", domain=name)
    assert not problem.interpreter.is_goal(problem.initial) and any(
        problem.interpreter.successors(problem.initial)
    )


@pytest.mark.parametrize(
    ("name", "rows", "cost"),
    [
        ("rushhour", "AA.B ...B ....", 2),
        ("rushhour", "AAx. ....", None),
        ("rushhour", "AABooBooo", 2),
        ("klotski", "AA.. AAB. ....", 3),
        ("ricochet", "######### #a-*-b-.# #########", 1),
        ("ricochet", "####### #a-*-.# #######", None),
        ("atomix", "A..A#aa", 1),
        ("atomix", "BA.#ab", None),
        ("tiles", "12_ 453", 1),
        ("tiles", "21 3_", None),
        ("tiles", "12 34 _5", 1),
        ("tiles", "1234 5678 9A_B", 1),
        ("lightsout", "OO. O.. ...", 1),
        ("pegs", "oo...", 1),
        ("pegs", "#oo..", None),
        ("boulders", "@o.* X#.#", 7),
        ("boulders", "#o# #o# @:* X.#", None),
        ("chainpush", "@$*.", 1),
        ("chainpush", "@$*#.", None),
        ("vault", "@Ab#a@", 3),
        ("vault", "@Aa", None),
        ("mapf", "abAB", 4),
        ("mapf", "aBAb", None),
        ("mapf", "aA.B.b", 3),
    ],
)
def test_a_small_board(name, rows, cost):
    assert cheapest(loads(rows.replace(" ", "\n"), domain=name)) == cost


def test_agents_may_rotate_and_their_plan_reads_as_time_steps():
    agents = "".join(
        f"agent number = {n}, at = {cell}\n" for n, cell in enumerate([(0, 0), (0, 1), (1, 1), (1, 0)], 1)
    )
    problem = loads(f"map mapf\ngrid\n    DA\n    CB\n{agents}")
    assert cheapest(problem) == 4
    assert (
        loads("abA.B", domain="mapf").plan_text(["aR", "bR", "aR", "bR", "a=", "bR"]) == "aR bR\naR bR\na= bR"
    )


@pytest.mark.parametrize(
    ("name", "rows", "message", "place"),
    [
        ("rushhour", "AA.. .BB. .B..", "this car is bent", (2, 2)),
        ("rushhour", "AA..BB.B.", "this car is bent", (1, 5)),
        ("rushhour", "AA.. BB.. ..BB", "another car has this letter", (3, 3)),
        ("rushhour", "AA.. ...C", "at least two cells", (2, 4)),
        ("rushhour", "BB.. ....", "which car is the red one", (1, 1)),
        ("klotski", "B.AA ....", "2 by 2", (1, 3)),
        ("ricochet", "######### #a-*-b-b# #########", "another robot has this letter", (2, 8)),
        ("ricochet", "####### #a-a-*# #######", "a second robot `a`", (2, 4)),
        ("atomix", "A.B#ac", "needs more of this atom", (1, 6)),
        ("atomix", "A.BC#ab", "no room for so many", (1, 4)),
        ("atomix", "A.B", "draws no molecule", (1, 1)),
        ("tiles", "12_ 452", "another tile has this number", (2, 3)),
        ("tiles", "12_ 459", "too high", (2, 3)),
        ("vault", "@a.a", "another key has this letter", (1, 4)),
        ("mapf", "aA.b", "that letter's capital", (1, 4)),
        ("mapf", "aA.B", "has no agent", (1, 4)),
    ],
)
def test_a_wrong_board_is_refused_at_its_place(name, rows, message, place):
    with pytest.raises(InputError, match=message) as caught:
        loads(rows.replace(" ", "\n"), domain=name)
    assert (caught.value.line, caught.value.column) == place


def test_a_puzzle_is_never_guessed():
    assert loads("#####\n#@$.#\n#####\n").domain.name == "sokoban"
    with pytest.raises(InputError):
        loads("OO.\nO..\n...\n")


SMALL = {"atomix/small", "boulders/small", "chainpush/long", "lightsout/all3", "mapf/small", "pegs/cross"}
SMALL |= {"ricochet/small", "rushhour/small", "vault/tiny"}


@pytest.mark.slow
@pytest.mark.parametrize("row", corpus_table("puzzles/expected.tsv"), ids=lambda row: row["file"])
def test_a_map_of_the_corpus_loads_and_a_small_one_has_its_cost(row):
    problem = load(CORPUS / "puzzles" / row["file"], domain=row["file"].split("/")[0])
    assert (
        cheapest(problem) == int(row["cost"]) if row["file"].removesuffix(".txt") in SMALL else problem.moves
    )


# Three worlds that the language was not shaped for, each against a solver that knows only that world.


def dijkstra(start, successors, is_goal):
    order, done = count(), set()
    queue = [(0, next(order), start)]
    while queue:
        cost, _, state = heapq.heappop(queue)
        if is_goal(state):
            return cost
        if state not in done:
            done.add(state)
            for step, after in successors(state):
                heapq.heappush(queue, (cost + step, next(order), after))
    raise AssertionError("the example has no plan")


def grid_of(name):
    rows = [line[4:] for line in (EXAMPLES / "loops" / f"{name}.txt").read_text("utf-8").splitlines()[2:]]
    return {(row, column): mark for row, text in enumerate(rows) for column, mark in enumerate(text)}


def cells_with(grid, marks):
    return [cell for cell, mark in grid.items() if mark in marks]


def snake(grid):
    ground, (head,) = set(cells_with(grid, "#")), cells_with(grid, "S")

    def successors(state):
        for down, across in STEPS:
            body, fruit = state
            ahead = (body[0][0] + down, body[0][1] + across)
            if ahead in grid and ahead not in ground and ahead not in body:
                body, fruit = (ahead, *(body if ahead in fruit else body[:-1])), fruit - {ahead}
                while set(body) <= set(grid) and not {(r + 1, c) for r, c in body} & (ground | fruit):
                    body = tuple((r + 1, c) for r, c in body)
                if set(body) <= set(grid):
                    yield 1, (body, fruit)

    start = (head, (head[0], head[1] - 1)), frozenset(cells_with(grid, "f"))
    return dijkstra(start, successors, lambda state: grid[state[0][0]] == "X" and not state[1])


def amphipods(grid):
    floor, doors = set(cells_with(grid, ".ABCD")), {"A": 3, "B": 5, "C": 7, "D": 9}

    def successors(state):
        pods = dict(state)
        for origin, kind in state:
            steps, reached = {origin: 0}, [origin]
            for row, column in reached:
                for cell in {(row + down, column + across) for down, across in STEPS} & floor - {
                    *pods,
                    *steps,
                }:
                    steps[cell] = steps[row, column] + 1
                    reached.append(cell)
            pure = all(other == kind for (row, column), other in state if row > 1 and column == doors[kind])
            for row, column in reached[1:]:
                rests = row == 1 and origin[0] > 1 and (2, column) not in floor
                if rests or (row > 1 and column == doors[kind] and pure):
                    after = state - {(origin, kind)} | {((row, column), kind)}
                    yield steps[row, column] * 10 ** "ABCD".index(kind), after

    start = frozenset((cell, grid[cell]) for cell in cells_with(grid, "ABCD"))
    return dijkstra(
        start, successors, lambda state: all(r > 1 and c == doors[kind] for (r, c), kind in state)
    )


def carousel(grid):
    rows, columns = (last + 1 for last in max(grid))

    def successors(state):
        (row, column), turns = state
        for r, c in ((row + down, column + across) for down, across in STEPS):
            if (r, c) in grid and grid[r, (c - turns[r]) % columns] != "#":
                yield 1, ((r, c), turns)
        for r in range(rows):
            turned = tuple((turn + (at == r)) % columns for at, turn in enumerate(turns))
            yield 1, ((row, (column + (row == r)) % columns), turned)

    return dijkstra((*cells_with(grid, "S"), (0,) * rows), successors, lambda state: grid[state[0]] == "X")


@pytest.mark.slow
@pytest.mark.parametrize("solver", [snake, amphipods, carousel])
def test_an_example_costs_what_a_solver_of_its_own_finds(solver):
    assert cheapest(load(EXAMPLES / "loops" / f"{solver.__name__}.txt")) == solver(grid_of(solver.__name__))


def test_the_drawn_maze():
    assert cheapest(load(EXAMPLES / "hedges.txt")) == 14
