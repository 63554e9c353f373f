"""`check` agrees where it should, can fail, and never takes a claim for a proof."""

import json
from dataclasses import replace

import pytest
from helpers.pddl_support import example, walker
from helpers.support import ROOT
from helpers.worlds import World

import planner
from planner import crosscheck, search
from planner.cli import main
from planner.crosscheck import programs
from planner.crosscheck.answers import Answer
from planner.crosscheck.worker import library_answer
from planner.language.tree import INT, const
from planner.pddl.instance.translation import PddlInstance
from planner.pddl.lifted import encoding
from planner.pddl.lowering.program import lower
from planner.pddl.simulator import Simulator

FELLOWSHIP = ROOT / "domains/fellowship/example.txt"
WALLED = walker(move="require here.column != 1")


@pytest.fixture
def command(capsys, tmp_path):
    def run(world, *flags):
        path = tmp_path / "world.txt"
        path.write_text(world.rules + world.map)
        code = main(["check", str(path), *flags])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in flags else out + err

    return run


@pytest.fixture
def break_pddl(monkeypatch):
    """Changes the transitions on their way to the PDDL back end alone."""

    def apply(change):
        def broken(domain):
            program = lower(domain)
            return program._replace(transitions=list(map(change, program.transitions)))

        monkeypatch.setattr(encoding, "lower", broken)
        encoding.encode.cache_clear()

    yield apply
    encoding.encode.cache_clear()


@pytest.fixture
def claim(monkeypatch):
    """Checks a problem against an engine that gives a chosen answer."""

    def run(problem, moves=None, **fields):
        plan = None if moves is None else Simulator(PddlInstance(problem)).spell(moves)[0]
        monkeypatch.setattr(crosscheck, "consult", lambda *_: (None, Answer(plan, **fields)))
        return planner.check(problem)

    return run


@pytest.mark.parametrize("name", ["fellowship", "octile", "rushhour"])
@pytest.mark.slow
def test_each_world_agrees(name):
    outcome = planner.check(example(name))
    (external,) = outcome.external
    assert (outcome.status, outcome.native.status, external.status) == ("agree", "solved", "solved")
    assert external.cost == outcome.native.cost
    assert external.optimal == (name != "octile")  # Its costs are rounded.
    assert external.cost * (1 - 1e-6) <= external.lower_bound <= external.cost


@pytest.mark.slow
def test_several_engines_agree_and_leave_the_goals_action_out(command):
    world = walker(goal="distance(here, exit) == 1")
    code, fields = command(world, "--json", "--engine", "symk", "--engine", "fast-downward-opt")
    assert (code, fields["status"], fields["native"]["length"]) == (0, "agree", 2)
    found = [(e["engine"], e["status"], e["length"], e["cost"], len(e["moves"])) for e in fields["external"]]
    assert found == [("symk", "solved", 2, 2, 2), ("fast-downward-opt", "solved", 2, 2, 2)]


@pytest.mark.slow
def test_an_engine_that_only_the_library_knows_gets_its_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    translation = PddlInstance(walker().problem())
    answer = library_answer("fast-downward-opt", translation.task)
    assert (sorted(translation.moves(answer.plan)), answer.proved) == (["D", "R", "R"], True)


@pytest.mark.slow
def test_two_proofs_that_there_is_no_plan_agree(command):
    code, text = command(WALLED)
    assert (code, text.splitlines()[0], text.count("no plan exists")) == (0, "agree", 2)


@pytest.mark.slow
def test_an_engine_that_finds_nothing_without_proof_has_given_up(command):
    code, fields = command(WALLED, "--json", "--engine", "symk-opt")
    assert (code, fields["status"], fields["external"][0]["status"]) == (3, "gave-up", "gave-up")


@pytest.mark.slow
def test_an_edited_rule_changes_both_answers():
    rules = (ROOT / "domains/fellowship/fellowship.rules").read_text()
    automatic = "    if load == none and here.waiting != none\n"
    assert automatic in rules
    edited = rules.replace(automatic, "action pick_up as P\n" + automatic)
    outcome = planner.check(World(edited, FELLOWSHIP.read_text()).problem())
    assert planner.solve(planner.load(FELLOWSHIP)).cost == 34
    assert (outcome.status, outcome.native.cost, outcome.external[0].cost) == ("agree", 36, 36)
    assert outcome.external[0].moves.count("P") == 2


