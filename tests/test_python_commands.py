"""Each command's function gives what the command does."""

import json
from pathlib import Path

import pytest
from helpers.command_line import DETOUR, EXAMPLE, LEVELS, WALLED_IN, run, written
from helpers.support import ROOT

import planner


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, text in {"maps/a.txt": DETOUR, "maps/b.txt": WALLED_IN, "levels.txt": LEVELS}.items():
        written(tmp_path, name, text)
    monkeypatch.chdir(tmp_path)


def untimed(rows):
    return [row | {"seconds": 0} for row in rows]


def test_solve_many():
    lines = []
    rows = planner.solve_many([Path("maps"), "levels.txt", "nowhere.txt"], progress=lines.append)
    assert untimed(rows) == untimed(run("batch", "maps", "levels.txt", "nowhere.txt").rows)
    assert "6/6" in lines[-1]
    first = planner.solve_many("levels.txt", out=Path("rows.jsonl"), search="bfs", level=2)
    assert [row["cost"] for row in first] == [2]
    assert planner.solve_many("levels.txt", out="rows.jsonl", search="bfs", level=2) == first


def test_compare():
    lines = []
    rows = planner.compare("maps", search=["ucs", "wastar"], weight=2, progress=lines.append)
    printed = run("compare", "maps", "--search", "ucs", "--search", "wastar", "--weight", 2, "--json")
    assert untimed(rows) == untimed(printed.json["results"])
    assert lines[-1].startswith("4 of 4")

    def nothing(state):
        return 0

    rows = planner.compare(planner.loads(DETOUR), search="astar", heuristic=[nothing, "distance"])
    assert [(row["heuristic"], row["cost"]) for row in rows] == [("nothing", 5), ("distance", 5)]


def test_audit_heuristic():
    report = planner.audit_heuristic("maps", "9")
    assert (
        json.loads(json.dumps(report.to_json()))
        == run("heuristic", "maps", "--heuristic", "9", "--json").json
    )
    report = planner.audit_heuristic(planner.loads(DETOUR), lambda state: 2 * (3 - state.here[1]))
    assert (report.admissible, report.counterexample.estimate, report.counterexample.true_cost) == (
        False,
        6,
        5,
    )


def test_play_game():
    problem = planner.load("maps/a.txt")
    game = planner.play_game(problem, search="ucs", record="game.json")
    assert game.to_json() == run("play", "maps/a.txt", "--search", "ucs", "--json").json
    assert planner.draw(problem, game=game) == planner.draw(problem, game="game.json")


class Eastward:
    def __init__(self):
        self.cells = []

    def act(self, observation):
        self.cells.append(observation.world.here)
        return "R"


def test_an_agent_may_be_an_object_or_a_class():
    problem, agent = planner.loads(DETOUR), Eastward()
    assert planner.play_game(problem, agent).moves == planner.play_game(problem, Eastward).moves == ["R"] * 3
    assert agent.cells == [(0, 0), (0, 1), (0, 2)]


def test_an_object_sees_no_hidden_wall_and_loses_if_it_fails():
    class Peeker:
        def act(self, observation):
            raise ValueError(observation.world.wall[0, 1])

    class Dreamer:
        def act(self, observation):
            while True:
                pass

    game = planner.play_game(planner.loads(WALLED_IN), Peeker())
    assert (game.status, game.reason) == ("lost", "the agent raised ValueError: False")
    assert "in act" in game.traceback
    assert "no move within" in planner.play_game(planner.loads(DETOUR), Dreamer(), timeout=0.1).reason


def test_draw_and_export():
    problem = planner.load("maps/a.txt")
    assert planner.draw(problem, Path("own.svg")).status == "solved"
    run("show", "maps/a.txt", "--out", "shown.svg")
    assert Path("own.svg").read_text() == Path("shown.svg").read_text()
    assert (
        str(planner.draw(problem, plan=["R", "U"]))
        == run("show", "maps/a.txt", "--plan", "RU", "--json").json["picture"]
    )
    assert planner.draw(problem, plan=planner.solve(problem)).caption == "5 moves, cost 5, optimal"
    printed = run("export", "maps/a.txt", "--out", "pddl", "--json").json
    assert planner.export(problem, "pddl")._asdict() == printed


@pytest.mark.parametrize(
    "call",
    [
        lambda problem: planner.solve_many([]),
        lambda problem: planner.solve_many([problem]),
        lambda problem: planner.solve_many("maps", search="best"),
        lambda problem: planner.compare(problem, search="best"),
        lambda problem: planner.compare(problem, runs=0),
        lambda problem: planner.audit_heuristic(problem, "zero", level=2),
        lambda problem: planner.play_game(problem, "nobody"),
        lambda problem: planner.play_game(problem, object()),
        lambda problem: planner.draw(problem, "maps/a.txt"),
        lambda problem: planner.grade("maps", "maps", run="sh a {map}", timeout=-1),
        lambda problem: planner.solve(planner.loads(WALLED_IN)).to_unified_planning(),
    ],
)
def test_bad_arguments_are_input_errors(call):
    with pytest.raises(planner.InputError):
        call(planner.loads(DETOUR))


@pytest.mark.slow
@pytest.mark.parametrize("path", [EXAMPLE, ROOT / "domains/maze/example.txt", "maps/a.txt"])
def test_a_plan_goes_to_unified_planning_and_back(path):
    from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
    from unified_planning.plans import SequentialPlan

    problem = planner.load(path)
    result = planner.solve(problem)
    plan = result.to_unified_planning()
    assert isinstance(plan, SequentialPlan)
    if path != EXAMPLE:  # The library's validator is slow.
        verdict = SequentialPlanValidator().validate(planner.to_unified_planning(problem), plan)
        assert verdict.status is ValidationResultStatus.VALID
    assert planner.validate(problem, plan, against_optimal=True).excess == 0
    assert planner.validate(problem, SequentialPlan(plan.actions[1:])).status == "invalid"
    assert planner.validate(problem, SequentialPlan([])).code == "goal-not-reached"
