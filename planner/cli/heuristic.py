"""`planner heuristic`: hold a heuristic against the true costs."""

from argparse import ArgumentParser, Namespace
from math import inf
from typing import Any

from planner.cli import maps, options, output
from planner.cli.output import Exit, counted
from planner.model.problem import Problem
from planner.model.view import state_text
from planner.search.audit import Audit, Counterexample, audit_heuristic

_DEFAULT_SECONDS = 30.0
_DEFAULT_STATES = 2_000_000
_VERDICTS = {True: "yes", False: "no", None: "undecided"}
_COUNTS = ("states", "expanded", "expanded_zero", "expanded_perfect")
_COLUMNS = (
    "map",
    "level",
    "admissible",
    "consistent",
    "complete",
    "overestimated",
    *_COUNTS,
    "cost",
    "optimal_cost",
)


def configure(parser: ArgumentParser) -> None:
    defaults = f"{_DEFAULT_SECONDS:g} seconds and {_DEFAULT_STATES:,} states"
    parser.epilog = f"Each map has the limits to itself: by default {defaults}."
    maps.add_maps_option(parser)
    options.add_heuristic_option(parser, "", required=True)
    options.add_csv_option(parser)
    options.add_json_option(parser)
    options.add_limit_options(parser, each="map")
    parser.set_defaults(time_limit=_DEFAULT_SECONDS, max_expanded=_DEFAULT_STATES)


def run(args: Namespace) -> int:
    sheet = options.spreadsheet(args, _COLUMNS)
    named, audits = maps.read_maps(args), []
    for one in named:
        limits = maps.limits_for(args, one.name)
        audits.append(audit_heuristic(one.problem, args.heuristic, limits, args.max_expanded))
        if len(named) > 1 and not args.json:
            output.write(f"{one.name:<{max(len(each.name) for each in named)}}  {_line(audits[-1])}")
    rows = [one.fields | audit.to_json() for one, audit in zip(named, audits, strict=True)]
    faulty = [(one, audit) for one, audit in zip(named, audits, strict=True) if audit.counterexample]
    worst = min(faulty, key=lambda pair: _rank(pair[1]), default=None)
    total = audits[0] if len(audits) == 1 else _total(audits, worst and worst[1].counterexample)
    if args.json:
        output.write_json(total.to_json() | (worst or (named[0],))[0].fields | {"results": rows})
    else:
        output.write("\n" * (len(named) > 1) + _report(total))
        if worst and total.counterexample:
            place = f" on {worst[0].name}" * (len(named) > 1)
            _show(worst[0].problem, total.counterexample, worst[1].complete, place)
        if total.note:
            output.note(total.note)
    if sheet:
        sheet.write_rows(rows)
    verdicts = (total.admissible, total.consistent)
    return Exit.NO if False in verdicts else Exit.GAVE_UP if None in verdicts else Exit.OK


def _rank(audit: Audit) -> tuple[bool, int]:
    """An overestimate comes before an inconsistency, and a short way before a long one."""
    assert audit.counterexample
    return audit.counterexample.move is not None, len(audit.counterexample.moves)


def _total(audits: list[Audit], counterexample: Counterexample | None) -> Audit:
    def each(name: str) -> list[Any]:
        return [getattr(audit, name) for audit in audits]

    fields: dict[str, Any] = {
        name: False if False in each(name) else None if None in each(name) else True
        for name in ("admissible", "consistent", "complete")
    }
    fields |= {name: None if None in each(name) else sum(each(name)) for name in (*_COUNTS, "overestimated")}
    fields |= {name: next(filter(None, each(name)), None) for name in ("limit", "note")}
    return Audit(**fields, counterexample=counterexample)


def _line(audit: Audit) -> str:
    verdicts = f"admissible: {_VERDICTS[audit.admissible]:<9}  consistent: {_VERDICTS[audit.consistent]:<9}"
    return f"{verdicts}  {counted(audit.states, 'state')}" + ", not all" * (not audit.complete)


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
        verdict = (
            "the best" if audit.cost == audit.optimal_cost else f"and the best {_cost(audit.optimal_cost)}"
        )
        lines["its plan"] = f"costs {_cost(audit.cost)}, {verdict}"
    return "\n".join(f"{name:<12}{text}" for name, text in lines.items())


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

    way = f"after {_moves(problem, example.moves)}" if example.moves else "at the start"
    estimate = f"the estimate is {_cost(example.estimate)}"
    if example.move is not None:
        fault = (
            f"{estimate}, but the move {example.move} costs {_cost(example.move_cost)}"
            f" and leads to an estimate of {_cost(example.next_estimate)}"
        )
        drawn, caption = [example.move], "that state, and that move"
    elif example.plan:
        cost = "the true cost is" if example.true_cost is not None else "a plan costs only"
        fault = f"{estimate}, but {cost} {_cost(example.plan_cost)}, by {_moves(problem, example.plan)}"
        drawn, caption = example.plan, "that state, and that plan"
    else:
        fault, drawn, caption = f"{estimate}, but the goal holds, so the true cost is 0", [], "that state"
    heading = "The smallest counterexample" if is_smallest else "A counterexample"
    output.write(f"\n{heading}{place} is {way}:\n  {fault}\n  {state_text(problem, example.state)}\n")
    story = plan_story(problem, drawn, example.state)._replace(caption=caption, status=None)
    output.write_verbatim(story_text(story, Console()))


def _moves(problem: Problem, moves: list[str]) -> str:
    more = f" and {len(moves) - 200:,} more moves" if len(moves) > 200 else ""
    return problem.domain.plan_text(moves[:200]) + more


def _cost(value: float | None) -> str:
    return "infinite" if value == inf else output.number(value)
