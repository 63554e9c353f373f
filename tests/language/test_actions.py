"""What statements and declarations mean."""

import pickle
import re

import pytest
from helpers.worlds import World, cheapest, domain_of
from lark import Lark

from planner.language.diagnostics import InputError
from planner.language.grammars import grammar_text
from planner.language.parser import Indentation
from planner.language.scope import RESERVED
from planner.model.interpreter import Refusal

DECLARATIONS = """\
domain moves
place exit
cell mark: bool
var n: 0..2
var facing: direction
var last: direction?
var has[1..2]: bool
goal here == exit
"""
MAP = "map\nsize 2, 3\nstart = (0, 0)\nexit = (1, 2)\n"


def world(body, more="", map=MAP):
    lines = "".join(f"    {line}\n" for line in body.split("; "))
    return World(f"{DECLARATIONS}{more}\naction go as G\n{lines}", map).problem()


def outcome(problem, label="G"):
    """What the move changes, and its cost; or why it is refused."""
    step = problem.interpreter.apply(problem.initial, label)
    if isinstance(step, Refusal):
        return step.reason
    before, after = problem.describe(problem.initial), problem.describe(step.state)
    return {name: v for name, v in after.items() if v != before.get(name)}, problem.cost_value(step.cost)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("move east; move south", ({"here": (1, 1)}, 1)),
        ("move to exit", ({"here": (1, 2)}, 1)),
        ("move north; move south", "it leads off the map"),
        ("let old = here; move east; old.mark = true", ({"here": (0, 1), "mark": {(0, 0): True}}, 1)),
        ("here.mark = true; start.mark = not here.mark", ({}, 1)),
        ("(here + west).mark = true", "a cell is off the map"),
        ("let beyond = here + west; require not inside(beyond)", ({}, 1)),
        ("if (here + west).mark;  n = 1", "a cell is off the map"),
        ("n += 1; n = n * 2", ({"n": 2}, 1)),
        ("n -= 1; n += 1", "`n` would leave its range, 0..2"),
        ("facing = last", "`facing` cannot be `none`"),
        ("last = left(last); facing = left(facing)", ({"facing": "west"}, 1)),
        ("has[n + 1] = true", ({"has": {1: True}}, 1)),
        ("has[n] = true", "`has` is asked of a number out of range"),
        ("if n == 1;  cost 5; elif n == 0;  cost 6; else;  cost 7", ({}, 6)),
        ("cost 3; cost 0", ({}, 0)),
        ("cost += 2; cost -= 0.5", ({}, 2.5)),
        ("cost -= 2; cost += 3", ({}, 2)),
        ("cost -= 2", "its cost would be negative"),
        ("require n > 0", "`require n > 0` fails"),
        ('require n > 0  else "say \\"n\\""', 'say "n"'),
        ('lose "it bites"', "it bites"),
        ("if true;  n = 1; cell(1, n).mark = true", ({"n": 1, "mark": {(1, 1): True}}, 1)),
        (
            "has[2] = true; move to first c: ray(here, east) where c.column == (the i: 1..2 where has[i])",
            ({"here": (0, 2), "has": {2: True}}, 1),
        ),
    ],
)
def test_statements_run_in_order(body, expected):
    assert outcome(world(body)) == expected


def test_only_lose_loses():
    problems = [world(body) for body in ("lose", "require false", "move north")]
    assert [p.interpreter.apply(p.initial, "G").lost for p in problems] == [True, False, False]


def test_the_ending_follows_every_action_and_can_refuse_it():
    more = "after each move\n    n += 1\n    require here != exit\naction jump\n    move to exit"
    assert outcome(world("n = 1", more)) == ({"n": 2}, 1)
    assert outcome(world("n = 1", more), "jump") == "`require here != exit` fails"


def test_labels_follow_the_parameters_with_the_last_changing_fastest():
    more = 'action set(i: 1..2, on: bool)\naction dial(i: 0..2) as 0 "+" z\naction rest in games'
    domain = world("n = 1", more).domain
    assert list(domain.moves) == [
        "set-1-false",
        "set-1-true",
        "set-2-false",
        "set-2-true",
        "0",
        "+",
        "z",
        "G",
    ]
    assert set(domain.game_moves) - set(domain.moves) == {"rest"}
    assert "rest" not in {move.action.name for move in domain.moves.values()}


