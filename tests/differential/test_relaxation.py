"""Whatever a real move does to the variables that are kept, a relaxed one can do too, at no greater cost."""

from random import Random

import pytest
from helpers.random_rules import on_random_worlds
from helpers.search_support import Compiled
from helpers.worlds import World

from planner import solve
from planner.grounding.goal import Goal, goal_test
from planner.grounding.relaxation import relax
from planner.grounding.rules import Rules, TooLarge
from planner.language.tree import If, Require, statements_in
from planner.machine._variables import Layout
from planner.successors._diagram_successors import DiagramSuccessors


def count_moves_covered(problem, forget, random):
    """On a random walk. Fails if the relaxed rules miss a move."""
    core = Compiled(problem, as_bytecode=True, without=frozenset({"reachability"}))
    translation, task = core.translation, core.task
    bodies, forgotten = relax(translation.bodies, [v for v in translation.declarations if forget(v)])
    rules = Rules(problem, translation.bodies, translation.declarations, core.meter, core.config)
    diagrams = rules.ground(bodies, task.variables, forgotten)
    if isinstance(diagrams, TooLarge):
        return 0
    kept = [v for v in range(task.variables.count) if translation.declaration(v) not in forgotten]
    goal = goal_test(Goal({}), task.layout, task.variables, core.meter)
    relaxed, layout = DiagramSuccessors(diagrams, goal, core.meter), Layout(task.variables, kept)

    def projected(packed):
        return layout.pack(task.layout.unpack(packed))

    state, count = problem.initial, 0
    for _ in range(12):
        edges = relaxed.successors(translation.pack(state))
        steps = dict(problem.interpreter.successors(state))
        for label, step in steps.items():
            real = (label, projected(translation.pack(step.state)))
            assert any((task.labels[n], projected(t)) == real and cost <= step.cost for n, cost, t in edges)
        state, count = random.choice([step.state for step in steps.values()] or [state]), count + len(steps)
    return count


@pytest.mark.slow
@on_random_worlds(free=20, shaped=1, movers=15, puzzles=1)
def test_relaxed_random_rules_miss_no_move(world):
    random = Random(0)
    for share in (0.2, 0.4):
        count_moves_covered(world.problem(), lambda _, share=share: random.random() < share, random)


CHASE = """\
    domain chase
    cell wall, pit: bool
    thing wolf
        var at: cell
    legend
        "."
        "#" wall
        "O" pit
        "@" start
        "w" wolf
    def met = any w: wolf: w.at == here
    action step(d: direction)
        move d
        {}
        for w: wolf where inside(w.at - d)
            w.at = w.at - d
            if w.at == here
                break
    goal here == cell(0, 0)
    """


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ("require not met", set()),
        ("require not met and not here.wall", {"wall"}),
        ("require not (here.wall or met or here.pit)", {"wall", "pit"}),
        ("require not here.wall or met", set()),
        ("if met or here.pit\n            lose", {"pit"}),
        ("if met and here.pit\n            lose", set()),
        ("if met or (here + d).pit\n            require not here.wall", {"pit", "wall"}),
    ],
)
def test_a_test_of_what_is_forgotten_goes_and_the_rest_stays(lines, kept):
    problem = World(CHASE.format(lines), ".O#\nw@.\n#.O").problem()
    (action,), at = problem.domain.actions, next(v for v in problem.domain.tables if v.name == "at")
    (body,) = relax({"step": action.body}, [at]).bodies.values()
    tests = [s.condition for s in statements_in(body) if isinstance(s, Require | If)]
    names = {getattr(part.ref, "name", None) for test in tests for part in test.walk()}
    assert names & {"wall", "pit", "unknown"} == kept
    assert count_moves_covered(problem, lambda variable: variable is at, Random(0))


FUELLED = """\
domain fuelled
cell height: 0..9
var fuel: 0..1000 = 1000
legend
    "."
    "@" start
def high0(n: int) = here.height == n + 1
{functions}
def half = here.height{sum}
action step(d: direction)
    move d
    fuel -= 1
    {lines}
goal here == cell(1, 2)
"""
DEEP = "half" + " + here.height" * 44 + " > 3"
MIXED = " or ".join(f"fuel == {n} or here.height == {n + 9}" for n in range(32))


@pytest.mark.parametrize(
    "lines",
    [
        "if high11(1) or fuel == 0\n        lose",
        f"if {DEEP} or ({MIXED})\n        lose",
        f"require not ({DEEP} or ({MIXED}))",
        f"for e: direction where half{' + here.height' * 48} > 3 or fuel == 3\n        here.height = 0",
    ],
    ids=["large branch", "deep branch", "deep requirement", "deep filter"],
)
def test_rules_within_the_limits_are_solved_though_relaxed_ones_would_pass_them(lines):
    functions = "\n".join(f"def high{n + 1}(n: int) = high{n}(n) or high{n}(n)" for n in range(11))
    rules = FUELLED.format(functions=functions, sum=" + here.height" * 50, lines=lines)
    assert solve(World(rules, "@..\n...").problem()).cost == 3
