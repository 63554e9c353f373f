"""`planner/Levels-v0`: its levels, its spaces and its planes."""

import copy
import math
import pickle

import pytest
from helpers.support import ROOT
from helpers.worlds import domain_of

from planner import InputError, generate, levels, solve

gymnasium = pytest.importorskip("gymnasium")

import numpy as np  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

from planner.gym import LevelsEnv  # noqa: E402

ID = "planner/Levels-v0"
COLLECTION = ROOT / "domains" / "sokoban" / "collection.txt"


@pytest.fixture
def stored(tmp_path):
    def make(domain, *texts, **options):
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.txt").write_text(text)
        return LevelsEnv(domain, levels=tmp_path, **options)

    return make


def shown(env, observation):
    return {name: plane.tolist() for name, plane in zip(env.planes, observation, strict=True)}


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {"domain": "fellowship", "rows": 5, "cols": 6},
        {"domain": "forest", "rows": 5, "cols": 6, "view": True},
        {"domain": "maze", "rows": 5, "cols": 6, "view": True, "opponent": "random"},
        {"domain": "minigrid", "rows": 6, "cols": 6, "view": True, "pool": 3},
        {"levels": COLLECTION},
    ],
)
def test_the_checker_passes_without_a_warning(options):
    check_env(gymnasium.make(ID, render_mode="ansi", **options).unwrapped)


def test_a_seed_gives_the_generators_level_and_later_resets_give_others():
    keywords = {"rows": 5, "cols": 7, "densities": {"walls": 0.3}}
    env = LevelsEnv("forest", **keywords)
    assert env.reset(seed=7)[1]["level"] == 7
    assert env.problem.map.source.text == generate("forest", seed=7, **keywords).map.source.text
    drawn = [env.reset()[0].tobytes() for _ in range(4)]
    env.reset(seed=7)
    assert [env.reset()[0].tobytes() for _ in range(4)] == drawn and len(set(drawn)) == 4


def test_a_pool_is_a_range_of_seeds_whose_levels_are_made_once():
    env, seen = LevelsEnv("forest", 4, 4, pool=3, seed=10), {}
    for seed in range(30):
        first, info = env.reset(seed=seed)
        problem, picture = seen.setdefault(info["level"], (env.problem, first))
        assert problem is env.problem and (picture == first).all()
        env.step(env.oracle().action)
    assert set(seen) == {10, 11, 12}


def test_levels_of_several_sizes_are_padded_to_the_largest():
    env, problems = LevelsEnv(levels=COLLECTION), list(levels(COLLECTION))
    assert env.observation_space.shape[1:] == (
        max(p.rows for p in problems),
        max(p.columns for p in problems),
    )
    assert {env.reset(seed=seed)[1]["level"] for seed in range(40)} == set(range(1, len(problems) + 1))
    for number, problem in enumerate(problems, 1):
        observation, _ = env.reset(options={"level": number})
        assert observation[env.planes.index("inside")].sum() == len(
            list(problem.every(problem.domain.here.type))
        )
        assert env.oracle().cost_to_go == (solve(problem).cost or math.inf)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_step_together(mode):
    envs = gymnasium.make_vec(ID, 2, mode, domain="vault", rows=7, cols=7, counts={"keys": 2, "doors": 1})
    try:
        observations, _ = envs.reset(seed=0)
        assert (observations[0] != observations[1]).any()
        for _ in range(min(int(advice.cost_to_go) for advice in envs.call("oracle"))):
            observations, _, done, _, info = envs.step([advice.action for advice in envs.call("oracle")])
        assert observations in envs.observation_space and done.any() and (info["is_success"] == done).all()
    finally:
        envs.close()


def test_levels_of_several_sizes_have_pictures_of_one_size(stored):
    env, pictures = stored("forest", "S.T\n", "S\n.\nT\n", render_mode="rgb_array"), []
    for level in (1, 2):
        env.reset(options={"level": level})
        pictures.append(env.render())
    assert [picture.shape for picture in pictures] == [(156, 156, 3)] * 2
    assert pictures[0][:52].any(axis=2).all() and not pictures[0][52:].any()


def test_the_planes_show_the_whole_level(stored):
    env = stored("sokoban", "#@$.\n##\n")
    env.reset()
    assert shown(env, env.step(env.moves.index("R"))[0]) == {
        "inside": [[1, 1, 1, 1], [1, 1, 0, 0]],
        "wall": [[1, 0, 0, 0], [1, 1, 0, 0]],
        "target": [[0, 0, 0, 1], [0, 0, 0, 0]],
        "box": [[0, 0, 0, 1], [0, 0, 0, 0]],
        "here": [[0, 0, 1, 0], [0, 0, 0, 0]],
    }


