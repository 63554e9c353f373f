"""The exported files: what they say, and what Fast Downward makes of them."""

import json
import os
import re
from tempfile import TemporaryDirectory

import pytest
from helpers.pddl_support import WORLDS, assert_same_as_interpreter, example, fast_downward, walker
from helpers.random_rules import on_random_worlds
from helpers.support import ROOT, corpus_table, run_planner
from helpers.worlds import World, cheapest, native, reachable, sample
from hypothesis import assume
from unified_planning.engines import SequentialPlanValidator
from unified_planning.engines.compilers import Grounder
from unified_planning.io import PDDLReader, PDDLWriter
from unified_planning.model import Problem
from unified_planning.plans import SequentialPlan

import planner
from planner.pddl import export
from planner.pddl.instance.translation import PddlInstance
from planner.pddl.plans import pddl_plan_text

pytestmark = pytest.mark.slow
LISTED = r"ca_test|/test_|edge-|grid\d|walled-in|\.xml|2016-s[07]|2017-s[08]|2018-s0"
KNOWN = [row for row in corpus_table("expected.tsv") if re.search(LISTED, row["file"])]
FELLOWSHIP = ROOT / "domains/fellowship/example.txt"


def texts(problem, folder):
    export(problem, folder)
    return (folder / "domain.pddl").read_text("ascii"), (folder / "problem.pddl").read_text("ascii")


@pytest.mark.parametrize("name", WORLDS)
def test_each_world_has_the_interpreters_moves(name):
    problem = example(name)
    assert_same_as_interpreter(problem, sample(reachable(problem, 600), 6), with_library=False)


@pytest.mark.parametrize("name", WORLDS)
def test_fast_downward_finds_each_worlds_optimum(name, tmp_path):
    problem = example(name)
    assert fast_downward(problem, tmp_path).cost == pytest.approx(planner.solve(problem).cost, rel=1e-5)


@pytest.mark.parametrize("row", KNOWN, ids=lambda row: row["file"])
def test_fast_downward_finds_the_known_cost(row, corpus, tmp_path):
    expected = None if row["cost"] == "unsolvable" else int(row["cost"])
    assert fast_downward(planner.load(corpus / row["file"]), tmp_path).cost == expected


@pytest.mark.parametrize("name", ["fellowship", "forest", "maze", "sokoban"])
def test_lmcut_accepts_the_files(name, tmp_path):
    problem = example(name)
    assert fast_downward(problem, tmp_path, "astar(lmcut())").cost == planner.solve(problem).cost


def test_fast_downward_sees_that_each_variable_has_one_value(tmp_path):
    log = fast_downward(planner.load(FELLOWSHIP), tmp_path).log
    # `here`, `load` and `watched`, and for each of two members `waiting` and `delivered`.
    assert "Translator variables: 7\n" in log


def test_the_domain_is_the_same_for_every_map(tmp_path):
    maps = ["1 2\n0 0\n0 1\n0 0\n", "4 4\n0 0\n3 3\n1 0\n2 1 1\n", FELLOWSHIP.read_text()]
    files = [texts(planner.loads(text, domain="fellowship"), tmp_path) for text in maps]
    assert len({domain for domain, _ in files}) == 1
    assert len({problem for _, problem in files}) == 3


def test_the_domain_does_not_depend_on_the_scale_of_costs(tmp_path):
    worlds = [
        walker("param fare = 1.0", move="cost fare\ncost += 1", extra=f"fare = {fare}\n")
        for fare in ("2", "0.25")
    ]
    assert [export(world.problem(), tmp_path).cost_scale for world in worlds] == [1, 100]
    assert len({texts(world.problem(), tmp_path)[0] for world in worlds}) == 1


def test_the_files_are_the_same_under_any_hash_seed(tmp_path):
    treasure = ROOT / "domains/treasure/example.txt"
    expected = texts(planner.load(treasure), tmp_path)
    for seed in ("1", "2"):
        folder = tmp_path / f"with spaces é {seed}"
        done = run_planner(
            "export", treasure, "--out", folder, "--json", env=os.environ | {"PYTHONHASHSEED": seed}
        )
        paths = [folder / "domain.pddl", folder / "problem.pddl"]
        assert json.loads(done.stdout) == {
            "domain": str(paths[0]),
            "problem": str(paths[1]),
            "cost_scale": 1,
            "rounding": 0,
        }
        assert tuple(path.read_text() for path in paths) == expected


def test_the_domain_reads_like_the_rules(tmp_path):
    domain, problem = texts(example("forest"), tmp_path)
    assert "(not-wall ?x - cell)  ; not ?x.wall" in domain
    assert " ".join(domain[domain.index("(:action") :].split()) == (
        "(:action step :parameters (?d - direction ?here - cell ?to - cell)"
        " :precondition (and (at ?here) (next ?here ?d ?to) (not-wall ?to))"
        " :effect (and (not (at ?here)) (at ?to) (increase (total-cost) (cost-toll ?to)))) )"
    )
    assert "(next r0c0 east r0c1)" in problem


