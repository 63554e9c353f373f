import csv

import pytest
from helpers.command_line import DETOUR, EXAMPLE, EXAMPLE_PLAN, WALLED_IN, run, written

import planner
import planner.search
from planner.validation.goal import unmet_goal

MAZE = "F...\n....\n...H\n"
TREASURE = "*****\n*> $*\n*~***\n"


@pytest.fixture(scope="module")
def example():
    return planner.load(EXAMPLE)


def test_a_valid_plan(example):
    outcome = planner.validate(example, EXAMPLE_PLAN)
    assert outcome
    assert (outcome.status, outcome.length, outcome.cost, outcome.step) == ("valid", 34, 34, None)


@pytest.mark.parametrize(
    ("plan", "step", "code", "words"),
    [
        ("U", 1, "illegal-move", "off the map"),
        ("DDDR", 4, "illegal-move", "an orc stands there"),
        ("RRX", 3, "unknown-move", "`X` is not a move"),
        ("RUX", 2, "illegal-move", "from (0, 1)"),
        ("RXU", 2, "unknown-move", "`U`, `R`, `D` and `L`"),
        ("RR", None, "goal-not-reached", "ends at (0, 2)"),
        ("", None, "goal-not-reached", "ends at (0, 0)"),
        (EXAMPLE_PLAN + "U", None, "goal-not-reached", "ends at (6, 7)"),
    ],
)
def test_the_first_fault_is_named(example, plan, step, code, words):
    outcome = planner.validate(example, plan)
    assert not outcome
    assert (outcome.step, outcome.code, outcome.length) == (step, code, len(plan))
    assert words in outcome.reason


def test_labels_that_look_like_a_list_are_moves():
    rules = (
        'domain pad\nplace exit\naction step(d: direction) as "-" "1." 2 4\n    move d\ngoal here == exit\n'
    )
    problem = planner.loads(f"{rules}map\nsize 2, 2\nstart = 1, 0\nexit = 0, 1\n")
    assert planner.validate(problem, "- \n1.\n").length == 2
    assert planner.validate(problem, "- \n1.\n")


def test_long_labels_are_words():
    maze = planner.loads(MAZE, domain="maze")
    assert planner.validate(maze, "se, e").cost == 2
    assert planner.validate(maze, ["se", "E"])
    assert planner.validate(maze, "SEE").code == "unknown-move"
    assert planner.validate(maze, "jump\nSE\nE").step == 1


def test_case_counts_where_it_tells_labels_apart():
    level = planner.loads("######\n#@ $.#\n######\n")
    assert planner.validate(level, "rR")
    assert planner.validate(level, "RR").step == 1


def test_in_a_game_a_refused_move_wastes_a_turn_but_a_loss_ends_it():
    treasure = planner.loads(TREASURE)
    assert planner.validate(treasure, "FFFLLFF").step == 3
    assert planner.validate(treasure, "FFFLLFF", as_game=True).cost == 7
    drowned = planner.validate(treasure, "RF", as_game=True)
    assert (drowned.step, drowned.code) == (2, "illegal-move")
    assert "drowns" in drowned.reason


def test_a_move_for_games_only():
    maze = planner.loads(MAZE, domain="maze")
    assert planner.validate(maze, "wait SE E").code == "unknown-move"
    assert planner.validate(maze, "wait SE E", as_game=True).length == 3


def test_from_another_state():
    problem = planner.loads(DETOUR)
    below = problem.interpreter.apply(problem.initial, "D").state
    outcome = planner.validate(problem, "RRRU", start=below, against_optimal=True)
    assert (outcome.cost, outcome.optimal_cost, outcome.excess) == (4, 4, 0)


def test_fractional_excess_is_exact():
    problem = planner.loads("type octile\nheight 2\nwidth 2\nmap\n..\n..\n", start=(0, 0), goal=(1, 1))
    assert planner.validate(problem, "SE", against_optimal=True).excess == 0
    assert planner.validate(problem, "S E", against_optimal=True).excess == pytest.approx(2 - 2**0.5)


@pytest.mark.parametrize(
    "plan", [None, 3, [1], {"R"}, {"R": 7}, '{"moves": null}', '{"moves": [', '{"a":' * 100_000]
)
def test_what_is_no_plan_is_bad_input(example, plan):
    with pytest.raises(planner.InputError):
        planner.validate(example, plan)


