"""The text of domain.pddl and problem.pddl."""

from collections.abc import Iterable, Iterator
from textwrap import wrap

from planner.pddl.instance.costs import Scale, rounding_note
from planner.pddl.strips import Literal, Predicate, Schema, Signature, StripsDomain, StripsTask

_INDENT = "   "


def domain_text(lifted: StripsDomain) -> str:
    """Names are ASCII already, but comments quote the rules."""
    return _text(_domain_lines(lifted)).encode("ascii", "backslashreplace").decode()


def problem_text(task: StripsTask, scale: Scale | None = None) -> str:
    return _text(_problem_lines(task, scale))


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _domain_lines(lifted: StripsDomain) -> Iterator[str]:
    yield f"(define (domain {lifted.name}-domain)"
    yield f" (:requirements {' '.join(f':{name}' for name in lifted.requirements)})"
    if lifted.types:
        yield f" (:types {' '.join(lifted.types)})"
    if lifted.constants:
        yield from _section("constants", _objects(lifted.constants, lifted.types))
    yield from _section("predicates", map(_declaration, lifted.predicates))
    yield from _section("functions", [*map(_declaration, lifted.functions), "(total-cost)"])
    for schema in lifted.schemas:
        yield ""
        yield from _action_lines(schema)
    yield ")"


def _action_lines(schema: Schema) -> Iterator[str]:
    yield from (f" ; {line}" for line in schema.comment)
    yield f" (:action {schema.name}"
    yield f"  :parameters ({' '.join(_typed(schema.parameters))})"
    yield f"  :precondition {_conjunction(schema.preconditions)}"
    yield f"  :effect {_conjunction([*schema.effects, f'(increase (total-cost) {schema.cost})'])})"


def _problem_lines(task: StripsTask, scale: Scale | None) -> Iterator[str]:
    if scale and scale.factor != 1:
        yield f"; Costs are {scale.factor} times the map's."
    if scale and scale.rounding:
        yield f"; The {rounding_note(float(scale.rounding))}."
    yield f"(define (problem {task.lifted.name}-problem)"
    yield f" (:domain {task.lifted.name}-domain)"
    yield from _section("objects", _objects(task.objects, sorted(task.lifted.types)))
    yield from _section("init", _start(task))
    yield " (:goal (and"
    yield from (f"{_INDENT}{literal}" for literal in task.goal)
    yield " ))"
    yield " (:metric minimize (total-cost))"
    yield ")"


def _start(task: StripsTask) -> Iterator[str]:
    for name, rows in task.facts.items():
        yield from (f"({' '.join((name, *args))})" for args in rows)
    for name, costs in task.costs.items():
        yield from (f"(= {Literal(name, args)} {cost})" for args, cost in costs.items())
    yield "(= (total-cost) 0)"


def _section(keyword: str, lines: Iterable[str]) -> Iterator[str]:
    yield f" (:{keyword}"
    yield from (_INDENT + line for line in lines)
    yield " )"


def _objects(sort_of: dict[str, str], sorts: Iterable[str]) -> Iterator[str]:
    for sort in sorts:
        if names := [name for name in sort_of if sort_of[name] == sort]:
            yield from wrap(f"{' '.join(names)} - {sort}", 110 - len(_INDENT), break_on_hyphens=False)


def _declaration(predicate: Predicate) -> str:
    atom = f"({' '.join([predicate.name, *_typed(predicate.parameters)])})"
    return f"{atom}  ; {predicate.meaning}" if predicate.meaning else atom


def _typed(parameters: Signature) -> list[str]:
    return [f"{name} - {sort}" for name, sort in parameters]


def _conjunction(parts: Iterable[Literal | str]) -> str:
    return "(and" + "".join(f"\n    {part}" for part in parts) + ")"
