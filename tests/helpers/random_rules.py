"""Random, well-typed rules files with small maps, as hypothesis strategies.

A world is a function of its seed. It is drawn again until it has a fair number of reachable states, and its
goal is picked, from several, for lying some moves away.
"""

import os
import re
from functools import lru_cache
from random import Random

import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from helpers.random_actions import VARIABLES, RulesWriter
from helpers.random_families import FAMILIES
from helpers.random_maps import MAPS, PUZZLES
from helpers.random_movers import MoversWriter
from helpers.random_programs import ProgramsWriter
from helpers.worlds import World, reachable
from planner.language.diagnostics import InputError
from planner.model.frames import Undefined

__all__ = ["ACCIDENTS", "FACTOR", "KINDS", "SEED", "VARIABLES", "RulesWriter", "on_random_worlds"]

FEWEST_STATES, MOST_STATES = 25, 1500
MOST_CROWDED = 250  # States of a world with several movers, which has many more moves to try in each.
ACCIDENTS = "too many paths|cannot cost less"  # The only refusals that well-typed random rules may meet.
FACTOR = int(os.environ.get("PLANNER_EXAMPLES", 1))
SEED = int(os.environ.get("PLANNER_SEED", 0))


def free_world(seed):
    """A world in which anything that the language allows may happen."""
    random = Random(seed)
    while True:
        writer = RulesWriter(random)
        rules, grid = writer.rules(), writer.grid()
        try:
            problem = World(rules + "goal true\n", grid).problem()
            states = reachable(problem, MOST_STATES + 1)
            if FEWEST_STATES <= len(states) <= MOST_STATES:
                break
        except InputError as error:
            if not re.search(ACCIDENTS, error.message):
                raise
    return _with_goal(writer, rules, grid, MOST_STATES)


def movers_world(seed, kind=MoversWriter):
    """A world with pieces, loops and moves that depend on the map. Half of them have no agent."""
    random = Random(seed)
    while True:
        writer = kind(random)
        rules, grid = writer.rules(), writer.grid()
        try:
            problem = World(rules + "goal true\n", grid).problem()
            if len(problem.moves) <= 60 and 12 <= len(reachable(problem, MOST_CROWDED + 1)) <= MOST_CROWDED:
                return _with_goal(writer, rules, grid, MOST_CROWDED)
        except InputError as error:
            if not re.search(ACCIDENTS, error.message):
                raise


def programs_world(seed):
    return movers_world(seed, ProgramsWriter)


def _with_goal(writer, rules, grid, most):
    # A `style` line holds any condition, so one problem serves to try out every goal.
    goals = [writer.goal() for _ in range(10)]
    trial = rules + "goal true\nstyle\n" + "".join(f'    (false or {goal}): name ""\n' for goal in goals)
    problem = World(trial, grid).problem()
    states = reachable(problem, most)
    distances = [_first_state(problem, hint.subject, states) for hint in problem.domain.style]
    chosen = goals[distances.index(max(distances))] if writer.random.random() < 0.9 else goals[0]
    return World(f"{rules}goal {chosen}\n", grid)


def _first_state(problem, condition, states):
    code = problem.evaluator.compile(condition)
    for position, state in enumerate(states):
        try:
            if code(problem.evaluator.frame(state)):
                return position
        except Undefined:
            continue
    return -1


# Drawing a world takes as long as testing it, so tests share them.
KINDS = {kind: lru_cache(256)(make) for kind, make in {"free": free_world, **FAMILIES, **MAPS}.items()}
MOVER_KINDS = {
    kind: lru_cache(256)(make)
    for kind, make in {"movers": movers_world, "programs": programs_world, **PUZZLES}.items()
}


def on_random_worlds(free, shaped, movers=0, puzzles=0):
    """Runs a test on `free` worlds of random rules, and on `shaped` of each family and of each known domain.

    `movers` is how many random rules with several movers, and a fifth as many have moves that are programs.
    `puzzles` is how many maps of each bundled puzzle.
    PLANNER_EXAMPLES=N multiplies all by N, and PLANNER_SEED=N draws other worlds.
    """
    counts = dict.fromkeys(KINDS, shaped) | dict.fromkeys(PUZZLES, puzzles) | {"free": free, "movers": movers}
    counts["programs"] = movers // 5

    def decorate(check):
        @pytest.mark.parametrize("kind", [kind for kind, count in counts.items() if count])
        def test(kind):
            # A smaller seed is no simpler a world, so there is nothing to shrink.
            @settings(max_examples=FACTOR * counts[kind], phases=[Phase.generate])
            @seed(SEED)
            @given(st.integers(0, 2**32).map((KINDS | MOVER_KINDS)[kind]))
            def run(world):
                check(world)

            run()

        return test

    return decorate
