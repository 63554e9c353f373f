"""Worlds of random rules, which no hint was written for."""

from random import Random
from xml.etree import ElementTree

import pytest
from helpers.random_rules import on_random_worlds
from rich.console import Console

from planner.render.compose import compose
from planner.render.page.replay import to_html
from planner.render.raster import to_image
from planner.render.story import plan_story
from planner.render.svg import to_svg
from planner.render.terminal.console import story_text


def wander(problem):
    random, state, moves = Random(0), problem.initial, []
    while len(moves) < 12 and (choices := list(problem.interpreter.successors(state))):
        label, (state, _) = random.choice(choices)
        moves.append(label)
    return moves


@pytest.mark.slow
@on_random_worlds(free=6, shaped=1, movers=2)
def test_any_walk_can_be_drawn(world):
    problem = world.problem()
    story = plan_story(problem, wander(problem))
    scene = compose(story)
    assert ElementTree.fromstring(to_svg(scene)).get("width") == str(to_image(scene).width)
    assert story.caption in story_text(story, Console(color_system=None)) and story.caption in to_html(story)


@pytest.mark.slow
@on_random_worlds(free=10, shaped=1)
def test_any_walk_stays_in_the_observation_space_and_tells_its_states_apart(world):
    pytest.importorskip("gymnasium")
    from planner.gym import PlannerEnv

    env, seen = PlannerEnv(world.problem()), {}
    for move in wander(env.problem):
        observation, *_ = env.step(env.moves.index(move))
        assert observation in env.observation_space
        assert seen.setdefault(b"".join(a.tobytes() for a in observation.values()), env.state) == env.state
