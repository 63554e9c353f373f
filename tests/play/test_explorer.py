import pytest
from helpers.play_support import ISLANDS, KEYS, treasure
from helpers.support import corpus_table

from planner.generator import generate
from planner.language.diagnostics import InputError
from planner.loading import load, load_domain, loads
from planner.play.agents import make_agent
from planner.play.explorer.belief import Belief
from planner.play.explorer.lookahead import Lookahead
from planner.play.explorer.sequels import two_step_score
from planner.play.explorer.supplies import Supplies
from planner.play.explorer.trials import CompletionTrial
from planner.play.game import Game
from planner.play.legend import appearances_by_character
from planner.play.loop import play
from planner.play.sensors import prior_knowledge
from planner.search import solve

pytestmark = pytest.mark.slow  # Each test plays whole games.

FIELD = "\n".join([" " * 21] * 10 + [" " * 10 + "^" + " " * 10] + [" " * 21] * 9 + ["$" + " " * 20]) + "\n"

PUZZLES = {
    "a raft each way": ISLANDS,
    "a key behind a tree, for a door": "*********\n*$-  v T*\n**** a*k*\n*********\n",
    "a stone spent to gain two": "~~~~~~~~~~~\n~$~~ o ~oo~\n**** ^ ****\n~~~~~~~~~~~\n",
    "dynamite for the wall that hides more": "*********\n*$** d*d*\n**** ^*d*\n*********\n",
    "a stone left lying, so that the raft can be launched": "~~~~~~~~~~~~\n~o  T~~~~T ~\n~a^  ~~~~ $~\n~~~~~~~~~~~~\n",
    "the one stick goes to the door, not to a wall": "***********\n*d  *     *\n*^  -    $*\n***********\n",
    "a gamble on an island whose tree cannot be seen from the water": "\n".join(
        ["~" * 14, "~aT~~~       ~", "~^ ~~~       ~", "~~~~~~  $T   ~", *["~~~~~~       ~"] * 2, "~" * 14]
    ),
    "no border": "  $\n **\n^  \n",
    "ragged rows": "> \n *\n *\n *\n *\n *\n            $\n",
}

LAGOON = """\
***********  ~~~~~~~~
*~~~~~~~~~*  ~~~~~~~~
*~~~~~~~~~*  ~~~~   ~
*~aT  ~~~~~  ~~~~ $T~
*~ >  ~      ~~~~   ~
*~o   ~~~~~  ~~~~~~~~
*~~~~~~~~~*  ~~~~~~~~
*~~~~~~~~~*  ~~~~~~~~
***********  ~~~~~~~~
"""

GUESSES = {
    "the trees on a ring of land are not all felled to walk round it": """\
~~~~~~~~~~~~~~~~~~~~~
~               ~~~~~
~ ~~~~~~~~~~~~~ ~~~~~
~ ~T         T~ ~~~~~
~ ~ ~~~~~~~~~ ~T~~~~~
~ ~ ~~~TTT~~~ ~ ~~~~~
~ ~ ~~~a> ~~~ ~T~~~$~
~ ~ ~~~~~~~~~ ~ ~~~T~
~ ~T         T~ ~~~~~
~ ~~~~~~~~~~~~~ ~~~~~
~               ~~~~~
~~~~~~~~~~~~~~~~~~~~~
""",
    "a long row is explored before the dynamite is spent": """\
***********
*     *  d*
*     * ^ *
*     * ***
*     * ***
*     * ***
*     * ***********
*     *         *$*
*******************
""",
    "a raft trip shows the far island before the one stick is spent": """\
~~~~~~~~~~~~~~~~~~~~~~~~
~*******~~~~~~~~~~~~~~~~
~*     *~~~~~~~~~~~~~~~~
~*     *~~~~~~~~~~~~~~~~
~*     *~~~~~~~  ***  ~~
~*******~~~~~~~  *$*  ~~
~ a  d T~~~~~~~  ***  ~~
~   ^   ~~~~~~~   T   ~~
~~~~~~~~~~~~~~~~~~~~~~~~
""",
    "a raft trip round the island shows which wall to blast": """\
~~~~~~~~~~~~~~~~~~~~
~~~~~~~~~~~~~~~~~~~~
~~ a T **********~~~
~~     *   *    *~~~
~~ d   *   *    *~~~
~~  ^  *   *    *~~~
~~   d **********~~~
~~     *  *     *~~~
~~     *  *    $*~~~
~~     **********~~~
~~~~~~~~~~~~~~~~~~~~
~~~~~~~~~~~~~~~~~~~~
""",
}


