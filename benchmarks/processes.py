"""Times whole processes, ours among them."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

PLANNER = str(Path(sys.executable).with_name("planner"))
HOUR = 3600.0


class Run(NamedTuple):
    code: int  # Negative if it was stopped at its limit.
    seconds: float
    megabytes: float
    output: str

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines() if line.startswith("{")]


def timed(*command: object, limit: float = HOUR, runs: int = 1) -> Run:
    """The fastest of some runs, each in an empty folder."""
    results = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            report, output = Path(folder, "report"), Path(folder, "output")
            stopwatch = [sys.executable, "-S", "-P", Path(__file__).with_name("stopwatch.py"), report, limit]
            with output.open("w") as file:
                arguments = [str(part) for part in (*stopwatch, *command)]
                subprocess.run(arguments, cwd=folder, stdout=file, stderr=subprocess.DEVNULL, check=True)
            code, seconds, megabytes = report.read_text().split()
            results.append(Run(int(code), float(seconds), float(megabytes), output.read_text()))
    return min(results, key=lambda run: run.seconds)


def solve(map: Path, *flags: object, runs: int = 1) -> Run:
    return timed(PLANNER, "solve", map, "--json", *flags, runs=runs)


def generate(path: Path, domain: str, side: int, *flags: object, seed: int = 1) -> Path:
    made = timed(PLANNER, "generate", domain, "--rows", side, "--cols", side, "--seed", seed, *flags)
    if made.code:
        sys.exit(f"could not generate {path.name}")
    path.write_text(made.output)
    return path
