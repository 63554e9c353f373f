"""`planner validate`: replay plans, and grade them against one optimal search."""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from planner.cli import options, output
from planner.folders import files_under
from planner.language.diagnostics import Diagnostic, InputError, Span
from planner.limits import current
from planner.model.problem import Problem
from planner.validation.plans import names_a_file, open_plan
from planner.validation.replay import Validation, graded, replay


class _Entry(NamedTuple):
    name: str
    outcome: Validation | InputError
    bad_move: Span | None = None


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    parser.add_argument(
        "plans",
        metavar="PLAN",
        nargs="+",
        help="moves such as RRDD, a file of them, the JSON of `solve`, a folder of such files, or -",
    )
    parser.add_argument(
        "--against-optimal",
        action="store_true",
        help="solve once, and say how far each plan is from the best",
    )
    parser.add_argument(
        "--as-game", action="store_true", help="a move that does not apply only wastes a turn"
    )
    options.add_json_option(parser)
    options.add_limit_options(parser)


def run(args: Namespace) -> int:
    if [args.map, *args.plans].count("-") > 1:
        raise InputError("standard input can be read only once", hint="give `-` for one argument at most")
    problem = options.load_problem(args)
    names = [name for argument in args.plans for name in _expanded(argument, problem)]
    entries = [_judge(problem, name, args.as_game) for name in names]
    alone = len(names) == 1 and names == args.plans
    if alone and isinstance(entries[0].outcome, InputError):
        raise entries[0].outcome
    if args.against_optimal:
        entries = _against_optimal(problem, entries, args.max_expanded)
    output.stop_the_clock()
    width = min(40, max(len(_shown(name)) for name in names))
    for entry in entries:
        if args.json:
            output.write_json(_fields(entry))
        elif alone:
            output.write(_verdict(entry.outcome) + _evidence(entry))
        else:
            output.write(f"{_shown(entry.name):<{width}}  {_verdict(entry.outcome)}")
    if not alone:
        output.note(_summary(entries))
    return max(output.EXIT_FOR_STATUS[_fields(entry)["status"]] for entry in entries)


def _expanded(argument: str, problem: Problem) -> Iterator[str]:
    """A folder stands for the files in it."""
    if not (os.path.isdir(argument) and names_a_file(argument, problem.domain)):
        yield argument
    elif files := files_under(argument):
        yield from files
    else:
        raise InputError("this folder holds no plans", file=argument)


def _judge(problem: Problem, name: str, as_game: bool) -> _Entry:
    try:
        plan = open_plan(name, problem.domain)
    except InputError as error:
        return _Entry(name, error)
    if plan.title:
        output.note(f"{_shown(name)}: reading {plan.title[:60]!r} as a title")
    validation = replay(problem, plan.moves, as_game=as_game)
    return _Entry(name, validation, plan.span(validation.step) if validation.step else None)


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
        return f"invalid: {step}{outcome.reason}"
    text = f"valid: {output.counted(outcome.length, 'move')}, cost {output.number(outcome.cost)}"
    if outcome.excess is None:
        return text
    if outcome.excess == 0:
        return f"{text}, optimal"
    side = "above" if outcome.excess > 0 else "below"  # A game's extra moves may beat every plan.
    return f"{text}, {output.number(abs(outcome.excess))} {side} the optimal {output.number(outcome.optimal_cost)}"


def _evidence(entry: _Entry) -> str:
    """The bad move and the rule that it breaks, each shown in its source."""
    rule = entry.outcome._rule if isinstance(entry.outcome, Validation) else None
    marks = [(entry.bad_move, "this move"), (rule, "breaks this rule" if entry.bad_move else "not met")]
    rendered = Diagnostic("", related=tuple((span, label) for span, label in marks if span)).render()
    _, newline, excerpts = rendered.partition("\n")
    return newline + excerpts


def _summary(entries: list[_Entry]) -> str:
    rows = [_fields(entry) for entry in entries]
    counts = Counter(row["status"] for row in rows)
    optimal = f" ({sum(row.get('excess') == 0 for row in rows)} optimal)"
    parts = [
        f"{counts['valid']} valid{optimal if any('excess' in row for row in rows) else ''}",
        f"{counts['invalid']} invalid",
        *([f"{counts['error']} unreadable"] if counts["error"] else []),
    ]
    return f"{output.counted(len(rows), 'plan')}: {', '.join(parts)}"


def _shown(name: str) -> str:
    """A path in full, or the beginning of a plan that was given as text."""
    flat = "".join(c if c.isprintable() else " " for c in name)
    return (flat or '""') if len(flat) <= 40 or os.path.exists(name) else f"{flat[:37]}..."
