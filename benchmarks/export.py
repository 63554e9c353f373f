"""How much slower Fast Downward is on the export of a fellowship map than on the hand-made model of it."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.peers import run_peers

TARGET = 3.0


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.export", description=__doc__)
    parser.add_argument("map", type=Path, help="a fellowship map, of about 20 by 20 with 6 members")
    runs = {
        run.model: run for run in run_peers("fellowship", parser.parse_args().map.resolve(), 600, ["blind"])
    }
    if len(runs) < 2 or runs["export"].cost != runs["model"].cost:
        sys.exit("the export and the model were not both solved at one cost")
    ratio = runs["export"].run.seconds / runs["model"].run.seconds
    print(f"{runs['export']}\n{runs['model']}\nratio {ratio:.1f}, against a target of {TARGET:.0f}")


if __name__ == "__main__":
    main()
