import csv
import json
import textwrap

import pytest
from helpers.command_line import run, written
from helpers.manual import blocks
from helpers.support import ROOT

from planner.loading import load
from planner.maps.text import read_source
from planner.play.record import frames, parse_record

pytestmark = pytest.mark.slow  # Each game starts a process.
EXAMPLES = ROOT / "docs/examples/agents.py"
POND = "~~~~~~~~\n~> $~~~~\n~~~~~~~~\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "pond.txt", POND)
    written(tmp_path, "forest.txt", "S.|T\n....\n")
    return tmp_path


@pytest.fixture
def agent(folder):
    def write(body):
        head = "import gc, json, os, random, sys, time\nclass Mine:\n    def act(self, o):\n"
        written(folder, "mine.py", head + textwrap.indent(textwrap.dedent(body), " " * 8))
        return "mine.py:Mine"

    return write


def test_the_example_agents_win_with_hidden_walls_an_opponent_and_a_view():
    searcher, maze = f"{EXAMPLES}:BreadthFirst", ROOT / "domains/maze/dynamic"
    forest = run("play", "forest.txt", "--agent", searcher, "--json").json
    assert (forest["status"], forest["moves"][:2], forest["cost"]) == ("won", ["R", "R"], 7)
    assert run("play", f"{maze}.txt", "--opponent", f"{maze}.timetable", "--agent", searcher).code == 0
    assert run("play", "pond.txt", "--agent", f"{EXAMPLES}:WallFollower").out == "FFRRFF\n"


def test_a_view_is_turned_and_holds_nothing_else(agent, folder):
    mine = agent(
        "json.dump([sorted(vars(o)), o.view, o.cells[-2, 0], o.cells[0, 2], o.moves], open('o', 'w'))"
    )
    assert run("play", "pond.txt", "--agent", mine, "--json").json["status"] == "stuck"
    assert json.loads((folder / "o").read_text()) == [
        ["cells", "moves", "turn", "view"],
        [".~$~.", ".~ ~.", ".~^~.", ".~~~.", "....."],
        {"tile": "gold"},
        None,
        ["L", "R", "F", "C", "U", "B"],
    ]


def test_no_wall_reaches_the_agent_s_process_until_it_is_bumped_into(agent, folder):
    mine = agent("""
        maps = [item for item in gc.get_objects() if type(item).__name__ == "Map"]
        walls = sorted({n for map in maps for n, wall in enumerate(map.layers["wall"]) if wall})
        texts = [map.source.text for map in maps if map.source.text or map.grid]
        print(json.dumps([o.turn, walls, texts, o.revealed, "forest.txt" in str(sys.argv)]), file=open("o", "a"))
        return "R" if o.turn < 2 else None
    """)
    written(folder, "forest.txt", "S.|T\n.|..\n....\n")
    run("play", "forest.txt", "--agent", mine)
    told = list(map(json.loads, (folder / "o").read_text().splitlines()))
    assert told == [[0, [], [], [], False], [1, [], [], [], False], [2, [2], [], [[0, 2]], False]]


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        ("1 / 0", "the agent raised ZeroDivisionError: division by zero"),
        ("sys.exit(3)", "the agent raised SystemExit: 3"),
        ("os._exit(4)", "the agent's process ended: exit code 4"),
        ("return 'f'", "the agent returned 'f', which is not a move"),
    ],
)
def test_a_failing_agent_loses_and_its_game_is_kept(agent, failure, reason):
    mine = agent(f"if o.turn == 0:\n    print('thinking')\n    return 'F'\n{failure}")
    outcome = run("play", "pond.txt", "--agent", mine, "--record", "game.json", "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["moves"]) == (1, "lost", ["F"])
    assert outcome.json["reason"].startswith(reason)
    assert ('mine.py", line 7, in act' in outcome.err) == ("raised" in reason)
    assert len(frames(load("pond.txt"), parse_record(read_source("game.json")))) == 2


def test_a_bad_game_or_map_spoils_no_other(agent, folder):
    mine = agent("""
        while o.problem.columns == 3:
            time.sleep(1)
        assert o.problem.columns != 4
        return "R"
    """)
    for name, text in {"1": "S.T\n", "2": "S..T\n", "3": "S.?T\n", "10": "ST\n"}.items():
        written(folder, f"maps/{name}.txt", text)
    options = ("--domain", "forest", "--timeout", 2, "--csv", "marks.csv", "--json")
    outcome = run("play", "maps", "--agent", mine, *options)
    assert [(row["map"][5:], row["status"]) for row in outcome.rows] == [
        ("1.txt", "lost"),
        ("2.txt", "lost"),
        ("3.txt", "error"),
        ("10.txt", "won"),
    ]
    assert outcome.code == 2
    with open("marks.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["reason"] for row in rows[:2]] == [
        "the agent gave no move within 2 s",
        "the agent raised AssertionError",
    ]
    assert "?" in rows[2]["reason"]


def test_a_random_agent_repeats_its_game(agent):
    line = ("play", "pond.txt", "--agent", agent("return random.choice('LR')"), "--max-moves", 30)
    assert run(*line).out == run(*line, "--seed", 0).out != run(*line, "--seed", 1).out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class Mien: pass", "did you mean `Mien`"),
        ("class Mine: pass", "has no method `act`"),
        ("\nimport nothing_like_it", "No module named 'nothing_like_it' on line 2"),
        ("\nclass Mine(", "SyntaxError: '(' was never closed (mine.py, line 2)"),
    ],
)
def test_a_file_that_cannot_play_is_bad_input(folder, text, message):
    written(folder, "mine.py", text)
    outcome = run("play", "pond.txt", "forest.txt", "--agent", "mine.py:Mine")
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_the_manual_s_agent_reads_the_rules_names(folder):
    written(folder, "east.py", blocks("play.md", "python")[0])
    written(folder, "forest.txt", "S.|.\n...T\n")
    assert run("play", "forest.txt", "--agent", "east.py:Eastward").out == "RRRDRR\n"