def contents(task):
    """All of a problem of unified-planning, but for its name and the false facts."""
    (metric,) = task.quality_metrics
    actions = {
        action.name: (
            list(map(str, action.parameters)),
            {part for condition in action.preconditions for part in conjuncts(condition)},
            list(map(str, action.effects)),
            str(metric.get_action_cost(action)),
        )
        for action in task.actions
    }
    start = {
        (str(fact), str(value))
        for fact, value in task.explicit_initial_values.items()
        if not value.is_false()
    }
    fluents = {fluent.name: [str(p) for p in fluent.signature] for fluent in task.fluents}
    objects = {item.name: item.type.name for item in task.all_objects}
    return actions, start, fluents, objects, {part for goal in task.goals for part in conjuncts(goal)}


def conjuncts(condition):
    condition = condition.simplify()
    return map(str, condition.args if condition.is_and() else [condition])


@pytest.mark.parametrize(
    "problem",
    [
        walker("cell lit: bool", move="here.lit = true\ncost here.row + 1", goal="not exit.lit").problem(),
        walker("var ghost: cell = exit", move="require here != ghost\nghost = here - d").problem(),
        walker("cell lit: bool", move="here.lit = true", goal="count(c: cell where c.lit) == 2").problem(),
        planner.loads("F#\n..\nEH\n", domain="maze"),
    ],
    ids=["costs", "equality", "stages", "tables"],
)
def test_the_library_reads_the_files_as_the_unified_planning_problem(problem, tmp_path):
    built = planner.to_unified_planning(problem)
    assert isinstance(built, Problem)
    assert contents(PDDLReader().parse_problem_string(*texts(problem, tmp_path))) == contents(built)
    assert "(next r0c0 south r1c0)" in PDDLWriter(built).get_problem()
    assert len(built.clone().initial_values) == len(built.explicit_initial_values) < 200


@pytest.mark.parametrize(
    ("domain", "text"), [("maze", "F#\n..\nEH\n"), ("sokoban", "#@$ .\n"), ("forest", "S|T\n.A.\n")]
)
def test_the_librarys_grounder_keeps_the_plan_and_its_cost(domain, text):
    problem = planner.loads(text, domain=domain)
    ground, result = Grounder().compile(planner.to_unified_planning(problem)).problem, planner.solve(problem)
    steps = pddl_plan_text(problem, result.moves).splitlines()[:-1]
    plan = SequentialPlan([ground.action("_".join(step[1:-1].split()))() for step in steps])
    assert list(SequentialPlanValidator().validate(ground, plan).metric_evaluations.values()) == [result.cost]


@pytest.mark.parametrize(
    "problem",
    [
        example("forest"),
        walker(move="cost distance(here - d, here) + here.row").problem(),
        walker("cell lit: bool", move="here.lit = true", goal="count(c: cell where c.lit) == 2").problem(),
    ],
    ids=["walls have no toll", "a cost of two cells", "stages"],
)
def test_the_librarys_validator_accepts_the_files(problem, tmp_path):
    task, result = PDDLReader().parse_problem_string(*texts(problem, tmp_path)), planner.solve(problem)
    plan = PDDLReader().parse_plan_string(task, pddl_plan_text(problem, result.moves))
    assert SequentialPlanValidator.supports(task.kind)
    assert list(SequentialPlanValidator().validate(task, plan).metric_evaluations.values()) == [result.cost]


@pytest.mark.parametrize(
    ("declarations", "move", "goal", "more"),
    [
        ([], "", "here == exit", ""),
        (["cell lit: bool"], "here.lit = true", "all c: cell where c != start: c.lit", ""),
        (["cell lit: bool"], "here.lit = true", "not exit.lit", " :negative-preconditions"),
        (["cell lit: bool"], "require not here.lit\nhere.lit = true", "exit.lit", " :negative-preconditions"),
        (
            ["var ghost: cell = exit"],
            "require here != ghost\nghost = here - d",
            "here == exit",
            " :negative-preconditions :equality",
        ),
    ],
)
def test_only_the_requirements_in_use_are_declared(declarations, move, goal, more, tmp_path):
    domain, _ = texts(walker(*declarations, move=move, goal=goal).problem(), tmp_path)
    assert f"(:requirements :strips :typing{more} :action-costs)" in domain


def test_each_case_of_an_action_says_which_it_is(tmp_path):
    domain, _ = texts(planner.load(FELLOWSHIP), tmp_path)
    comments = re.findall(r"((?: ;.*\n)+) \(:action", domain)
    assert len(set(comments)) == domain.count("(:action")
    assert "next(here, d).guard == none" in comments[0]


