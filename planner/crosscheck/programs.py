"""Runs Fast Downward or SymK on the export's own files, from the command line that the two share.

On a large map, unified-planning takes far longer to build and write a problem than they take to solve it.
"""

import sys
from importlib.util import find_spec
from pathlib import Path
from subprocess import PIPE, STDOUT, CompletedProcess, run
from typing import NamedTuple

from planner.crosscheck.answers import NO_PLAN_FOUND, Answer, failure
from planner.language.diagnostics import Source
from planner.pddl.plans import steps_in
from planner.pddl.strips import StripsTask
from planner.pddl.writer import domain_text, problem_text


class ExternalProgram(NamedTuple):
    package: str
    extra: str  # Of ours, which installs the package.
    driver: str  # Its path inside the package.
    search: str  # An optimal one.
    is_complete: bool  # Whether a search that ends with no plan proves that there is none.
    translator: str | None = None  # The module that the driver runs first, in releases that have it apart.


_DOWNWARD = ExternalProgram(
    "up_fast_downward",
    "check",
    "downward/fast-downward.py",
    "astar(blind())",
    True,
    "fast_downward.translate",
)
_SYMK = ExternalProgram("up_symk", "symk", "symk/fast-downward.py", "sym_bd()", False)
# Blind search is the default, since LM-cut is many times slower on grids.
PROGRAMS = {
    "fast-downward": _DOWNWARD,
    "fast-downward-opt": _DOWNWARD._replace(search="astar(lmcut())"),
    "symk": _SYMK,
    "symk-opt": _SYMK,
}
# The driver's exit codes.
_UNSOLVABLE, _NO_PLAN_FOUND = (10, 11), 12
_LIMITS = {20: "memory", 21: "time", 22: "memory", 23: "time", 24: "memory"}
_EXHAUSTED = "Completely explored state space -- no solution!"  # Older releases prove it, but exit with 12.
# The translator makes millions of objects and few cycles, and would spend two fifths of its time collecting.
_WITHOUT_COLLECTOR = (
    "import gc, runpy; gc.disable(); runpy.run_module({!r}, run_name='__main__', alter_sys=True)"
)


def driver_of(program: ExternalProgram) -> Path | None:
    """None if it is not installed. Importing its package would import unified-planning."""
    spec = find_spec(program.package)
    return Path(spec.origin).parent / program.driver if spec and spec.origin else None


def run_program(program: ExternalProgram, task: StripsTask) -> Answer:
    """Leaves its files in the current folder."""
    domain, problem, plan = Path("domain.pddl"), Path("problem.pddl"), Path("sas_plan")
    domain.write_text(domain_text(task.lifted), "ascii")
    problem.write_text(problem_text(task), "ascii")
    done = _translate_and_search(program, [str(domain), str(problem)])
    code = done.returncode
    if code == 0:
        steps = steps_in(Source(plan.name, plan.read_text("ascii")))
        return Answer([step for step, _ in steps], proved=True)
    if code in _UNSOLVABLE or (code == _NO_PLAN_FOUND and program.is_complete and _EXHAUSTED in done.stdout):
        return Answer(proved=True)
    if code in _LIMITS:
        return Answer(limit=_LIMITS[code])
    return Answer(reason=NO_PLAN_FOUND if code == _NO_PLAN_FOUND else failure(done.stdout))


def _translate_and_search(program: ExternalProgram, files: list[str]) -> CompletedProcess[str]:
    if program.translator and find_spec(program.translator.partition(".")[0]):
        done = _python(
            "-c", _WITHOUT_COLLECTOR.format(program.translator), *files, "--sas-file", "output.sas"
        )
        if done.returncode:
            return done
        files = ["output.sas"]
    return _python(str(driver_of(program)), *files, "--search", program.search)


def _python(*arguments: str) -> CompletedProcess[str]:
    return run([sys.executable, *arguments], stdout=PIPE, stderr=STDOUT, text=True, errors="replace")
