"""Demonstrations, as Minari reads them back."""

import pytest
from helpers.support import ROOT

from planner import InputError, load, solve

gymnasium = pytest.importorskip("gymnasium")

from planner.gym import LevelsEnv, write_demonstrations  # noqa: E402

pytestmark = pytest.mark.slow


def test_episodes_are_optimal_and_replay_on_the_recovered_environment(datasets):
    env = gymnasium.make("planner/Levels-v0", domain="forest", rows=5, cols=5)
    write_demonstrations(env, "planner/forest-v0", 3, seed=4)
    dataset = datasets.load_dataset("planner/forest-v0")
    again = dataset.recover_environment()
    assert dataset.total_episodes == 3 and dataset.observation_space == env.observation_space
    for seed, episode in enumerate(dataset.iterate_episodes(), 4):
        observations = [again.reset(seed=seed)[0], *(again.step(action)[0] for action in episode.actions)]
        assert (episode.observations == observations).all() and episode.terminations[-1]
        to_go = episode.infos["cost_to_go"]
        assert to_go[0] == solve(again.unwrapped.problem, search="ucs").cost and to_go[-1] == 0
        assert (to_go[1:] - to_go[:-1] == episode.rewards).all()
        assert all(
            mask[action] for mask, action in zip(episode.infos["action_mask"], episode.actions, strict=False)
        )


@pytest.mark.parametrize("name", ["MiniGrid-DoorKey-5x5-v0", "MiniGrid-GoToDoor-5x5-v0"])
def test_minigrid_episodes_keep_its_own_observations(datasets, name):
    pytest.importorskip("minigrid")
    env = gymnasium.make(name)
    write_demonstrations(env, "doors-v0", 2)
    episode = datasets.load_dataset("doors-v0")[1]
    first, _ = env.reset(seed=1)
    assert (episode.observations["image"][0] == first["image"]).all()
    assert episode.observations["mission"][0] == first["mission"] and episode.rewards[-1] > 0
    assert episode.infos["cost_to_go"].tolist() == list(range(len(episode), -1, -1))


def test_a_problem_in_memory_will_do(datasets):
    env = gymnasium.make("planner/Grid-v0", problem=load(ROOT / "domains" / "fellowship" / "example.txt"))
    write_demonstrations(env, "quest-v0", 1)
    assert datasets.load_dataset("quest-v0")[0].rewards.sum() == -34


def test_levels_that_cannot_be_won_are_passed_over(datasets, tmp_path):
    (tmp_path / "levels.txt").write_text("; 1\n#####\n#$@.#\n#####\n\n; 2\n#####\n#@$.#\n#####\n")
    dataset = write_demonstrations(LevelsEnv(levels=tmp_path / "levels.txt"), "some-v0", 6)
    assert dataset.total_episodes == dataset.total_steps == 6


def test_a_failure_leaves_nothing_behind_and_replaces_nothing(datasets):
    options = {"domain": "maze", "rows": 9, "cols": 9, "cost": (4, None)}
    with pytest.raises(InputError, match="cut off after 1 steps"):
        write_demonstrations(
            gymnasium.make("planner/Levels-v0", max_episode_steps=1, **options), "maze-v0", 1
        )
    with pytest.raises(InputError, match="against an opponent"):
        write_demonstrations(LevelsEnv(view=True, opponent="chase", **options), "maze-v0", 1)
    with pytest.raises(InputError, match="not the name of a Minari data set"):
        write_demonstrations(LevelsEnv(**options), "a maze", 1)
    with pytest.raises(TypeError, match="autor"):
        write_demonstrations(LevelsEnv(**options), "maze-v0", 1, autor="")
    write_demonstrations(LevelsEnv(**options), "maze-v0", 1)
    with pytest.raises(InputError, match="exists already"):
        write_demonstrations(LevelsEnv(**options), "maze-v0", 2)
    assert datasets.load_dataset("maze-v0").total_episodes == 1
    assert write_demonstrations(LevelsEnv(**options), "maze-v0", 2, force=True).total_episodes == 2


def test_a_failure_inside_minari_does_not_block_the_retry(datasets):
    env = LevelsEnv("forest", 3, 3)
    with pytest.raises(ValueError, match="nonesuch"):
        write_demonstrations(env, "forest-v0", 1, data_format="nonesuch")
    assert write_demonstrations(env, "forest-v0", 1).total_episodes == 1


def test_every_level_of_a_pool_is_played_once(datasets):
    dataset = write_demonstrations(LevelsEnv("forest", 5, 5, pool=10), "pool-v0", 10, seed=3)
    assert len({episode.observations[0].tobytes() for episode in dataset.iterate_episodes()}) == 10


class Meddling(gymnasium.Wrapper):
    def __init__(self, env, step):
        super().__init__(env)
        self.meddle = step

    def step(self, action):
        return self.meddle(self.env.step, action)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: gymnasium.wrappers.MaxAndSkipObservation(env, 2),
        lambda env: gymnasium.wrappers.StickyAction(env, 0.5),
        lambda env: Meddling(env, lambda step, action: step(action) and step(action)),
        lambda env: Meddling(env, lambda step, action: step(3 - action)),
        lambda env: Meddling(env, lambda step, action: (*step(action)[:2], True, False, {})),
    ],
    ids=["skipping", "sticky", "repeating", "altering", "ending early"],
)
def test_a_wrapper_that_changes_what_actions_do_is_refused(datasets, wrap):
    with pytest.raises(InputError, match="changes what actions do"):
        write_demonstrations(wrap(LevelsEnv("forest", 5, 5)), "poor-v0", 1)


def test_a_wrapper_of_ones_own_that_keeps_the_actions_will_do(datasets):
    pytest.importorskip("minigrid")
    env = Meddling(gymnasium.make("MiniGrid-Empty-5x5-v0"), lambda step, action: step(action))
    assert write_demonstrations(env, "empty-v0", 1).total_steps == 5
