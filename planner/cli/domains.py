"""`planner domains`: list the bundled domains, or print one's rules."""

from argparse import ArgumentParser, Namespace
from typing import Any

from planner.cli import output
from planner.cli.output import Exit
from planner.cli.table import TextTable
from planner.language.domain import Domain
from planner.loading import bundled_domains, load_domain

EXAMPLE = "planner domains sokoban"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="print this domain's rules file")


def run(args: Namespace) -> int:
    if args.name is not None:
        domain = load_domain(args.name)
        rules = domain.source.text
        output.finish(args.json, _fields(domain) | {"rules": rules}, rules.removesuffix("\n"))
        return Exit.OK
    listed = [_fields(load_domain(name)) for name in bundled_domains()]
    table = TextTable((domain["name"], domain["summary"]) for domain in listed)
    output.finish(args.json, {"domains": listed}, str(table))
    return Exit.OK


def _fields(domain: Domain) -> dict[str, Any]:
    # Where the labels depend on the map, the actions' names stand for them.
    actions = [action.name for action in domain.actions if not action.games_only]
    moves = actions if domain.moves_depend_on_map else list(domain.moves)
    return {"name": domain.name, "summary": domain.summary, "moves": moves}
