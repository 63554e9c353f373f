"""`planner/Levels-v0` against MiniGrid's own speed, and the oracle on MiniGrid. All times are CPU time."""

import sys
from argparse import ArgumentParser
from statistics import median
from time import process_time
from typing import Any

import gymnasium
import minigrid  # noqa: F401  It registers its environments.
import numpy as np

from planner.gym import MiniGridOracle

PEER = "MiniGrid-DoorKey-8x8-v0"
DOMAINS = ("minigrid", "treasure", "maze", "forest")  # Those whose rules have a `game` block.
TAUGHT = (
    "DoorKey-16x16",
    "MultiRoom-N6",
    "LavaCrossingS11N5",
    "KeyCorridorS4R3",
    "BlockedUnlockPickup",
    "ObstructedMaze-1Dlhb",
)
EPISODE, POOL = 50, 20


def random_play(env: gymnasium.Env[Any, Any], episodes: int) -> tuple[float, float]:
    """The seconds that a step takes, and a reset, in episodes of at most 50 random actions."""
    random, steps, stepping, resetting = np.random.default_rng(0), 0, 0.0, 0.0
    env.reset(seed=0)
    for _ in range(episodes):
        actions = random.integers(env.action_space.n, size=EPISODE).tolist()  # type: ignore[attr-defined]
        began = process_time()
        env.reset()
        ready = process_time()
        for action in actions:
            steps += 1
            if any(env.step(action)[2:4]):
                break
        stepping, resetting = stepping + process_time() - ready, resetting + ready - began
    return stepping / steps, resetting / episodes


def steps(episodes: int) -> None:
    peer, peer_reset = random_play(gymnasium.make(PEER), episodes)
    print(f"{PEER}: {1 / peer:,.0f} steps a second, {peer_reset * 1e3:.2f} ms a reset")
    print("8x8, view=True   steps/s  x MiniGrid   reset in steps: pooled   generated")
    for domain in DOMAINS:
        options: dict[str, Any] = {"domain": domain, "rows": 8, "cols": 8, "view": True}
        pooled = gymnasium.make("planner/Levels-v0", pool=POOL, **options)
        for level in range(POOL):
            pooled.reset(options={"level": level})
        step, reset = random_play(pooled, 4 * episodes)
        _, fresh = random_play(gymnasium.make("planner/Levels-v0", **options), episodes // 2)
        print(f"{domain:14}{1 / step:10,.0f}{peer / step:12.1f}{reset / step:25.1f}{fresh / step:12,.0f}")


def oracle(seeds: int) -> bool:
    print("environment            won as promised   median s   longest s")
    kept = True
    for name in TAUGHT:
        env = gymnasium.make(f"MiniGrid-{name}-v0")
        teacher, seconds, won = MiniGridOracle(env), [], 0
        for seed in range(seeds):
            env.reset(seed=seed)
            began = process_time()
            won += wins_as_promised(env, teacher)
            seconds.append(process_time() - began)
        print(f"{name:23}{f'{won} of {seeds}':>15}{median(seconds):11.3f}{max(seconds):12.3f}", flush=True)
        kept &= won == seeds
    return kept


def wins_as_promised(env: gymnasium.Env[Any, Any], teacher: MiniGridOracle) -> bool:
    promised, taken = teacher().cost_to_go, 0
    while (action := teacher().action) is not None:
        _, reward, terminated, truncated, _ = env.step(action)
        taken += 1
        if terminated or truncated:
            return terminated and float(reward) > 0 and taken == promised
    return False


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.add_argument("part", choices=("steps", "oracle"))
    parser.add_argument("--episodes", type=int, default=100)
    args = parser.parse_args()
    if args.part == "oracle":
        return 0 if oracle(args.episodes) else 1
    steps(args.episodes)
    return 0


if __name__ == "__main__":
    sys.exit(main())
