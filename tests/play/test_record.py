import json

import pytest
from helpers.play_support import ISLANDS, played, treasure

from planner.language.diagnostics import InputError, Source
from planner.loading import loads
from planner.play.game import Game
from planner.play.record import frames, parse_record, record_of


def reread(record, **changes):
    return parse_record(Source("game.json", json.dumps(json.loads(record.to_text()) | changes)))


def test_version_one_is_still_read():
    text = (
        '{"format": "planner-game", "version": 1, "domain": "maze", "map": "76929b21720edcc2", "status": "won",'
        ' "moves": ["E", "E", "E"], "cost": 3, "opponent": [[1, 1], [1, 2], [1, 2]], "replanned": []}'
    )
    replay = frames(loads("FE.H\n....\n", domain="maze"), parse_record(Source("game.json", text)))
    assert [(frame.state.here, frame.opponent) for frame in replay] == [(0, 1), (0, 5), (1, 6), (2, 6)]


@pytest.mark.parametrize(("labels", "status"), [("FCxLF", "stuck"), ("FFF", "lost"), ("", "stuck")])
def test_a_record_replays_to_the_same_frames(labels, status):
    problem = treasure(ISLANDS)
    game = played(problem, labels)
    record = reread(record_of(game))
    assert record.status == status
    assert frames(problem, record) == game.frames


def test_frames_list_each_cell_when_it_first_comes_into_view():
    game = played(treasure(ISLANDS), "FL")
    assert [len(frame.seen) for frame in game.frames] == [25, 5, 0]
    assert game.frames[1].seen == (5, 21, 37, 53, 69)


def test_another_map_is_refused():
    record = record_of(played(treasure(ISLANDS), "F"))
    with pytest.raises(InputError, match="recorded on another map"):
        frames(treasure(ISLANDS.replace("a", "k")), record)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": "other"}, "not a recorded game"),
        ({"version": 2}, "version 2"),
        ({"moves": "EE"}, "no valid `moves`"),
        ({"opponent": [[0]]}, "no valid `opponent`"),
        ({"opponent": []}, "differ in length"),
        ({"opponent": [[7, 7]]}, "does not replay"),
        ({"opponent": None}, "does not replay"),
        ({"status": "won"}, "does not replay"),
        ({"cost": 5}, "does not replay"),
    ],
)
def test_a_damaged_record_is_refused(changes, message):
    game = Game(loads("F..E.H\n", domain="maze"))
    game.play("E", 2)
    with pytest.raises(InputError, match=message):
        frames(game.problem, reread(record_of(game), **changes))


def test_broken_json_is_pointed_at():
    with pytest.raises(InputError) as caught:
        parse_record(Source("game.json", '{\n  "format": oops'))
    assert (caught.value.line, caught.value.column) == (2, 13)
