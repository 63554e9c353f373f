"""The `minigrid` rules and their oracle, held against the real package."""

import copy
import math
from random import Random

import pytest

from planner import InputError, solve
from planner.model.turns import take_turn

pytest.importorskip("minigrid")

import gymnasium
from gymnasium.wrappers import MaxAndSkipObservation, RecordEpisodeStatistics
from minigrid import wrappers
from minigrid.core.world_object import Ball, Box, Door, Floor, Goal, Key, Lava
from minigrid.envs import EmptyEnv

from planner.gym import MiniGridOracle

pytestmark = pytest.mark.filterwarnings("ignore:.*out of date")

REQUIRED = (
    "DoorKey-16x16 MultiRoom-N6 LavaCrossingS11N5 KeyCorridorS4R3 BlockedUnlockPickup ObstructedMaze-1Dlhb"
)
SMALL = (
    "DoorKey-5x5 LavaGapS5 Fetch-5x5-N2 GoToDoor-5x5 GoToObject-6x6-N2 MemoryS7 RedBlueDoors-6x6 KeyCorridorS3R1 "
    "BabyAI-GoToLocalS5N2 BabyAI-OpenRedDoor BabyAI-PickupDistDebug BabyAI-OpenDoorDebug"
)
OTHERS = (
    "Empty-Random-6x6 DistShift1 FourRooms LockedRoom SimpleCrossingS9N2 Unlock UnlockPickup BabyAI-KeyInBox"
)


def make(name, **options):
    name = name if name.startswith("BabyAI") else f"MiniGrid-{name}"
    return gymnasium.make(max(id for id in gymnasium.registry if id.rpartition("-")[0] == name), **options)


def assert_wins_as_promised(env, oracle):
    for left in range(int(oracle().cost_to_go), 0, -1):
        advice = oracle()
        _, reward, done, _, _ = env.step(advice.action)
        assert (advice.cost_to_go, done) == (left, left == 1)
    assert reward > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", f"{REQUIRED} {SMALL} {OTHERS}".split())
def test_following_the_oracle_wins_in_the_promised_steps(name):
    env = make(name)
    oracle = MiniGridOracle(env)
    for seed in range(3 if name in REQUIRED.split() else 1):
        env.reset(seed=seed)
        assert_wins_as_promised(env, oracle)
        assert oracle().cost_to_go == 0 or "GoTo" in name


class Workshop(EmptyEnv):
    """A crowded room with one of everything, so that random actions meet every rule."""

    def _gen_grid(self, width, height):
        self.grid = type(self.grid)(width, height)
        self.grid.wall_rect(0, 0, width, height)
        doors = Door("red", is_locked=True), Door("blue", is_locked=True), Door("green")
        boxes = Box("grey", Box("green", Key("blue"))), Box("red")
        for thing in (*doors, *boxes, Key("red"), Ball("red"), Floor(), Lava(), Goal()):
            self.place_obj(thing)
        self.place_agent()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Workshop", *SMALL.split()])
def test_the_rules_do_what_the_real_step_does(name):
    env, random = Workshop(size=6) if name == "Workshop" else make(name), Random(0)
    oracle = MiniGridOracle(env)
    for seed in range(25 if name == "Workshop" else 4):
        env.reset(seed=seed)
        problem, state = oracle.read()
        for _ in range(60):
            (action,) = random.choices(range(7), [3, 3, 5, 3, 2, 3 if name == "Workshop" else 1, 0.5])
            turn = take_turn(problem, state, list(problem.moves)[action])
            _, reward, done, cut, _ = env.step(action)
            won = problem.interpreter.is_goal(turn.state)
            assert (won, turn.lost) == (reward > 0, done and reward <= 0)
            if done or cut:
                break
            state = turn.state
            assert oracle.read() == (problem, state)


