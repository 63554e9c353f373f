"""Which move a key, a tap or a drag means, in worlds with one walker, several movers, or none."""

import pytest
from helpers.support import ROOT

from planner import InputError, load, loads
from planner.studio import jobs
from planner.studio.opening import open_world
from planner.studio.playing import Position, extended

UP, RIGHT, DOWN, LEFT = ({"key": f"Arrow{way}"} for way in ("Up", "Right", "Down", "Left"))


def example(domain):
    return load(ROOT / "domains" / domain / "example.txt", domain=domain)


def played(problem, *gestures):
    """The moves that were made, and why the last gesture was refused. Cells are given as (row, column)."""
    position, moves, refusal = Position(problem, problem.initial, None), [], None
    for gesture in gestures:
        if isinstance(gesture, tuple):
            gesture = {"tap": problem.cell_at(*gesture)}
        elif isinstance(gesture, list):
            gesture = {"drag": [problem.cell_at(*cell) for cell in gesture]}
        position = Position(problem, position.state, position.selected)
        options, position.selected = position.choose(gesture)
        chosen = next((option for option in options if option.applies), None)
        refusal = position.refusal(options) if options and not chosen else None
        if chosen:
            moves, position = extended(problem, moves, chosen), position.after(chosen)
    return " ".join(moves), refusal


@pytest.mark.parametrize(
    ("domain", "gestures", "moves"),
    [
        ("forest", [UP, (5, 0), (0, 0), [(3, 3), (3, 8)], {"key": "l"}], "U U U R L"),
        ("sokoban", [UP, UP, RIGHT, {"key": "l"}], "u u R l"),
        ("treasure", [UP, RIGHT, RIGHT, LEFT, LEFT, LEFT], "F R F L L F"),
        ("rushhour", [[(4, 2), (4, 2)], [(3, 3), (3, 0)]], "FL2"),
        ("rushhour", [(3, 4), (3, 2)], "FL1"),
        ("rushhour", [{"key": "f"}, LEFT, LEFT], "FL2"),
        ("ricochet", [(4, 1), (1, 1), [(1, 5), (2, 5)]], "cU bD"),
        ("pegs", [(1, 2), (1, 4), [(3, 2), (3, 0)]], "c2-e2 c4-a4"),
        ("lightsout", [(0, 1), DOWN, {"key": "Enter"}], "b1 b2"),
        ("tiles", [RIGHT, DOWN, (1, 0)], "8R 2D 7R"),
        ("mapf", [RIGHT, LEFT, (3, 4)], "aR bL cL"),
        ("vault", [{"key": "]"}, LEFT, {"key": "]"}, RIGHT], "@1L @2R"),
    ],
)
def test_gestures_become_moves(domain, gestures, moves):
    assert played(example(domain), *gestures) == (moves, None)


def test_a_refusal_gives_the_rules_own_reason_and_the_place():
    _, refusal = played(loads("S|T\n", domain="forest"), RIGHT)
    assert refusal == {"text": "R is refused: a wall is in the way", "point": (1.5, 0.5)}
    _, refusal = played(example("rushhour"), [(3, 3), (4, 3)])
    assert refusal["text"] == "FD1 is refused: a car keeps to its lane"
    _, refusal = played(loads(">~$\n", domain="treasure"), RIGHT)
    assert refusal["text"].startswith("F would lose")


@pytest.mark.parametrize("domain", ["sokoban", "treasure", "rushhour", "pegs", "lightsout", "mapf"])
def test_every_move_that_applies_has_a_button(domain):
    problem = example(domain)
    buttons = Position(problem, problem.initial, None).offer()["buttons"]
    assert [label for label, applies in buttons if applies] == [
        label for label, _ in problem.interpreter.successors(problem.initial)
    ]


@pytest.mark.parametrize(
    ("moves", "headline", "hint"),
    [
        ("", "On an optimal path", "R"),
        ("du", "2 more than optimal", "R"),
        ("R", "Solved optimally", None),
        ("duR", "Solved, 2 more than optimal", None),
        ("drruL", "Dead end", None),
    ],
)
def test_the_player_is_told_how_it_stands(tmp_path, moves, headline, hint):
    (tmp_path / "level.txt").write_text("######\n#@$. #\n#    #\n######\n")
    world, draft, _ = open_world(str(tmp_path / "level.txt"))
    (advice,) = jobs.advise(world, {"draft": draft._asdict(), "moves": list(moves), "least": None})
    assert (advice["verdict"]["headline"], advice["hint"].get("label")) == (headline, hint)


def test_the_page_cannot_name_a_file_to_run_but_the_command_line_can(tmp_path):
    (tmp_path / "map.txt").write_text("S.T\n")
    (tmp_path / "mine.py").write_text("def h(state):\n    return 7\n")
    world, draft, _ = open_world(str(tmp_path / "map.txt"))
    request = {"draft": draft._asdict(), "search": "astar", "heuristic": f"{tmp_path / 'mine.py'}:h"}
    with pytest.raises(InputError, match="cannot run a Python file"):
        list(jobs.watch(world, request))
    *_, shown = jobs.watch(world._replace(heuristic=request["heuristic"]), request)
    assert shown["story"]["search"]["nodes"]["h"][0] == 7
