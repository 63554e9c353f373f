"""Faults lie where two techniques meet, or behind a threshold. So each world is searched in random configurations."""

from collections import Counter
from random import Random

import pytest
from helpers.random_configs import DEAR_KINDS, SHAPES, check_world, random_config
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.search_support import Compiled

from planner.control.budget import finish
from planner.control.config import DEFAULT_CONFIG, TECHNIQUES
from planner.machine import concrete, statements
from planner.search.algorithms._best_first import BestFirst
from planner.search.schedule.reductions import SymmetryBuilder

WORLDS = (
    dict.fromkeys(SHAPES, 12)
    | dict.fromkeys(DEAR_KINDS, 3)
    | {"dials": 150, "balls": 100, "counters": 40, "batteries": 100}
)


@pytest.mark.slow
@pytest.mark.parametrize("kind", WORLDS)
def test_no_configuration_changes_an_answer(kind):
    count = FACTOR * WORLDS[kind]
    checked = [check_world(kind, seed) for seed in range(SEED * count, (SEED + 1) * count)]
    assert any(checked)


@pytest.mark.slow
def test_the_random_worlds_bring_out_the_shortcuts_of_the_machine(monkeypatch):
    shortcuts = {
        "leading_for": statements,
        "needed_flags": concrete,
        "are_alike": concrete,
        "_as_function": concrete.ConcreteCompiler,
        "whole_set": concrete.ConcreteCompiler,
    }
    taken = Counter()

    def counted(name, function):
        def call(*arguments):
            result = function(*arguments)
            taken[name] += bool(result)
            return result

        return call

    for name, owner in shortcuts.items():
        monkeypatch.setattr(owner, name, counted(name, getattr(owner, name)))
    for seed in range(6):
        check_world("fires", seed)
    assert all(taken[name] for name in shortcuts), taken


def test_every_threshold_is_changed_and_every_technique_switched_off():
    random = Random(0)
    configs = [random_config(random) for _ in range(100)]
    for name, default in DEFAULT_CONFIG._asdict().items():
        assert any(getattr(config, name) != default for config in configs), name
    assert frozenset().union(*(config.without for config in configs)) == set(TECHNIQUES)


@pytest.mark.slow
def test_the_way_to_every_state_can_be_retraced_under_symmetries_and_macro_moves():
    retraced = 0
    for seed in range(SEED * 1000, SEED * 1000 + 300 * FACTOR):
        compiled = Compiled(Shapes(seed).mirrors().problem(), worthwhile_symmetry=1)
        builder, macro_moves = (
            SymmetryBuilder(compiled.resources),
            finish(compiled.resources.macro_moves()),
        )
        finish(builder.steps())
        if builder.symmetries and macro_moves:
            search = BestFirst(macro_moves.successors, None, compiled.task.start, 1, None, builder.symmetries)
            search.advance(10**9, 10**12)
            for id in range(search.size):
                moves = [compiled.task.labels[label] for label in search.plan(id)]
                replay = compiled.problem.interpreter.replay(moves)
                assert replay.state is not None and replay.cost == search.node(id)[0], seed
                retraced += 1
    assert retraced > 500
