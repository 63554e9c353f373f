"""`planner heuristic`: hold a heuristic against the true costs."""

from argparse import ArgumentParser, Namespace
from typing import Any

from planner.api.audits import SECONDS, audit_heuristic
from planner.cli import options, output
from planner.cli.output import Exit
from planner.cli.parser import option
from planner.cli.table import TextTable
from planner.language.diagnostics import counted, number_text
from planner.loading.inputs import level_name
from planner.model.problem import Problem
from planner.model.view import state_text
from planner.search.audit import MOST_STATES, Audit, Counterexample

EXAMPLE = 'planner heuristic map.txt --heuristic "distance(here, treasure)"'
_VERDICTS = {True: "yes", False: "no", None: "undecided"}


def configure(parser: ArgumentParser) -> None:
    defaults = f"{SECONDS:g} seconds and {MOST_STATES:,} states"
    parser.epilog = f"Each map has the limits to itself: by default {defaults}."
    options.add_maps_option(parser)
    option(parser, "--heuristic H", options.HEURISTICS, required=True)
    options.add_csv_option(parser)
    options.add_limit_options(parser, each="map")
    parser.set_defaults(time_limit=SECONDS, max_expanded=MOST_STATES)


def run(args: Namespace) -> int:
    total = audit_heuristic(
        args.maps,
        args.heuristic,
        on_row=None if args.json else lambda row: output.write(_line(row)),
        csv=args.csv,
        force=args.force,
        whole_process=True,
        progress=output.progress_line(),
        **options.limit_options(args),
        **options.reading_options(args),
    )
    (worst_map, worst), are_many = total._worst, len(total.results) > 1
    if args.json:
        output.write_json(total.to_json())
    else:
        output.write(f"\n{_report(total)}" if are_many else _report(total))
        if worst.counterexample:
            place = f" on {worst_map.name}" if are_many else ""
            _show(worst_map.problem, worst.counterexample, worst.complete, place)
        if total.note:
            output.note(total.note)
    if False in (total.admissible, total.consistent):
        return Exit.NO
    return Exit.OK if total.admissible and total.consistent else Exit.GAVE_UP


def _line(row: dict[str, Any]) -> str:
    verdicts = "  ".join(f"{name}: {_VERDICTS[row[name]]:<9}" for name in ("admissible", "consistent"))
    states = counted(row["states"], "state") + ("" if row["complete"] else ", not all")
    return f"{level_name(row['map'], row['level'])}  {verdicts}  {states}"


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
        verdict = "the best" if audit.cost == best else f"and the best {number_text(best)}"
        lines["its plan"] = f"costs {number_text(audit.cost)}, {verdict}"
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
    story = plan_story(problem, example.shown_moves, example.state)
    output.write_verbatim(story_text(story._replace(caption=example.caption, status=None), Console()))
