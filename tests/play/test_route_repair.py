import pytest

from planner.generator import generate
from planner.loading import load_domain, loads
from planner.play.agents import make_agent
from planner.play.agents.router import Router
from planner.play.game import Game
from planner.play.loop import play
from planner.play.opponents import make_opponent
from planner.play.searching import Searcher
from planner.search import solve


@pytest.fixture
def checked_routes(monkeypatch):
    """Holds each route against a search from scratch, and lists those that were repairs."""
    repaired, repairs = Router._repaired, []

    def checked(self, world, state, *, lasting):
        if route := repaired(self, world, state, lasting=lasting):
            end, cost, _, _ = world.interpreter.replay([leg.label for leg in route], state)
            assert world.interpreter.is_goal(end)
            assert cost == route[0].to_go == solve(world, start=state, search="ucs").cost
            repairs.append(route)
        return route

    monkeypatch.setattr(Router, "_repaired", checked)
    return repairs


@pytest.mark.slow
@pytest.mark.parametrize("variant", [None, "random_costs"])
def test_a_route_repaired_round_a_hidden_wall_is_a_cheapest_one(checked_routes, variant):
    for seed in range(3):
        problem = generate("forest", rows=14, cols=17, seed=seed, variant=variant, densities={"walls": 0.25})
        assert play(Game(problem), make_agent(problem)).status == "won"
    assert len(checked_routes) > 20


@pytest.mark.slow
def test_a_route_repaired_round_a_moving_opponent_is_a_cheapest_one(checked_routes):
    for seed in range(4):
        problem = generate("maze", rows=12, cols=12, seed=seed)
        play(Game(problem, 60), make_agent(problem, "always"), make_opponent(problem, "chase"))
    assert len(checked_routes) > 10


@pytest.mark.slow
def test_a_large_forest_is_searched_whole_only_a_few_times(monkeypatch):
    problem, searches = generate("forest", rows=100, cols=100, seed=1), []
    solve_afresh = Searcher.solve
    monkeypatch.setattr(Searcher, "solve", lambda *given: searches.append(given) or solve_afresh(*given))
    record = play(Game(problem), make_agent(problem))
    assert (record.status, len(record.replanned) > 20, len(searches) <= 2) == ("won", True, True)


def test_a_hidden_shortcut_is_not_missed_for_old_distances(tmp_path):
    rules = load_domain("forest").source.text.replace("    require not here.wall", "    require true")
    (tmp_path / "portals.rules").write_text(
        rules.replace("    cost here", "    if here.wall\n        move to treasure\n    cost here")
    )
    unknown, known = (loads(text, domain=tmp_path / "portals.rules") for text in ("..S....T", "|.S....T"))
    routes = Router(unknown, Searcher())
    first = routes.around(unknown.initial, None)
    routes.around(first[0].after, None)  # A repair, for which the distances are worked out.
    routes.reveal(known, obstacle=False)
    assert [leg.label for leg in routes.around(known.initial, None)] == ["L", "L"]
