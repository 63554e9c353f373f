"""Games whose moves depend on the map, with several movers and no agent."""

import pytest
from helpers.command_line import run, written

from planner.language.diagnostics import InputError
from planner.loading import load, loads
from planner.maps.text import read_source
from planner.play.agents.controls import controls_for
from planner.play.game import Game
from planner.play.record import frames, parse_record
from planner.play.sensors import Sensors

CARS = "....\nAAB.\n..B.\n....\n"
PUSHERS = """\
domain pushers
token crate
legend
    "."
    "@" start
    "c" crate
action step(d: direction) as U R D L
    move d
    if here.crate != none
        move here.crate d
goal any c: crate: c.at.column == columns - 1
game
    view 2
map
grid
    @c..
"""


def moves_for_keys(problem, keys):
    game, controls = Game(problem), controls_for(problem)

    def applies(label):
        return label in dict(problem.interpreter.successors(game.now.state))

    for key in keys:
        if label := controls.press(key, applies):
            game.play(label)
    return [frame.move for frame in game.frames[1:]], controls.help(applies)


@pytest.mark.parametrize(
    ("keys", "moves"),
    [("b↓↓↑", ["BD1", "BU1"]), ("\t↑\t→→", ["BU1"]), ("bd1\n", ["BD1"]), ("x\x7fBD\r", ["BD1"]), ("b\n", [])],
)
def test_a_piece_is_chosen_and_steered_or_its_move_is_typed(keys, moves):
    assert moves_for_keys(loads(CARS, domain="rushhour"), keys)[0] == moves


def test_tab_goes_round_what_can_move_and_the_prompt_lists_its_moves():
    problem = loads(".B..\n.B..\nAA..\n....\n", domain="rushhour")
    moves, help = moves_for_keys(problem, "\t→\t")
    assert (moves, help.splitlines()[1:]) == (["AR1"], ["moves: AR1 AL1", "> A"])
    assert moves_for_keys(problem, "\t→→\t↓")[0] == ["AR1", "AR1", "BD1"]


def test_a_cell_is_named_as_in_the_labels():
    assert moves_for_keys(loads("OO\nO.\n", domain="lightsout"), "a1\n")[0] == ["a1"]
    assert moves_for_keys(loads(".....\noo...\n.....\n", domain="pegs"), "a2→")[0] == ["a2-c2"]


def test_a_record_replays_with_its_wasted_turns(tmp_path):
    path, record = written(tmp_path, "cars.txt", CARS), tmp_path / "game.json"
    line = ("play", path, "--domain", "rushhour", "--agent", "human", "--record", record, "--json")
    fields = run(*line, stdin="AR1 bd1\nAR2").json
    assert (fields["status"], fields["moves"], fields["cost"]) == ("won", ["AR1", "BD1", "AR2"], 3)
    replay = frames(load(path, domain="rushhour"), parse_record(read_source(record)))
    assert [bool(frame.note) for frame in replay] == [False, True, False, False]


def test_a_view_shows_things_where_they_now_stand():
    game = Game(loads(PUSHERS))
    game.play("R")
    assert [at for at, seen in Sensors(game).view().appearances.items() if seen and seen.things] == [(0, 1)]


def test_a_view_needs_an_agent():
    rules = "domain lamps\ncell lit: bool\naction press(c: cell)\n    c.lit = true\ngoal all c: cell: c.lit\n"
    with pytest.raises(InputError, match="no agent to see it"):
        Game(loads(f"{rules}game\n    view 1\nmap\nsize 2, 2\n"))
