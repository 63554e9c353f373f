"""Times `planner batch`, whole process: two jobs against one, and what a small level costs.

Run it on an idle machine with at least two cores: `python benchmarks/batch_throughput.py`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "planner"]
SMALL_LEVELS = 1000


class Timing(NamedTuple):
    seconds: float
    rows: list[dict[str, object]]


def planner(*arguments: object) -> Timing:
    began = time.perf_counter()
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    seconds = time.perf_counter() - began
    if done.returncode:
        sys.exit(f"`planner {arguments[0]}` exited with {done.returncode}:\n{done.stderr}")
    return Timing(seconds, [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")])


def fastest(runs: int, *arguments: object) -> Timing:
    return min((planner(*arguments) for _ in range(runs)), key=lambda timing: timing.seconds)


def generate(folder: Path, side: int, members: int, count: int) -> Path:
    size = ["--rows", side, "--cols", side, "--amount", f"members={members}"]
    planner("generate", "fellowship", *size, "--seed", 1, "--count", count, "--out", folder)
    return folder


def two_jobs_against_one(folder: Path, levels: int, runs: int) -> None:
    maps = generate(folder, side=30, members=8, count=levels)
    one, two = (fastest(runs, "batch", maps, "--search", "ucs", "--jobs", jobs) for jobs in (1, 2))
    if [row["moves"] for row in one.rows] != [row["moves"] for row in two.rows]:
        sys.exit("one job and two jobs gave different plans")
    print(f"{len(one.rows)} search-heavy levels (fellowship, 30x30, 8 members, ucs)")
    print(f"  one job:  {one.seconds:.2f} s")
    print(f"  two jobs: {two.seconds:.2f} s, {one.seconds / two.seconds:.2f} times the throughput")


def small_levels(folder: Path, runs: int) -> None:
    maps = generate(folder, side=8, members=2, count=SMALL_LEVELS)
    alone = fastest(runs, "solve", min(maps.iterdir()), "--json").seconds
    print(
        f"{SMALL_LEVELS:,} small levels (fellowship, 8x8, 2 members); one `planner solve` takes {alone:.3f} s"
    )
    for jobs, name in ((1, "one job: "), (2, "two jobs:")):
        seconds, rows = fastest(runs, "batch", maps, "--jobs", jobs)
        each = seconds / len(rows)
        print(f"  {name} {seconds:.2f} s, {1000 * each:.2f} ms a level, 1/{alone / each:.0f} of a solve")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=int, default=40, help="how many search-heavy levels")
    parser.add_argument("--runs", type=int, default=3, help="keep the fastest of this many runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        two_jobs_against_one(Path(folder, "heavy"), args.levels, args.runs)
        small_levels(Path(folder, "small"), args.runs)


if __name__ == "__main__":
    main()
