"""Python arguments of the wrong type get an error that names them."""

import io

import numpy as np
import pytest
from helpers.map_samples import DOMAINS, contents

import planner
from planner.loading import open_levels

FOREST = DOMAINS / "forest/example.txt"
COLLECTION = DOMAINS / "sokoban/collection.txt"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_bytes_are_read_like_a_file(encoding):
    problem = planner.loads("S.\r\n.T\r\n".encode(encoding))
    assert contents(problem) == contents(planner.loads("S.\n.T\n"))
    assert planner.validate(problem, "RD".encode(encoding))


def test_a_start_may_be_an_array_where_answers_are_kept():
    texts = [open_levels(FOREST, start=np.array([0, column])).texts(1) for column in (0, 1, 1)]
    assert texts[0] != texts[1] == texts[2]


def test_numpy_values_are_numbers():
    assert planner.load(FOREST, start=np.array([0, 1])).start == 1
    assert contents(planner.load(COLLECTION, level=np.int64(2))) == contents(
        planner.load(COLLECTION, level=2)
    )
    made = [
        planner.generate(
            "forest",
            rows=whole(6),
            cols=whole(7),
            seed=whole(1),
            counts={"A": whole(2)},
            densities={"-": real(0.25)},
        )
        for whole, real in ((int, float), (np.int8, np.float32))
    ]
    assert made[0].map.source.text == made[1].map.source.text


@pytest.mark.parametrize(
    ("function", "argument", "cause"),
    [
        (planner.load, None, "the path of a file, not `NoneType`"),
        (planner.load, 0, "the path of a file, not `int`"),
        (planner.load, io.StringIO("S.T"), "planner.loads"),
        (planner.levels, ["a.txt"], "the path of a file, not `list`"),
        (planner.loads, {"S.T"}, "the text of a map, not `set`"),
        (planner.loads, FOREST, "`planner.load` takes a path"),
    ],
)
def test_what_is_no_map(function, argument, cause):
    with pytest.raises(planner.InputError, match=cause):
        function(argument)


@pytest.mark.parametrize("function", [planner.load, lambda *a, **k: list(planner.levels(*a, **k))])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"domain": 3}, "a domain's name"),
        ({"level": "1"}, "`level` must be a whole number"),
        ({"level": True}, "`level` must be a whole number"),
        ({"start": 3}, "expected a cell"),
        ({"goal": (0.5, 1)}, "expected a cell"),
        ({"parameters": ["a=1"]}, "`parameters` must be a dictionary"),
        ({"parameters": {1: 2}}, "`parameters` must be a dictionary"),
    ],
)
def test_wrong_options_for_reading(function, options, cause):
    with pytest.raises(planner.InputError, match=cause):
        function(FOREST, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"domain": None}, "a domain's name"),
        ({"rows": "6"}, "`rows` must be a whole number"),
        ({"seed": None}, "`seed` must be a whole number"),
        ({"variant": 1}, "no variant"),
        ({"counts": 3}, "`counts` must be a dictionary"),
        ({"densities": {1: 0.5}}, "`densities` must be a dictionary"),
        ({"densities": {"walls": "0.5"}}, "between 0 and 1"),
    ],
)
def test_wrong_options_for_generating(options, cause):
    with pytest.raises(planner.InputError, match=cause):
        planner.generate(**{"domain": "forest", "rows": 6, "cols": 7} | options)


def test_validate_needs_a_problem_and_moves():
    problem = planner.load(FOREST)
    with pytest.raises(TypeError, match="expected a problem"):
        planner.validate(FOREST, "R")
    with pytest.raises(planner.InputError, match="a result's `moves`"):
        planner.validate(problem, planner.solve(problem))
