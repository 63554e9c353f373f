"""Makes other diagrams over a task's variables: those that the translator gave up on, or smaller ones."""

from planner.analysis.effects import variables_read, variables_written
from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.grounding._diagrams import Diagrams
from planner.grounding.relaxation import relax
from planner.grounding.rules import Rules
from planner.grounding.translation import Translation
from planner.language.tree import Block, Variable

# Diagrams for every move gain less than a first heuristic does, so they get this part of the work.
_PART_FOR_ALL = 8


def reground(translation: Translation, meter: Meter, config: SearchConfig, work: int) -> Translation | None:
    """With better diagrams, or None if that takes more than some work."""
    task = translation.task
    rules = Rules(translation.problem, translation.bodies, translation.declarations, meter, config)
    kept, forgotten = _actions_on_the_goal(translation)
    if forgotten:
        diagrams = rules.ground(kept, task.variables, forgotten, work)
        if isinstance(diagrams, Diagrams):
            task = task._replace(abstraction=diagrams, forgotten=translation.arrays(forgotten))
    elif config.uses("diagrams"):
        diagrams = rules.ground(translation.bodies, task.variables, work=work // _PART_FOR_ALL)
        # Only the machine can tell whether a loop that never ends is really met.
        if isinstance(diagrams, Diagrams) and not rules.endless_loop:
            task = task._replace(
                diagrams=diagrams, bytecode=None, abstraction=diagrams, forgotten=frozenset()
            )
    return None if task is translation.task else translation._replace(task=task)


def forgetting_counters(translation: Translation, meter: Meter, config: SearchConfig) -> Translation | None:
    """For heuristics: an abstraction without the wide counters, unless the goal or another variable needs them.

    Fuel multiplies the operators and the states of a projection, and seldom adds to an estimate.
    """
    task, in_goal = translation.task, variables_read(translation.goal)
    counters = [
        declaration
        for declaration in translation.declarations
        if declaration.type.numeric and declaration.index is None and declaration not in in_goal
        if (variable := translation.variable(declaration)) is not None
        if task.variables.domain_size(variable) > config.wide_counter
    ]
    if not counters or not task.is_exact:
        return None
    bodies, forgotten = relax(translation.bodies, counters)
    if len(forgotten) > len(counters):
        return None
    rules = Rules(translation.problem, translation.bodies, translation.declarations, meter, config)
    diagrams = rules.ground(bodies, task.variables, forgotten)
    if not isinstance(diagrams, Diagrams) or diagrams.least_cost < task.least_cost:
        return None  # A cost that depends on a counter has been lost with it.
    return translation._replace(
        task=task._replace(abstraction=diagrams, forgotten=translation.arrays(forgotten))
    )


def _actions_on_the_goal(translation: Translation) -> tuple[dict[str, Block], frozenset[Variable]]:
    """Where relaxing has forgotten all that the goal is about: the actions that change it, and what the rest do.

    That may then have any value. So a robot that slides until another one stops it may stop anywhere.
    """
    task, bodies = translation.task, translation.bodies
    if not task.goal.facts or any(map(task.is_known, task.goal.facts)):
        return {}, frozenset()
    wanted = set(map(translation.declaration, task.goal.facts))
    kept = {name: body for name, body in bodies.items() if wanted & variables_written(body)}
    forgotten = frozenset().union(
        *(variables_written(body) for name, body in bodies.items() if name not in kept)
    )
    if any(forgotten & variables_written(body) for body in kept.values()):
        return {}, frozenset()
    return kept, forgotten
