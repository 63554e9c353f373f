"""Playing and opening worlds with simultaneous movers."""

from planner.studio import jobs
from planner.studio.opening import open_world

RIGHT, PARK, WAIT = {"key": "ArrowRight"}, {"key": "="}, {"key": "_"}


def replies(path, *gestures):
    world, draft, _ = open_world(str(path))
    request = {"draft": draft._asdict(), "moves": [], "selected": None}
    for gesture in gestures:
        (reply,) = jobs.play(world, request | {"gesture": gesture})
        request |= {"moves": reply["moves"], "selected": reply["selected"]}
        yield reply


def test_play_goes_on_after_one_has_parked_and_shows_whose_turn_it_is(tmp_path):
    (path := tmp_path / "three.txt").write_text("map mapf\ngrid\n    aA..\n    b..B\n    cC..\n")
    gestures = [None, RIGHT, RIGHT, RIGHT, PARK, RIGHT, PARK, WAIT, RIGHT]
    first, *_, parked, waited, won = replies(path, *gestures)
    assert (first["turn"], first["selection"]) == ("Time step 1: agent a to move", (0,))
    assert (parked["turn"], parked["selection"]) == ("Time step 3: agent b to move", (6,))
    assert ("bR", True) in parked["buttons"] and all(label[0] == "b" for label, _ in parked["buttons"])
    assert waited["turn"] == "Time step 4: agent b to move"
    assert won["story"]["ending"]["reached"] and " ".join(won["moves"]) == "aR bR cR a= bR c= b_ bR"


def test_a_refused_move_names_both_agents(tmp_path):
    (path := tmp_path / "two.txt").write_text("map mapf\ngrid\n    baAB\n")
    *_, refused = replies(path, RIGHT, {"key": "ArrowLeft"})
    assert refused["refusal"]["text"] == "aL is refused: agent b and agent a swap the cells (0, 0) and (0, 1)"


def test_a_list_of_agents_opens_as_a_new_map(tmp_path):
    (course := tmp_path / "course.txt").write_text("2 3\n. . .\n. @ .\n1\n0 0 1 2\n")
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 3\nmap\n...\n.T.\n")
    (scenario := tmp_path / "a.scen").write_text("version 1\n0 a.map 3 2 0 0 2 1 3\n")
    for world, draft, _ in (open_world(str(course)), open_world(str(scenario), agents=1)):
        assert world.map_name.endswith("-agents.txt") and "    .#.\n" in draft.map
        assert next(jobs.answer(world, {"draft": draft._asdict()}))["verdict"]["headline"].endswith("cost 3")
