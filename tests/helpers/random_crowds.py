"""Random rules for simultaneous movers, and the test of one such world against Dijkstra's algorithm on the turns."""

from random import Random

from helpers.random_configs import lowered
from helpers.worlds import World
from planner import solve
from planner.control.config import DEFAULT_CONFIG

SWITCHES = (
    "bypassing",
    "pseudo-costs",
    "pairwise heuristic",
    "target reasoning",
    "corridor reasoning",
    "rectangle reasoning",
)
THRESHOLDS = (
    "most_pair_nodes",
    "most_cover_steps",
    "most_mdd_nodes",
    "most_mdd_pairs",
    "most_corridor_distances",
)
BOARDS = [
    "... ... ...",
    ".... .... ....",
    "..... .###. .....",
    ".###. ..... .###.",
    "..##.. ...... ..##..",
    "#.### ..... ###.#",
    ".... .#.# ....",
    ".....",
    ".. ..",
    "#..# .... .... #..#",
]
STEP = "action step(r: bot, d: direction?)\n    if d != none\n        do go(r, d)\n    COST\n"
STRIDE = "action step(d: direction, r: bot)\n    move r d\n    COST\n"
# For each way to get about: a mover's variables, and its actions.
GAITS = [
    ("", STEP),
    ("", STEP),
    ("", STRIDE),
    ("", f"{STEP}    require d != west or r.at.row == 0\n"),
    (
        "",
        "action step(r: bot, d: direction, n: 0..2)\n    for k: 1..min(n, r.rank)\n        move r d\n    COST\n",
    ),
    (
        "    var facing: direction = east\n",
        "action drive(r: bot)\n    move r r.facing\n    COST\naction face(r: bot, d: direction)\n    r.facing = d\n",
    ),
    ("    var charge: 0..2 = 2\n", f"{STRIDE}    r.charge -= 1\naction rest(r: bot)\n    r.charge = 2\n"),
    (
        "    var tired: bool\n",
        f"{STRIDE}    r.tired = not r.tired\naction rest(r: bot)\n    require r.tired\n    cost 0\n",
    ),
]
COSTS = ["cost 1"] * 6 + ["cost 2", "cost r.rank", "cost r.at.row", "cost 1 + r.at.column % 2", "cost 1.5"]
GOALS = ["all r: bot: r.at == r.home"] * 6 + [
    "all r: bot: r.at.column == r.home.column",
    "all r: bot where r.rank == 1: r.at == r.home",
    "not any r: bot: distance(r.at, r.home) > 1",
]
COUPLINGS = [
    "var lit: bool\naction flip(r: bot)\n    lit = not lit\ngoal lit\n",
    "action hop(r: bot)\n    require any b: bot: distance(b.at, r.at) == 1\n    move r to r.home\n",
    "goal any r: bot: r.at.row == 0\n",
]


def crowd(seed):
    """A world, and whether its movers are coupled."""
    random = Random(f"crowd {seed}")
    variables, actions = random.choice(GAITS)
    actions = actions.replace("COST", f"require not r.at.wall\n    {random.choice(COSTS)}")
    kind = random.choice(
        ["token bot(home: cell, rank: int)\n", "thing bot(home: cell, rank: int)\n    var at: cell\n"]
    )
    coupling = random.choice(COUPLINGS) if random.random() < 0.1 else ""
    rules = (
        f"domain crowd\ndirections {random.choice([4] * 7 + [8])}\ncell wall: bool\n{kind}{variables}simultaneous bot\n"
        f'legend\n    "."\n    "#" wall\nprocedure go(b: bot, d: direction)\n    move b d\n'
        f"{actions}goal {random.choice(GOALS)}\n{coupling}"
    )
    rows = random.choice(BOARDS).split()
    free = [(row, column) for row, text in enumerate(rows) for column, mark in enumerate(text) if mark == "."]
    count = random.choice([2, 2, 3] if variables else [2, 3, 3, 4])
    ends = zip(random.sample(free, count), random.sample(free, count), strict=True)
    bots = "".join(f"bot at = {at}, home = {home}, rank = {random.choice([1, 1, 2])}\n" for at, home in ends)
    return World(rules, "map\ngrid\n" + "".join(f"    {row}\n" for row in rows) + bots), bool(coupling)


def check_crowd(seed, most=60_000):
    """Returns the result with the default settings, or None if the turns have too many states."""
    world, is_coupled = crowd(seed)
    random, problem = Random(seed), world.problem()
    start = problem.initial
    for _ in range(random.choice([0, 0, random.randrange(8)])):  # It may end in the middle of a time step.
        start = random.choice([step.state for _, step in problem.interpreter.successors(start)] or [start])
    best = solve(problem, search="ucs", start=start, max_expanded=most)
    if best.limit:
        return None
    try:
        result = solve(problem, start=start, config=DEFAULT_CONFIG._replace(joint_search_delay=20_000))
        assert (result.status, result.cost, result.optimal) == (best.status, best.cost, best.optimal)
        assert is_coupled == any("not used, since line" in line for line in result.explanation)
        for _ in range(0 if is_coupled else 2):
            _check_alone(random, problem, start, best)
    except Exception as error:
        error.add_note(f"crowd {seed}: {world}")
        raise
    return result


def _check_alone(random, problem, start, best):
    """Without A* the search may go on for ever, but whatever it claims must be true."""
    without = {"joint search", *(name for name in SWITCHES if random.random() < 0.2)}
    without |= {"neighbourhood search"} if random.random() < 0.6 else set()
    values = {
        name: lowered(random, getattr(DEFAULT_CONFIG, name)) for name in THRESHOLDS if random.random() < 0.15
    }
    search = random.choice(["astar"] * 4 + ["wastar"])
    config = DEFAULT_CONFIG._replace(without=frozenset(without), **values)
    result = solve(problem, search=search, start=start, config=config, max_expanded=150)
    if best.cost is None:
        assert result.moves is None
        return
    assert result.status != "unsolvable" and result.lower_bound <= best.cost
    if result.status == "solved":
        assert result.cost <= (2 if search == "wastar" else 1) * result.lower_bound
