import gc
from types import FunctionType, ModuleType

import pytest
from helpers.command_line import run
from helpers.play_support import ISLANDS, played, treasure

from planner.generator import generate
from planner.loading import load_domain, loads
from planner.play.agents import make_agent
from planner.play.game import Game
from planner.play.loop import play
from planner.play.sensors import Sensors, prior_knowledge
from planner.search import solve


def forest(text):
    return loads(text, domain="forest")


def variant(tmp_path, name, old, new):
    (tmp_path / "variant.rules").write_text(load_domain(name).source.text.replace(old, new))
    return tmp_path / "variant.rules"


def test_a_bump_costs_one_and_throws_the_hero_back():
    now = played(forest("S.A|T\n.....\n"), "RRR").now
    assert (now.state.here, now.cost, now.revealed) == (1, 1 + 3 + 1, (3,))


def test_with_no_trail_the_hero_stays_on_the_start():
    now = played(forest("S|T\n...\n"), "R").now
    assert (now.state.here, now.cost, now.revealed) == (0, 1, (1,))


def test_bumps_in_a_row_go_on_back_along_the_trail():
    game = played(forest("S...|T\n..|...\n"), "RRRRD")
    assert [frame.state.here for frame in game.frames] == [0, 1, 2, 3, 2, 1]


def test_a_known_wall_or_the_edge_only_wastes_the_turn():
    game = played(forest("S.|T\n....\n"), "RRRRU")
    assert [frame.state.here for frame in game.frames] == [0, 1, 0, 1, 1, 1]


def test_retreat_and_penalty_come_from_the_rules(tmp_path):
    rules = variant(tmp_path, "forest", "retreat 1\n    penalty 1", "retreat 2\n    penalty 7")
    now = played(loads("S...|T\n", domain=rules), "RRRR").now
    assert (now.state.here, now.cost) == (1, 10)


def test_only_the_cell_that_stopped_the_move_is_revealed(tmp_path):
    rules = variant(tmp_path, "octile", "\nstyle", "\ngame\n    hidden blocked\n\nstyle")
    text = "type octile\nheight 3\nwidth 3\nmap\n..@\n@..\n.@.\n"
    assert played(loads(text, domain=rules, start=(0, 0), goal=(2, 2)), ["SE"]).now.revealed == (3,)


def test_the_hero_remembers_the_wall_and_replans():
    problem = forest("S.|T\n....\n")
    record = play(Game(problem), make_agent(problem))
    assert (record.status, record.moves[:2], record.replanned, record.cost) == ("won", ["R", "R"], [2], 7)


def test_a_walled_in_treasure_ends_as_stuck():
    problem = forest("S.|T\n..||\n")
    assert play(Game(problem), make_agent(problem)).status == "stuck"


@pytest.mark.parametrize("agent", ["patient", "danger", "always"])
def test_generated_forests_are_won_and_no_wall_is_hit_twice(agent):
    for seed in range(5):
        problem = generate("forest", rows=9, cols=11, seed=seed)
        game = Game(problem)
        record = play(game, make_agent(problem, agent))
        assert record.status == "won"
        assert record.cost >= solve(problem).cost
        assert all(frame.revealed for frame in game.frames if frame.note)


def test_walls_not_yet_met_make_no_difference_to_the_moves():
    first, second = (forest(f"S..|..T\n.......\n{row}\n") for row in (".......", "|||||||"))
    assert play(Game(first), make_agent(first)).moves == play(Game(second), make_agent(second)).moves


def reachable_from(*roots):
    """Every object that the roots refer to, however indirectly, without going through modules."""
    found, pending = {}, list(roots)
    while pending:
        item = pending.pop()
        if id(item) not in found and not isinstance(item, ModuleType | type):
            found[id(item)] = item
            pending += (item.__closure__ or ()) if isinstance(item, FunctionType) else gc.get_referents(item)
    return found


@pytest.mark.parametrize("make", [lambda: forest("S.|.T\n..|..\n.....\n"), lambda: treasure(ISLANDS)])
def test_nothing_that_an_agent_holds_leads_to_the_true_map(make):
    problem = make()
    agent, game = make_agent(problem), Game(problem, 3)
    play(game, agent)
    secret = problem.domain.fields["wall" if problem.domain.game.hidden else "tile"]
    truths = [game, problem, problem.map, problem.map.source, problem.map.grid, problem.table(secret)]
    held = reachable_from(agent, prior_knowledge(problem), Sensors(game).observe())
    assert [truth for truth in truths if id(truth) in held] == []
    assert all(id(truth) in reachable_from(game) for truth in truths)


def test_searches_are_compared_under_the_retreat_rule(tmp_path):
    path = tmp_path / "forest.txt"
    path.write_text("S..|....T\n" + ".........\n" * 4)
    ucs, astar = (run("play", path, "--search", search, "--json").json for search in ("ucs", "astar"))
    assert (ucs["cost"], ucs["replans"]) == (astar["cost"], astar["replans"]) == (12, 1)
    assert ucs["expanded"] > astar["expanded"] > 0


def test_a_heuristic_is_passed_on_to_each_replan(tmp_path):
    path = tmp_path / "forest.txt"
    path.write_text("S..|....T\n" + ".........\n" * 4)
    heuristics = ("zero", "distance(here, treasure)")
    blind, informed = (run("play", path, "--heuristic", text, "--json").json for text in heuristics)
    assert (blind["status"], informed["status"]) == ("won", "won")
    assert blind["expanded"] > informed["expanded"] > 0
