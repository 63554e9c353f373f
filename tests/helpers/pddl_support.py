"""Runs Fast Downward on exported files, as a user would without unified-planning."""

import re
import subprocess
import sys
from importlib.resources import files
from typing import NamedTuple

import psutil
from hypothesis import reject

from helpers.pddl_inspector import Inspector
from helpers.support import ROOT
from helpers.worlds import World, native, reachable, sample
from planner.language.diagnostics import InputError
from planner.loading import levels, load
from planner.pddl import export

BUNDLED = ("fellowship", "forest", "maze", "octile", "sokoban", "treasure")
WORLDS = (*BUNDLED, "cart", "ice", "keys", "teleports", "theseus")
PUZZLES = (
    "atomix",
    "boulders",
    "chainpush",
    "klotski",
    "lightsout",
    "mapf",
    "pegs",
    "ricochet",
    "rushhour",
    "tiles",
    "vault",
)
# The export's limits that random rules may meet.
BEYOND_PDDL = "too many paths|too large for PDDL|may add less than 0"
UNSOLVABLE = re.compile("Task is provably unsolvable|Completely explored state space")


class Direct(NamedTuple):
    cost: float | None  # In the map's units. None if there is no plan.
    log: str

    @property
    def expanded(self):
        return int(re.findall(r"Expanded (\d+) state", self.log)[-1])


def fast_downward(problem, folder, search="astar(blind())"):
    written = export(problem, folder)
    driver = files("up_fast_downward") / "downward" / "fast-downward.py"
    command = [sys.executable, str(driver), written.domain, written.problem, "--search", search]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    log = done.stdout + done.stderr
    if found := re.search(r"Plan cost: (\d+)", log):
        return Direct(int(found[1]) / written.cost_scale, log)
    assert UNSOLVABLE.search(log), log
    return Direct(None, log)


def assert_same_as_interpreter(problem, states, with_library=True):
    """The export has the interpreter's successors, costs and goal states."""
    inspector = Inspector(problem, with_library)
    for state in states:
        inspector.assert_same_moves(state)
        assert inspector.is_goal(state) == problem.interpreter.is_goal(state), state


def assert_export_agrees(world, samples, with_library):
    """For a random world, in some of its states and some of its goal states."""
    problem = world.problem()
    states = reachable(problem, 200)
    won = [state for state in states if problem.interpreter.is_goal(state)]
    try:
        assert_same_as_interpreter(problem, sample(states, samples) + won[:2], with_library)
    except InputError as error:
        assert re.search(BEYOND_PDDL, error.message)
        reject()


def example(name):
    """A map of a bundled domain or of one of the example worlds."""
    if name == "octile":
        return next(iter(levels(ROOT / "domains/octile/example.map.scen")))
    bundled = ROOT / "domains" / name / "example.txt"
    if name in PUZZLES:
        return load(bundled, domain=name, level=1)
    return load(bundled if bundled.exists() else ROOT / "docs" / "examples" / f"{name}.txt")


def walker(*lines, move="", goal="here == exit", grid=("S..", "..X"), extra=""):
    """A small world in which the agent steps about: some declarations, and more lines for its action."""
    body = "".join(f"    {line}\n" for line in move.splitlines())
    legend = 'legend\n    "."\n    "S" start\n    "X" exit\n'
    rules = "\n".join(["domain walker", "place exit", *lines, legend])
    action = f"action step(d: direction) as U R D L\n    move d\n{body}"
    return World(f"{rules}{action}goal {goal}\n", native(grid) + extra)


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
