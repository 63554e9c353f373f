"""`planner generate`: print a random solvable map, or write many."""

import os
from argparse import ArgumentParser, Namespace

from planner.cli import options, output, targets
from planner.cli.parser import option, repeatable
from planner.cli.values import expected, natural, whole
from planner.generator import MapGenerator
from planner.language.diagnostics import InputError
from planner.system.limits import current

EXAMPLE = "planner generate forest --rows 6 --cols 8 --count 3 --out forests"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("domain", metavar="DOMAIN", help="a bundled domain or a .rules file")
    option(parser, "--rows R", "the height", natural, required=True)
    option(parser, "--cols C", "the width", natural, required=True)
    option(parser, "--seed N", "the same seed gives the same map (default: 0)", whole, default=0)
    option(parser, "--count K", "make K maps, from the seeds N and up; needs --out", natural, default=1)
    option(parser, "--out DIR", "write each map to DIR/DOMAIN-SEED.txt")
    options.add_force_option(parser)
    group = parser.add_argument_group("what is on the map")
    option(group, "--variant NAME", "use the rules' `generate NAME` block too, such as random_costs")
    repeatable(group, "--amount NAME=N", "put exactly N of what the rules' `generate` block names", _amount)
    repeatable(group, "--density NAME=P", "cover a share P of the map, from 0 to 1, with it", _density)
    options.add_set_option(group)
    group = parser.add_argument_group("how hard it is")
    option(group, "--cost LOW..HIGH", "only maps whose optimal cost is in this range", _cost)
    repeatable(group, "--matters NAME", "only maps whose optimal cost changes without this, as in --amount")
    option(group, "--unchecked", "do not prove that the map is solvable")
    options.add_limit_options(parser, expanded=False)


def run(args: Namespace) -> int:
    if args.count > 1 and args.out is None:
        raise InputError("several maps need a folder", hint="add `--out DIR`")
    generator = MapGenerator(
        args.domain,
        rows=args.rows,
        cols=args.cols,
        variant=args.variant,
        counts=args.amount,
        densities=args.density,
        parameters=args.parameters,
        solvable=not args.unchecked,
        cost=args.cost,
        matters=args.matters,
        folder=args.out,
    )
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
