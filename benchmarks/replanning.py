"""How the time of a forest game grows with the map: repairing the route, against searching afresh each time."""

import time
from argparse import ArgumentParser

from planner.generator import generate
from planner.play.agents import make_agent
from planner.play.game import Game
from planner.play.loop import play
from planner.play.searching import Searcher

SIDES = (100, 316)  # The second has ten times the cells.


def seconds_for(side: int, seeds: int, chosen: dict[str, str]) -> float:
    total = 0.0
    for seed in range(seeds):
        problem = generate("forest", rows=side, cols=side, seed=seed)
        began = time.process_time()
        record = play(Game(problem), make_agent(problem, searcher=Searcher(chosen)))
        total += time.process_time() - began
        if record.status != "won":
            raise RuntimeError(f"the game with seed {seed} ended as {record.status}")
    return total / seeds


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="how many forests of each size (default: 3)")
    args = parser.parse_args()
    for title, chosen in (("repairing", {}), ("--search astar", {"search": "astar"})):
        small, large = (seconds_for(side, args.seeds, chosen) for side in SIDES)
        print(f"{title:15} {small:6.2f} s and {large:6.2f} s of CPU a game; ratio {large / small:.1f}")


if __name__ == "__main__":
    main()
