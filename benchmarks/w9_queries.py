"""Answers a `.scen` file with w9-pathfinding: `w9_queries.py SCENARIO MAP`. Prints a JSON line a search."""

import json
import math
import sys
import time
from itertools import pairwise
from pathlib import Path

from w9_pathfinding.envs import DiagonalMovement, Grid
from w9_pathfinding.pf import AStar, BiAStar

SAMPLE = 400  # Queries, evenly spread: the whole of the largest files would take it minutes.


def main(scenario: Path, map: Path) -> None:
    began = time.perf_counter()
    grid = Grid(
        [[1 if character in ".GS" else -1 for character in row] for row in map.read_text().split()[7:]],
        diagonal_movement=DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    queries = [
        [int(n) for n in line.split()[4:8]] for line in scenario.read_text().splitlines()[1:] if line.strip()
    ]
    set_up = (time.perf_counter() - began) / len(queries)
    stride = max(1, len(queries) // SAMPLE)
    for finder in (AStar(grid), BiAStar(grid)):
        seconds, lengths = 0.0, []
        for x, y, u, v in queries[::stride]:
            began = time.perf_counter()
            path = finder.find_path((x, y), (u, v))
            seconds += time.perf_counter() - began
            lengths.append(sum(math.dist(*step) for step in pairwise(path)))
        per_query = seconds / len(lengths) + set_up
        print(
            json.dumps(
                {"search": type(finder).__name__, "seconds": per_query, "stride": stride, "lengths": lengths}
            )
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