def test_a_step_is_not_grounded_for_each_load_and_each_old_count(tmp_path):
    side, members = 12, 4
    cells = [f"{n} {n + 1}" for n in range(2 * members)]
    text = "\n".join([f"{side} {side}", "0 0", "11 11", f"1 {members}", "9 2 3", *cells])
    log = fast_downward(planner.loads(text, domain="fellowship"), tmp_path).log
    edges = 4 * side * (side - 1)
    assert int(re.search(r"Translator operators: (\d+)", log)[1]) < 2 * edges


def test_names_that_pddl_cannot_tell_apart_stay_apart(tmp_path):
    rules = """\
        domain Objekt_é
        place init, Init
        type object = define | Define | r0c1 | n1 | no
        thing either(at: cell)
        var when: object
        var When, 变量, 数, at: bool
        var _: 0..1
        legend
            "."
            "S" start
            "X" init
            "Y" Init
            "e" either
        action next(and_: direction, And_: bool)
            move and_
            When = And_
            if here == Init
                when = Define
                _ = 1
        action either1
            require When
            变量 = true
            数 = at
        goal here == init and when == Define and 变量 and not 数 and _ == 1
    """
    problem = World(rules, native(["S.X", "eY."])).problem()
    assert_same_as_interpreter(problem, reachable(problem, 8))
    assert fast_downward(problem, tmp_path).cost == cheapest(problem) == 5


@pytest.mark.parametrize(
    ("declarations", "move"),
    [
        (["var ghost: cell = exit"], "require distance(here, ghost) > 0 or d == east\nghost = here - d"),
        (["var a, b: bool", "def both(x: bool, y: bool) = x and y"], "a = not both(a, b)\nb = a != b"),
        (["var seen[bool]: 0..1", "var odd: bool"], "odd = not odd\nseen[odd] = 1"),
        (["var last: direction?"], "require d != last\nlast = none if d == north else d"),
        (["var n: -2..2"], "n = 2 // (here.column - 1) if here.row == 0 else -n\ncost n + 1"),
        (["var wide: 0..1000000"], "wide = here.column * 400000"),
        ([], "move opposite(d)\ncost 0"),
    ],
    ids=["distance", "truth values", "indexed by truth", "none", "undefined", "wide range", "no effect"],
)
def test_awkward_actions_keep_their_meaning(declarations, move, tmp_path):
    problem = walker(*declarations, move=move).problem()
    assert_same_as_interpreter(problem, reachable(problem, 12))
    assert fast_downward(problem, tmp_path).cost == cheapest(problem)


@pytest.mark.parametrize(
    ("declarations", "move", "goal"),
    [
        ([], "", "chebyshev(here, exit) == 1"),
        (["var ghost: cell = exit"], "require distance(here, ghost) > 1\nghost = here - d", "here == exit"),
        (
            ["def gap(a: cell, b: cell) = b.row * b.column - a.row"],
            "cost gap(here, here + d)",
            "here == exit",
        ),
    ],
    ids=["one cell", "two cells", "neighbours"],
)
def test_no_table_is_over_pairs_of_cells(declarations, move, goal, tmp_path):
    grid = ["S" + "." * 39, *["." * 40] * 38, "." * 39 + "X"]
    _, problem = texts(walker(*declarations, move=move, goal=goal, grid=grid).problem(), tmp_path)
    assert problem.count("\n") < 20 * 40 * 40


def test_none_is_an_object_if_a_parameter_may_be_none(tmp_path):
    domain, _ = texts(walker("action rest(d: direction?)\n    cost 2").problem(), tmp_path)
    assert "no-direction" in domain


def test_rules_whose_moves_never_apply_export(tmp_path):
    assert fast_downward(walker(move="require false").problem(), tmp_path).cost is None


def test_a_type_that_only_a_table_looks_at_is_declared(tmp_path):
    declarations = ["thing troll(at: cell)", "cell lurker = first t: troll where t.at == this"]
    world = walker(*declarations, move="require here.lurker == none", extra="troll at = (0, 1)\n")
    assert fast_downward(world.problem(), tmp_path).cost == 3


@on_random_worlds(free=4, shaped=0, movers=2)
def test_fast_downward_reads_the_export_of_random_rules(world):
    problem = world.problem()
    with TemporaryDirectory() as folder:
        assume(not PddlInstance(problem).scale.is_material)
        found, expected = fast_downward(problem, folder).cost, cheapest(problem)
    assert found == (None if expected is None else pytest.approx(expected, rel=1e-3))


def test_a_map_large_enough_to_be_sized_first_has_every_row(tmp_path):
    side = 130
    _, problem = texts(walker(grid=["SX" + "." * (side - 2), *["." * side] * (side - 1)]).problem(), tmp_path)
    assert problem.count("(next ") == 4 * side * (side - 1)
