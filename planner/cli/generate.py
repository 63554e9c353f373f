"""`planner generate`: print a random solvable map, or write many, or a test suite."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from planner.cli import options, output, targets
from planner.cli.parser import option, repeatable
from planner.cli.table import TextTable
from planner.cli.values import expected, natural, whole
from planner.generator import MapGenerator
from planner.generator.suite import make_suite
from planner.language.diagnostics import InputError, listed, number_text
from planner.loading import load_domain
from planner.system.files import write_together
from planner.system.limits import current
from planner.system.spreadsheets import Spreadsheet, csv_bytes

EXAMPLE = "planner generate forest --rows 6 --cols 8 --count 3 --out forests"
_TABLE, _COLUMNS = "mutants.csv", ("line", "kind", "change", "killed_by")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("domain", metavar="DOMAIN", help="a bundled domain or a .rules file")
    option(parser, "--rows R", "the height", natural)
    option(parser, "--cols C", "the width", natural)
    option(parser, "--seed N", "the same seed gives the same map (default: 0)", whole, default=0)
    option(parser, "--count K", "make K maps, from the seeds N and up; needs --out", natural, default=1)
    option(parser, "--out DIR", "write each map to DIR/DOMAIN-SEED.txt")
    option(parser, "--test-suite", "write a few small maps that catch faulty programs; needs no size")
    options.add_force_option(parser)
    group = parser.add_argument_group("what is on the map")
    option(group, "--variant NAME", "use the rules' `generate NAME` block too, such as random_costs")
    repeatable(group, "--amount NAME=N", "put exactly N of what the rules' `generate` block names", _amount)
    repeatable(group, "--density NAME=P", "cover a share P of the map, from 0 to 1, with it", _density)
    options.add_set_option(group)
    group = parser.add_argument_group("how hard it is")
    option(group, "--cost LOW..HIGH", "only maps whose optimal cost is in this range", _cost)
    repeatable(
        group, "--matters NAME", "only maps whose optimum changes without this: as in --amount, or line:N"
    )
    option(group, "--unchecked", "do not prove that the map is solvable")
    options.add_limit_options(parser, expanded=False)


def run(args: Namespace) -> int:
    if (args.count > 1 or args.test_suite) and args.out is None:
        raise InputError("several maps need a folder", hint="add `--out DIR`")
    generator_for = partial(
        MapGenerator,
        load_domain(args.domain),
        variant=args.variant,
        counts=args.amount,
        densities=args.density,
        parameters=args.parameters,
        solvable=not args.unchecked,
        cost=args.cost,
        matters=args.matters,
        folder=args.out,
    )
    if args.test_suite:
        return _write_suite(args, generator_for)
    if missing := [f"--{side}" for side in ("rows", "cols") if getattr(args, side) is None]:
        title = f"the following arguments are required: {', '.join(missing)}"
        raise InputError(title, hint="see `planner generate --help`")
    generator = generator_for(args.rows, args.cols)
    domain = generator.domain
    fields = {"status": "generated", "domain": domain.name}
    if args.out is None:
        text = generator.generate(args.seed).map.source.text
        output.finish(args.json, fields | {"map": text}, text.removesuffix("\n"))
        return output.Exit.OK
    paths: list[str] = []
    for seed in range(args.seed, args.seed + args.count):
        current().status = f"map {len(paths) + 1} of {args.count}"
        paths.append(os.path.join(args.out, f"{domain.name}-{seed:04}.txt"))
        file = targets.output_file(args, paths[-1], None)  # A map that differs may have been edited.
        file.write(generator.generate(seed).map.source.text)
    output.finish(args.json, {**fields, "files": paths}, "\n".join(paths))
    return output.Exit.OK


def _write_suite(args: Namespace, generator_for: Callable[[int, int], MapGenerator]) -> int:
    others = {
        "--count": args.count > 1,
        "--cost": args.cost,
        "--matters": args.matters,
        "--unchecked": args.unchecked,
    }
    if given := [flag for flag, value in others.items() if value]:
        raise InputError(f"a test suite chooses its own maps, so it takes no {listed(given)}")
    table = Spreadsheet(os.path.join(args.out, _TABLE), _COLUMNS, [args.domain], args.force)
    maps, mutants = make_suite(generator_for, args.rows, args.cols, args.seed)
    domain = maps[0].problem.domain.name
    named = {f"{domain}-test-{number:02}.txt": map for number, map in enumerate(maps, 1)}
    paths = [os.path.join(args.out, name) for name in named]
    killers = {mutant: [name for name, map in named.items() if mutant in map.kills] for mutant in mutants}
    rows = [dict(zip(_COLUMNS, (m.line, m.kind, m.change, killers[m]), strict=True)) for m in mutants]
    files = [targets.output_file(args, path, None) for path in paths]
    texts = [map.problem.map.source.text for map in maps]
    write_together([*zip(files, texts, strict=True), (table, csv_bytes(_COLUMNS, rows))])
    if stale := sorted({file.name for file in Path(args.out).glob(f"{domain}-test-*.txt")} - named.keys()):
        output.note(f"{args.out} also holds maps that are not of this suite: {listed(stale, 'and')}")
    survivors = [mutant for mutant in mutants if not killers[mutant]]
    costs = ["no plan" if map.cost is None else f"cost {number_text(map.cost)}" for map in maps]
    lines = [
        str(TextTable(zip(paths, costs, (f"kills {len(map.kills)}" for map in maps), strict=True))),
        f"{len(mutants) - len(survivors)} of {len(mutants)} mutants are killed; {table.path} says by which maps.",
        *(["No map that was tried was proved to have no plan."] if maps[-1].cost is not None else []),
        *(["These were not killed. Some may make no difference on any map:"] if survivors else []),
        *(f"  {mutant}" for mutant in survivors),
    ]
    fields = {"status": "generated", "domain": domain, "files": paths, "costs": [map.cost for map in maps]}
    output.finish(args.json, fields | {"table": table.path, "mutants": rows}, "\n".join(lines))
    return output.Exit.OK


def _cost(text: str) -> tuple[float | None, float | None]:
    low, dots, high = text.partition("..")
    try:
        ends = [float(end) if end.strip() else None for end in (low, high if dots else low)]
    except ValueError:
        ends = []
    if high.startswith(".") or all(end is None for end in ends):
        raise expected("a range such as `20..30`, `20..` or `25`", text)
    return ends[0], ends[1]


def _amount(text: str) -> tuple[str, int]:
    name, value = _split(text)
    return name, whole(value)


def _density(text: str) -> tuple[str, float]:
    name, value = _split(text)
    try:
        return name, float(value)
    except ValueError:
        raise expected("a number from 0 to 1", value) from None


def _split(text: str) -> tuple[str, str]:
    """The name may be a character of the legend, `=` included."""
    name, _, value = text.rpartition("=")
    if not name:
        raise expected("NAME=VALUE", text)
    return name, value
