import csv

import pytest
from helpers.command_line import DETOUR, ENDLESS, EXAMPLE, WALLED_IN, run, written
from helpers.support import ROOT

MANHATTAN = "distance(here, treasure)"


def audit(heuristic, *more, map=DETOUR):
    outcome = run("heuristic", "-", "--heuristic", heuristic, "--json", *more, stdin=map)
    return outcome.code, outcome.json


def test_a_good_heuristic():
    code, fields = audit(MANHATTAN)
    assert (code, fields["admissible"], fields["consistent"], fields["counterexample"]) == (
        0,
        True,
        True,
        None,
    )
    assert (fields["states"], fields["complete"], fields["optimal_cost"]) == (8, True, 5)
    assert fields["expanded_perfect"] == 5 <= fields["expanded"] <= fields["expanded_zero"]


def test_the_nearest_overestimate_is_drawn():
    heuristic = "9 if here.row == 1 and here.column > 0 else 0"
    code, fields = audit(heuristic)
    assert (code, fields["admissible"], fields["consistent"], fields["overestimated"]) == (1, False, False, 3)
    example = fields["counterexample"]
    assert (len(example["moves"]), example["estimate"], example["true_cost"]) == (2, 9, 3)
    text = run("heuristic", "-", "--heuristic", heuristic, stdin=DETOUR).out
    assert "the estimate is 9, but the true cost is 3, by RRU" in text
    assert "here = (1, 1)" in text
    assert "that state, and that plan" in text


def test_admissible_but_not_consistent():
    code, fields = audit("5 if here == start else 0")
    assert (code, fields["admissible"], fields["consistent"]) == (1, True, False)
    example = fields["counterexample"]
    assert (example["moves"], example["estimate"], example["true_cost"]) == ([], 5, 5)
    assert example["move_cost"] + example["next_estimate"] < 5


def test_a_goal_must_have_the_estimate_zero():
    code, fields = audit("1")
    assert (code, fields["consistent"], fields["counterexample"]["true_cost"]) == (1, False, 0)


def test_a_fraction_is_not_rounded_away():
    assert audit(f"{MANHATTAN} * 1.001", map="S..T")[1]["admissible"] is False
    assert (
        audit("1.5 if here == start else 0.25 if here != treasure else 0", map="S..T")[1]["consistent"]
        is False
    )
    assert audit(f"sqrt({MANHATTAN}) * sqrt({MANHATTAN})", map="S......T")[0] == 0


def test_infinity_is_right_only_in_a_dead_end(tmp_path):
    file = written(tmp_path, "h.py", "def h(state):\n    return float('inf')\n")
    assert audit(f"{file}:h", map=WALLED_IN)[0] == 0
    code, fields = audit(f"{file}:h")
    assert (code, fields["counterexample"]["estimate"]) == (1, None)


def test_octile_distance_in_floating_point(tmp_path):
    code = (
        "def h(s):\n    a, b = (abs(p - q) for p, q in zip(s.here, s.destination))\n"
        "    return max(a, b) + (2 ** 0.5 - 1) * min(a, b)\n"
    )
    scenario = ROOT / "domains/octile/example.map.scen"
    assert (
        run("heuristic", scenario, "--level", 1, "--heuristic", f"{written(tmp_path, 'h.py', code)}:h").code
        == 0
    )


def test_of_a_large_space_nothing_more_is_claimed():
    code, fields = audit("count(c: cell where not c.lit)", "--max-expanded", 50, map=ENDLESS)
    assert (code, fields["admissible"], fields["consistent"]) == (3, None, None)
    assert (fields["states"], fields["complete"], fields["limit"], fields["expanded_zero"]) == (
        50,
        False,
        "expanded",
        None,
    )


def test_an_overestimate_beyond_the_listed_states_is_found_along_a_plan():
    field = "S" + "." * 11 + "\n" + ("." * 12 + "\n") * 10 + "." * 11 + "T\n"
    code, fields = audit(f"2 if {MANHATTAN} == 1 else 0", "--max-expanded", 30, map=field)
    assert (code, fields["admissible"], fields["complete"]) == (1, False, False)
    assert (len(fields["counterexample"]["moves"]), fields["counterexample"]["true_cost"]) == (21, 1)


@pytest.mark.slow
def test_a_function_that_hangs_is_undecided(tmp_path):
    file = written(tmp_path, "h.py", "def h(state):\n    while True:\n        pass\n")
    code, fields = audit(f"{file}:h", "--time-limit", 0.3)
    assert (code, fields["admissible"], fields["limit"]) == (3, None, "time")


def test_several_maps(tmp_path):
    for name, text in (("a.txt", "SAT"), ("b.txt", "S.T"), ("c.txt", "ST")):
        written(tmp_path, name, text)
    arguments = ("heuristic", tmp_path, "--heuristic", f"2 * {MANHATTAN} if here == start else 0")
    fields = run(*arguments, "--json", "--csv", tmp_path / "rows.csv").json
    assert (fields["admissible"], fields["states"], fields["map"]) == (False, 8, str(tmp_path / "b.txt"))
    rows = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    assert [row["admissible"] for row in rows] == ["true", "false", "false"]
    assert f"counterexample on {tmp_path / 'b.txt'} is at the start" in run(*arguments).out


def test_the_other_commands_take_a_heuristic(tmp_path):
    assert "not proved" in run("show", EXAMPLE, "--heuristic", "0", "--explored", "--json").json["caption"]
    map = written(tmp_path, "map.txt", DETOUR)
    assert run("play", map, "--heuristic", MANHATTAN, "--json").json["status"] == "won"
    assert run("solve", map, "--search", "ucs", "--heuristic", MANHATTAN).code == 2
