import pytest

from planner.generator import generate
from planner.loading import load, loads
from planner.play.agents import make_agent
from planner.play.game import Game
from planner.play.loop import play
from planner.play.opponents import make_opponent

# Through the gap takes 6 moves, and round the wall 11.
GAP = """\
.........
....#....
....#....
....#....
....#....
....#....
F...E..H.
#########
"""


def game_of(problem, agent=None, opponent="still", seed=0, **options):
    moving = make_opponent(problem, str(opponent), seed)
    return play(Game(problem, 500), make_agent(problem, agent, **options), moving)


def maze(text):
    return loads(text, domain="maze")


@pytest.fixture
def timetable(tmp_path):
    def write(text):
        (tmp_path / "timetable").write_text(text)
        return tmp_path / "timetable"

    return write


@pytest.fixture
def dynamic(corpus):
    return load(corpus / "maze/maze_16x16h_dynamic.xml")


def test_the_default_agent_plays_the_best_game_against_the_blocker(corpus, dynamic):
    record = game_of(dynamic, opponent=corpus / "maze/blocker.timetable")
    assert (record.status, len(record.moves)) == ("won", 40)


def test_the_default_agent_gives_up_on_a_blocker_that_stays(dynamic, timetable):
    record = game_of(dynamic, opponent=timetable("2 12 9"))
    assert record.status == "won"
    assert len(record.moves) <= 96


def test_danger_replans_on_the_published_turns(corpus, dynamic):
    record = game_of(dynamic, "danger", corpus / "maze/blocker.timetable")
    assert (record.status, record.replanned) == ("won", [7, 11, 40, 44])
    assert len(record.moves) <= 80


def test_a_short_wait_beats_the_detour(timetable):
    leaves = timetable("4 0 8")
    patient, always = (game_of(maze(GAP), agent, leaves) for agent in ("patient", "always"))
    assert "wait" in patient.moves
    assert len(patient.moves) == 8 < len(always.moves)


@pytest.mark.parametrize("leaves", range(0, 24, 3))
def test_patience_costs_at_most_twice_what_foresight_would(timetable, leaves):
    record = game_of(maze(GAP), opponent=timetable(f"{leaves} 0 8"))
    assert record.status == "won"
    assert len(record.moves) <= 2 * min(11, max(6, leaves + 4))


def test_always_replans_every_turn():
    record = game_of(maze(GAP), "always")
    assert (len(record.moves), record.replanned) == (11, list(range(1, 11)))


def test_always_arrives_where_moves_cost_nothing():
    rules = "domain free\nplace exit\naction step(d: direction)\n    move d\n    cost 0\n"
    rules += "    require here != cell(0, 0)\ngoal here == exit\n"
    assert game_of(loads(f"{rules}map\nsize 3, 3\nstart = 1, 0\nexit = 0, 2\n"), "always").status == "won"


@pytest.mark.parametrize(
    ("constants", "replanned"),
    [({}, [2, 6]), ({"cooldown": 2}, [2, 4]), ({"radius": 1}, [4, 8]), ({"lookahead": 2}, [3, 7])],
)
def test_the_constants_of_danger(constants, replanned):
    problem = maze("F.........H\n#####E#####\n")
    agent = make_agent(problem, "danger", **constants)
    assert play(Game(problem), agent, lambda *_: 5).replanned == replanned  # It steps into the corridor.


@pytest.mark.parametrize("agent", ["patient", "danger", "always"])
def test_the_only_way_is_waited_for_but_not_for_ever(agent, timetable):
    corridor = maze("F..E.......\n######H####\n")
    assert game_of(corridor, agent, timetable("30 0 10")).status == "won"
    assert game_of(corridor, agent).status == "stuck"


@pytest.mark.parametrize("agent", ["patient", "danger", "always"])
def test_a_walled_off_goal_is_given_up_at_once(agent):
    record = game_of(maze("F.#..H\nE.#...\n"), agent, "random")
    assert (record.status, record.moves) == ("stuck", [])


def test_a_chaser_is_lured_out_of_a_corridor():
    assert game_of(maze("...########\nF.......E.H\n...########\n"), opponent="chase").status == "won"


@pytest.mark.parametrize("opponent", ["still", "random", "chase"])
def test_the_default_agent_never_walks_into_the_opponent(opponent):
    for seed in range(8):
        problem = generate("maze", rows=12, cols=12, seed=seed)
        game = Game(problem, 500)
        play(game, make_agent(problem), make_opponent(problem, opponent, seed))
        assert [frame.note for frame in game.frames if frame.note] == []
        assert game.status == "won"
