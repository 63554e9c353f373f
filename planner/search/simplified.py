"""Searches a simpler task in place of the problem's own, where the wording leaves room for one."""

from collections.abc import Collection

from planner.grounding.kept import KeptSteps
from planner.grounding.translation import Translation
from planner.grounding.translator import Simplification, Translator, bodies_of
from planner.invariants.simplification import (
    anonymous_kinds,
    narrowed_ranges,
    wide_counters,
    without_mirrors,
    without_spare_resources,
)
from planner.language.tree import Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.progress import Progress
from planner.search.schedule.informed import InformedSearch, Refuted
from planner.successors.single_moves import endless_loop_met_by, single_moves


def search_simplified(name: str, weight: float, problem: Problem, start: State, progress: Progress) -> bool:
    """Returns False, having done nothing, if there is nothing to simplify.

    Leaving a mirror or a resource out only adds plans. So what is proved without it holds with it, and a best
    plan that the real rules accept is a best plan of theirs.
    """
    bodies, config = bodies_of(problem), progress.config
    kept = KeptSteps(problem, start, progress.meter, progress.explanation, config)
    exact = Simplification()
    if config.uses("like things"):
        exact = Simplification(anonymous=kept.result("like things", lambda: anonymous_kinds(problem, bodies)))
    mirrorless = exact
    if config.uses("mirrors"):
        mirrorless = kept.result("mirrors", lambda: without_mirrors(problem, start, exact))
    if not (exact.anonymous or mirrorless.dropped or wide_counters(problem, config)):
        return False
    explanation, relaxed = progress.explanation, mirrorless
    if exact.anonymous:
        explanation.note(
            "like things", f"no rule tells one {' or '.join(sorted(exact.anonymous))} from another"
        )
    if mirrorless.dropped:
        explanation.note("mirrors", f"{_named(mirrorless.dropped)} follows from the rest of the state")
    if config.uses("resources"):
        relaxed = kept.result(
            "resources", lambda: without_spare_resources(problem, start, mirrorless, config)
        )
    if spare := relaxed.dropped - mirrorless.dropped:
        explanation.note("resources", f"{_named(spare)} left out, and checked on the plan")
    if relaxed.dropped:
        try:
            _search(name, weight, problem, start, relaxed, progress)
            return True
        except Refuted:
            explanation.retract(kept=["like things"])
            explanation.note(
                "resources",
                f"{_named(relaxed.dropped)} can run out or overflow, so it stays in the state",
            )
    _search(name, weight, problem, start, exact, progress)
    return True


def _named(variables: Collection[Variable]) -> str:
    return ", ".join(
        sorted(f"`{v.name}` (line {v.span.line})" if v.span else f"`{v.name}`" for v in variables)
    )


def _search(
    name: str,
    weight: float,
    problem: Problem,
    start: State,
    simplification: Simplification,
    progress: Progress,
) -> None:
    meter, labels = progress.meter, list(problem.moves)
    with progress.explanation.limits.enforced():
        translation = KeptSteps(problem, start, meter, progress.explanation, progress.config).result(
            ("simplified", simplification.dropped),
            lambda: _translation(problem, start, simplification, progress),
        )

    def is_real(plan: list[int]) -> bool:
        return problem.interpreter.replay([labels[number] for number in plan], start).state is not None

    task = translation.task
    successors = single_moves(task, meter)
    if task.goal.is_possible:
        InformedSearch(
            name, weight, translation, successors, progress, is_real if simplification.dropped else None
        ).run()
    progress.endless_loop = task.endless_loop or endless_loop_met_by(successors)


def _translation(
    problem: Problem, start: State, simplification: Simplification, progress: Progress
) -> Translation:
    explanation, meter, config = progress.explanation, progress.meter, progress.config
    translation = Translator(problem, start, meter, config, simplification, progress.interlude).translation(
        explanation
    )
    if config.uses("counters") and (ranges := narrowed_ranges(translation, meter, config)):
        simplification = simplification._replace(ranges=ranges)
        translation = Translator(
            problem, start, meter, config, simplification, progress.interlude
        ).translation(explanation)
        highest = (f"{counter.name} stays at or below {values[-1]}" for counter, values in ranges.items())
        explanation.note("counters", ", ".join(highest))
    return translation
