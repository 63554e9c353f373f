"""Plans pass between the export's actions and the labels of moves."""

import pytest
from helpers.pddl_support import example, fast_downward, walker
from helpers.support import ROOT

import planner
from planner.cli import main
from planner.language.diagnostics import Source
from planner.pddl.plans import is_pddl_plan, pddl_plan_text, read_pddl_plan

WALKER = walker(move="require here != start + south")
STEPS = ["(step east r0c0 r0c1)", "(step east r0c1 r0c2)", "(step south r0c2 r1c2)"]
SLIDER = walker(move="while inside(here + d)\n    move d")


def read(text, problem):
    return [label for label, _ in read_pddl_plan(Source("sas_plan", text), problem)]


def test_a_plan_is_written_as_fast_downward_writes_it():
    assert pddl_plan_text(WALKER.problem(), "RRD") == "\n".join([*STEPS, "; cost = 3 (general cost)\n"])


def test_a_plan_that_misses_the_goal_is_not_written():
    with pytest.raises(planner.InputError, match="does not end in the PDDL goal"):
        pddl_plan_text(WALKER.problem(), "RR")


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(STEPS) + "\n; cost = 3 (unit cost)\n",
        "; found by hand\n\n" + "\n".join(STEPS).upper(),
        "".join(f"{n}.000: {step}  [1.000]\n" for n, step in enumerate(STEPS)),
        " ".join(STEPS).replace(")", " )"),
    ],
    ids=["sas_plan", "capitals", "timed", "one line"],
)
def test_the_forms_that_planners_write_are_read(text):
    assert is_pddl_plan(text)
    assert read(text, WALKER.problem()) == ["R", "R", "D"]


def test_other_plans_are_not_taken_for_pddl():
    assert not any(map(is_pddl_plan, ["", "RRD", "(1) R\n(2) R", "('R', 'D')", '{"moves": []}']))
    assert is_pddl_plan("; cost = 0 (unit cost)\n")


@pytest.mark.parametrize(
    ("step", "last"),
    [
        ("(step south r0c0 r1c0)", "D"),  # The rules have their own reason.
        ("(step east r1c1 r1c2)", "(step east r1c1 r1c2)"),  # `R` would apply, but not from that cell.
        ("(step east)", "(step east)"),
        ("(fly r0c0)", "(fly r0c0)"),
    ],
)
def test_a_step_that_does_not_apply_ends_the_plan(step, last):
    assert read(f"{step}\n{STEPS[1]}\n", WALKER.problem()) == [last]


def test_a_move_that_is_left_unfinished_is_no_move():
    first, *rest = pddl_plan_text(SLIDER.problem(), "RD").splitlines()
    assert read("\n".join([first, *rest]), SLIDER.problem()) == ["R", "D"]
    assert read(first, SLIDER.problem()) == [first]


def test_a_line_that_is_no_step_is_named():
    with pytest.raises(planner.InputError, match="not a step of a PDDL plan") as caught:
        read(f"{STEPS[0]}\n(step east r0c1\n", WALKER.problem())
    assert caught.value.line == 2


def test_the_plan_that_solve_writes_is_valid(tmp_path, capsys):
    puzzle, plan = str(ROOT / "domains/ricochet/example.txt"), str(tmp_path / "sas_plan")
    assert main(["solve", puzzle, "--pddl-plan", plan]) == 0
    assert "(continue-slide" in (tmp_path / "sas_plan").read_text()
    assert main(["validate", puzzle, plan]) == 0
    assert "valid: " in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fellowship", "rushhour", "ricochet"])
def test_fast_downwards_plan_is_read_and_written_back(name, tmp_path):
    problem = example(name)
    cost = fast_downward(problem, tmp_path).cost
    text = (tmp_path / "sas_plan").read_text()
    moves = read(text, problem)
    end = problem.interpreter.replay(moves)
    assert problem.interpreter.is_goal(end.state) and end.cost == cost
    assert pddl_plan_text(problem, moves).splitlines()[:-1] == text.replace(" )", ")").splitlines()[:-1]