def test_the_command_shows_the_move_and_the_rule():
    outcome = run("validate", EXAMPLE, "DD\nDR")
    assert outcome.code == 1
    assert outcome.out.startswith("invalid: step 4: `R` from (3, 0): an orc stands there\n")
    assert "<plan>:2:2" in outcome.out
    assert "require here != here.guard.at" in outcome.out


def test_what_solve_prints_can_be_piped_in():
    for form in ([], ["--json"]):
        assert run("validate", EXAMPLE, "-", stdin=run("solve", EXAMPLE, *form).out).code == 0


@pytest.mark.parametrize("path", ["plan.txt", "plans/ada", "~/plan"])
def test_a_missing_file_is_not_a_bad_plan(path):
    outcome = run("validate", EXAMPLE, path, "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["file"]) == (2, "error", path)


def test_a_class_is_graded_with_one_search(tmp_path, monkeypatch):
    searches, solve = [], planner.search.solve
    monkeypatch.setattr(planner.search, "solve", lambda *a, **k: searches.append(a) or solve(*a, **k))
    for name, plan in {"1": "DRRRU", "2": "RRR", "10": "RU", ".hidden": "?"}.items():
        written(tmp_path, f"class/{name}.txt", plan)
    arguments = ["validate", written(tmp_path, "map.txt", DETOUR), tmp_path / "class", "--against-optimal"]
    outcome = run(*arguments, "--json")
    assert (outcome.code, len(searches)) == (1, 1)
    assert [(row["status"], row["optimal_cost"], row.get("excess"), row["step"]) for row in outcome.rows] == [
        ("valid", 5, 0, None),
        ("valid", 5, 2, None),
        ("invalid", 5, None, 2),
    ]
    text = run(*arguments)
    assert "cost 7, 2 above the optimal 5" in text.out
    assert text.err == "3 plans: 2 valid (1 optimal), 1 invalid\n"


def test_an_unreadable_plan_does_not_stop_the_grading():
    outcome = run("validate", EXAMPLE, "lost.txt", "--json", EXAMPLE_PLAN)
    assert (outcome.code, [row["status"] for row in outcome.rows]) == (2, ["error", "valid"])


def test_a_valid_plan_that_is_not_the_best_exits_0():
    assert run("validate", "-", "RRR", "--against-optimal", stdin=DETOUR).code == 0


def test_an_optimum_that_is_not_proved_is_not_reported():
    outcome = run("validate", EXAMPLE, EXAMPLE_PLAN, "--against-optimal", "--max-expanded", 0, "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["limit"]) == (0, "valid", "expanded")
    assert not {"optimal_cost", "excess"} & outcome.json.keys()
    unsolvable = run("validate", "-", "R", "--against-optimal", "--json", stdin=WALLED_IN)
    assert (unsolvable.code, unsolvable.err) == (1, "no plan exists\n")
    assert "optimal_cost" not in unsolvable.json


def test_each_missed_part_of_the_goal_is_named(example):
    at_the_end = planner.validate(example, "RRRRRRRDDDDDDD").reason
    assert "`all m: member: m.delivered` fails for member " in at_the_end
    assert "gondor" not in at_the_end
    beside = planner.validate(example, EXAMPLE_PLAN + "U").reason
    assert beside.endswith("`here == gondor` is false, as `here` is (6, 7) and `gondor` is (7, 7)")


def test_the_cells_that_miss_the_goal():
    level = planner.loads("#######\n#.$@$.#\n#######\n")
    pushed = level.interpreter.apply(level.initial, "L").state
    assert [(part.text, part.cells) for part in unmet_goal(level, pushed)] == [
        ("`all c: cell where c.target: c.box` fails for (1, 5)", (12,))
    ]
    assert unmet_goal(level, level.interpreter.replay("LrR").state) == []


def test_rows_for_a_spreadsheet(tmp_path):
    table = tmp_path / "marks.csv"
    plans = ["DRRRU", "=1+1", "lost.txt", "RU"]
    outcome = run("validate", "-", *plans, "--against-optimal", "--csv", table, stdin=DETOUR)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert outcome.code == 2
    assert [(row["plan"], row["status"], row["excess"], bool(row["reason"])) for row in rows] == [
        ("DRRRU", "valid", "0", False),
        ("'=1+1", "unreadable", "", True),
        ("lost.txt", "error", "", True),
        ("RU", "invalid", "", True),
    ]


def test_the_table_never_replaces_a_plan(tmp_path):
    plan = written(tmp_path, "ada.csv", "R,R,R")
    assert run("validate", "-", plan, "--csv", plan, stdin=DETOUR).code == 2
    assert plan.read_text() == "R,R,R"
