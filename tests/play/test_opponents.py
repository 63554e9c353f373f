import pytest
from helpers.support import corpus_table

from planner.language.diagnostics import InputError, Source
from planner.loading import load, loads
from planner.play.game import Game
from planner.play.opponents import make_opponent
from planner.play.timetables import read_timetable

YARD = "F.....\n..##..\n..##.E\nH.....\n"


def maze(text):
    return loads(text, domain="maze")


def cells(problem, opponent, labels):
    """Where the agent and the opponent stand before the first turn and after each."""
    game = Game(problem)
    for label in labels:
        game.play(label, opponent(game.turn, game.now.opponent, game.now.state.here))
    return [(divmod(f.state.here, problem.columns), divmod(f.opponent, problem.columns)) for f in game.frames]


@pytest.mark.parametrize("name", ["bump", "idle", "long-way", "wait-at-gap"])
def test_the_timetable_reproduces_the_recorded_games(corpus, name):
    problem = load(corpus / "maze/maze_16x16h_dynamic.xml")
    rows = corpus_table(f"maze/trace-{name}.tsv")
    opponent = make_opponent(problem, str(corpus / "maze/blocker.timetable"))
    assert cells(problem, opponent, [row["move"] for row in rows[:-1]]) == [
        ((int(row["row"]), int(row["column"])), (int(row["enemy_row"]), int(row["enemy_column"])))
        for row in rows
    ]


def test_a_timetable_takes_effect_on_its_turn(tmp_path):
    (tmp_path / "times").write_text("# turn row column\n1 0 5\n\n4, 2, 2  # a tree: it stays\n")
    problem = maze(YARD)
    walk = cells(problem, make_opponent(problem, str(tmp_path / "times")), ["wait"] * 6)
    assert [enemy for _, enemy in walk] == [(2, 5), (2, 5), (1, 5), (0, 5), (0, 5), (0, 5), (0, 5)]


def test_the_chaser_comes_alongside_and_stops():
    problem = maze(YARD)
    walk = cells(problem, make_opponent(problem, "chase"), ["wait"] * 7)
    assert [enemy for _, enemy in walk][3:] == [(0, 2), (0, 1), (0, 1), (0, 1), (0, 1)]


def test_the_random_opponent_is_seeded_and_keeps_to_open_ground():
    problem = maze(YARD)
    first, again, other = (
        [enemy for _, enemy in cells(problem, make_opponent(problem, "random", seed), ["wait"] * 600)]
        for seed in (1, 1, 2)
    )
    assert first == again != other
    lines = YARD.split()
    assert set(first) == {
        (r, c) for r, line in enumerate(lines) for c, mark in enumerate(line) if mark in ".E"
    }


def test_a_cell_about_to_be_left_is_still_occupied():
    game = Game(maze("FE...H\n"))
    game.play("E", 2)
    assert (game.now.state.here, game.now.opponent, game.now.note) == (0, 2, "the enemy is in the way")


def test_the_agent_moves_first():
    game = Game(maze("F.E..H\n"))
    game.play("E", 1)
    assert (game.now.state.here, game.now.opponent) == (1, 2)


@pytest.mark.parametrize(
    ("text", "message", "place"),
    [
        ("1 2\n", "expected 3 numbers, not 2", (1, 3)),
        ("1 2 3 4 5\n", "expected 3 numbers, not 5", (1, 7)),
        ("# x\n1 two 3\n", "expected a whole number", (2, 3)),
        ("1 -2 3\n", "expected a whole number", (1, 3)),
        ("1 4 0\n", "this cell is off the map", (1, 3)),
        ("#REF!,0,1\n", "expected a whole number", (1, 1)),
        ("5 0 1\n5 0 2\n", "the turns must increase", (2, 1)),
    ],
)
def test_a_bad_timetable_is_pointed_at(tmp_path, text, message, place):
    (tmp_path / "times").write_text(text)
    with pytest.raises(InputError, match=message) as caught:
        make_opponent(maze(YARD), str(tmp_path / "times"))
    assert (caught.value.line, caught.value.column) == place


def test_an_opponent_needs_rules_a_map_and_a_name():
    with pytest.raises(InputError, match="did you mean `chase`"):
        make_opponent(maze(YARD), "chace")
    with pytest.raises(InputError, match="the map has no `enemy`"):
        make_opponent(maze("F..H\n"), "chase")
    with pytest.raises(InputError, match="forest have no opponent"):
        make_opponent(loads("S.T\n", domain="forest"), "random")


@pytest.mark.parametrize(
    "text", ["0 1 2\n5 0 3\n", "turn,row,column\n0,1,2\n5,0,3\n", '"Turn";"x";"y"\n0;2;1\n5.0;3;0\n']
)
def test_a_timetable_may_have_a_header_that_orders_its_columns(text):
    problem = loads("F..E\n...H\n", domain="maze")
    assert read_timetable(Source("timetable", text), problem) == ([0, 5], [6, 3])


def test_a_header_that_leaves_the_columns_in_doubt_is_refused():
    with pytest.raises(InputError, match="header") as caught:
        read_timetable(Source("timetable", "turn,a,b\n0,1,2\n"), loads("F..E\n...H\n", domain="maze"))
    assert (caught.value.line, caught.value.column) == (1, 6)
