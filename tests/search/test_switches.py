"""Each technique can be switched off by its name, and the answer stays the same."""

import json
from functools import cache

import pytest
from helpers.command_line import run
from helpers.worlds import World

from benchmarks.work import TASKS, answer, recorded_tasks
from planner import InputError, load, solve

RECORDED = {task.file.removesuffix(".txt"): task for task in recorded_tasks()}
USED_ON = {
    "reachability": "sokoban-9x9-3",
    "diagrams": "maze-40x40-1",
    "shared diagrams": "forest-70x70-1",
    "resources": "fuel",
    "counters": "score",
    "like things": "cargo",
    "grid distance": "maze-40x40-1",
    "pattern database": "ricochet-10x10-2",
    "additive patterns": "tiles-3x4-1",
    "cost partitioning": "tiles-4x4-3",
    "mutexes": "tiles-4x4-3",
    "potentials": "tiles-4x4-3",
    "perimeter": "lightsout-5x5-2",
    "symmetric perimeter": "lightsout-5x5-2",
    "disambiguation": "tiles-4x4-3",
    "dead ends": "paint",
    "tour": "fellowship-20x20-1",
    "Held-Karp": "crumbs",
    "matching": "sokoban-9x9-3",
    "deadlocks": "sokoban-9x9-3",
    "macro moves": "fellowship-20x20-1",
    "junctions": "fellowship-20x20-1",
    "partial-order reduction": "vault-15x21-2",
    "symmetry": "ricochet-10x10-2",
    "board symmetry": "sokoban-store",
    "dominance": "battery",
    "route search": "maze-40x40-1",
    "anytime search": "fellowship-20x20-1",
}


@cache
def default_work(name):
    return RECORDED[name].solve().work


@pytest.mark.slow
@pytest.mark.parametrize(("technique", "name"), USED_ON.items())
def test_a_switch_changes_the_work_and_not_the_answer(technique, name):
    result = RECORDED[name].solve((technique,))
    assert answer(result) == RECORDED[name].cost
    assert result.work != default_work(name)
    assert not any(line.startswith(f"{technique}:") for line in result.explanation)


@pytest.mark.parametrize("spelling", ["macro moves", "Macro-Moves", "macro_moves"])
def test_the_flag_takes_the_names_that_explain_shows(spelling):
    map = TASKS / "fellowship-20x20-1.txt"
    done = run("solve", map, "--explain", "--json", "--without", "tour", "--without", spelling)
    assert json.loads(done.out)["cost"] == 143
    assert "tour:" not in done.err
    assert "macro moves:" not in done.err


def test_an_unknown_technique_is_refused_with_a_hint():
    with pytest.raises(InputError, match=r"(?s)no technique called `toor`.*tour"):
        solve(load(TASKS / "fuel.txt"), without="toor")


def test_the_plateau_search_finds_a_knights_tour_that_the_assignment_bound_cannot():
    problem = load(TASKS / "knight.txt")
    assert solve(problem, max_expanded=20_000, without="Held-Karp").optimal
    assert not solve(problem, max_expanded=20_000, without=["Held-Karp", "plateau search"]).optimal


def test_a_goal_that_is_tested_as_code_spares_the_last_layer():
    rules = """\
        domain sums
        var a, b: 0..4000
        legend
            "."
        action grow(k: 1..4, on_a: bool)
            a = (3 * a + k) % 4001 if on_a else a
            b = b if on_a else (5 * b + k + a) % 4001
        goal a * b == 1234 * 7
        """
    problem = World(rules, ".").problem()
    informed, blind = solve(problem), solve(problem, search="ucs")
    assert informed.cost == blind.cost and 3 * informed.expanded < blind.expanded
