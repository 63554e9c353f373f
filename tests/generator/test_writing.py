"""Maps written as text, and legends read backwards."""

import pytest
from helpers.worlds import domain_of

import planner
from planner.maps.writing import characters_by, grid_text, meaning_of


@pytest.mark.parametrize("rows", [["#@$.#"], ["  ###", "#@$.#", "## "]])
def test_a_grid_reads_back_with_its_title(rows):
    problem = planner.loads(grid_text("map sokoban", rows, "First steps"))
    assert (problem.title, list(problem.map.grid.rows)) == ("First steps", rows)


def test_characters_that_mean_the_same_give_way_to_the_preferred_one():
    rules = 'domain a\npiece car\ncell wall: bool\nlegend\n    "."\n    "-" wall = false\n    "#" wall\n'
    domain = domain_of(f'{rules}    "A".."B" car\naction go(c: car)\n    move c east\ngoal false\n')
    meanings = {c: meaning_of(domain, glyph, letter=c) for c, glyph in domain.legend.items()}
    assert "".join(characters_by(meanings).values()) == ".#AB"
    assert "".join(characters_by(meanings, preferred="B-").values()) == "-#AB"
