"""Random configurations of the search, and the test of one world under them against Dijkstra's algorithm.

A tiny world crosses no threshold, and meets the techniques one at a time. So thresholds are lowered at random, and
random subsets of the techniques are switched off.
"""

from contextlib import contextmanager
from itertools import count
from math import inf
from random import Random
from unittest.mock import patch

from helpers.random_rules import KINDS, MOVER_KINDS
from helpers.random_techniques import Shapes
from helpers.worlds import TooManyStates, cheapest
from planner import solve
from planner.control.config import DEFAULT_CONFIG, TECHNIQUES, SearchConfig
from planner.search.progress import Progress
from planner.system.limits import LimitReached

MOST_STATES = 1500
SHAPES = [
    *("dials", "balls", "mirrors", "counters", "lights", "pegs", "tiles", "twins", "indices", "scalars"),
    *("crew", "flags", "scores", "fuel", "cargo", "robots", "tokens", "marbles", "slides", "parcels"),
    *("couriers", "lamps", "coins", "switches", "resources", "positions"),
    *("tallies", "batteries", "pods", "knights", "fires", "floods", "sliding", "rooms", "paints", "tilts"),
]
DEAR_KINDS = {"free": KINDS["free"], "movers": MOVER_KINDS["movers"]}  # Each world is picked from many.

# Values that bring a technique out on a tiny world. They are taken more often than not.
EAGER = {
    "first_turn": (1, 20, 200),
    "first_turn_share": (0.0,),
    "second_round": (0, 50, 1000),
    "first_regrounding": (1, 100),
    "long_search": (0, 0, 30_000_000),
    "head_start_share": (300.0, 10_000.0),
    "worthwhile": (inf,),
    "worthwhile_symmetry": (1.0,),
    "held_karp_delay": (0,),
    "most_direct_growth": (10**9,),
    "many_cells": (0,),
    "most_listed_values": (0, 0, 3, 64),  # A mover whose cells are listed shares no diagram.
    "short_arithmetic": (1, 2),
    "fewest_board_items": (1,),
    "many_moves": (1, 1, 32),
    "least_hoisted_parts": (1,),
    "fewest_guarded_loops": (0, 1),
    "fewest_masked_moves": (1,),
    "mask_delay": (0,),
    "poses_per_junction": (1,),
    "poses_per_junction_alone": (0, 1),
    "work_before_merging": (0,),
    "work_before_probing": (0, 20, 150_000, 150_000, 150_000, 150_000),
    "least_work_to_probe": (0,),
    "probe_work": (1, 100, 300_000),
    "probe_work_per_grounding": (0, 3, 10_000),
    "most_probed_cells": (0, 4096, 4096),
    "probed_moves": (1, 64, 64),
    "probed_diagrams": (1,),
    "probe_work_per_diagram": (1, 10_000),
    "queries_per_landmark": (1,),
    "distribution_work": (1, 30, 300),
    "least_distributed_bits": (0,),
    "least_layer_work": (0, 0, 1000),
    "least_shared_work": (0, 0, 50),
    "contraction_work": (0.0, 30.0, 10_000.0),
}


def lowered(random, default):
    if isinstance(default, tuple):
        return tuple(sorted(lowered(random, part) for part in default))
    if isinstance(default, float):
        return default * random.choice((0.1, 0.5))
    return min(default, random.choice((1, 2, 3, 8, 1 + default // 100)))


def random_config(random):
    lowering, off = random.choice((0, 0.05, 0.2, 0.6)), random.choice((0, 0.1, 0.3, 0.6))
    values = {"without": frozenset(name for name in TECHNIQUES if random.random() < off)}
    for name, default in DEFAULT_CONFIG._asdict().items():
        if name in EAGER and random.random() < 0.85:
            values[name] = random.choice(EAGER[name])
        elif name != "without" and random.random() < lowering:
            values[name] = lowered(random, default)
    return SearchConfig(**values)


def check_world(kind, seed, configs=3):
    """Returns False if the world has too many states to be of use."""
    random = Random(f"{kind} {seed}")
    if kind in DEAR_KINDS:
        world = DEAR_KINDS[kind](seed)
    else:
        shapes = Shapes(random.random())
        shapes.is_huge = random.random() < 0.2
        world = getattr(shapes, kind)()
    try:
        best = cheapest(world.problem(), most=MOST_STATES)
    except TooManyStates:
        return False
    for _ in range(configs):
        config, search = random_config(random), random.choice(["astar"] * 7 + ["ucs", "idastar", "wastar"])
        changed = {
            name: value for name, value in config._asdict().items() if value != getattr(DEFAULT_CONFIG, name)
        }
        try:
            _check_result(solve(world.problem(), search=search, config=config, threads=3), search, best)
            if search in ("astar", "idastar") and random.random() < 0.3:
                config = config._replace(most_transposition_bytes=random.choice((1, 1000, 100_000)))
                with memory_full_in_turns(random.sample(range(1, 6), 2)):
                    result = solve(world.problem(), search=search, config=config, max_expanded=20_000)
                _check_claims(result, search, best)
        except Exception as error:
            error.add_note(f"{kind} {seed}: {search} on {world} with {changed}")
            raise
    return True


@contextmanager
def memory_full_in_turns(turns):
    """Memory runs out at the end of these turns of the search, counted from 0."""
    run, numbers = Progress.run, count()

    def run_out(progress, engine, work=1 << 60, topic="search", *most):
        is_over = run(progress, engine, work, topic, *most)
        if topic == "search" and not is_over and next(numbers) in turns:
            raise LimitReached("memory")
        return is_over

    with patch.object(Progress, "run", run_out):
        yield


def _check_claims(result, search, best):
    if result.status != "gave-up":
        _check_result(result, search, best)
    elif best is not None:
        assert result.lower_bound <= best <= (inf if result.cost is None else result.cost)


def _check_result(result, search, best):
    assert result.status == ("unsolvable" if best is None else "solved")
    if best is not None and search == "wastar":
        assert result.lower_bound <= best <= result.cost <= 2 * best
        assert result.cost == best or not result.optimal
    elif best is not None:
        assert (result.cost, result.optimal) == (best, True)