def fewest_steps(env):
    """Breadth-first search with the real `step`."""
    env = copy.deepcopy(env.unwrapped)
    env.gen_obs = dict  # Observations take most of a step's time.
    things = [thing for thing in env.grid.grid if thing]
    doors = [thing for thing in things if thing.type == "door"]

    def snapshot():
        locks = tuple((door.is_open, door.is_locked) for door in doors)
        return tuple(env.grid.grid), tuple(env.agent_pos), env.agent_dir, env.carrying, locks

    def restore(state):
        cells, env.agent_pos, env.agent_dir, env.carrying, locks = state
        env.grid.grid, env.step_count = list(cells), 0
        for door, lock in zip(doors, locks, strict=True):
            door.is_open, door.is_locked = lock
        if hasattr(env, "instrs"):
            env.instrs.preCarrying = env.carrying
            env.instrs.desc.obj_poss = marks

    marks = hasattr(env, "instrs") and env.instrs.desc.obj_poss
    depths = {snapshot(): 0}
    for state in (queue := list(depths)):
        for action in range(7):
            restore(state)
            _, reward, done, _, _ = env.step(action)
            if reward > 0:
                return depths[state] + 1
            if not done and (after := snapshot()) not in depths:
                depths[after] = depths[state] + 1
                queue.append(after)
    return math.inf


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL.split())
def test_the_optimum_is_that_of_a_search_of_the_real_environment_from_any_state(name):
    env, random = make(name), Random(0)
    oracle = MiniGridOracle(env)
    for seed in range(3):
        env.reset(seed=seed)
        if not any(env.step(random.randrange(5))[2] for _ in range(6 * seed)):
            assert oracle().cost_to_go == fewest_steps(env)


@pytest.mark.slow
def test_leaving_out_items_keeps_the_optimum():
    env, random = Workshop(size=6), Random(2)
    oracle, costs = MiniGridOracle(env), set()
    for seed in range(25):
        env.reset(seed=seed)
        if not any(env.step(random.randrange(6))[2] for _ in range(seed % 8)):
            problem, state = oracle.read()
            costs.add(cost := solve(problem, start=state, search="ucs").cost or math.inf)
            assert oracle().cost_to_go == cost
    assert len(costs) > 5


def test_an_object_to_go_to_counts_where_it_is_now():
    env = make("GoToObject-8x8-N2").unwrapped
    env.reset(seed=0)
    oracle, target = MiniGridOracle(env), env.grid.get(*env.target_pos)
    env.grid.set(*env.target_pos, None)
    env.carrying = target
    assert oracle().cost_to_go == fewest_steps(env) > 1
    assert_wins_as_promised(env, oracle)


def test_a_limit_ends_the_search():
    env = make("ObstructedMaze-Full")
    env.reset(seed=0)
    with pytest.raises(TimeoutError):
        MiniGridOracle(env)(time_limit=1e-9)


def test_a_lost_episode_and_a_dead_end_have_no_action():
    env = make("UnlockPickup").unwrapped
    env.reset(seed=0)
    oracle = MiniGridOracle(env)
    while oracle().cost_to_go > 1:
        env.step(oracle().action)
    env.step(env.actions.toggle)  # The box to be fetched is gone.
    assert oracle() == (None, None, math.inf)
    env.reset(seed=0)
    env.grid.set(*env.agent_pos, Lava())
    assert oracle() == (None, None, math.inf)


class Windy(EmptyEnv):
    def step(self, action):
        return super().step(self.actions.forward)


class Twice(gymnasium.Wrapper):
    def step(self, action):
        self.env.step(action)
        return self.env.step(action)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (
            lambda: make("Dynamic-Obstacles-5x5"),
            "`MiniGrid-Dynamic-Obstacles-5x5-v.`: its obstacles move at random",
        ),
        (lambda: make("PutNear-6x6-N2"), "`MiniGrid-PutNear-6x6-N2-v.`: its mission is to put"),
        (lambda: make("Playground"), "`MiniGrid-Playground-v.`: it has no goal"),
        (lambda: make("BabyAI-PutNextLocalS5N3"), '`BabyAI-PutNextLocalS5N3-v.`: its mission is "put'),
        (lambda: wrappers.StochasticActionWrapper(make("Empty-5x5")), "`StochasticActionWrapper` changes"),
        (lambda: wrappers.NoDeath(make("LavaGapS5"), ("lava",)), "`NoDeath` changes"),
        (
            lambda: MaxAndSkipObservation(wrappers.ImgObsWrapper(make("Empty-5x5"))),
            "`MaxAndSkipObservation` changes",
        ),
        (lambda: Twice(make("Empty-5x5")), "`Twice` has a `step` of its own"),
        (Windy, "`Windy` has a `step` of its own"),
        (lambda: gymnasium.make("FrozenLake-v1"), "`FrozenLake-v1`: it is not a MiniGrid"),
    ],
)
def test_the_rest_are_refused_by_name(build, message):
    env = build()
    env.reset(seed=0)
    with pytest.raises(InputError, match=message):
        MiniGridOracle(env)


def test_the_oracle_sees_through_wrappers_and_needs_a_level():
    env = RecordEpisodeStatistics(wrappers.ImgObsWrapper(wrappers.PositionBonus(make("Empty-5x5"))))
    oracle = MiniGridOracle(env)
    with pytest.raises(InputError, match="call its `reset` first"):
        oracle()
    env.reset(seed=0)
    assert oracle() == (2, "forward", 5)
