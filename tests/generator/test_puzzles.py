"""Maps with pieces, walls between cells, or no agent."""

import os

import pytest
from helpers.support import ROOT

import planner

# A size for each, and the least cost that its rules ask for there.
PUZZLES = {
    "rushhour": (6, 6, 6),
    "klotski": (4, 4, 10),
    "ricochet": (6, 6, 4),
    "atomix": (7, 7, 5),
    "tiles": (3, 3, 8),
    "lightsout": (3, 4, 3),
    "pegs": (5, 5, 8),
    "boulders": (6, 7, 9),
    "chainpush": (6, 7, 6),
    "vault": (7, 9, 8),
    "mapf": (4, 5, 6),
}


def text_of(domain, rows, cols, **options):
    return planner.generate(domain, rows=rows, cols=cols, **options).map.source.text


def grid_of(domain, rows, cols, **options):
    return planner.generate(domain, rows=rows, cols=cols, **options).map.grid.rows


def rules_file(folder, text):
    (folder / "world.rules").write_text(f"domain world\n{text}")
    return folder / "world.rules"


def optimum(text):
    return planner.solve(planner.loads(text)).cost


@pytest.mark.slow
@pytest.mark.parametrize("name", PUZZLES)
def test_maps_differ_name_their_rules_and_take_some_work(name):
    """Set PLANNER_MAPS for a longer run."""
    rows, cols, least = PUZZLES[name]
    count = int(os.environ.get("PLANNER_MAPS", 2))
    texts = {text_of(name, rows, cols, seed=seed) for seed in range(count)}
    assert len(texts) > count * 0.8
    for text in texts:
        problem = planner.loads(text)
        assert (problem.domain.name, problem.rows, problem.columns) == (name, rows, cols)
        assert planner.solve(problem).cost >= least


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size", "options"),
    [("tiles", 5, {}), ("lightsout", 9, {}), ("pegs", 7, {"counts": {"pegs": 18}})],
)
def test_playing_backwards_needs_no_search(monkeypatch, name, size, options):
    gave_up = planner.Result(status="gave-up", domain=name, limit="expanded")
    monkeypatch.setattr("planner.generator.attempts.search", lambda *_: gave_up)
    problem = planner.generate(name, rows=size, cols=size, **options)
    assert not problem.interpreter.is_goal(problem.initial)


def test_scrambled_tiles_have_the_parity_of_the_goal():
    for seed in range(4):
        tiles = "".join(grid_of("tiles", 3, 3, seed=seed, solvable=False)).replace("_", "")
        assert sorted(tiles) == list("12345678") != list(tiles)
        assert sum(a > b for n, a in enumerate(tiles) for b in tiles[n:]) % 2 == 0


@pytest.mark.slow
@pytest.mark.parametrize(("name", "low", "high"), [("rushhour", 7, 8), ("tiles", 5, 5), ("ricochet", 7, 8)])
def test_a_cost(name, low, high):
    assert low <= optimum(text_of(name, *PUZZLES[name][:2], cost=(low, high))) <= high


@pytest.mark.slow
def test_letters_and_walls_can_matter():
    heading, _, grid = text_of("vault", 7, 9, matters="doors").partition("grid")
    assert optimum(f"{heading}grid{grid.translate(str.maketrans('ABC', '...'))}") < optimum(
        f"{heading}grid{grid}"
    )
    problem = planner.generate("ricochet", rows=5, cols=5, matters="walls", counts={"walls": 6})
    open_board = planner.loads("\n".join(problem.map.grid.rows), domain="ricochet")
    assert sum(sum(problem.table(field)) for field in problem.domain.walls) == 6
    assert planner.solve(open_board).cost != planner.solve(problem).cost


def test_counts_are_exact():
    def letters(*arguments, **counts):
        return "".join(sorted(set("".join(grid_of(*arguments, counts=counts, solvable=False))) - set(".#")))

    assert letters("rushhour", 6, 6, cars=4) == "ABCDE"
    assert letters("mapf", 5, 5, agents=4) == "ABCDabcd"
    assert "".join(grid_of("pegs", 5, 5, counts={"pegs": 7}, solvable=False)).count("o") == 7


def test_a_maze_is_a_tree():
    rows = grid_of("vault", 9, 11, solvable=False)
    floor = {(r, c) for r, row in enumerate(rows) for c, character in enumerate(row) if character != "#"}
    joins = sum((r + 1, c) in floor for r, c in floor) + sum((r, c + 1) in floor for r, c in floor)
    assert (len(floor), joins) == (2 * 4 * 5 - 1, len(floor) - 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rushhour", "ricochet", "lightsout", "boulders", "vault", "mapf"])
def test_rules_with_no_block(tmp_path, name):
    rules = tmp_path / "bare.rules"
    rules.write_text((ROOT / f"domains/{name}/{name}.rules").read_text().partition("\ngenerate\n")[0])
    assert optimum(text_of(rules, 4, 4)) > 0


SHIFT = "action shift(b: slab, d: direction)\n    move b d\ngoal all b: slab: b.at.row == 0\n"


@pytest.mark.parametrize("legend", ["", 'legend\n    "."\n    "#" slab\n'])
def test_pieces_with_one_character_or_none_keep_their_shapes(tmp_path, legend):
    subject = '"#"' if legend else "slab"
    block = f'generate\n    {subject}: shapes "##/#.", count 3\n' + "    level: scramble 9\n" * (not legend)
    rules = rules_file(tmp_path, f"piece slab\n{legend}{SHIFT}{block}")
    for seed in range(4):
        slabs = planner.loads(text_of(rules, 6, 7, seed=seed, solvable=False)).map.things["slab"]
        assert [[cell - slab.cells[0] for cell in slab.cells] for slab in slabs] == [[0, 1, 7]] * 3


def test_a_scramble_moves_the_agent(tmp_path):
    world = 'place exit = cell(0, 0)\nlegend\n    "."\n    "S" start\n'
    world += "action step(d: direction)\n    move d\ngoal here == exit\n"
    rules = rules_file(tmp_path, f"{world}generate\n    start: at cell(0, 0)\n    level: scramble 3\n")
    assert grid_of(rules, 1, 6) == ["...S.."]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"#": shapes "ab"', "not shapes"),
        ('"#": through "."', "a later character"),
        ('"#": replace "#.", by "."', "do not fit"),
        ('"#": replace "#.?", by ".##"', "not in the legend"),
        ("walls: count 3", "walls"),
    ],
)
def test_a_mistake_in_the_block_is_shown_at_its_line(tmp_path, line, cause):
    rules = rules_file(tmp_path, f'piece slab\nlegend\n    "."\n    "#" slab\n{SHIFT}generate\n    {line}\n')
    with pytest.raises(planner.InputError, match=cause) as caught:
        text_of(rules, 4, 4)
    assert caught.value.line == 10


@pytest.mark.parametrize(
    ("name", "size", "counts", "cause"),
    [
        ("tiles", 7, {}, "only 35 characters"),
        ("tiles", 3, {"tiles": 4}, "size gives their number"),
        ("ricochet", 5, {"robots": 5}, "only 4 characters"),
        ("pegs", 2, {}, "no hole in its centre"),
    ],
)
def test_requests_that_cannot_be_met(name, size, counts, cause):
    with pytest.raises(planner.InputError, match=cause):
        text_of(name, size, size, counts=counts)
