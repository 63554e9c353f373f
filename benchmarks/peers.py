"""Runs Fast Downward and SymK straight on PDDL files: translation and search, but not our export."""

import re
import sys
import tempfile
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import PLANNER, Run, timed
from benchmarks.strips import fits_model, write_model

SEARCHES = {
    "blind": ("up_fast_downward", "downward", "astar(blind())"),
    "ipdb": ("up_fast_downward", "downward", "astar(ipdb())"),
    "lmcut": ("up_fast_downward", "downward", "astar(lmcut())"),
    "symk": ("up_symk", "symk", "sym_bd()"),
}
FAST_DOWNWARD = ("blind", "ipdb")


class PeerRun(NamedTuple):
    search: str
    model: str  # "model" for the one in models/, or "export".
    run: Run

    @property
    def cost(self) -> int | None:
        found = re.search(r"(?:Plan cost|Best plan cost|Plan found with cost):? (\d+)", self.run.output)
        return int(found[1]) if found and self.run.code == 0 else None

    @property
    def states_per_second(self) -> float:
        """Over its search alone."""
        expanded = re.findall(r"Expanded (\d+) state", self.run.output)[-1]
        return int(expanded) / float(re.findall(r"Search time: ([\d.e-]+)s", self.run.output)[-1])

    def __str__(self) -> str:
        return f"{self.run.seconds:.2f} s, {self.run.megabytes:.0f} MB ({self.search} on the {self.model})"


def run_peers(
    domain: str,
    map: Path,
    limit: float,
    searches: Iterable[str] = (*FAST_DOWNWARD, "symk"),
    *,
    with_export: bool = True,
) -> list[PeerRun]:
    """The runs that found a plan within the limit, fastest first."""
    runs = []
    with tempfile.TemporaryDirectory() as scratch:
        models: dict[str, Path] = {}
        if fits_model(domain, map.read_text()):
            write_model(domain, map.read_text(), models.setdefault("model", Path(scratch, "model")))
        if with_export and timed(PLANNER, "export", map, "--out", Path(scratch, "export")).code == 0:
            models["export"] = Path(scratch, "export")
        for search in searches:
            for model, files in models.items():
                runs.append(_run(search, model, files / "domain.pddl", files / "problem.pddl", limit))
    return sorted((run for run in runs if run.cost is not None), key=lambda peer: peer.run.seconds)


def best_of(runs: list[PeerRun], searches: Iterable[str]) -> PeerRun | None:
    return next((run for run in runs if run.search in searches), None)


def best_on_pddl(domain: Path, problem: Path, limit: float) -> PeerRun | None:
    """The fastest of Fast Downward's LM-cut, blind search and iPDB. Each gets only as long as the best so far."""
    best = None
    for search in ("lmcut", *FAST_DOWNWARD):
        peer = _run(search, "original", domain, problem, best.run.seconds if best else limit)
        if peer.cost is not None:
            best = peer
        elif peer.run.code < 0 and "translate exit code" not in peer.run.output:
            break  # The time went in translating, which is the same for all three.
    return best


def _run(search: str, model: str, domain: Path, problem: Path, limit: float) -> PeerRun:
    package, folder, configuration = SEARCHES[search]
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        sys.exit(f'{package} is missing: pip install ".[bench]"')
    driver = Path(spec.origin).parent / folder / "fast-downward.py"
    peer = PeerRun(
        search,
        model,
        timed(sys.executable, "-u", driver, domain, problem, "--search", configuration, limit=limit),
    )
    if peer.run.code >= 0 and peer.cost is None:
        print(f"note: {search} on the {model} {problem.name} exited with {peer.run.code}", file=sys.stderr)
    return peer
