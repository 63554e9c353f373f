import os

import pytest
from helpers.command_line import LEVELS, run, written

from planner.loading import load
from planner.maps.text import read_source
from planner.play.agents.patient import Patient
from planner.play.game import Game
from planner.play.record import frames, parse_record, record_of
from planner.system.limits import LimitReached


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "forest.txt", "S...T\n")
    return tmp_path


def stop_on_turn(monkeypatch, turn, stop):
    act = Patient.act

    def act_or_stop(self, observation):
        if self.turn + 1 == turn:
            raise stop
        return act(self, observation)

    monkeypatch.setattr(Patient, "act", act_or_stop)


def recorded_moves():
    return [frame.move for frame in frames(load("forest.txt"), parse_record(read_source("game.json")))[1:]]


@pytest.mark.parametrize("path", [".", "forest.txt/game.json"])
@pytest.mark.parametrize("command", [["play"], ["serve", "--port", "0", "--timeout", "1"]])
def test_an_unwritable_record_is_found_before_the_game(monkeypatch, command, path):
    stop_on_turn(monkeypatch, 0, AssertionError("the game began"))
    outcome = run(*command, "forest.txt", "--record", path)
    assert (outcome.code, "cannot write the file" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("stop", "code", "status"), [(KeyboardInterrupt(), 130, "error"), (LimitReached("time"), 3, "gave-up")]
)
def test_a_game_that_is_cut_short_keeps_its_moves(monkeypatch, stop, code, status):
    stop_on_turn(monkeypatch, 2, stop)
    outcome = run("play", "forest.txt", "--record", "game.json", "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["moves"]) == (code, status, ["R", "R"])
    assert recorded_moves() == ["R", "R"]
    assert run("play", "forest.txt")[:2] == (code, "RR\n")


def test_a_game_that_never_began_leaves_the_old_record(monkeypatch):
    run("play", "forest.txt", "--record", "game.json")
    stop_on_turn(monkeypatch, 0, KeyboardInterrupt())
    assert run("play", "forest.txt", "--record", "game.json").code == 130
    assert recorded_moves() == ["R"] * 4


def test_a_mistyped_move_keeps_those_before_it():
    assert run("play", "forest.txt", "--agent", "human", "--record", "game.json", stdin="RRX").code == 2
    assert recorded_moves() == ["R", "R"]


def test_a_turn_that_is_interrupted_leaves_no_ending(monkeypatch):
    game = Game(load("forest.txt"), limit=1)
    monkeypatch.setattr(Game, "_look", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.play("R")
    assert (record_of(game).status, game.turn) == ("stuck", 0)


def test_each_level_of_a_collection_gets_a_row(folder):
    written(folder, "levels.txt", LEVELS)
    outcome = run("play", "levels.txt", "--json")
    assert [(row["level"], row["status"]) for row in outcome.rows] == [(1, "won"), (2, "won"), (3, "stuck")]
    assert (outcome.code, outcome.err) == (1, "3 games: 2 won, 1 stuck\n")


def test_a_limit_ends_one_game_and_ctrl_c_all_of_them(folder, monkeypatch):
    written(folder, "short.txt", "ST\n")
    line = ("play", "forest.txt", "short.txt", "--json", "--csv", "rows.csv")
    stop_on_turn(monkeypatch, 2, LimitReached("time"))
    assert [row["status"] for row in run(*line).rows] == ["gave-up", "won"]
    stop_on_turn(monkeypatch, 1, KeyboardInterrupt())
    outcome = run(*line)
    assert (outcome.code, [row["moves"] for row in outcome.rows]) == (130, [["R"]])
    assert "interrupted" in (folder / "rows.csv").read_text()


def test_the_spreadsheet_may_lie_among_the_maps_but_not_replace_one(folder):
    assert [run("play", ".", "--csv", "rows.csv").code for _ in range(2)] == [0, 0]
    assert run("play", ".", "--csv", "forest.txt").code == 2
    assert os.path.getsize("forest.txt") == 6