def explore(problem, **options):
    game = Game(problem)
    play(game, make_agent(problem, **options))
    assert [frame.note for frame in game.frames if frame.note] == []
    return game


def moves(game):
    return [frame.move for frame in game.frames[1:]]


def mirrored(text):
    rows = text.splitlines()
    width = max(map(len, rows))
    return "\n".join(row.ljust(width, ".")[::-1] for row in rows).translate(str.maketrans("<>", "><"))


def test_the_course_s_maps_are_won_within_7700_moves(corpus):
    best = corpus_table("treasure/best-public-play.tsv")
    games = {row["map"]: explore(load(corpus / "treasure" / row["map"])) for row in best}
    assert {name: game.status for name, game in games.items()} == dict.fromkeys(games, "won")
    assert len(games) == 27
    assert sum(game.turn for game in games.values()) <= 7700


@pytest.mark.parametrize("name", ["strip", "moats", "dynamite-field"])
def test_the_students_maps_are_won(corpus, name):
    assert explore(load(corpus / f"treasure/student-{name}.in")).status == "won"


@pytest.mark.parametrize("mirror", [str, mirrored])
@pytest.mark.parametrize("name", GUESSES)
def test_it_keeps_what_a_win_may_need(name, mirror):
    assert explore(treasure(mirror(GUESSES[name]))).status == "won"


def test_a_stone_that_goes_on_bridging_its_gap_is_spent_before_the_only_raft():
    problem = treasure(LAGOON)
    states = [problem.describe(frame.state) for frame in explore(problem).frames]
    across = next(turn for turn, state in enumerate(states) if state["here"][1] > 10)
    assert not any(state["afloat"] for state in states[:across])


def corridor_trials(known, completions):
    """Each map is one row, with `?` for an unseen cell."""
    blank = Belief(prior_knowledge(treasure(ISLANDS)))
    looks, start = appearances_by_character(blank.domain), known.index("^")

    def believing(row):
        return blank.supposing(
            {(0, at - start): looks[mark] for at, mark in enumerate(row) if mark not in "?^"}
        )

    return [CompletionTrial(believing(known), believing(row), Supplies(blank.domain)) for row in completions]


@pytest.mark.parametrize(
    ("completions", "share"),
    [
        (["$  * ^d *   ", "   * ^d *  $"], 1 / 2),
        (["$  * ^d *   ", " $ * ^d *   ", "   * ^d *  $"], 2 / 3),
        (["$  * ^d *   ", " $ * ^d *   "], 1),
    ],
)
def test_putting_off_a_guess_is_worth_no_more_than_making_it(completions, share):
    trials = corridor_trials("?? * ^d * ??", completions)
    fetch, blast = tuple("RF"), tuple("RFRRFFBF")
    assert all(trial.score(fetch) > 0.9 for trial in trials)
    assert two_step_score(blast, trials) == pytest.approx(share)
    assert two_step_score(fetch, trials) == pytest.approx(share * 0.985)


def test_a_next_guess_that_can_be_made_good_costs_no_wins():
    trials = corridor_trials("?? * ^dd* ??", ["$  * ^dd*   ", "   * ^dd*  $"])
    assert two_step_score(tuple("RFF"), trials) == pytest.approx(0.985)


def test_it_looks_around_before_it_fetches_more_of_what_it_has_plenty_of():
    room = ["*" * 16, "*    ddddddddd**", *["*    ddddddddd**"] * 3, "*    *** *******"]
    room[3] = "*  > ddddddddd**"
    game = explore(treasure("\n".join([*room, *["* **************"] * 5, "*$**************"])))
    assert game.status == "won"
    assert game.problem.describe(game.now.state)["sticks"] < 30


@pytest.mark.parametrize("order", ["frontier", "spiral"])
@pytest.mark.parametrize("name", PUZZLES)
def test_small_puzzles(name, order):
    assert explore(treasure(PUZZLES[name]), explore=order).status == "won"


@pytest.mark.parametrize("seed", range(6))
def test_it_never_drowns_even_where_there_is_no_win(seed):
    problem = generate("treasure", rows=9, cols=12, seed=seed, densities={"water": 0.35}, solvable=False)
    assert explore(problem).status in ("won", "stuck")