def test_a_piece_is_drawn_with_its_shape_and_acted_on_by_its_cell(stored):
    env = stored("klotski", "AAB.\nAAB.\n....\n", "AA..\nAA..\nB.CD\n")
    env.reset(options={"level": 1})
    assert env.action_space.n == 12 * 4 and env.moves[2 * 4 + 1] == "BR" and env.moves[3 * 4 + 1] is None
    planes = shown(env, env.step(2 * 4 + 1)[0])
    assert env.moves[3 * 4 + 1] == "BR"
    assert planes["block#"] == [[1, 1, 0, 2], [1, 1, 0, 2], [0, 0, 0, 0]]
    assert planes["block.joined_south"] == [[1, 1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert planes["big.at"] == [[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert env.step(11 * 4)[1:3] == (-1, False)


def test_things_show_where_they_are_bound_and_which_is_carried(stored):
    env = stored("fellowship", "1 4\n0 0\n0 0\n0 2\n0 1\n0 2\n0 3\n0 0\n")
    env.reset()
    planes = shown(env, env.step(env.moves.index("R"))[0])
    assert planes["member#"] == [[0, 1, 2, 0]] and planes["member.home.column"] == [[0, 4, 1, 0]]
    assert planes["load"] == [[1] * 4] and planes["load.home"] == [[0, 0, 0, 1]]


def test_values_that_belong_to_no_cell_have_planes_too(stored):
    rules = """\
        domain dials
        param order: list of int = [7, 5]
        param rate = 0.5
        var set[direction]: bool = this == east
        var dial[1..columns]: 0..9 = this
        thing chore(effort: 1..9)
        legend
            "."
        action turn(n: 1..count(c: chore))
            dial[n] += 1
        goal dial[1] == 3
    """
    env = stored(domain_of(rules), "map\ngrid\n    ...\nchore effort = 4\n")
    env.reset()
    planes = shown(env, env.step(env.moves.index("turn-1"))[0])
    assert (planes["order"], planes["rate"], planes["dial"]) == ([[7, 5, 0]], [[0.5] * 3], [[2, 2, 3]])
    assert (planes["set[east]"], planes["set[west]"], planes["chore.effort"]) == (
        [[1] * 3],
        [[0] * 3],
        [[4, 0, 0]],
    )


def test_a_state_with_no_legal_move_ends_the_episode(stored):
    env = stored("pegs", "oo..o\n", lose_cost=30)
    env.reset()
    _, reward, done, _, info = env.step(env.moves.index("a1-c1"))
    assert (reward, done, info["is_success"], info["reason"]) == (-30, True, False, "no move applies")
    assert env.oracle().cost_to_go == math.inf
    env = stored("pegs", "oo...\n")
    assert env.step(env.moves.index("a1-c1"))[1:3] == (-1, True) and env.oracle().cost_to_go == 0


def test_an_episode_can_start_from_a_state_and_be_copied():
    env = LevelsEnv("forest", 5, 5, view=True)
    env.reset(seed=3)
    observation, *_ = env.step(env.oracle().action)
    saved, advice = env.state, env.oracle()
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    after = env.step(advice.action)[0]
    assert all((twin.step(advice.action)[0] == after).all() for twin in twins)
    assert (env.reset(options={"state": saved})[0] == observation).all() and env.oracle() == advice


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "where its levels come from"),
        ({"domain": "maze", "rows": 5, "cols": 5, "density": {}}, "did you mean `densities`"),
        ({"domain": "maze", "rows": 5, "cols": 5, "pool": 0}, "`pool` must be a whole number from 1"),
        ({"domain": "maze", "rows": 5, "cols": 5, "view": 2}, "True or False"),
        ({"domain": "maze", "rows": 5, "cols": 5, "opponent": "chase"}, "add `view=True`"),
        ({"domain": "forest", "rows": 5, "cols": 5, "view": True, "opponent": "chase"}, "have no opponent"),
        ({"levels": COLLECTION, "counts": {}}, "no option called `counts`"),
        ({"levels": COLLECTION, "rows": 2, "cols": 2}, "does not fit"),
        ({"levels": [COLLECTION, ROOT / "domains" / "maze" / "example.txt"]}, "the same rules"),
        ({"levels": ROOT / "nowhere.txt"}, "nowhere.txt"),
    ],
)
def test_a_mistake_in_the_options_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        LevelsEnv(**options)


def test_a_mistake_in_an_episode_is_explained():
    env = LevelsEnv(levels=COLLECTION)
    with pytest.raises(InputError, match="there is no level 99"):
        env.reset(options={"level": 99})
    with pytest.raises(InputError, match="did you mean `level`"):
        env.reset(options={"levels": 1})
    for action in (8, -1, 1.5, np.array([1, 2])):
        with pytest.raises(InputError, match="actions are 0 to 7"):
            env.step(action)
