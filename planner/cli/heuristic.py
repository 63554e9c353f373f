"""`planner heuristic`: hold a heuristic against the true costs."""

from argparse import ArgumentParser, Namespace
from math import inf
from typing import Any

from planner.cli import maps, options, output, targets
from planner.cli.output import Exit
from planner.cli.parser import option
from planner.cli.table import TextTable
from planner.language.diagnostics import counted
from planner.model.problem import Problem
from planner.model.view import state_text
from planner.search.audit import Audit, Counterexample, audit_heuristic

EXAMPLE = 'planner heuristic map.txt --heuristic "distance(here, treasure)"'
_DEFAULT_SECONDS = 30.0
_DEFAULT_STATES = 2_000_000
_VERDICTS = {True: "yes", False: "no", None: "undecided"}
_COUNTS = ("states", "expanded", "expanded_zero", "expanded_perfect")
_VERDICT_COLUMNS = ("admissible", "consistent", "complete")
_COLUMNS = ("map", "level", *_VERDICT_COLUMNS, "overestimated", *_COUNTS, "cost", "optimal_cost")


def configure(parser: ArgumentParser) -> None:
    defaults = f"{_DEFAULT_SECONDS:g} seconds and {_DEFAULT_STATES:,} states"
    parser.epilog = f"Each map has the limits to itself: by default {defaults}."
    maps.add_maps_option(parser)
    option(parser, "--heuristic H", options.HEURISTICS, required=True)
    options.add_csv_option(parser)
    options.add_limit_options(parser, each="map")
    parser.set_defaults(time_limit=_DEFAULT_SECONDS, max_expanded=_DEFAULT_STATES)


def run(args: Namespace) -> int:
    sheet = targets.spreadsheet(args, _COLUMNS)
    named, audits = maps.read_maps(args), []
    table, are_many = TextTable([one.name] for one in named), len(named) > 1
    for one in named:
        limits = maps.limits_for(args, one.name)
        audits.append(audit_heuristic(one.problem, args.heuristic, limits, args.max_expanded))
        if are_many and not args.json:
            output.write(table.line(one.name, _line(audits[-1])))
    rows = [one.fields | audit.to_json() for one, audit in zip(named, audits, strict=True)]
    worst_map, worst = min(zip(named, audits, strict=True), key=lambda pair: _rank(pair[1].counterexample))
    total = _total(audits, worst.counterexample) if are_many else worst
    if args.json:
        output.write_json(total.to_json() | worst_map.fields | {"results": rows})
    else:
        output.write(f"\n{_report(total)}" if are_many else _report(total))
        if worst.counterexample:
            place = f" on {worst_map.name}" if are_many else ""
            _show(worst_map.problem, worst.counterexample, worst.complete, place)
        if total.note:
            output.note(total.note)
    if sheet:
        sheet.write_rows(rows)
    if False in (total.admissible, total.consistent):
        return Exit.NO
    return Exit.OK if total.admissible and total.consistent else Exit.GAVE_UP


def _rank(example: Counterexample | None) -> tuple[float, int]:
    """An overestimate comes before an inconsistency, and a short way before a long one."""
    return (example.move is not None, len(example.moves)) if example else (inf, 0)


def _total(audits: list[Audit], counterexample: Counterexample | None) -> Audit:
    def each(name: str) -> list[Any]:
        return [getattr(audit, name) for audit in audits]

    # One "no" decides. Without one, an undecided map leaves the whole undecided.
    fields: dict[str, Any] = {
        name: min(each(name), key=[False, None, True].index) for name in _VERDICT_COLUMNS
    }
    fields |= {name: None if None in each(name) else sum(each(name)) for name in (*_COUNTS, "overestimated")}
    fields |= {name: next(filter(None, each(name)), None) for name in ("limit", "note")}
    return Audit(**fields, counterexample=counterexample)


def _line(audit: Audit) -> str:
    verdicts = f"admissible: {_VERDICTS[audit.admissible]:<9}  consistent: {_VERDICTS[audit.consistent]:<9}"
    return f"{verdicts}  {counted(audit.states, 'state')}{'' if audit.complete else ', not all'}"


def _report(audit: Audit) -> str:
    states = counted(audit.states, "state")
    lines = {
        "admissible": _VERDICTS[audit.admissible],
        "consistent": _VERDICTS[audit.consistent],
        "checked": f"all {states} that can be reached",
        "A* expands": _saving(audit),
    }
    if audit.overestimated:
        lines["admissible"] += f", too high in {counted(audit.overestimated, 'state')}"
    if not audit.complete:
        lines["checked"] = f"only the {states} nearest the start; {output.gave_up_text(audit.limit)}"
    if audit.cost is not None and audit.optimal_cost is not None:
        best = audit.optimal_cost
        verdict = "the best" if audit.cost == best else f"and the best {output.number(best)}"
        lines["its plan"] = f"costs {output.number(audit.cost)}, {verdict}"
    return str(TextTable(lines.items()))


def _saving(audit: Audit) -> str:
    own, zero, perfect = audit.expanded, audit.expanded_zero, audit.expanded_perfect
    text = "too many states to finish" if own is None else counted(own, "state")
    text += ", against too many with `zero`" if zero is None else f", against {zero:,} with `zero`"
    if own is not None and zero:
        text += f" ({abs(own - zero) * 100 // zero}% {'more' if own > zero else 'saved'})"
    return text if perfect is None else f"{text} and {perfect:,} with a perfect heuristic"


def _show(problem: Problem, example: Counterexample, is_smallest: bool, place: str) -> None:
    from rich.console import Console

    from planner.render.story import plan_story
    from planner.render.terminal.console import story_text

    way, fault = example.place(problem), example.fault(problem)
    heading = "The smallest counterexample" if is_smallest else "A counterexample"
    output.write(f"\n{heading}{place} is {way}:\n  {fault}\n  {state_text(problem, example.state)}\n")
    story = plan_story(problem, example.shown_moves, example.state)._replace(
        caption=example.caption, status=None
    )
    output.write_verbatim(story_text(story, Console()))