def test_a_parameter_may_list_its_own_values():
    problem = world("n = 1", "action turn(way: port | starboard)\n    n = 2 if way == port else 1")
    assert [outcome(problem, f"turn-{way}")[0] for way in ("port", "starboard")] == [{"n": 2}, {"n": 1}]


def test_a_function_that_reads_a_variable_sees_its_present_value():
    assert outcome(world("n = more; n = more", "def more = n + 1")) == ({"n": 2}, 1)


def test_a_start_value_sees_the_start_values_of_others_in_any_order():
    problem = world("n = 1", "var a: 0..top = b + 1\nvar b: 0..9 = top - 2\nparam top = 5", MAP + "top = 6\n")
    assert [problem.describe(problem.initial)[name] for name in "ab"] == [5, 4]


def test_an_undefined_goal_is_not_reached():
    assert cheapest(world("move to exit", "goal not (here + east).mark")) is None
    assert cheapest(world("move to exit", "goal not (here + west).mark")) == 1


def test_problems_share_their_moves_only_if_the_moves_are_the_same():
    problem = world("move east; cost toll", "param toll = 2")
    assert outcome(problem) == ({"here": (0, 1)}, 2)
    assert problem.with_values({"start": 1, "exit": 2}).family is problem.family
    assert outcome(problem.with_values({"start": 1})) == ({"here": (0, 2)}, 2)
    assert outcome(problem.with_values({"toll": 3})) == ({"here": (0, 1)}, 3)


def test_a_field_that_is_written_but_never_read_follows_a_new_start():
    problem = world("move east; here.seen = true", "cell seen: bool = this == start + east")
    assert outcome(problem) == ({"here": (0, 1)}, 1)
    other = problem.with_values({"start": 3})
    assert other.interpreter.apply(other.initial, "G").state.changes == {}


def test_a_problem_survives_pickling():
    problem = pickle.loads(
        pickle.dumps(world("move to exit; cost twice(n + 2)", "def twice(x: int) = 2 * x"))
    )
    assert cheapest(problem) == 4


def test_a_state_of_another_problem_is_refused():
    one, other = world("here.mark = true"), world("here.mark = true", "# another")
    with pytest.raises(InputError, match="not a state of this problem"):
        other.describe(one.interpreter.apply(one.initial, "G").state)


def test_an_enumeration_written_in_place_differs_from_a_type_of_the_same_name():
    with pytest.raises(InputError, match="expected a colour"):
        world(
            "require any b: ball: b.colour == red",
            "type colour = red | blue\nthing ball(colour: dark | pale)",
        )


@pytest.mark.parametrize(
    "test", ["b.at == this", "distance(this, b.at) <= b.reach", "distance(b.at, this) <= 0"]
)
def test_looking_things_up_by_cell_finds_what_going_through_them_finds(test):
    fields = f"cell quick = first b: ball where {test}\ncell slow = first b: ball where true and {test}"
    balls = "ball at = none, reach = 1\nball at = (1, 0), reach = 1\nball at = (0, 0), reach = 1\n"
    problem = world("n = 1", f"thing ball(at: cell?, reach: int)\n{fields}", MAP + balls)
    quick, slow = (list(problem.table(problem.domain.fields[name])) for name in ("quick", "slow"))
    assert quick == slow and set(quick) == {-1, 1, 2}


KEYWORDS = set(re.findall(r'"([a-z]{2,})"', grammar_text("rules")))


@pytest.mark.parametrize("word", sorted(KEYWORDS - RESERVED - {"cell"}))
def test_a_keyword_that_is_not_reserved_is_a_usable_name(word):
    body = f"{word} = 1; if {word} == 1;  {word} += 1; {word} += {word}; cost {word}"
    assert outcome(world(body, f"var {word}: 0..9\ngoal {word} > 0")) == ({word: 4}, 4)


def test_tabs_comments_and_brackets_do_not_disturb_the_layout():
    text = "\n# top\ndomain a # name\naction go\n\tif (true and\n  true)\n\n# aside\n\t\tcost 2\n    lose\ngoal true"
    assert len(domain_of(text).actions[0].body) == 2


@pytest.mark.slow
def test_the_grammar_has_no_conflicts():
    parser = Lark(grammar_text("rules"), parser="lalr", postlex=Indentation(), strict=True)
    assert parser.parse(DECLARATIONS).children[0] == "moves"
