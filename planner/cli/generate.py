"""`planner generate`: print a random solvable map, or write many."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from planner.cli import options, output
from planner.generator import MapGenerator
from planner.language.diagnostics import InputError
from planner.system.limits import current


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("domain", metavar="DOMAIN", help="a bundled domain or a .rules file")
    parser.add_argument(
        "--rows", type=options.positive_integer, required=True, metavar="R", help="the height"
    )
    parser.add_argument("--cols", type=options.positive_integer, required=True, metavar="C", help="the width")
    parser.add_argument(
        "--seed",
        type=options.whole_number,
        default=0,
        metavar="N",
        help="the same seed gives the same map (default: 0)",
    )
    parser.add_argument(
        "--count",
        type=options.positive_integer,
        default=1,
        metavar="K",
        help="make K maps, with the seeds N, N+1 and so on; needs --out",
    )
    parser.add_argument("--out", metavar="DIR", help="write each map to DIR/DOMAIN-SEED.txt")
    options.add_force_option(parser)
    group = parser.add_argument_group("what is on the map")
    group.add_argument(
        "--variant", metavar="NAME", help="use the rules' `generate NAME` block too, such as random_costs"
    )
    group.add_argument(
        "--amount",
        type=_amount,
        action="assign",
        default={},
        metavar="NAME=N",
        help="put exactly N of something on the map; the rules' `generate` block gives the names",
    )
    group.add_argument(
        "--density",
        type=_density,
        action="assign",
        default={},
        metavar="NAME=P",
        help="cover a share P of the map, from 0 to 1, with something",
    )
    options.add_set_option(group)
    group = parser.add_argument_group("how hard it is")
    group.add_argument(
        "--cost", type=_cost, metavar="LOW..HIGH", help="only maps whose optimal cost is in this range"
    )
    group.add_argument(
        "--matters",
        action="append",
        default=[],
        metavar="NAME",
        help="only maps whose optimal cost changes without this; NAME is as for --amount; may be repeated",
    )
    group.add_argument("--unchecked", action="store_true", help="do not prove that the map is solvable")
    options.add_json_option(parser)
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
        file = options.output_file(args, paths[-1], None)  # A map that differs may have been edited.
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
        raise ArgumentTypeError(f"expected a range such as `20..30`, `20..` or `25`, not `{text}`")
    return ends[0], ends[1]


def _amount(text: str) -> tuple[str, int]:
    name, value = _split(text)
    return name, options.whole_number(value)


def _density(text: str) -> tuple[str, float]:
    name, value = _split(text)
    try:
        return name, float(value)
    except ValueError:
        raise ArgumentTypeError(f"expected a number from 0 to 1, not `{value}`") from None


def _split(text: str) -> tuple[str, str]:
    """The name may be a character of the legend, `=` included."""
    name, _, value = text.rpartition("=")
    if not name:
        raise ArgumentTypeError(f"expected NAME=VALUE, not `{text}`")
    return name, value
