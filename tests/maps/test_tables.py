"""Tables of numbers and pictures, from files and from Python."""

import io
import pickle
from contextlib import suppress

import numpy as np
import pytest
from helpers.map_samples import field, place_of, refusal
from PIL import Image

import planner
from planner.loading import load_domain, open_levels

COSTS = [[5, 40, 12], [11, 7, 300]]
WALLS = [[0, 1, 0], [0, 0, 0]]
ENDS = {"start": (0, 0), "goal": (0, 2)}
BITS = """\
domain bits
place exit
cell wall: bool
legend
    "0"
    "1" wall
action step(d: direction) as U R D L
    move d
    require not here.wall
goal here == exit
"""


@pytest.fixture
def bits(tmp_path):
    (tmp_path / "bits.rules").write_text(BITS)
    return load_domain(tmp_path / "bits.rules")


@pytest.mark.parametrize(
    "table",
    [
        "5,40,12\n11,7,300\n",
        "5, 40, 12,\n11, 7, 300,\n",
        "5;40,0;12\n11;7;300\n;;\n",
        "5\t40\t12\n11\t7\t300\n",
        " 5  40  12\n11   7 300\n",
        '"5","40","12"\n"11","7","300"\n',
        "Week 3 costs\n\n# by hand\n5 40 12\n# more\n11 7 300  # last\n\nThe end\n",
        "a,b,c\n5,40,12\n11,7,300\n",
        ",0,1,2\n0,5,40,12\n1,11,7,300\n",
        ",,,\n,5,40,12\n,11,7,300\n",
        "2 3\n5 40 12\n11 7 300\n",
        "3 2\n\n5,40,12\n\n11,7,300\n",
        "5.0e+00 4.0e+01 1.2e+01\n1.1e+01 7.0e+00 3.0e+02\n",
        "[[5, 40, 12], [11, 7, 300]]",
        "costs = [\n    [5, 40, 12],\n    [11, 7, 300],\n]\n",
        str(np.array(COSTS, float)),
        repr(np.array(COSTS, np.int16)),
        COSTS,
        tuple(map(tuple, COSTS)),
        np.array(COSTS, np.float32),
        list(np.array(COSTS)),
    ],
    ids=repr,
)
def test_a_table_of_costs(table):
    problem = planner.loads(table, domain="forest", **ENDS)
    assert (problem.columns, field(problem, "toll")) == (3, [5, 40, 12, 11, 7, 300])


def test_load_takes_a_table_too():
    assert planner.solve(planner.load(np.array(COSTS), domain="forest", **ENDS)).cost == 52


def test_an_infinite_cost_is_a_wall():
    problem = planner.load([[1, np.inf, 2], [3, 4, 5]], domain="forest", **ENDS)
    assert planner.solve(problem).cost == 14


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("5,40,12\n11,x,300\n", "`x` is not a number", (2, 4)),
        ("5,40,12\n11,,300\n", "empty", (2, 3)),
        ("5,40,12\n1,2,3\n7,NA,NA\n", "`NA` is not a number", (3, 3)),
        ("5,40,12\n11,7\n", "too few values", (2, 5)),
        ("5,40,12\n11,-7,3\n", "out of range", (2, 4)),
        ("5,40,12\n11,7.5,3\n", "expected a whole number", (2, 4)),
        ("5;1.000;12\n11;7;3\n", "thousands, or decimals", (1, 3)),
        ("5,40,12\n\n11,7,3\n", "follow an empty line", (3, 1)),
        ("3 3\n5,40,12\n11,7,3\n", "size does not match", (1, 1)),
        ("2 2\n5 40\n11 7\n", "may be the size, or the first row", (1, 1)),
        ("0,1,2\n5,40,12\n11,7,3\n", "may count the rows or columns", (1, 1)),
        ("0,1,0\n0,0,0\n", "walls, or costs", (1, 1)),
    ],
)
def test_mistakes_and_doubts_in_a_table(text, cause, place):
    error = refusal(text, domain="forest", **ENDS)
    assert cause in str(error)
    assert place_of(error) == place


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([], "a list of rows"),
        (np.ones(3), "a list of rows"),
        (np.ones((2, 2, 2)), "must be a number, not `list`"),
        ([[1, None]], "row 0, column 1 must be a number"),
        ([[1, 2], [3]], "too few values"),
        ([[np.nan, np.nan], [3, 4]], "`nan` is not a number"),
    ],
)
def test_mistakes_in_a_table_from_python(table, cause):
    assert cause in str(refusal(table, domain="forest", **ENDS))


