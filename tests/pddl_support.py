"""Runs Fast Downward on exported files, as a user would without unified-planning."""

import re
import subprocess
import sys
from importlib.resources import files
from typing import NamedTuple

from planner.pddl import export

UNSOLVABLE = re.compile("Task is provably unsolvable|Completely explored state space")


class Direct(NamedTuple):
    cost: float | None  # In the map's units. None if there is no plan.
    log: str


def fast_downward(problem, folder, search="astar(blind())"):
    written = export(problem, folder)
    driver = files("up_fast_downward") / "downward" / "fast-downward.py"
    command = [sys.executable, str(driver), written.domain, written.problem, "--search", search]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300).stdout
    if found := re.search(r"Plan cost: (\d+)", log):
        return Direct(int(found[1]) / written.cost_scale, log)
    assert UNSOLVABLE.search(log), log
    return Direct(None, log)
