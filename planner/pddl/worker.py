"""The process in which unified-planning validates a plan and runs an engine. It starts in a private folder."""

import json
import pickle
import time
from typing import Any

from planner.pddl.containment import stay_contained
from planner.pddl.job import ANSWERS, JOB, Job

# A* with an admissible bound is optimal, although the library calls every configured search "satisficing".
# The library's own optimal choice, LM-cut, is many times slower on grids than no bound at all.
_BLIND = {"fast_downward_search_config": "astar(blind())"}
_EXHAUSTED = "Completely explored state space -- no solution!"  # Older releases prove it, but only say so.
_ALIASES = {"symk": "symk-opt"}  # The same search, but only this one promises optimality.
_LIMITS = {"TIMEOUT": "time", "MEMOUT": "memory"}
_REASONS = {
    "UNSOLVABLE_INCOMPLETELY": "it found no plan, but does not claim that there is none",
    "UNSUPPORTED_PROBLEM": "it does not support this kind of problem",
}


def main() -> None:
    from planner.pddl.unified import Model

    with open(JOB, "rb") as file:
        job: Job = pickle.load(file)
    model = Model(job.task.lifted).add_map(job.task)
    if job.plan is not None:
        _report(validation=_validated(model.problem, model.plan(job.plan)))
    if job.engine:
        _report(answer=_solved(model.problem, job.engine))


def _report(**fields: Any) -> None:
    with open(ANSWERS, "a", encoding="utf-8") as file:
        print(json.dumps(fields), file=file)


def _validated(problem: Any, plan: Any) -> dict[str, Any]:
    from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus

    result = SequentialPlanValidator().validate(problem, plan)
    if result.status is not ValidationResultStatus.VALID:
        return {"fault": " ".join(entry.message for entry in result.log_messages), "cost": None}
    (cost,) = result.metric_evaluations.values()
    return {"fault": None, "cost": int(cost)}


def _solved(problem: Any, name: str) -> dict[str, Any]:
    from unified_planning.engines import OptimalityGuarantee

    from planner.pddl.unified import steps_of

    problem.environment.credits_stream = None
    blind, began = name == "fast-downward", time.monotonic()
    choice = {"name": _ALIASES.get(name, name), "params": _BLIND if blind else {}}
    with problem.environment.factory.OneshotPlanner(**choice) as engine:
        if not engine.supports(problem.kind):
            return {"reason": _REASONS["UNSUPPORTED_PROBLEM"]}
        result = engine.solve(problem)
        promises = engine.satisfies(OptimalityGuarantee.SOLVED_OPTIMALLY)
    status, log = result.status.name, "\n".join(entry.message for entry in result.log_messages or ())
    answer = {"seconds": time.monotonic() - began}
    if result.plan is not None:
        proved = (status == "SOLVED_SATISFICING" and blind) or (status == "SOLVED_OPTIMALLY" and promises)
        return answer | {"plan": steps_of(result.plan), "proved": proved}
    if status == "UNSOLVABLE_PROVEN" or (status == "UNSOLVABLE_INCOMPLETELY" and blind and _EXHAUSTED in log):
        return answer | {"proved": True}
    if status in _LIMITS:
        return answer | {"limit": _LIMITS[status]}
    last_words = [line.strip() for line in log.splitlines() if line.strip()][-1:]
    return answer | {"reason": _REASONS.get(status) or ": ".join(["it failed", *last_words])}


if __name__ == "__main__":
    stay_contained()
    main()