@pytest.mark.parametrize("table", ["5,40,12\n11,7,300\n", COSTS])
def test_a_table_needs_its_domain(table):
    assert "a table of numbers does not say which rules" in str(refusal(table, **ENDS))


@pytest.mark.parametrize(
    "table",
    [
        *("010\n000\n", "2 3\n010\n000\n", "2 3\n0 1 0\n0 0 0\n", "3,2\n\n0, 1, 0\n0, 0, 0\n"),
        *(
            "0.0 1.0 0.0\n0.0 0.0 0.0\n",
            "[[0, 1, 0],\n [0, 0, 0]]",
            ["010", "000"],
            WALLS,
            np.array(WALLS) > 0,
        ),
    ],
    ids=repr,
)
def test_a_matrix_of_bits(bits, table):
    assert field(planner.loads(table, domain=bits, **ENDS), "wall") == [0, 1, 0, 0, 0, 0]


def test_a_matrix_that_lost_a_row(bits):
    assert "size does not match" in str(refusal("3 4\n0 1 0 0\n0 0 0 0\n", domain=bits, **ENDS))


def test_bits_are_walls_where_cells_have_no_cost():
    assert field(planner.loads("0 1 0\n0 0 0\n", domain="maze", **ENDS), "tree") == [0, 1, 0, 0, 0, 0]
    assert "does not say what `40` means" in str(refusal("0,40,1\n1,1,1\n", domain="maze", **ENDS))


def picture(kind, mode, light, dark):
    image, file = Image.new(mode, (3, 2), light), io.BytesIO()
    image.putpixel((1, 0), dark)
    image.save(file, kind, lossless=True)
    return file.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        ("PNG", "L", 128, 127),
        ("PNG", "1", 1, 0),
        ("PNG", "RGBA", (0, 0, 0, 0), (0, 0, 90, 255)),
        ("PNG", "I;16", 60_000, 9000),
        ("GIF", "L", 255, 0),
        ("BMP", "RGB", (255, 255, 0), (0, 0, 255)),
        ("PPM", "L", 254, 0),
        ("PPM", "1", 1, 0),
        ("TIFF", "L", 255, 0),
    ],
)
def test_a_dark_pixel_is_a_wall(saved):
    assert field(planner.loads(picture(*saved), domain="forest", **ENDS), "wall") == [0, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(("domain", "name"), [("maze", "tree"), ("octile", "blocked"), ("treasure", "tile")])
def test_a_picture_suits_any_rules_with_walls(tmp_path, domain, name):
    (tmp_path / "maze.pbm").write_text("P1\n3 2\n0 1 0\n0 0 0\n")
    ends = {"start": (0, 0)} if domain == "treasure" else ENDS
    found = pickle.loads(pickle.dumps(open_levels(tmp_path / "maze.pbm", domain=domain, **ends)))
    assert field(found.problem(1), name) == [0, 1, 0, 0, 0, 0]


def test_pictures_that_are_refused():
    assert "--domain" in str(refusal(picture("PNG", "L", 255, 0)))
    assert "has no walls" in str(refusal(picture("PNG", "L", 255, 0), domain="fellowship"))
    assert "limit of 4096x4096" in str(refusal(b"P5\n5000 5000\n255\n\0", domain="forest"))
    assert "cannot read the picture" in str(refusal(b"P5\n50 50\n255\n\0", domain="forest"))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "PPM"])
def test_a_damaged_picture_is_read_or_refused(kind):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 3
    Image.new("RGB", (3, 2), "white").save(file, kind, exif=exif)
    data = file.getvalue()
    for at in range(16, min(len(data), 160), 3):
        for damaged in (data[:at], data[:at] + b"\xff" + data[at + 1 :]):
            with suppress(planner.InputError):
                assert planner.loads(damaged, domain="forest", **ENDS).columns >= 3


@pytest.mark.parametrize("exif", [b"MM\0*\0", b"MM\0*\0\0\0\x08\0\x01\x01\x12"])
def test_a_picture_whose_exif_is_cut_off(exif):
    file = io.BytesIO()
    Image.new("L", (3, 2), 255).save(file, "PNG", exif=exif)
    assert "cannot read the picture" in str(refusal(file.getvalue(), domain="forest", **ENDS))
