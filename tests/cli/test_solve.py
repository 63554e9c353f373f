import subprocess
import sys

import pytest
from helpers.command_line import DETOUR, ENDLESS, EXAMPLE, LEVELS, WALLED_IN, run, written

import planner
from planner.cli import COMMANDS


def test_the_plan_is_all_of_standard_output():
    outcome = run("solve", "-", stdin=DETOUR)
    assert (outcome.code, outcome.out) == (0, "DRRRU\n")
    assert outcome.err.startswith("forest: 5 moves, cost 5, optimal")


def test_json_has_the_fields_of_the_result():
    fields = run("solve", EXAMPLE, "--json").json
    assert fields | {"seconds": 0} == planner.solve(planner.load(EXAMPLE)).to_json() | {"seconds": 0}
    assert (fields["cost"], fields["optimal"]) == (34, True)


def test_no_plan():
    assert run("solve", "-", stdin=WALLED_IN)[:2] == (1, "no plan exists\n")


def test_long_labels_are_spaced():
    assert run("solve", "-", stdin="F...H\n").out == "E E E\n"


def test_a_plan_that_is_not_proved_says_so():
    outcome = run("solve", "-", "--search", "bfs", stdin=DETOUR)
    assert (outcome.code, outcome.out) == (0, "RRR\n")
    assert "not proved optimal" in outcome.err


def test_reading_options():
    assert run("solve", "-", "--level", 2, stdin=LEVELS).out == "rR\n"
    assert (
        run("solve", "-", "--domain", "forest", "--start", "1,0", "--goal", "1,2", stdin=DETOUR).out == "RR\n"
    )
    rules = (
        "domain line\ndirections 4\nparam far = 1\naction go as g\n    move east\ngoal here.column == far\n"
    )
    assert run("solve", "-", "--set", "far=3", stdin=f"{rules}map\nsize 1, 5\nstart = 0, 0\n").out == "ggg\n"


def test_explain_goes_to_standard_error():
    plain, explained = run("solve", EXAMPLE), run("solve", EXAMPLE, "--explain")
    assert explained.out == plain.out
    assert len(explained.err.splitlines()) > len(plain.err.splitlines())


def test_a_limit_is_named():
    outcome = run("solve", "-", "--search", "bfs", "--max-expanded", 50, "--json", stdin=ENDLESS)
    assert (outcome.code, outcome.json["status"], outcome.json["limit"]) == (3, "gave-up", "expanded")


def test_an_error_in_json_has_its_place(tmp_path):
    path = written(tmp_path, "map.txt", "S..\n.?T\n")
    outcome = run("solve", path, "--domain", "forest", "--json")
    assert outcome.code == 2
    assert outcome.json | {"message": ""} == {
        "status": "error",
        "message": "",
        "file": str(path),
        "line": 2,
        "column": 2,
    }
    with pytest.raises(planner.InputError) as raised:
        planner.load(path, domain="forest")
    assert outcome.err == f"{raised.value}\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["slove"], "did you mean `solve`?"),
        (["solve"], "MAP"),
        (["solve", "missing.txt"], "No such file"),
        (["solve", EXAMPLE, "--search", "best"], "astar"),
        (["solve", EXAMPLE, "--weight", "2"], "takes no weight"),
        (["solve", EXAMPLE, "--search", "wastar", "--weight", "0.5"], "at least 1"),
        (["solve", EXAMPLE, "--time-limit", "nan"], "above 0"),
        (["solve", EXAMPLE, "--memory-limit", "1e308"], "above 0"),
        (["solve", EXAMPLE, "--max-expanded", "-1"], "whole number"),
        (["solve", EXAMPLE, "--level", "0"], "from 1 up"),
        (["solve", EXAMPLE, "--start", "3"], "a row and a column"),
        (["solve", EXAMPLE, "--set", "x"], "NAME=VALUE"),
        (["solve", EXAMPLE, "--time", "3"], "--time"),
        (["validate", "-", "-"], "only once"),
        (["compare", EXAMPLE, "--search", "bfs", "--weight", "2"], "only `wastar`"),
        (["batch", EXAMPLE, "--engine", "symk"], "--check"),
        (["domains", "forrest"], "did you mean `forest`?"),
    ],
)
def test_bad_usage(arguments, words):
    plain, as_json = run(*arguments), run(*arguments, "--json")
    assert (plain.code, plain.out) == (2, "")
    assert words in plain.err
    assert (as_json.code, as_json.json["status"]) == (2, "error")


def test_a_fault_of_our_own_is_one_line(monkeypatch):
    def broken(*_, **__):
        raise RuntimeError("the plan fails\nits replay")

    monkeypatch.setattr("planner.cli.solve.solve", broken)
    outcome = run("solve", EXAMPLE, "--json")
    assert (outcome.code, outcome.json["status"]) == (70, "error")
    assert (
        outcome.err
        == "error: a bug in the planner, please report it: RuntimeError: the plan fails its replay\n"
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_help(command):
    outcome = run(command, "--help")
    assert outcome.code == 0
    assert outcome.out.startswith(f"usage: planner {command} ")
    assert f"  {command} " in run("--help").out


def test_version():
    assert run("--version").out == f"planner {planner.__version__}\n"


def test_a_printed_domain_can_be_used_as_rules(tmp_path):
    names = [domain["name"] for domain in run("domains", "--json").json["domains"]]
    assert {"fellowship", "forest", "maze", "octile", "sokoban", "treasure", "rushhour"} <= set(names)
    assert [line.split()[0] for line in run("domains").out.splitlines()] == names
    rules = written(
        tmp_path, "mine.rules", run("domains", "forest").out.replace("domain forest", "domain mine")
    )
    fields = run("solve", "-", "--domain", rules, "--json", stdin=DETOUR).json
    assert (fields["domain"], fields["cost"]) == ("mine", 5)


def test_a_small_solve_imports_no_large_library():
    script = "import sys; from planner.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "solve", EXAMPLE], capture_output=True, text=True)
    imported = set(done.stdout.split())
    assert "planner.search" in imported
    large = {"numpy", "rich", "PIL", "unified_planning", "gymnasium", "distributed", "multiprocessing"}
    assert not imported & large


@pytest.mark.parametrize(
    "line",
    [
        "heuristic MAP --heuristic 1000 --heuristic zero",
        "play MAP --agent danger --agent patient",
        "solve MAP --search astar --search=bfs",
        "solve MAP --set radius=1 --set radius=2",
        "generate forest --rows 3 --cols 3 --density tree=0.1 --density tree=0.2",
    ],
)
def test_a_second_value_never_replaces_the_first(line):
    outcome = run(*(EXAMPLE if word == "MAP" else word for word in line.split()))
    assert (outcome.code, outcome.out) == (2, "")
    assert "takes one value, but is given" in outcome.err


def test_the_same_value_may_be_given_twice():
    assert run("solve", "--search", "ucs", EXAMPLE, "--search", "ucs").code == 0
