"""The route's lanes, and the events on it."""

import math
from itertools import pairwise

import pytest
from helpers.render_worlds import QUEST_PLAN, YARD, example, world
from hypothesis import given
from hypothesis import strategies as st

from planner import loads
from planner.play.game import Game
from planner.play.record import record_of
from planner.render.drawing import route
from planner.render.drawing.route import Hop
from planner.render.events import events_of
from planner.render.story import game_story, plan_story

COLUMNS = 100
OFFSETS = [down * COLUMNS + across for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def hops(offsets):
    cell, made = 50 * COLUMNS + 50, []
    for step, offset in enumerate(offsets, 1):
        made.append(Hop(step, cell, cell + offset, jump=False))
        cell += offset
    return made


def lay_out(hops, columns):
    return route.lay_out([(hops, (0, 0))], columns)[0]


def told(problem, moves):
    return [(e.when, divmod(e.cell, problem.columns), e.text) for e in events_of(plan_story(problem, moves))]


@given(st.lists(st.sampled_from(OFFSETS), min_size=1, max_size=40))
@pytest.mark.slow
def test_the_line_is_unbroken_and_stays_near_its_cells(offsets):
    segments = lay_out(hops(offsets), COLUMNS)
    assert [segment.step for segment in segments] == list(range(1, len(offsets) + 1))
    assert all(math.dist(a.points[-1], b.points[0]) < 1e-9 for a, b in pairwise(segments))
    for hop, segment in zip(hops(offsets), segments, strict=True):
        assert math.dist(segment.points[-1], divmod(hop.target, COLUMNS)[::-1]) < 0.9


@given(st.lists(st.sampled_from([1, -1, COLUMNS, -COLUMNS]), max_size=40))
@pytest.mark.slow
def test_no_two_moves_between_the_same_cells_share_a_lane(offsets):
    lanes = [
        (frozenset(hop[1:3]), round(segment.middle[abs(hop.source - hop.target) == 1], 6))
        for hop, segment in zip(hops(offsets), lay_out(hops(offsets), COLUMNS), strict=True)
    ]
    assert len(set(lanes)) == len(lanes)


def test_a_route_that_never_meets_itself_runs_through_the_middles():
    segments = lay_out(hops([1, 1, COLUMNS, COLUMNS]), COLUMNS)
    assert [(segment.middle, segment.degrees) for segment in segments[::3]] == [
        ((50.5, 50), 90),
        ((52, 51.5), 180),
    ]


def test_pick_ups_and_deliveries_are_events_but_a_ticking_counter_is_not():
    assert told(example("fellowship"), QUEST_PLAN) == [
        ("7", (0, 7), "load: member 1"),
        ("19", (5, 0), "member 1 delivered"),
        ("22", (7, 1), "load: member 2"),
        ("31", (5, 6), "member 2 delivered"),
    ]


def test_an_event_is_marked_on_the_cell_that_changed_and_tells_what_was_spent():
    problem = loads("*****\n>d*$*\n*****\n", domain="treasure")
    assert told(problem, "FB") == [
        ("1", (1, 1), "dynamite gone, sticks: 1"),
        ("2", (1, 2), "wall gone, sticks: 0"),
    ]


def test_pushes_in_a_row_are_one_event():
    assert told(loads("########\n#@ $  .#\n########\n", domain="sokoban"), "rRRR") == [
        ("2-4", (1, 6), "box to (1, 6)")
    ]


def test_topping_a_counter_up_is_an_event(tmp_path):
    rules = YARD.replace("place exit", "place exit\nvar fuel: 0..9 = 5")
    rules = rules.replace("here.coin = false", "fuel = 9 if here.mud else fuel - 1")
    assert told(world(tmp_path, rules, "S...~...X\n"), "R" * 8) == [("4", (0, 4), "fuel: 9")]


def test_waiting_is_an_event_but_turning_is_not():
    assert [event[::2] for event in told(example("keys"), "LLRR")] == []
    still = loads("F..H\n", domain="maze")

    game = Game(still)
    for label in ("wait", "wait", "E", "E"):
        game.play(label)
    assert [(e.when, e.text) for e in events_of(game_story(still, record_of(game)))] == [
        ("1-2", "stays put: wait")
    ]
