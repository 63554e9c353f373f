"""`planner solve`: print a plan, or that there is none."""

from argparse import ArgumentParser, Namespace

from planner.cli import options, output
from planner.cli.parser import option
from planner.language.diagnostics import counted, number_text
from planner.model.problem import Problem
from planner.search import Result, solve, trace
from planner.system.limits import LimitReached, current, limit_of, stop_interrupting

EXAMPLE = "planner solve map.txt --search wastar --weight 2 --time-limit 10"


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    options.add_search_options(parser)
    option(parser, "--explain", "say which variables, heuristics and shortcuts were derived")
    option(parser, "--watch", "animate the search in the terminal")
    option(parser, "--pddl-plan FILE", "also write the plan as actions of `planner export`'s files")
    options.add_force_option(parser)
    options.add_limit_options(parser)


def run(args: Namespace) -> int:
    settings, limits, pddl_plan = options.search_options(args), current(), None
    if args.pddl_plan:
        from planner.cli.targets import output_file
        from planner.pddl.folder import PLAN_SIGNATURE

        pddl_plan = output_file(args, args.pddl_plan, PLAN_SIGNATURE)
    try:
        problem = options.load_problem(args)
    except (LimitReached, MemoryError) as error:
        limit = limit_of(error)
        unread = Result(status="gave-up", domain="", lower_bound=0, seconds=limits.elapsed, limit=limit)
        output.finish(args.json, unread.to_json() | {"domain": None}, output.gave_up_text(limit))
        return output.Exit.GAVE_UP
    with limits.uninterrupted():  # The search keeps the limits itself, and a plan in hand must not be lost.
        result, cells = trace(problem, **settings) if args.watch else (solve(problem, **settings), None)
        stop_interrupting()
    output.clear_progress()
    if cells is not None:
        from planner.render.watch import watch_search

        watch_search(problem, result, cells)
    output.finish(args.json, result.to_json(), _first_line(problem, result))
    if not args.json:
        output.note(_statistics(result))
        if result.note:
            output.note(result.note)
    if args.explain:
        output.note("\n".join(result.explanation))
    if pddl_plan and result.moves is not None:  # Last, so that a refusal loses no plan.
        from planner.pddl.plans import pddl_plan_text

        pddl_plan.write(pddl_plan_text(problem, result.moves))
    return output.EXIT_FOR_STATUS[result.status]


def _first_line(problem: Problem, result: Result) -> str:
    if result.moves is not None:
        return problem.plan_text(result.moves)
    return "no plan exists" if result.status == "unsolvable" else output.gave_up_text(result.limit)


def _statistics(result: Result) -> str:
    facts = []
    if result.moves is not None:
        if result.limit:
            facts.append(output.gave_up_text(result.limit))
        verdict = "optimal" if result.optimal else "not proved optimal"
        facts.append(f"{counted(len(result.moves), 'move')}, cost {number_text(result.cost)}, {verdict}")
    if result.lower_bound and not result.optimal:
        facts.append(f"no plan costs less than {number_text(result.lower_bound)}")
    facts.append(f"{counted(result.expanded, 'state')} expanded in {result.seconds:.3f} s")
    return f"{result.domain}: {'; '.join(facts)}"