@pytest.mark.parametrize(
    "text",
    [
        "~~~~~~~~~~~~\n~^      ~~$~\n~~~~~~~~~~~~\n",
        "*******\n*v  d *\n*******\n*******\n*******\n***$***\n",
        ISLANDS.replace("~ T ~", "~   ~"),  # The treasure could be had, but there would be no way back.
        # The second raft must go on the way home, not on a look from the far pond.
        "************\n*a ***  ****\n*^T~~~ T~**$\n************\n",
    ],
)
def test_where_it_cannot_win_it_goes_home(text):
    game = explore(treasure(text))
    assert game.turn > 0
    assert (game.status, game.now.state.here) == ("stuck", game.problem.start)


@pytest.mark.parametrize("turn", [0, 10, 25])
def test_maps_that_differ_only_in_unseen_cells_get_the_same_moves(turn):
    first = explore(treasure(FIELD))
    seen = {divmod(cell, 21) for frame in first.frames[: turn + 1] for cell in frame.seen}
    rows = [
        "".join(mark if (r, c) in seen else "~T*o$"[(r * c + turn) % 5] for c, mark in enumerate(row))
        for r, row in enumerate(FIELD.splitlines())
    ]
    second = explore(treasure("\n".join(rows)))
    assert moves(second)[: turn + 1] == moves(first)[: turn + 1]
    assert moves(second) != moves(first)


def test_it_cannot_tell_which_way_is_north():
    rows = ISLANDS.splitlines()
    turned = "\n".join("".join(column) for column in zip(*reversed(rows), strict=True)).replace(">", "v")
    assert moves(explore(treasure(turned))) == moves(explore(treasure(ISLANDS)))


def test_the_spiral_circles_the_present_cell():
    """Every cell beside the agent shows something new, so it goes on until the map ends, and never turns back."""
    game = explore(treasure(FIELD), explore="spiral")
    assert "".join(moves(game)).startswith("F" * 8)
    path = [frame.state.here for frame in game.frames[:30]]
    assert path[0] not in path[1:]
    assert game.status == "won"
    assert moves(game) != moves(explore(treasure(FIELD)))


def test_other_names_in_the_rules_give_the_same_game(tmp_path):
    text = load_domain("treasure").source.text
    for old in ("treasure", "stones", "sticks", "has_raft", "afloat", "tile", "water", "gold", "facing"):
        text = text.replace(old, f"x{old[::-1]}")
    (tmp_path / "other.rules").write_text(text)
    assert moves(explore(loads(ISLANDS, domain=tmp_path / "other.rules"))) == moves(
        explore(treasure(ISLANDS))
    )


@pytest.mark.parametrize("order", ["frontier", "spiral"])
def test_keys_and_doors(order):
    assert explore(load(KEYS.with_suffix(".txt")), explore=order).status == "won"


def world(tmp_path, rules, grid):
    (tmp_path / "world.rules").write_text(rules)
    return loads(grid, domain=tmp_path / "world.rules")


GEMS = """\
domain gems
place exit
cell wall, gem, gate: bool
var taken: 0..count(c: cell where c.gem)
let total = count(c: cell where c.gem)
legend
    "."
    "#" wall
    "*" gem
    "=" gate
    "@" start
    "X" exit
action step(d: direction) as U R D L
    move d
    require not here.wall
    require not here.gate or taken == total
    if here.gem
        here.gem = false
        taken += 1
goal here == exit and all c: cell: not c.gem
game
    view 1
"""


@pytest.mark.parametrize("shut", ["here.gate", "(here.gate or here == exit)"])
@pytest.mark.parametrize("grid", ["X@.........*\n", "X=@........*\n", "*...@X.....*\n............\n"])
def test_a_goal_or_a_rule_that_speaks_of_unseen_cells(tmp_path, grid, shut):
    problem = world(tmp_path, GEMS.replace("here.gate", shut), grid)
    record = play(Game(problem, 100), make_agent(problem))
    assert record.status == "won"


@pytest.mark.parametrize("grid", ["X@.........*\n", "*...@=X....*\n............\n"])
def test_a_counter_that_starts_from_what_the_map_holds(tmp_path, grid):
    rules = GEMS.replace("var taken: 0..count(c: cell where c.gem)", "var missing: 0..total = total")
    rules = rules.replace("taken == total", "missing == 0").replace("taken += 1", "missing -= 1")
    problem = world(tmp_path, rules, grid)
    assert play(Game(problem, 100), make_agent(problem)).status == "won"


def test_a_variable_that_starts_on_a_place_not_yet_seen(tmp_path):
    rules = GEMS.replace("legend", "var pet: cell = exit\nlegend").replace(
        "goal here == exit and", "    if here == pet\n        pet = start\ngoal here == pet and"
    )
    game = explore(world(tmp_path, rules, "@.........X\n"))
    assert (game.status, game.turn) == ("won", 20)


