"""What `simultaneous` means, held to rules that spell out the turns."""

from random import Random

import pytest
from helpers.support import ROOT
from helpers.worlds import World, cheapest, native, scatter

from planner import InputError, loads, validate

SPELT_OUT = (ROOT / "domains" / "mapf" / "earlier.rules").read_text()
ROBOTS = """
domain robots
token robot(home: cell)
simultaneous robot
action step(r: robot, d: direction?) as (r, d)
    if d != none
        move r d
goal all r: robot: r.at == r.home
"""
TWO = "map\nsize 1, 4\nrobot at = (0, 0), home = (0, 2)\nrobot at = (0, 1), home = (0, 3)\n"


def time_steps_from(problem, state):
    """Each whole time step that applies, with its cost and the state after it."""
    steps = {(): (0, state)}
    for _ in problem.map.things["agent"]:
        steps = {
            (*labels, label): (cost + step.cost, step.state)
            for labels, (cost, before) in steps.items()
            for label, step in problem.interpreter.successors(before)
        }
    return steps


@pytest.mark.parametrize("seed", range(8))
def test_mapf_has_the_time_steps_and_the_goal_of_the_turns(seed):
    random = Random(seed)
    grid = native(scatter(random, 2, 4, "aAbBcC#"))
    problems = loads(grid, domain="mapf"), World(SPELT_OUT, grid).problem()
    states = [problem.initial for problem in problems]
    for _ in range(12):
        new, old = map(time_steps_from, problems, states)
        assert {labels: cost for labels, (cost, _) in new.items()} == {
            k: cost for k, (cost, _) in old.items()
        }
        labels = random.choice(sorted(new))
        states = [new[labels][1], old[labels][1]]
        assert problems[0].interpreter.is_goal(states[0]) == problems[1].interpreter.is_goal(states[1])


def test_one_token_may_follow_another():
    assert cheapest(World(ROBOTS, TWO).problem()) == 4


def test_other_pieces_are_kept_off_a_cell_that_one_has_left_and_another_entered():
    rules = f"{ROBOTS}token box\naction drop(r: robot, b: box)\n    move b to cell(0, 1)\n"
    problem = World(rules, f"{TWO}box at = (0, 3)\n").problem()
    assert "a robot is in the way" in validate(problem, "robot1R robot2R drop-robot1-box1").reason
    assert validate(problem, "robot1_ robot2R drop-robot1-box1").code == "goal-not-reached"


def test_its_words_remain_free_as_names():
    rules = ROBOTS.replace("simultaneous robot", "    var parked, simultaneous: bool\nsimultaneous robot")
    rules += "var turn: bool\naction park(r: robot)\n    r.simultaneous = true\n    turn = true\ngoal turn\n"
    assert cheapest(World(rules, TWO).problem()) == 5


def test_there_may_be_more_than_26():
    agents = "".join(f"agent number = {n + 1}, at = ({n}, 0)\ntarget[{n}, 1] = {n + 1}\n" for n in range(40))
    problem = loads(f"map mapf\nsize 40, 2\n{agents}")
    assert validate(problem, [f"agent{n + 1}R" for n in range(40)]).cost == 40


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("token robot", "piece robot", "always stands on one cell", 4),
        ("simultaneous robot", "simultaneous robots", "nothing is called `robots`", 4),
        ("goal", "action rest\ngoal", "does not say whose move it is", 8),
        ("move r d", "for b: robot\n            move b d", "moves only by its own move", 8),
        ("goal", "tick when true\ngoal", "already says when a time step ends", 8),
        ("goal", "simultaneous robot\ngoal", "declared twice", 8),
    ],
)
def test_mistakes(old, new, message, line):
    with pytest.raises(InputError, match=message) as caught:
        World(ROBOTS.replace(old, new), TWO).problem()
    assert caught.value.line == line


def test_two_things_may_not_start_on_one_cell():
    rules = ROBOTS.replace("token robot(home: cell)", "thing robot(home: cell)\n    var at: cell")
    with pytest.raises(InputError, match="another robot starts on this cell") as caught:
        World(rules, TWO.replace("(0, 1)", "(0, 0)")).problem()
    assert caught.value.line == 4
