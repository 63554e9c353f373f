"""Plans in PDDL, as planners write them for the export, to and from the labels of moves."""

import re
from collections.abc import Iterable, Iterator

from planner.language.diagnostics import InputError, Source, Span
from planner.model.problem import Problem
from planner.pddl.instance.translation import PddlInstance
from planner.pddl.lowering.transitions import READY
from planner.pddl.simulator import Facts, Simulator
from planner.pddl.strips import GroundAction

_CALL, _TIME = r"[a-z][\w-]*(?:\s+[\w-]+)*", r"(?:step\s*)?[\d.]+\s*:\s*"
_STEP = re.compile(
    rf"\s*(?:{_TIME})?(\(\s*{_CALL}\s*\))\s*(?:\[[^\]]*\])?\s*"  # Perhaps with a time and a duration.
    rf"|\s*{_TIME}({_CALL})\s*$"  # As FF prints it.
    rf"|\s*({_CALL})\s+\(\d+\)\s*$"  # As Fast Downward prints it, with its cost.
    r"|\s*([a-z][\w-]*\([a-z][\w, -]*\))\s*$",  # As unified-planning prints it.
    re.IGNORECASE,
)
_COST = re.compile(r"^\s*;\s*cost\s*=", re.IGNORECASE | re.MULTILINE)
_FOUND = re.compile("Solution found!|found legal plan")


def is_pddl_plan(text: str) -> bool:
    """By its shape alone. A plan with no steps is known by Fast Downward's closing comment."""
    first = next(_lines(text), None)
    return bool(_STEP.match(first[1]) if first else _COST.search(text))


def without_log(source: Source) -> Source:
    """The lines of the last plan that a planner printed, each under its old number."""
    lines = list(_lines(source.text))
    found = max((number for number, line in lines if _FOUND.search(line)), default=0)
    steps = [n for n, line in lines if n > found and (_STEP.match(line) or line.startswith("("))]
    if not steps:
        return source
    kept = source.text.split("\n")[steps[0] - 1 : steps[-1]]
    return Source(source.name, "\n" * (steps[0] - 1) + "\n".join(kept))


def read_pddl_plan(source: Source, problem: Problem) -> list[tuple[str, Span]]:
    """The label of each move, and where it is written.

    A step that the export does not allow ends the list. If the rules refuse its move too, it stands there as
    that move, so that a replay gives the rules' own reason. Otherwise it stands as written, which is no label.
    """
    written = list(steps_in(source))
    translation = PddlInstance(problem)
    simulator, naming = Simulator(translation), translation.naming()
    moves: list[tuple[str, Span]] = []
    facts: Facts = {}
    unfinished: tuple[str, Span] | None = None  # The first step of the move under way.
    for step, span in written:
        operator = translation.encoding.operators.get(step.schema)
        begins = operator and operator.begins_move and len(step.args) == len(operator.schema.parameters)
        label = naming.label(step) if begins and not unfinished else None
        if label:
            moves.append((label, span))
            unfinished = str(step), span
        if not (operator and simulator.applies(facts, step)):
            return _cut_short(problem, moves, bool(unfinished), (str(step), span))
        facts = simulator.after(facts, step)
        if unfinished and operator.transition.target == READY:
            naming.follow(moves[-1][0])
            unfinished = None
    return _cut_short(problem, moves, True, unfinished) if unfinished else moves


def exported_steps(translation: PddlInstance, moves: Iterable[str]) -> list[GroundAction]:
    translation.require_faithful_costs()
    steps, fault = Simulator(translation).spell(moves)
    if fault:
        raise InputError(f"the plan cannot be written in PDDL: {fault}")
    return steps


def pddl_plan_text(problem: Problem, moves: Iterable[str]) -> str:
    """A plan that reaches the goal, as the export's actions, in the form of Fast Downward's `sas_plan`."""
    translation = PddlInstance(problem)
    steps = exported_steps(translation, moves)
    _, cost = translation.costs(steps)
    return "".join(f"{step}\n" for step in steps) + f"; cost = {cost} (general cost)\n"


def _cut_short(
    problem: Problem, moves: list[tuple[str, Span]], within_move: bool, fault: tuple[str, Span]
) -> list[tuple[str, Span]]:
    if within_move and problem.interpreter.replay(label for label, _ in moves).refusal:
        return moves
    return [*(moves[:-1] if within_move else moves), fault]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold more than a comment, with their numbers."""
    for number, line in enumerate(text.split("\n"), 1):
        if (code := re.split("[;#]", line, maxsplit=1)[0]).strip():
            yield number, code


def steps_in(source: Source) -> Iterator[tuple[GroundAction, Span]]:
    for number, line in _lines(source.text):
        position = 0
        while position < len(line):
            step = _STEP.match(line, position)
            if step is None:
                span = Span(source, number, position + 1, len(line.rstrip()) - position)
                label = "expected `(action argument ...)`"
                raise InputError("this is not a step of a PDDL plan", span, label)
            begin, end = step.span(step.lastindex or 0)
            name, *args = re.findall(r"[\w-]+", line[begin:end].lower())
            yield GroundAction(name, tuple(args)), Span(source, number, begin + 1, end - begin)
            position = step.end()
