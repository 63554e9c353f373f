"""Gymnasium environments for any rules, and oracles that know the best move in them and in MiniGrid."""

try:
    import gymnasium
except ImportError as error:
    raise ImportError('`planner.gym` needs Gymnasium: run `pip install ".[gym]"` in the clone') from error

from planner.gym.demonstrations import write_demonstrations
from planner.gym.grid import PlannerEnv
from planner.gym.levels import LevelsEnv
from planner.gym.minigrid import MiniGridOracle
from planner.gym.oracle import Advice

__all__ = ["Advice", "LevelsEnv", "MiniGridOracle", "PlannerEnv", "write_demonstrations"]

ENV_ID = "planner/Grid-v0"

gymnasium.register(ENV_ID, entry_point="planner.gym:PlannerEnv")
gymnasium.register("planner/Levels-v0", entry_point="planner.gym:LevelsEnv")
