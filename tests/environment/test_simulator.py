"""The compiled steps of `planner/Levels-v0`, held against the interpreter and against `play`."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from helpers.random_maps import PUZZLES
from helpers.random_rules import on_random_worlds
from helpers.support import ROOT
from helpers.worlds import domain_of

from planner import InputError
from planner.loading import bundled_domains, load_domain
from planner.model.turns import take_turn
from planner.play.game import Game
from planner.play.observations import visible_fields
from planner.play.opponents import make_opponent
from planner.play.sensors import Sensors

pytest.importorskip("gymnasium")

from planner.gym import LevelsEnv, simulator


def walk_beside_the_interpreter(env, steps):
    """Also checks that two states never look the same."""
    random, problem, looks = Random(0), env.problem, {}
    _, info = env.reset(options={"level": env.level})
    for _ in range(steps):
        state, moves = env.state, env.moves
        legal = [action for action, on in enumerate(info["action_mask"]) if on]
        assert sorted(moves[action] for action in legal) == sorted(
            dict(problem.interpreter.successors(state))
        )
        existing = [action for action, move in enumerate(moves) if move] or [0]
        action = random.choice(legal if legal and random.random() < 0.6 else existing)
        turn = take_turn(problem, state, moves[action])
        observation, reward, done, _, info = env.step(action)
        won = not turn.lost and problem.interpreter.is_goal(turn.state)
        lost = turn.lost or not (won or any(problem.interpreter.successors(turn.state)))
        assert (env.state, done, info["is_success"]) == (turn.state, won or lost, won)
        assert reward == -(1000 if lost else problem.cost_value(turn.cost))
        assert lost or info["reason"] == (turn.refusal.reason if turn.refusal else "")
        assert observation in env.observation_space
        looks.setdefault(observation.tobytes(), set()).add(turn.state)
        if done:
            _, info = env.reset(options={"level": env.level})
    return looks


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_domains())
def test_steps_masks_and_reasons_are_the_interpreters(name):
    examples = ROOT / "domains" / name
    env = LevelsEnv(levels=next(examples.glob("*.scen"), examples / "example.txt"))
    assert len(set(env.planes)) == len(env.planes)
    assert all(len(states) == 1 for states in walk_beside_the_interpreter(env, 40).values())


@pytest.mark.slow
@on_random_worlds(6, 0, movers=3)
def test_so_they_are_for_random_rules(world):
    with TemporaryDirectory() as folder:
        Path(folder, "map.txt").write_text(world.map)
        env = LevelsEnv(domain_of(world.rules), levels=folder)
    walk_beside_the_interpreter(env, 30)


@pytest.mark.slow
@pytest.mark.parametrize("name", PUZZLES)
def test_the_levels_of_a_puzzle_share_their_spaces_and_the_oracle_wins_them(name, tmp_path):
    worlds = [PUZZLES[name](seed) for seed in range(2)]
    envs = []
    for number, world in enumerate(worlds):
        (path := tmp_path / f"{number}.txt").write_text(world.map)
        envs.append(LevelsEnv(name, rows=5, cols=6, levels=path))
    assert len({(env.action_space.n, env.planes, env.observation_space.shape) for env in envs}) == 1
    for env in envs:
        _, info = env.reset()
        while (advice := env.oracle()).action is not None:
            assert info["action_mask"][advice.action] and env.moves[advice.action] == advice.move
            _, reward, done, _, info = env.step(advice.action)
            assert env.oracle().cost_to_go == advice.cost_to_go + reward
            assert done == info["is_success"] == (env.oracle().action is None)


def reworded(name, *changes):
    text = load_domain(name).source.text
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return domain_of(text)


LEAP = "action leap(d: direction)\n    require not (here + d).wall\n    move to here + 2 * d"
HARSH = ("retreat 1\n    penalty 1", "retreat 2\n    penalty 7")
GAMES = {
    "forest": lambda: ("forest", "still"),
    "harsh": lambda: (reworded("forest", HARSH), "still"),
    "leaping": lambda: (reworded("forest", ("\ngoal", f"\n{LEAP}\ngoal")), "still"),
    "derived": lambda: (
        reworded("forest", ("not here.wall", "not here.shut"), ("\nlegend", "\ncell shut = wall\nlegend")),
        "still",
    ),
    "broken down": lambda: (
        reworded("forest", ("\ngoal", "\naction ram(d: direction)\n    (here + d).wall = false\ngoal")),
        "still",
    ),
    "chased": lambda: ("maze", "chase"),
    "wandering": lambda: ("maze", "random"),
    "function": lambda: (
        reworded(
            "maze", ("here != enemy", "safe(here)"), ("\ngoal", "\ndef safe(c: cell) = c != enemy\ngoal")
        ),
        "random",
    ),
    "both": lambda: (
        reworded("maze", ("opponent enemy", "opponent enemy\n    hidden tree\n    retreat 2\n    limit 25")),
        "chase",
    ),
    "treasure": lambda: ("treasure", "still"),
    "minigrid": lambda: ("minigrid", "still"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_view_is_what_play_shows(name, monkeypatch):
    domain, opponent = GAMES[name]()
    monkeypatch.setattr(simulator, "make_opponent", lambda problem, name, _: make_opponent(problem, name, 5))
    env, random = LevelsEnv(domain, 6, 6, view=True, opponent=opponent, pool=2), Random(1)
    for seed in range(4):
        observation, _ = env.reset(seed=seed)
        game, other = Game(env.problem), make_opponent(env.problem, opponent, 5)
        while game.status is None and game.turn < 40:
            assert_same_sight(dict(zip(env.planes, observation, strict=True)), game, env)
            action, before = random.randrange(env.action_space.n), game.now
            game.play(env.moves[action], other and other(game.turn, before.opponent, before.state.here))
            observation, reward, done, cut, info = env.step(action)
            assert (env.state, info["reason"]) == (game.now.state, game.now.note)
            assert (done, cut) == (game.status in ("won", "lost"), game.status == "move-limit")
            assert reward == (-1000 if game.status == "lost" else before.cost - game.now.cost)


def assert_same_sight(planes, game, env):
    sight, domain = Sensors(game).observe(), game.problem.domain
    if game.rules.view is None:
        for field in game.rules.hidden:
            cells = range(game.problem.rows * game.problem.columns)
            assert planes[field.name].ravel().tolist() == [
                sight.problem.value(sight.state, field, c) for c in cells
            ]
        if sight.opponent is not None:
            assert planes[game.rules.opponent.name].argmax() == sight.opponent
        else:
            turns = (take_turn(sight.problem, sight.state, move) for move in env.moves)
            assert env.action_masks().tolist() == [not turn.refusal for turn in turns]
        return
    assert (
        "here" not in planes
        and "start" not in planes
        and not planes["inside"][game.rules.view, game.rules.view]
    )
    for (down, across), appearance in sight.appearances.items():
        at = down + game.rules.view, across + game.rules.view
        assert planes["inside"][at] == (appearance is not None)
        for field, value in zip(visible_fields(domain), appearance.fields, strict=True) if appearance else ():
            if field.type.values:
                assert [planes[f"{field.name}={v}"][at] for v in field.type.values] == [
                    code == value for code in range(len(field.type.values))
                ]
        assert sum(planes[kind][at] for kind in domain.things) == len(appearance.things if appearance else ())


def test_a_view_needs_an_agent():
    rules = reworded("lightsout", ("\ngoal", "\ngame\n    view 1\ngoal"))
    with pytest.raises(InputError, match="no agent to see it"):
        LevelsEnv(rules, 2, 2, view=True)
