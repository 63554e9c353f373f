"""How long simultaneous movers take: the examples, and Moving AI's scenarios if a folder of them is given."""

import csv
import json
import resource
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "agents"


def row(title: str, *arguments: object, peer: str = "") -> str:
    """The CPU time is that of a whole `planner solve`."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "planner", "solve", *map(str, arguments), "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    cost = f"{result['cost']}" if result["optimal"] else f"{result['cost']}, at least {result['lower_bound']}"
    return f"| {title} | {cost} | {seconds:.2f} | {peer} |"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", type=Path, help="a folder of .scen and .map files, with expected.tsv")
    parser.add_argument("--time-limit", default="30", help="seconds for each problem (default: 30)")
    args = parser.parse_args()
    limit = ("--time-limit", args.time_limit)
    print("| Problem | Cost | CPU seconds | CBSH2-RTC |\n|---|---|---|---|")
    for path in sorted(EXAMPLES.glob("*.txt")):
        print(row(path.stem, path, *limit), flush=True)
    if args.scenarios is None:
        return
    with (args.scenarios / "expected.tsv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file, delimiter="\t"))
    for line in expected:
        path, agents = args.scenarios / line["file"], line["agents"]
        print(
            row(f"{path.stem}, {agents}", path, "--agents", agents, *limit, peer=line["cbsh2_cpu_s"]),
            flush=True,
        )
    for path in sorted(args.scenarios.glob("random-*.scen")):
        for agents, weight in ((100, 1.25), (200, 1.5)):
            options = ("--agents", agents, "--search", "wastar", "--weight", weight, *limit)
            print(row(f"{path.stem}, {agents}, weight {weight}", path, *options), flush=True)


if __name__ == "__main__":
    main()
