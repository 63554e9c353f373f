"""The game loop."""

from collections.abc import Callable

from planner.play.game import Game
from planner.play.observations import Agent, Forfeit
from planner.play.opponents import Opponent
from planner.play.record import Record, record_of
from planner.play.sensors import Sensors


def play(
    game: Game, agent: Agent, opponent: Opponent | None = None, watcher: Callable[[], None] = lambda: None
) -> Record:
    """Plays to the end. Both sides choose from the same state. `watcher` is called before and after each turn."""
    sensors = Sensors(game)
    watcher()
    while game.status is None:
        try:
            label = agent.act(sensors.observe())
        except Forfeit as failure:
            game.forfeit(failure.reason, failure.evidence)
            break
        if label is None:
            game.resign()
            break
        cell, here = game.now.opponent, game.now.state.here
        game.play(label, opponent(game.turn, cell, here) if opponent and cell is not None else None)
        watcher()
    return record_of(game, agent.replanned)