@pytest.mark.slow
def test_a_pddl_back_end_that_loses_a_guard_is_caught(break_pddl, command):
    break_pddl(lambda transition: transition._replace(guards=transition.guards[:1]))
    code, text = command(walker(move="require here != start + east", grid=["S.X", "..."]))
    assert code == 4
    assert text.startswith("disagree: fast-downward's plan breaks the rules: at step 1")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"cost": const(2, INT)}, "there it costs 6, not 3"),
        ({"effects": ()}, "it does not end in the PDDL goal"),
    ],
    ids=["a wrong cost", "a lost effect"],
)
def test_a_native_plan_that_fails_in_pddl_needs_no_engine_to_be_caught(change, reason, break_pddl, claim):
    break_pddl(lambda transition: transition._replace(**change))
    outcome = claim(walker().problem(), limit="time")
    assert (outcome.status, outcome.reason) == ("disagree", f"the native plan fails in PDDL: {reason}")


@pytest.mark.slow
def test_a_broken_native_search_is_caught(monkeypatch, command):
    solve = search.solve

    def detour(problem, **options):
        best = solve(problem, **options)
        return replace(best, moves=["R", "L", *best.moves], cost=best.cost + 2, lower_bound=best.cost + 2)

    monkeypatch.setattr(search, "solve", detour)
    code, fields = command(walker(), "--json")
    assert (code, fields["status"], fields["native"]["cost"], fields["external"][0]["cost"]) == (
        4,
        "disagree",
        5,
        3,
    )


@pytest.mark.slow
def test_the_librarys_validator_judges_the_native_plan(monkeypatch):
    spell = Simulator.spell
    monkeypatch.setattr(Simulator, "spell", lambda self, moves: (spell(self, moves)[0][::-1], None))
    outcome = planner.check(walker().problem())
    assert outcome.status == "disagree"
    assert "Preconditions" in outcome.reason


def test_a_false_proof_that_there_is_no_plan_is_caught(claim, monkeypatch):
    assert claim(walker().problem(), proved=True).status == "disagree"
    monkeypatch.setattr(
        search, "solve", lambda *_, **__: planner.Result(status="unsolvable", domain="walker")
    )
    assert claim(walker().problem(), "RRD", proved=True).status == "disagree"


def test_a_plan_with_no_promise_is_no_proof(claim):
    outcome = claim(walker().problem(), "RRD")
    assert (outcome.status, outcome.external[0].optimal, outcome.external[0].cost) == ("gave-up", False, 3)


def test_a_dearer_plan_that_is_called_optimal_is_caught(claim):
    assert claim(walker().problem(), "RLRRD", proved=True).status == "disagree"


def test_with_unequal_costs_the_cost_decides(claim):
    problem = walker(move="cost 0 if here.row == 0 else 1").problem()
    outcome = claim(problem, "RLRLRRD", proved=True)
    assert (outcome.status, outcome.external[0].length, outcome.external[0].cost) == ("agree", 7, 1)


def test_a_tie_that_rounding_made_is_neither_a_disagreement_nor_a_proof(claim):
    problem = walker(move="cost 1.0000000001 if here == start + south else 1.0").problem()
    outcome = claim(problem, "DRR", proved=True)
    (external,) = outcome.external
    assert (outcome.status, external.optimal) == ("agree", False)
    assert external.lower_bound <= outcome.native.cost < external.cost


def test_costs_that_rounding_swamps_settle_nothing(claim):
    problem = walker(move="cost 1000000.0 if d == west else 0.0000000001").problem()
    assert claim(problem, "RDURD", proved=True).status == "gave-up"


@pytest.mark.parametrize("moves", ["RR", "DRRU"])
def test_rounding_that_ties_two_routes_of_different_costs_is_no_agreement(claim, moves):
    tolls = "cost 40000000.0 if d == west else 0.4999 if here == start + east else 0.1234"
    outcome = claim(walker(move=tolls, grid=["S.X", "..."]).problem(), moves, proved=True)
    assert (outcome.status, outcome.native.cost) == ("gave-up", 0.4936) and "rounding" in outcome.reason


@pytest.mark.slow
def test_costs_that_would_overflow_are_not_sent_to_an_engine():
    outcome = planner.check(walker(move="cost 300000000").problem())
    assert (outcome.status, outcome.native.cost) == ("gave-up", 900000000)
    assert "overflow" in outcome.reason


@pytest.mark.slow
def test_a_native_search_that_gives_up_settles_nothing():
    outcome = planner.check(example("keys"), max_expanded=0)
    assert (outcome.status, outcome.limit, outcome.external[0].status) == ("gave-up", "expanded", "solved")


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("symk", 'pip install ".[symk]"'),
        ("fast-downward", 'pip install ".[check]"'),
        ("fast-downwart", "did you mean"),
    ],
)
@pytest.mark.slow
def test_a_missing_engine_says_what_to_do(name, hint, monkeypatch, command):
    monkeypatch.setattr(programs, "find_spec", lambda _: None)
    code, text = command(walker(), "--engine", name)
    assert (code, hint in text) == (2, True), text
