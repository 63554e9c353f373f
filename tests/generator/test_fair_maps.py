"""`--cost` and `--matters`, held against maps that are edited as text and solved blind."""

import pytest
from helpers.command_line import run
from helpers.support import ROOT

import planner


def optimum(text, **options):
    return planner.solve(planner.loads(text, **options), search="ucs").cost


def texts(domain, seeds=3, **options):
    options = {"rows": 7, "cols": 7} | options
    return [planner.generate(domain, seed=seed, **options).map.source.text for seed in range(seeds)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "low", "high"),
    [("forest", 18, 19), ("maze", 9, None), ("octile", 9.5, 10), ("sokoban", None, 5)],
)
def test_the_optimum_lies_in_the_range(domain, low, high):
    made = texts(domain, cost=(low, high))
    assert len(set(made)) == 3
    assert all((low or 1) <= optimum(text) <= (high or 99) for text in made)


@pytest.mark.slow
def test_orcs_matter_and_keep_their_number():
    for text in texts("fellowship", matters="orcs", counts={"orcs": 2, "members": 2}, cost=range(30, 36)):
        lines = text.splitlines()
        assert lines[3] == "2 2"
        assert optimum("\n".join([*lines[:3], "0 2", *lines[6:]])) < optimum(text) <= 35


@pytest.mark.slow
def test_climbing_puts_no_member_and_no_home_in_a_zone():
    request = {"cost": (30, 35), "matters": "orcs", "counts": {"members": 3}}
    for seed in (3, 4):
        problem = planner.generate("fellowship", rows=7, cols=7, seed=seed, **request)
        guards = problem.table(problem.domain.fields["guard"])
        cells = [cell for member in problem.map.things["member"] for cell in member.attributes.values()]
        assert [guards[cell] for cell in cells] == [-1] * 6


@pytest.mark.slow
def test_each_of_several_ingredients_matters_and_fixed_cells_stay():
    for text in texts("forest", matters=["walls", "A"], counts={"walls": 5}):
        assert optimum(text) not in (optimum(text.replace("|", ".")), optimum(text.replace("A", ".")))
        assert (text.count("|"), text[6], text.splitlines()[-1][0]) == (5, "T", "S")


def test_costs_spread_over_the_range():
    costs = [optimum(text) for text in texts("forest", seeds=10, rows=9, cols=9, cost=(18, 22))]
    assert set(costs) == set(range(18, 23))
    assert max(map(costs.count, costs)) <= 3


def test_a_line_of_the_rules_can_matter():
    (text,) = texts("forest", seeds=1, rows=5, cols=5, matters="line:21")
    mutants = planner.analyse(planner.loads(text)).mutants
    assert (21, "without `require not here.wall`", True) in [(m.line, m.change, m.needed) for m in mutants]
    assert optimum(text) > optimum(text.replace("|", "."))


def test_a_place_can_matter():
    for text in texts("maze", matters="enemy"):
        assert optimum(text) != optimum(text.replace("E", "."))


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", sorted((ROOT / "docs/examples").glob("*.rules")), ids=lambda path: path.stem
)
def test_any_rules(rules):
    assert 9 <= optimum(texts(rules, seeds=1, cost=(9, 12))[0]) <= 12


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cost": (9, 3)}, "is empty"),
        ({"cost": "3..9"}, "pair of numbers"),
        ({"cost": (1, float("nan"))}, "pair of numbers"),
        ({"matters": "wals"}, "did you mean `walls`"),
        ({"matters": "line:2"}, "no rule that could be left out"),
        ({"matters": 3}, "a name or a list"),
        ({"matters": "walls", "counts": {"|": 0}}, "has none"),
        ({"cost": 12, "solvable": False}, "not checked"),
    ],
)
def test_a_request_that_makes_no_sense(options, cause):
    with pytest.raises(planner.InputError, match=cause):
        texts("forest", **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cost 1..3", "whose optimal cost is 1 to 3: the 30 maps that were tried cost from 6"),
        (
            "--matters walls --amount walls=1 --amount animals=0 --amount obstacles=0",
            "changes without `walls`",
        ),
        ("--cost 5000", "the 24 maps that were tried"),
        ("--cost 3-9", "such as `20..30`"),
        ("--cost ..", "such as `20..30`"),
    ],
)
def test_a_request_that_cannot_be_met_ends(monkeypatch, options, cause):
    monkeypatch.setattr("planner.generator.climbing._MOST_MAPS", 30)
    outcome = run("generate", "forest", "--rows", 4, "--cols", 4, *options.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
