"""Runs the planner beside Fast Downward, SymK, w9-pathfinding and plain scripts, and prints a Markdown table."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.workload import Workload
from benchmarks.worlds import WorldSuite

PARTS = ("startup", "yardstick", "hard", "queries", "scaling", "open", "levels")
CORPUS_PARTS = ("long_actions", "puzzles", "reworded", "competition", "unknown", "korf", "worlds", "threads")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--corpus", type=Path, help="a folder of maps with expected.tsv (default: generated maps)"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        choices=PARTS + CORPUS_PARTS,
        default=PARTS + CORPUS_PARTS,
        help="the parts to run",
    )
    parser.add_argument(
        "--peer-limit",
        type=float,
        help="seconds for a peer (default: Fast Downward's time on the yardstick; 0 for no peers)",
    )
    parser.add_argument(
        "--thorough", action="store_true", help="try every peer and model on each Sokoban level"
    )
    args = parser.parse_args()
    print("| Work | planner | Peer | Times as fast |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        suite = WorldSuite(Workload(args.corpus, Path(scratch)), args.peer_limit, args.thorough)
        for part in args.only:
            for row in getattr(suite, part)():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