@pytest.mark.parametrize(
    "text",
    [
        "*************\n* *dd* ******\n* **** ******\n*  d^     **$\n",
        "****\n*$* \n*** \n* ^d\n",
    ],
)
def test_a_chamber_that_can_be_entered_from_two_sides(text):
    """Each way in ends where the other must pass to get out."""
    problem = treasure(text)
    resources = Supplies(problem.domain)
    lookahead, surcharges = (
        Lookahead(problem, problem.initial, resources),
        resources.surcharges(resources.scarce, 0),
    )
    assert lookahead.search(surcharges, 10**6, fine=True, to_goal=True).tree.goal
    assert explore(problem).status == "won"


def test_a_view_wider_than_the_map_gives_an_optimal_game(tmp_path):
    rules = load_domain("treasure").source.text.replace("view 2", "view 20")
    problem = world(tmp_path, rules, ISLANDS)
    assert explore(problem).turn == solve(problem).cost


def test_a_move_that_keeps_failing_is_given_up(tmp_path):
    rules = load_domain("treasure").source.text
    rules = rules.replace("require has_key ", "require has_key and axes == 0 ")
    rules = rules.replace("\nlegend", "let axes = count(c: cell where c.tile == axe)\n\nlegend")
    problem = world(tmp_path, rules, "$-k<*****a\n")
    assert play(Game(problem, 500), make_agent(problem)).status == "stuck"


def test_a_slide_that_ends_out_of_sight(tmp_path):
    rules = """\
domain rink
place exit
cell wall: bool
legend
    "."
    "#" wall
    "@" start
    "X" exit
action slide(d: direction) as U R D L
    let stop = first c: ray(here, d) where c.wall or c == exit or not inside(c + d) or (c + d).wall
    require not stop.wall
    move to stop
goal here == exit
game
    view 1
"""
    assert explore(world(tmp_path, rules, "@.........\n#########.\n#########.\nX.........\n")).status == "won"


def test_hidden_walls_together_with_a_view(tmp_path):
    rules = load_domain("forest").source.text.replace("retreat 1", "retreat 3\n    view 1")
    problem = world(tmp_path, rules, "S....|...\n.....|.|.\n.......|T\n")
    game = Game(problem, 300)
    play(game, make_agent(problem))
    assert game.status == "won"
    assert all(frame.revealed for frame in game.frames if frame.note)


def test_things_are_seen_like_cells(tmp_path):
    rules = """\
domain coins
thing coin(at: cell)
    var taken: bool
cell lying: coin? = first c: coin where c.at == this
legend
    "."
    "@" start
    "c" coin
action step(d: direction) as U R D L
    move d
    if here.lying != none
        here.lying.taken = true
goal here == start and all c: coin: c.taken
game
    view 1
"""
    assert explore(world(tmp_path, rules, "c........\n....@....\n........c\n")).status == "won"


def test_rules_that_need_more_than_a_cell_shows_are_refused(tmp_path):
    (tmp_path / "blind.rules").write_text(load_domain("fellowship").source.text + "\ngame\n    view 2\n")
    problem = loads("3 3\n0 0\n2 2\n0 1\n0 1\n2 0\n", domain=tmp_path / "blind.rules")
    with pytest.raises(InputError, match="cannot be played on part of a map"):
        explore(problem)


def test_rules_with_very_many_paths_are_played(tmp_path):
    flags = [f"flag{n}" for n in range(14)]
    tests = "".join(
        f"    if here.column % {n + 2} == 0 or {flag}\n        {flag} = true\n"
        for n, flag in enumerate(flags)
    )
    rules = GEMS.replace("legend", f"var {', '.join(flags)}: bool\nlegend").replace("goal", f"{tests}goal")
    assert explore(world(tmp_path, rules, "@.*.X\n")).status == "won"


def test_moves_that_count_steps_are_played_and_those_that_name_a_cell_are_refused(tmp_path):
    rules = GEMS[: GEMS.index("action")] + "{}\ngoal here == exit\ngame\n    view 2\n"
    strides = rules.format(
        "action go(d: direction, n: 1..min(2, columns)) as (d, n)\n    move to here + n * d"
    )
    assert explore(world(tmp_path, strides, "@.......X\n")).status == "won"
    with pytest.raises(InputError, match="moves that name things or cells"):
        explore(world(tmp_path, rules.format("action go(c: cell)\n    move to c"), "@.......X\n"))
