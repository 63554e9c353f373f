"""Rules that are beyond diagrams are soon left to run as code, and are compiled only once."""

import pytest
from helpers.search_support import Compiled
from helpers.worlds import World

from planner import solve
from planner.control.config import DEFAULT_CONFIG
from planner.grounding import rules

TWINS = """\
    domain twins
    cell pad: bool
    thing twin
        var at: cell
    legend
        "."
        "x" pad
        "a" twin
    action step(d: direction) as U R D L
        for t: twin where inside(t.at + d)
            move t d
    goal all t: twin: t.at.pad
    """
FLOOD = """\
    domain flood
    cell colour: 1..4
    legend
        "1".."4" colour = digit
    def joined(c: cell) = c == cell(0, 0) or c.colour == cell(0, 0).colour and any d: direction: joined(c + d)
    action paint(k: 1..4)
        for c: cell where joined(c) together
            c.colour = k
    goal all c: cell: joined(c)
    """
COLOURS = "1234123\n3142231\n2413344\n4321212\n1243431\n3412124\n2134343"


def twins(size):
    rows = ["a.a.a".ljust(size, "."), *["." * size] * (size - 2), "xxx".rjust(size, ".")]
    return World(TWINS, "\n".join(rows)).problem()


def calls_of(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)

    def noted(*arguments, **options):
        calls.append((arguments, options))
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, noted)
    return calls


@pytest.mark.parametrize("size", [20, 60])
def test_a_move_of_all_things_is_given_up_on_at_the_first_cells(size):
    core = Compiled(twins(size))
    assert core.task.bytecode is not None
    assert core.meter.work < DEFAULT_CONFIG.grounding_work


def test_it_still_gets_diagrams_where_they_fit():
    problem = World(TWINS, "a.a\n...\n.xx").problem()
    assert Compiled(problem).task.bytecode is None
    assert solve(problem).cost == 3


def test_what_reachability_cannot_get_through_is_not_grounded(monkeypatch):
    calls = calls_of(monkeypatch, rules.Rules, "ground")
    assert Compiled(World(FLOOD, COLOURS).problem()).task.bytecode is not None
    assert not any(bodies for (_, bodies, *_), _ in calls)


def test_a_probe_and_later_searches_share_their_program(monkeypatch):
    calls, problem = calls_of(monkeypatch, rules, "moves_program"), World(FLOOD, COLOURS).problem()
    config = DEFAULT_CONFIG._replace(work_before_probing=0, probe_work=1)
    first = solve(problem, config=config)
    assert any(line.startswith("probing: tried") for line in first.explanation)
    later = solve(
        problem, config=config, start=problem.interpreter.apply(problem.initial, first.moves[0]).state
    )
    assert later.cost == first.cost - 1
    assert sum(options["is_concrete"] for _, options in calls) == 1


def test_a_configuration_need_not_be_hashable():
    config = DEFAULT_CONFIG._replace(without={"mirrors"})
    assert solve(World(TWINS, "a.a\n...\n.xx").problem(), config=config).cost == 3
