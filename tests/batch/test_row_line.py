import json

import pytest

from planner.batch.work import row_line


@pytest.mark.parametrize("moves", [["N"], ["NE", 'a"b', "c\\", "é", '"moves":[]'], [], None])
def test_a_plan_is_written_as_the_list_of_its_moves(moves):
    row = {"title": 'say "moves": [] ', "moves": moves, "external": [{"moves": []}]}
    assert row_line(row | {"moves": moves and " ".join(moves)}) == json.dumps(row)
