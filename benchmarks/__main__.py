"""Runs the planner beside Fast Downward, SymK and w9-pathfinding, and prints a Markdown table."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.untuned import UntunedSuite
from benchmarks.workload import Workload

PARTS = ("startup", "yardstick", "hard", "queries", "scaling", "open", "levels")
CORPUS_PARTS = ("long_actions", "puzzles", "reworded", "competition", "unknown", "korf")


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
        "--peer-limit", type=float, help="seconds for each peer on each hard map (default: T; 0 for no peers)"
    )
    parser.add_argument(
        "--thorough", action="store_true", help="try every peer and model on each Sokoban level"
    )
    parser.add_argument("--t", type=float, help="T in seconds, from an earlier part of the same sitting")
    args = parser.parse_args()
    print("| Work | planner | Peers | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        suite = UntunedSuite(Workload(args.corpus, Path(scratch)), args.peer_limit, args.thorough, args.t)
        for part in args.only:
            for row in getattr(suite, part)():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
