"""A snapshot of what scripts rely on: the commands, flags, JSON fields, exit codes and Python names."""

import inspect
import pkgutil
import re
import socket
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from helpers.command_line import DETOUR, EXAMPLE, WALLED_IN, finished, run, started, written
from helpers.support import ROOT

import planner
from planner.cli import COMMANDS, command_parser
from planner.cli.output import EXIT_FOR_STATUS, Exit
from planner.search import SEARCHES

READING = "--domain --level --start --goal --set --wall --cell-size --agents"
TIME_AND_MEMORY = "--time-limit --memory-limit"
LIMITS = f"{TIME_AND_MEMORY} --max-expanded"
SEARCH = "--search --weight --heuristic --without"
ARGUMENTS = {
    "solve": f"MAP {READING} {LIMITS} --threads {SEARCH} --explain --watch --pddl-plan --force",
    "validate": f"MAP PLAN {READING} {LIMITS} --threads --against-optimal --as-game --plan-notation --csv --force",
    "grade": f"MAPS PLANS {READING} {LIMITS} --as-game --plan-notation --csv --force --gradebook --feedback"
    " --run --heuristic --agent --opponent --timeout --jobs",
    "export": f"MAP {READING} {TIME_AND_MEMORY} --out --solve --search-time --force",
    "check": f"MAP {READING} {LIMITS} --threads --engine",
    "compare": f"MAP {READING} {LIMITS} --search --weight --heuristic --runs --markdown --csv --chart --force"
    " --threads",
    "heuristic": f"MAP {READING} {LIMITS} --heuristic --csv --force",
    "generate": f"DOMAIN {TIME_AND_MEMORY} --rows --cols --seed --count --out --variant --amount --density --set"
    " --unchecked --cost --matters --test-suite --force",
    "play": f"MAP {READING} {TIME_AND_MEMORY} {SEARCH} --agent --explore --danger-radius --danger-lookahead"
    " --danger-cooldown --opponent --seed --watch --delay --max-moves --record --port --host --timeout --csv --force",
    "serve": f"MAP {READING} --port --host --timeout --max-moves --record --force",
    "show": f"MAP {READING} {LIMITS} {SEARCH} --plan --plan-notation --game --no-plan --explored --out --force"
    " --threads",
    "studio": f"FILE {READING} {TIME_AND_MEMORY} --port --no-browser --heuristic",
    "batch": f"PATH {READING} {LIMITS} {SEARCH} --jobs --out --cluster --check --engine --csv --prune --force"
    " --threads",
    "analyse": f"MAP {READING} {LIMITS} --plans --no-mutants",
    "domains": "NAME",
}

SOLVE = "status domain moves length cost optimal lower_bound expanded generated seconds"
VALIDATE = "status plan length cost step code reason"
ERROR = "status message file line column"
ROW = "file level title version hash options"
AUDIT = "map level admissible consistent states complete overestimated counterexample expanded expanded_zero"
FIELDS = [
    ("solve map.txt", 0, SOLVE),
    ("solve walled.txt", 1, SOLVE),
    ("solve missing.txt", 2, ERROR),
    ("solve map.txt --search ucs --max-expanded 1", 3, f"{SOLVE} limit"),
    ("validate map.txt RRR", 0, VALIDATE),
    ("validate map.txt U", 1, VALIDATE),
    ("validate map.txt RRR --against-optimal", 0, f"{VALIDATE} optimal_cost excess"),
    ("export map.txt --out pddl", 0, "domain problem cost_scale rounding"),
    ("compare map.txt", 0, "results"),
    ("generate forest --rows 3 --cols 4", 0, "status domain map"),
    ("generate forest --rows 3 --cols 4 --count 2 --out made", 0, "status domain files"),
    ("play map.txt", 0, "status moves turns cost replans"),
    ("play map.txt --max-moves 1", 1, "status moves turns cost replans"),
    ("show map.txt", 0, "status caption out picture"),
    ("show map.txt --out map.svg", 0, "status caption out"),
    ("domains", 0, "domains"),
    ("domains forest", 0, "name summary moves rules"),
    (
        "heuristic map.txt --heuristic zero",
        0,
        f"{AUDIT} expanded_perfect cost optimal_cost limit note results",
    ),
]

READ = "*, domain=None, level=None, start=None, goal=None, parameters=None, wall=None, cell_size=None, agents=None"
LIMIT = "time_limit=None, memory_limit=None, max_expanded=None"
SIGNATURES = {
    "load": f"(path, {READ})",
    "loads": f"(text, {READ})",
    "levels": f"(path, {READ})",
    "solve": f"(problem, *, search='astar', weight=None, {LIMIT}, start=None, heuristic='auto', "
    "without=(), config=None, threads=None)",
    "validate": "(problem, plan, *, as_game=False, against_optimal=False, start=None, notation=None)",
    "analyse": f"(problem, *, plans=1, mutants=True, {LIMIT})",
    "to_unified_planning": "(problem)",
    "check": f"(problem, *, engines=None, {LIMIT})",
    "generate": "(domain, *, rows, cols, seed=0, variant=None, counts=None, densities=None, parameters=None,"
    " solvable=True, cost=None, matters=())",
}
# The keywords of these are the flags of their commands.
FIRST_PARAMETERS = {
    "audit_heuristic": "maps heuristic",
    "compare": "maps",
    "draw": "problem path",
    "export": "problem folder",
    "solve_many": "paths",
    "grade": "maps plans",
    "play_game": "problem agent",
}
CLASSES = {"Analysis", "Check", "InputError", "Problem", "Result", "State", "Validation"}


