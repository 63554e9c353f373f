"""The panel that analyses the draft."""

import pytest

pytestmark = pytest.mark.slow


def test_the_analysis_follows_each_edit(studio):
    studio.open("S.T\n...\n")
    studio.shows("#facts", "cost 2, 1 optimal plan; 6 states, 0 dead ends")
    studio.press("#facts")
    studio.shows("#mutants", "changes that make no difference")
    studio.pick("wall")
    studio.click(0, 1)
    studio.shows("#facts", "cost 4, 1 optimal plan; 5 states")
    studio.shows("#mutants", "without require not here.wall: the optimum falls from 4 to 2")
