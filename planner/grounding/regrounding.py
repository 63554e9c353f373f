"""Tries again, with more work, for the diagrams that the translator gave up on. The variables stay as they are."""

from dataclasses import replace

from planner.analysis.effects import variables_written
from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.grounding._diagrams import Diagrams
from planner.grounding.rules import Rules
from planner.grounding.task import GroundTask
from planner.language.tree import Block, Variable

_SHARE_FOR_ALL = (
    8  # Diagrams for every move gain less than a first heuristic does, so they get less of the work.
)


def reground(task: GroundTask, meter: Meter, config: SearchConfig, work: int) -> GroundTask | None:
    """A task with better diagrams, or None if that takes more than some work."""
    rules = Rules(task.problem, task.bodies, task.arrays, meter, config)
    kept, forgotten = _actions_on_the_goal(task)
    if forgotten:
        diagrams = rules.ground(kept, task.variables, forgotten, work)
        return (
            replace(task, abstraction=diagrams, forgotten=forgotten)
            if isinstance(diagrams, Diagrams)
            else None
        )
    if not config.uses("diagrams"):
        return None
    diagrams = rules.ground(task.bodies, task.variables, work=work // _SHARE_FOR_ALL)
    if (
        not isinstance(diagrams, Diagrams) or rules.endless_loop
    ):  # The machine tells whether it is really met.
        return None
    return replace(task, diagrams=diagrams, bytecode=None, abstraction=diagrams, forgotten=frozenset())


def _actions_on_the_goal(task: GroundTask) -> tuple[dict[str, Block], frozenset[Variable]]:
    """Where relaxing has forgotten all that the goal is about: the actions that change it, and what the rest do.

    That may then have any value. So a robot that slides until another one stops it may stop anywhere.
    """
    wanted = {task.declaration(variable) for variable in task.goal.facts}
    kept = {name: body for name, body in task.bodies.items() if wanted & variables_written(body)}
    forgotten = frozenset().union(
        *(variables_written(body) for name, body in task.bodies.items() if name not in kept)
    )
    if (
        not wanted
        or not wanted <= task.forgotten
        or any(forgotten & variables_written(body) for body in kept.values())
    ):
        return {}, frozenset()
    return kept, forgotten