def names(text):
    return set(text.split())


def bare_signature(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def lacking(value, attributes):
    return {name for name in names(attributes) if not hasattr(value, name)}


@pytest.fixture
def maps(tmp_path, monkeypatch):
    written(tmp_path, "map.txt", DETOUR)
    written(tmp_path, "walled.txt", WALLED_IN)
    monkeypatch.chdir(tmp_path)


def test_commands_and_searches():
    assert COMMANDS.keys() == ARGUMENTS.keys()
    assert set(SEARCHES) == names("astar bfs ucs dfs ids idastar wastar greedy")


@pytest.mark.parametrize("command", ARGUMENTS)
def test_arguments(command):
    actions = command_parser(command)._actions
    found = {name for action in actions for name in action.option_strings or [action.metavar]}
    assert found == names(f"{ARGUMENTS[command]} -h --help --json")
    assert all(action.help for action in actions)


def test_exit_codes():
    statuses = {0: "solved valid agree won", 1: "unsolvable invalid lost stuck move-limit"}
    statuses |= {2: "error", 3: "gave-up", 4: "disagree"}
    assert {status: code for code, text in statuses.items() for status in names(text)} == EXIT_FOR_STATUS
    assert (Exit.INTERNAL_ERROR, Exit.INTERRUPTED, Exit.CLOSED_PIPE) == (70, 130, 141)


@pytest.mark.parametrize(("line", "code", "fields"), FIELDS, ids=lambda value: str(value)[:40])
def test_json_fields(maps, line, code, fields):
    outcome = run(*line.split(), "--json")
    assert (outcome.code, outcome.json.keys()) == (code, names(fields))


def test_json_fields_of_compare(maps):
    assert run("compare", "map.txt", "--json").json["results"][0].keys() == names(
        f"{SOLVE} search weight heuristic map level cells tabulated states_by_part peak_frontier work"
    )


@pytest.mark.slow
def test_json_fields_of_check(maps):
    fields = run("check", "map.txt", "--json").json
    assert fields.keys() == names("status native external reason")
    assert fields["native"].keys() == names(SOLVE)
    external = "engine status verdict moves length cost optimal lower_bound reason seconds"
    assert fields["external"][0].keys() == names(external)


@pytest.mark.slow
def test_json_fields_of_batch(maps):
    rows = run("batch", "map.txt", "missing.txt", ROOT / "domains/octile/example.map.scen").rows
    assert [row.keys() for row in rows[:3]] == [
        names(f"{ROW} {fields}") for fields in (SOLVE, ERROR, f"{SOLVE} expected")
    ]


@pytest.mark.slow
def test_json_fields_of_serve(tmp_path):
    map = written(tmp_path, "map.txt", "*****\n*>$ *\n*****\n")
    with started("serve", map, "--domain", "treasure", "--port", 0, "--json") as process:
        port = re.search(r"127\.0\.0\.1\D+(\d+)", process.stderr.readline())[1]
        with socket.create_connection(("127.0.0.1", int(port))) as agent:
            agent.sendall(b"FLLF")
            outcome = finished(process)
    assert (outcome.code, outcome.json) == (0, {"status": "won", "moves": list("FLLF"), "turns": 4})


@pytest.mark.slow
def test_python_names():
    assert set(planner.__all__) == SIGNATURES.keys() | FIRST_PARAMETERS.keys() | CLASSES <= set(dir(planner))
    for name, first in FIRST_PARAMETERS.items():
        assert (
            list(inspect.signature(getattr(planner, name)).parameters)[: len(first.split())] == first.split()
        )
    assert {name: bare_signature(getattr(planner, name)) for name in SIGNATURES} == SIGNATURES
    assert all(inspect.isclass(getattr(planner, name)) for name in CLASSES)
    assert (Path(planner.__file__).parent / "py.typed").exists()


def test_no_submodule_can_hide_a_public_name():
    assert not {module.name for module in pkgutil.iter_modules(planner.__path__)} & set(planner.__all__)


def test_python_attributes():
    problem = planner.load(EXAMPLE)
    assert not lacking(problem, "rows columns title initial describe")
    assert (problem.domain.name, set(problem.domain.moves)) == ("fellowship", set("URDL"))
    assert problem.map.source.text == EXAMPLE.read_text()
    (label, step), *_ = problem.interpreter.successors(problem.initial)
    assert (label, problem.describe(step.state)["here"], problem.cost_value(step.cost)) == ("R", (0, 1), 1)
    assert not problem.interpreter.is_goal(step.state)
    assert not lacking(planner.solve(problem), f"{SOLVE} limit explanation to_json")
    validation = "status length cost step code reason optimal_cost excess limit to_json"
    assert not lacking(planner.validate(problem, "R"), validation)
    assert not lacking(planner.InputError("title"), "message file line column")
    assert issubclass(planner.InputError, ValueError)
    assert planner.Check.__dataclass_fields__.keys() == names("status native external reason limit")


@pytest.mark.slow
def test_the_gymnasium_environment():
    gym = import_module("planner.gym")
    assert (
        bare_signature(gym.PlannerEnv)
        == "(problem, render_mode=None, *, level=None, illegal_cost=1.0, lose_cost=1000.0)"
    )
    assert bare_signature(gym.PlannerEnv.oracle) == "(self, *, time_limit=None, memory_limit=None)"
    assert gym.Advice._fields == ("action", "move", "cost_to_go")


def test_importing_the_package_imports_none_of_its_parts():
    script = (
        "import sys, planner; print(*(name for name in sys.modules if name.startswith(('planner.', 'lark'))))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split() == []
