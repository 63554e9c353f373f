"""`planner validate`: replay plans, and grade them against one optimal search."""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from planner.cli import options, output
from planner.language.diagnostics import Diagnostic, InputError
from planner.model.problem import Problem
from planner.system.files import is_same_file
from planner.system.folders import files_under
from planner.system.limits import current
from planner.validation.reader import PlanReader
from planner.validation.replay import FIELDS, Validation, graded
from planner.validation.sources import names_a_file, plan_sources

_COLUMNS = ("plan", *FIELDS)


class _Entry(NamedTuple):
    name: str
    outcome: Validation | InputError


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    parser.add_argument(
        "plans",
        metavar="PLAN",
        nargs="*",
        help="moves such as RRDD, a file of them, a folder of such files, or - (default: the map's stored solution)",
    )
    parser.add_argument(
        "--against-optimal",
        action="store_true",
        help="solve once, and say how far each plan is from the best",
    )
    parser.add_argument(
        "--as-game", action="store_true", help="a move that does not apply only wastes a turn"
    )
    options.add_plan_notation_option(parser)
    options.add_csv_option(parser)
    options.add_json_option(parser)
    options.add_limit_options(parser)


def run(args: Namespace) -> int:
    if [args.map, *args.plans].count("-") > 1:
        raise InputError("standard input can be read only once", hint="give `-` for one argument at most")
    sheet = options.spreadsheet(args, _COLUMNS)
    problem = options.load_problem(args)
    names = [name for argument in args.plans for name in _expanded(argument, problem)]
    if args.csv:
        names = [name for name in names if name in args.plans or not _is_earlier_table(name, args.csv)]
    reader = PlanReader(problem, as_game=args.as_game, notation=args.plan_notation)
    entries = [_judge(problem, reader, name) for name in names]
    if not args.plans:
        entries = [_Entry(args.map, reader.read(*plan_sources(None, problem)).validation)]
    alone = len(entries) == 1 and names == args.plans
    if alone and isinstance(entries[0].outcome, InputError):
        raise entries[0].outcome
    if args.against_optimal or any(map(_denies_a_plan, entries)):
        pairs = zip(entries, _against_optimal(problem, entries, args.max_expanded), strict=True)
        entries = [new if args.against_optimal or _denies_a_plan(old) else old for old, new in pairs]
    output.stop_the_clock()
    width = min(40, max((len(_shown(name)) for name in names), default=0))
    for entry in entries:
        if args.json:
            output.write_json(_fields(entry))
        elif alone:
            output.write(_verdict(entry.outcome) + _evidence(entry))
        else:
            output.write(f"{_shown(entry.name):<{width}}  {_verdict(entry.outcome)}")
    if not alone:
        output.note(_summary(entries))
    rows = [_fields(entry) for entry in entries]
    if sheet:
        sheet.write_rows({"reason": row.get("message")} | row for row in rows)
    return max((output.EXIT_FOR_STATUS.get(row["status"], output.Exit.BAD_INPUT) for row in rows), default=0)


def excess_text(excess: float, optimal_cost: float | None) -> str:
    if excess == 0:
        return "optimal"
    side = "above" if excess > 0 else "below"  # A game's extra moves may beat every plan.
    return f"{output.number(abs(excess))} {side} the optimal {output.number(optimal_cost)}"


def _is_earlier_table(name: str, csv: str) -> bool:
    return name.lower().endswith(".csv") and is_same_file(name, csv)


def _expanded(argument: str, problem: Problem) -> Iterator[str]:
    """A folder stands for the files in it."""
    if not (os.path.isdir(argument) and names_a_file(argument, problem)):
        yield argument
    elif files := files_under(argument):
        yield from files
    else:
        raise InputError("this folder holds no plans", file=argument)


def _judge(problem: Problem, reader: PlanReader, name: str) -> _Entry:
    try:
        plan = reader.read(*plan_sources(name, problem))
    except InputError as error:
        return _Entry(name, error)
    for note in plan.notes:
        output.note(f"{_shown(name)}: {note}")
    return _Entry(name, plan.validation)


def _denies_a_plan(entry: _Entry) -> bool:
    return isinstance(entry.outcome, Validation) and entry.outcome.code == "no-plan"


def _against_optimal(problem: Problem, entries: list[_Entry], max_expanded: int | None) -> list[_Entry]:
    from planner.search import solve

    with current().uninterrupted():  # If the search gives up, the verdicts still stand.
        best = solve(problem, max_expanded=max_expanded)
        output.stop_the_clock()
    if best.status == "unsolvable":
        output.note("no plan exists")
    elif not best.optimal:
        bound = f"; no plan costs less than {output.number(best.lower_bound)}" if best.lower_bound else ""
        output.note(f"the optimal cost is not known: the search {output.gave_up_text(best.limit)}{bound}")
    return [
        entry._replace(outcome=graded(problem, entry.outcome, best))
        if isinstance(entry.outcome, Validation)
        else entry
        for entry in entries
    ]


def _fields(entry: _Entry) -> dict[str, Any]:
    outcome = entry.outcome
    fields = output.error_fields(outcome) if isinstance(outcome, InputError) else outcome.to_json()
    return fields | {"plan": entry.name}


def _verdict(outcome: Validation | InputError) -> str:
    if isinstance(outcome, InputError):
        return f"error: {outcome.message}" + (f" (line {outcome.line})" if outcome.line else "")
    if not outcome:
        step = f"step {outcome.step}: " if outcome.step else ""
        return f"{outcome.status}: {step}{outcome.reason}"
    if outcome.cost is None:
        return f"valid: {outcome.remark}"
    text = f"valid: {output.counted(outcome.length, 'move')}, cost {output.number(outcome.cost)}"
    if outcome.excess is not None:
        text += f", {excess_text(outcome.excess, outcome.optimal_cost)}"
    return f"{text}; {outcome.remark}" if outcome.remark else text


def _evidence(entry: _Entry) -> str:
    """The bad move and the rule that it breaks, each shown in its source."""
    if not isinstance(outcome := entry.outcome, Validation):
        return ""
    marks = [
        (outcome._place, "this move" if outcome.step else "here"),
        (outcome._rule, "breaks this rule" if outcome.step else "not met"),
    ]
    rendered = Diagnostic("", related=tuple((span, label) for span, label in marks if span)).render()
    _, newline, excerpts = rendered.partition("\n")
    return newline + excerpts


def _summary(entries: list[_Entry]) -> str:
    rows = [_fields(entry) for entry in entries]
    counts = Counter(row["status"] for row in rows)
    unreadable = counts["error"] + counts["unreadable"]
    optimal = f" ({sum(row.get('excess') == 0 for row in rows)} optimal)"
    parts = [
        f"{counts['valid']} valid{optimal if any('excess' in row for row in rows) else ''}",
        f"{counts['invalid']} invalid",
        *([f"{unreadable} unreadable"] if unreadable else []),
    ]
    return f"{output.counted(len(rows), 'plan')}: {', '.join(parts)}"


def _shown(name: str) -> str:
    """A path in full, or the beginning of a plan that was given as text."""
    flat = "".join(c if c.isprintable() else " " for c in name)
    return (flat or '""') if len(flat) <= 40 or os.path.exists(name) else f"{flat[:37]}..."
