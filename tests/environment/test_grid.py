"""The Gymnasium environment and its oracle."""

import math
import subprocess
import sys

import pytest
from helpers.random_maps import PUZZLES
from helpers.render_worlds import BUNDLED, NAMES, QUEST_PLAN, example
from helpers.support import ROOT
from helpers.worlds import domain_of

from planner import InputError, load, loads, solve

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from planner.gym import PlannerEnv  # noqa: E402


def play(env, labels):
    return [env.step(env.moves.index(label)) for label in labels][-1]


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_the_checker_passes_without_a_warning(name):
    check_env(gymnasium.make("planner/Grid-v0", problem=example(name), render_mode="rgb_array").unwrapped)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("domain", "text"), [("forest", "ST\n"), ("fellowship", "1 1\n0 0\n0 0\n0 0\n"), ("treasure", ">$\n \n")]
)
def test_the_checker_passes_on_the_smallest_maps(domain, text):
    check_env(gymnasium.make("planner/Grid-v0", problem=loads(text, domain=domain)).unwrapped)


@pytest.mark.parametrize("name", NAMES)
def test_following_the_oracle_is_optimal_and_takes_one_search(name, monkeypatch):
    env, searches = PlannerEnv(example(name)), []
    monkeypatch.setattr(
        env._simulator._oracle,
        "_solve",
        lambda *args, **options: searches.append(1) or solve(*args, **options),
    )
    remaining, done = solve(env.problem, search="ucs").cost, False
    observation, info = env.reset()
    while not done:
        advice = env.oracle()
        assert advice.cost_to_go == pytest.approx(remaining, abs=1e-6) and info["action_mask"][advice.action]
        observation, reward, done, truncated, info = env.step(advice.action)
        assert observation in env.observation_space and not truncated
        remaining += reward
    assert info["is_success"] and env.oracle() == (None, None, 0) and len(searches) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fellowship", "keys", "cart", "sokoban"])
def test_off_the_plan_the_oracle_agrees_with_plain_search_and_the_mask_with_the_rules(name):
    env = PlannerEnv(example(name))
    env.action_space.seed(1)
    _, info = env.reset()
    for _ in range(12):
        legal = {label for label, _ in env.problem.interpreter.successors(env.state)}
        assert {move for move, on in zip(env.moves, info["action_mask"], strict=True) if on} == legal
        best = solve(env.problem, search="ucs", start=env.state).cost
        assert env.oracle().cost_to_go == (math.inf if best is None else best)
        *_, info = env.step(env.action_space.sample(info["action_mask"]))


def test_an_observation_holds_all_that_changes():
    env = PlannerEnv(BUNDLED["fellowship"])
    start, _ = env.reset()
    observation, *_ = play(env, QUEST_PLAN[:22])
    assert set(observation) == {"here", "load", "watched", "waiting", "member.delivered"}
    values = [observation[key].tolist() for key in ("here", "load", "member.delivered")]
    assert values == [[7, 1], [1], [1, 0]]
    assert (start["waiting"][7, 1], observation["waiting"][7, 1], start["load"][0]) == (1, -1, -1)


def test_an_illegal_move_changes_nothing_and_a_losing_one_ends_the_episode():
    env = PlannerEnv(loads("$>~\n", domain="treasure"), illegal_cost=2, lose_cost=50)
    _, reward, done, _, info = play(env, "C")
    assert (env.state, reward, done, info["reason"]) == (
        env.problem.initial,
        -2,
        False,
        "there is no tree ahead",
    )
    _, reward, done, _, info = play(env, "F")
    assert (reward, done, info["is_success"], info["action_mask"].any()) == (-50, True, False, False)
    assert env.oracle().cost_to_go == math.inf
    env.reset()
    assert env.oracle().cost_to_go == 6


def test_a_dead_end_has_no_move_and_an_infinite_cost():
    env = PlannerEnv(loads("#####\n#   #\n#@$ #\n# . #\n#####\n", domain="sokoban"))
    assert env.oracle().cost_to_go == 3
    play(env, "R")
    assert env.oracle() == (None, None, math.inf)


def test_the_oracle_never_guesses_at_a_limit():
    with pytest.raises(TimeoutError):
        PlannerEnv(example("treasure")).oracle(time_limit=1e-9)


def test_an_episode_can_start_from_any_state_of_its_own_problem():
    env = PlannerEnv(example("fellowship"))
    observation, _ = env.reset(options={"state": env.problem.interpreter.replay(QUEST_PLAN[:30]).state})
    assert (observation["here"].tolist(), env.oracle().cost_to_go) == ([5, 5], 4)
    with pytest.raises(InputError, match="not a state of this problem"):
        env.reset(options={"state": example("forest").initial})


def test_rendering_follows_the_state():
    problem = loads("S.T\n", domain="forest")
    text, picture = PlannerEnv(problem, "ansi"), PlannerEnv(problem, "rgb_array")
    before = picture.render()
    play(text, "R"), play(picture, "R")
    assert text.render() == " S o_o T\n"
    assert before.shape == picture.render().shape == (52, 156, 3) and (before != picture.render()).any()


@pytest.mark.slow
@pytest.mark.parametrize("name", PUZZLES)
def test_every_puzzle_can_be_played_to_its_optimum(name):
    env = gymnasium.make("planner/Grid-v0", problem=ROOT / "domains" / name / "example.txt")
    observation, _ = env.reset()
    promised, done = env.unwrapped.oracle().cost_to_go, False
    assert ("here" in observation) == env.unwrapped.problem.domain.has_agent
    while not done:
        observation, reward, done, _, info = env.step(env.unwrapped.oracle().action)
        assert observation in env.observation_space
        promised += reward
    assert info["is_success"] and promised == 0


def test_a_start_that_no_move_uses_is_still_observed():
    rules = (
        'domain idle\nvar lit: bool\nlegend\n    "."\n    "S" start\naction press\n    lit = true\ngoal lit\n'
    )
    observation, *_ = PlannerEnv(loads(".S\n", domain=domain_of(rules))).step(0)
    assert {key: array.tolist() for key, array in observation.items()} == {"here": [0, 1], "lit": [1]}


def test_a_level_is_picked_from_a_collection():
    path = ROOT / "domains" / "sokoban" / "collection.txt"
    env = gymnasium.make("planner/Grid-v0", problem=path, level=2).unwrapped
    assert env.problem.map.grid.rows == load(path, level=2).map.grid.rows != load(path, level=1).map.grid.rows
    with pytest.raises(InputError, match="picks a level from a file"):
        PlannerEnv(env.problem, level=2)


def test_mistakes_are_explained():
    with pytest.raises(InputError, match="did you mean `state`"):
        PlannerEnv(example("maze")).reset(options={"stat": None})
    with pytest.raises(InputError, match="did you mean `rgb_array`"):
        PlannerEnv(example("maze"), "rgb-array")
    with pytest.raises(InputError, match="actions are 0 to 7"):
        PlannerEnv(example("maze")).step(-1)


@pytest.mark.slow
def test_without_gymnasium_the_import_says_what_to_install():
    code = "import sys; sys.modules['gymnasium'] = None; import planner.gym"
    assert (
        'pip install ".[gym]"'
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
