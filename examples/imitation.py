"""Trains a small policy on optimal demonstrations, and measures it on unseen levels against the optimum.

It needs PyTorch and the `minari` extra: `pip install torch ".[minari]"`. The data set is kept for later runs.
"""

from argparse import ArgumentParser
from typing import Any

import gymnasium
import minari
import numpy as np
import torch
from torch import Tensor, nn

from planner.gym import write_demonstrations

UNSEEN = 1_000_000  # The first seed of the levels that are tested on.
WIDTH, BATCH = 32, 128


class Policy(nn.Module):
    """One convolution, applied again and again as in value iteration, and read out at the agent's cell."""

    def __init__(self, planes: tuple[str, ...], actions: int, rounds: int) -> None:
        super().__init__()
        self.here, self.rounds = planes.index("here"), rounds
        self.embed = nn.Conv2d(len(planes), WIDTH, 3, padding=1)
        self.spread = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        self.choose = nn.Linear(WIDTH, actions)

    def forward(self, observations: Tensor, masks: Tensor) -> Tensor:
        level = self.embed(observations)
        hidden = level.relu()
        for _ in range(self.rounds):
            hidden = (level + self.spread(hidden)).relu()
        at_agent = (hidden * observations[:, self.here, None]).sum((2, 3))
        return self.choose(at_agent).masked_fill(masks == 0, -1e9)


def train(policy: Policy, dataset: minari.MinariDataset, epochs: int) -> None:
    steps = [
        (e.observations[:-1], e.infos["action_mask"][:-1], e.actions) for e in dataset.iterate_episodes()
    ]
    observations, masks, actions = (
        torch.from_numpy(np.concatenate(part)) for part in zip(*steps, strict=True)
    )
    optimiser = torch.optim.AdamW(policy.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, epochs * -(-len(actions) // BATCH))
    for epoch in range(1, epochs + 1):
        losses = []
        for batch in torch.randperm(len(actions)).split(BATCH):
            loss = nn.functional.cross_entropy(policy(observations[batch], masks[batch]), actions[batch])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(policy.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch}: loss {np.mean(losses):.3f}", flush=True)


@torch.no_grad()
def measure(policy: Policy, env: gymnasium.Env[Any, Any], levels: int) -> str:
    costs = []  # Of each level that is won: the policy's, and the optimum.
    for seed in range(UNSEEN, UNSEEN + levels):
        observation, info = env.reset(seed=seed)
        optimum, cost, over = env.unwrapped.oracle().cost_to_go, 0.0, False
        while not over:
            scores = policy(torch.from_numpy(observation)[None], torch.from_numpy(info["action_mask"])[None])
            observation, reward, terminated, truncated, info = env.step(int(scores.argmax()))
            cost, over = cost - reward, terminated or truncated
        if info["is_success"]:
            costs.append((cost, optimum))
    optimal = sum(np.isclose(cost, optimum) for cost, optimum in costs)
    ratio = f"; the wins cost {np.divide(*np.sum(costs, 0)):.3f} times the optimum" if costs else ""
    return f"wins {len(costs)} of {levels} unseen levels, {optimal} of them optimally{ratio}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--domain", default="maze", help="bundled rules that have an agent")
    parser.add_argument("--size", type=int, default=8)
    parser.add_argument("--episodes", type=int, default=3000)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--test-levels", type=int, default=300)
    args = parser.parse_args()

    size = args.size
    env = gymnasium.make(
        "planner/Levels-v0", domain=args.domain, rows=size, cols=size, max_episode_steps=size * size
    )
    name = f"planner/{args.domain}-{size}x{size}-{args.episodes}-v0"
    if name not in minari.list_local_datasets():
        write_demonstrations(env, name, args.episodes)
    dataset = minari.load_dataset(name)
    print(f"{name}: {dataset.total_steps} steps")

    torch.manual_seed(0)
    policy = Policy(env.unwrapped.planes, int(env.action_space.n), rounds=size)
    print("before training, it", measure(policy, env, args.test_levels))
    train(policy, dataset, args.epochs)
    print("after training, it", measure(policy, env, args.test_levels))


if __name__ == "__main__":
    main()
