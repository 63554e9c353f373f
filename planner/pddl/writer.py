"""The text of domain.pddl and problem.pddl."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import fill
from typing import IO, Any

from unified_planning.io import PDDLWriter
from unified_planning.model import Parameter

from planner.pddl.instance.costs import Scale, rounding_note
from planner.pddl.strips import Literal, StripsDomain, StripsTask
from planner.pddl.unified import Model


class _DomainWriter(PDDLWriter):  # type: ignore[misc]
    """The library's writer, with constants in a fixed order and a line for each condition and effect."""

    def _populate_domain_objects(self, _: Any) -> None:
        self.domain_objects = {t: _Ordered(self.problem.objects(t)) for t in self.problem.user_types}

    def _get_mangled_name(self, item: Any) -> str:
        return (
            f"?{item.name}" if isinstance(item, Parameter) else str(item.name)
        )  # Ours are legal and distinct.

    def _write_untimed_preconditions(self, action: Any, converter: Any, out: IO[str]) -> None:
        out.write(_conjunction("precondition", map(converter.convert, action.preconditions)))

    def _write_untimed_effects(self, action: Any, converter: Any, out: IO[str], costs: Any) -> None:
        effects = [converter.convert(e.fluent if e.value.is_true() else ~e.fluent) for e in action.effects]
        out.write(
            _conjunction("effect", [*effects, f"(increase (total-cost) {converter.convert(costs[action])})"])
        )


class _Ordered(list[Any]):
    """Stands where the writer keeps a set. It already holds every constant, so there is none to add."""

    def __ior__(self, _: Any) -> "_Ordered":
        return self


def _conjunction(keyword: str, parts: Iterable[str]) -> str:
    return f"\n  :{keyword} (and" + "".join(f"\n    {part}" for part in parts) + ")"


def domain_text(lifted: StripsDomain) -> str:
    text: str = _DomainWriter(
        Model(StripsTask(lifted, {}, defaultdict(list), {}, {}, ())).problem
    ).get_domain()
    # The library lists those that the actions use, but a map's goal may use more.
    requirements = " ".join(f":{name}" for name in lifted.requirements)
    text = re.sub(r"\(:requirements.*", f"(:requirements {requirements})", text, count=1)
    comments = {schema.name: schema.comment for schema in lifted.schemas}
    meanings = {predicate.name: predicate.meaning for predicate in (*lifted.predicates, *lifted.functions)}

    def declaration(match: re.Match[str]) -> str:
        meaning = meanings.get(match[2])
        return f"   {match[1]}  ; {meaning}" if meaning else f"   {match[1]}"

    def action(match: re.Match[str]) -> str:
        return "".join(f"\n ; {line}" for line in comments[match[1]]).join(["\n", match[0]])

    text = re.sub(r"^ {13}(\(([^ )]+).*)", declaration, text, flags=re.MULTILINE)
    text = text.replace(" \n", "\n").replace(":parameters ( ", ":parameters (")
    return re.sub(r"\n \(:action (\S+)", action, text).encode("ascii", "backslashreplace").decode()


def problem_text(task: StripsTask, scale: Scale | None = None) -> str:
    """Only lists of names, which the library's writer would take minutes over on a large map."""
    return "".join(f"{line}\n" for line in _problem_lines(task, scale))


def _problem_lines(task: StripsTask, scale: Scale | None) -> Iterator[str]:
    if scale and scale.factor != 1:
        yield f"; Costs are {scale.factor} times the map's."
    if scale and scale.rounding:
        yield f"; The {rounding_note(float(scale.rounding))}."
    yield f"(define (problem {task.lifted.name}-problem)"
    yield f" (:domain {task.lifted.name}-domain)"
    yield " (:objects"
    for sort, names in groupby(sorted(task.objects, key=task.objects.__getitem__), task.objects.__getitem__):
        yield fill(
            f"{' '.join(names)} - {sort}",
            110,
            initial_indent="   ",
            subsequent_indent="   ",
            break_on_hyphens=False,
        )
    yield " )"
    yield " (:init"
    for name, rows in task.facts.items():
        yield from (f"   ({' '.join((name, *args))})" for args in rows)
    for name, costs in task.costs.items():
        yield from (f"   (= {Literal(name, args)} {cost})" for args, cost in costs.items())
    yield "   (= (total-cost) 0)"
    yield " )"
    yield " (:goal (and"
    yield from (f"   {literal}" for literal in task.goal)
    yield " ))"
    yield " (:metric minimize (total-cost))"
    yield ")"
