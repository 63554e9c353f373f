"""The six worlds of `examples/worlds`, in every part of the product."""

from random import Random

import pytest
from helpers.pddl_support import assert_same_as_interpreter
from helpers.support import ROOT, corpus_table
from helpers.worlds import cheapest

from planner import load, solve
from planner.cli import main
from planner.model.interpreter import Step
from planner.studio.playing import Position

WORLDS = ROOT / "examples" / "worlds"
COSTS = {"floodit": 4, "laser": 2, "snakebird": 6, "jelly": 3, "sausage": 6, "hexoban": 8}
each_world = pytest.mark.parametrize("name", COSTS)


def example(name, map=None):
    return load(map or WORLDS / f"{name}.txt", domain=WORLDS / f"{name}.rules")


@each_world
def test_it_is_short_and_every_back_end_agrees(name):
    assert len((WORLDS / f"{name}.rules").read_text("utf-8").splitlines()) <= 35
    problem = example(name)
    result = solve(problem)
    assert result.cost == cheapest(problem) == COSTS[name]
    before_the_win = problem.interpreter.replay(result.moves[:-1]).state
    assert_same_as_interpreter(problem, [before_the_win], with_library=False)


@pytest.mark.parametrize(
    ("name", "rows"), [("floodit", "22\n22\n"), ("laser", "#####\n>.o.#\n#@..#\n#####\n")]
)
def test_a_map_that_starts_won_costs_nothing(name, rows, tmp_path):
    (tmp_path / "won.txt").write_text(rows)
    assert solve(example(name, tmp_path / "won.txt")).cost == 0


@each_world
def test_the_environment_steps_as_the_interpreter_does(name):
    gymnasium = pytest.importorskip("gymnasium")
    import planner.gym  # noqa: F401

    problem, random = example(name), Random(0)
    env = gymnasium.make("planner/Grid-v0", problem=problem, render_mode="rgb_array").unwrapped
    env.reset(seed=0)
    seen = {env.state}
    for _ in range(60):
        before = env.state
        steps = [step.state for _, step in problem.interpreter.successors(before)]
        *_, has_ended, _, _ = env.step(random.randrange(env.action_space.n))
        assert env.state in [before, *steps]
        assert has_ended == problem.interpreter.is_goal(env.state) or not steps
        seen.add(env.state)
        if has_ended:
            env.reset()
    assert len(seen) > 2 and env.render().ndim == 3


def test_a_tap_on_a_neighbouring_hexagon_steps_there():
    problem = example("hexoban")
    for label in ("NE", "SE"):
        step = problem.interpreter.apply(problem.initial, label)
        assert isinstance(step, Step)
        options, _ = Position(problem, problem.initial, None).choose({"tap": step.state.here})
        assert next(option.label for option in options if option.applies) == label


@each_world
def test_it_gives_the_cost_of_the_corpus(name, corpus):
    costs = {row["map"]: row["cost"] for row in corpus_table("worlds/expected.tsv")}
    problem = example(name, corpus / "worlds" / name / "small.txt")
    assert solve(problem).cost == int(costs[f"{name}/small.txt"])


def test_a_generated_map_of_hexagons_has_a_plan(capsys, tmp_path):
    assert main(["generate", str(WORLDS / "hexoban.rules"), "--rows", "4", "--cols", "7", "--seed", "1"]) == 0
    (tmp_path / "made.txt").write_text(capsys.readouterr().out)
    assert solve(load(tmp_path / "made.txt")).cost > 0
