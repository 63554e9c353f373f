"""`planner validate`: replay plans, and grade them against one optimal search."""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from planner.cli import options, output, targets
from planner.cli.parser import option
from planner.cli.table import TextTable
from planner.language.diagnostics import Diagnostic, InputError, counted, number_text, printable
from planner.loading.inputs import users_files
from planner.model.problem import Problem
from planner.system.limits import current, stop_interrupting
from planner.validation.reader import PlanReader
from planner.validation.replay import FIELDS, Validation, excess_text, graded
from planner.validation.sources import names_a_file, plan_sources

if TYPE_CHECKING:
    from planner.search import Result

EXAMPLE = "planner validate map.txt RRR plans --against-optimal"
_COLUMNS = ("plan", *FIELDS)
_WIDEST_NAME = 40
_Outcome: TypeAlias = Validation | InputError


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    help = "moves such as RRDD, a file or a folder of them, or - (default: the map's stored solution)"
    parser.add_argument("plans", metavar="PLAN", nargs="*", help=help)
    option(parser, "--against-optimal", "solve once, and say how far each plan is from the best")
    options.add_marking_options(parser)
    options.add_limit_options(parser)


def run(args: Namespace) -> int:
    if [args.map, *args.plans].count("-") > 1:
        raise InputError("standard input can be read only once", hint="give `-` for one argument at most")
    sheet = targets.spreadsheet(args, _COLUMNS)
    problem = options.load_problem(args)
    names = [name for argument in args.plans for name in _expanded(argument, problem)]
    reader = PlanReader(problem, as_game=args.as_game, notation=args.plan_notation)
    outcomes = [_judge(problem, reader, name) for name in names]
    if not args.plans:
        names, outcomes = [args.map], [reader.read(*plan_sources(None, problem)).validation]
    alone = not args.plans or (len(names) == 1 and names == args.plans)
    if alone and isinstance(outcomes[0], InputError):
        raise outcomes[0]
    denials = [isinstance(outcome, Validation) and outcome.code == "no-plan" for outcome in outcomes]
    best = _best_plan(problem, args.max_expanded) if args.against_optimal or any(denials) else None
    rows, table = [], TextTable([_shown(name)[:_WIDEST_NAME]] for name in names)
    for name, outcome, is_denial in zip(names, outcomes, denials, strict=True):
        if best is not None and isinstance(outcome, Validation) and (args.against_optimal or is_denial):
            outcome = graded(problem, outcome, best)
        fields = output.error_fields(outcome) if isinstance(outcome, InputError) else outcome.to_json()
        rows.append(fields | {"plan": name})
        verdict = _verdict(outcome)
        text = verdict + _evidence(outcome) if alone else table.line(_shown(name), verdict)
        output.finish(args.json, rows[-1], text)
    if not alone:
        output.note(_summary(rows))
    if sheet:
        sheet.write_rows({"reason": row.get("message")} | row for row in rows)
    return max((output.EXIT_FOR_STATUS.get(row["status"], output.Exit.BAD_INPUT) for row in rows), default=0)


def _expanded(argument: str, problem: Problem) -> Iterator[str]:
    """A folder stands for the files in it."""
    if not (os.path.isdir(argument) and names_a_file(argument, problem)):
        yield argument
    elif files := users_files(argument):
        yield from files
    else:
        raise InputError("this folder holds no plans", file=argument)


def _judge(problem: Problem, reader: PlanReader, name: str) -> _Outcome:
    try:
        plan = reader.read(*plan_sources(name, problem))
    except InputError as error:
        return error
    for note in plan.notes:
        output.note(f"{_shown(name)}: {note}")
    return plan.validation


def _best_plan(problem: Problem, max_expanded: int | None) -> "Result":
    from planner.search import solve

    with current().uninterrupted():  # If the search gives up, the verdicts still stand.
        best = solve(problem, max_expanded=max_expanded)
        stop_interrupting()
    if best.status == "unsolvable":
        output.note("no plan exists")
    elif not best.optimal:
        bound = f"; no plan costs less than {number_text(best.lower_bound)}" if best.lower_bound else ""
        output.note(f"the optimal cost is not known: the search {output.gave_up_text(best.limit)}{bound}")
    return best


def _verdict(outcome: _Outcome) -> str:
    if isinstance(outcome, InputError):
        return output.error_line(outcome)
    if not outcome:
        step = f"step {outcome.step}: " if outcome.step else ""
        return f"{outcome.status}: {step}{outcome.reason}"
    if outcome.cost is None:
        return f"valid: {outcome.remark}"
    text = f"valid: {counted(outcome.length, 'move')}, cost {number_text(outcome.cost)}"
    if outcome.excess is not None:
        text += f", {excess_text(outcome.excess, outcome.optimal_cost)}"
    return f"{text}; {outcome.remark}" if outcome.remark else text


def _evidence(outcome: _Outcome) -> str:
    """The bad move and the rule that it breaks, each shown in its source."""
    if not isinstance(outcome, Validation):
        return ""
    marks = [
        (outcome._place, "this move" if outcome.step else "here"),
        (outcome._rule, "breaks this rule" if outcome.step else "not met"),
    ]
    rendered = Diagnostic("", related=tuple((span, label) for span, label in marks if span)).render()
    _, newline, excerpts = rendered.partition("\n")
    return newline + excerpts


def _summary(rows: list[dict[str, Any]]) -> str:
    counts = Counter(row["status"] for row in rows)
    text = f"{counted(len(rows), 'plan')}: {counts['valid']} valid"
    if any("excess" in row for row in rows):
        text += f" ({sum(row.get('excess') == 0 for row in rows)} optimal)"
    text += f", {counts['invalid']} invalid"
    unreadable = counts["error"] + counts["unreadable"]
    return f"{text}, {unreadable} unreadable" if unreadable else text


def _shown(name: str) -> str:
    """A path in full, or the beginning of a plan that was given as text."""
    flat = printable(name) or '""'
    return flat if len(flat) <= _WIDEST_NAME or os.path.exists(name) else f"{flat[: _WIDEST_NAME - 3]}..."
