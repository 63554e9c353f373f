"""Pictures of mazes, and robots' maps."""

import io
import pickle
from contextlib import suppress

import pytest
from helpers.map_samples import field, refusal
from PIL import Image

import planner
from planner.loading import open_levels

ENDS = {"start": (0, 0), "goal": (0, 2)}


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
        ("TIFF", "CMYK", (0, 0, 0, 0), (0, 0, 0, 255)),
        ("PNG", "LA", (0, 0), (0, 255)),
    ],
)
def test_a_dark_pixel_is_a_wall(saved):
    assert field(planner.loads(picture(*saved), domain="forest", **ENDS), "wall") == [0, 1, 0, 0, 0, 0]


def test_a_light_colour_may_be_the_walls_where_nothing_is_dark():
    hedge = picture("PNG", "RGB", (255, 255, 255), (0, 255, 0))
    assert "`--wall 150`" in str(refusal(hedge, domain="forest", **ENDS))
    assert field(planner.loads(hedge, domain="forest", wall=150, **ENDS), "wall") == [0, 1, 0, 0, 0, 0]
    assert planner.solve(planner.loads(hedge, domain="forest", start=(0, 0), goal=(0, 1))).cost == 1


@pytest.mark.parametrize(
    ("saved", "wall"),
    [
        (("PNG", "L", 200, 150), 150),
        (("PNG", "L", 255, 240), 240),
        (("PNG", "L", 255, 254), 254),
        (("PNG", "LA", (0, 0), (255, 255)), 255),
    ],
)
def test_light_walls_on_a_light_or_clear_ground_must_be_named(saved, wall):
    assert "--wall" in str(refusal(picture(*saved), domain="forest", **ENDS))
    problem = planner.loads(picture(*saved), domain="forest", wall=wall, **ENDS)
    assert field(problem, "wall") == [0, 1, 0, 0, 0, 0]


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


COLOURS = {".": "white", "#": "black", "r": "red", "g": "green", "b": "blue", "?": "#cdcdcd", "-": "#b4b4b4"}
COLOURS |= {"~": "#f0f0f0", ",": "#fdfdfd"}


def drawn(rows, size=1, blur=Image.Resampling.NEAREST):
    image, file = Image.new("RGB", (len(rows.split()[0]), len(rows.split()))), io.BytesIO()
    for row, text in enumerate(rows.split()):
        for column, character in enumerate(text):
            image.paste(COLOURS[character], (column, row, column + 1, row + 1))
    image.resize((image.width * size, image.height * size), blur).save(file, "PNG")
    return file.getvalue()


def walls(problem):
    return "".join(".#"[wall] for wall in field(problem, "wall"))


@pytest.mark.parametrize("size", [1, 5])
@pytest.mark.parametrize(
    ("rows", "wall", "expected"),
    [
        ("g#r ...", None, ".#...."),
        ("rbr b..", None, ".#.#.."),
        (".?. #..", None, ".#.#.."),
        ("-#- ---", None, ".#...."),
        (".,. #..", None, "...#.."),
        (".~. #..", 240, ".#.#.."),
        (".-. #..", 180, ".#.#.."),
        (".-. #..", 127, "...#.."),
        ("#.# ###", 255, ".#...."),
        (".r. ##.", 0, "...##."),
        (".r. ##.", 127, ".#.##."),
    ],
)
def test_marks_shades_and_unknown_ground(rows, wall, expected, size):
    assert (
        walls(planner.loads(drawn(rows, size), domain="forest", wall=wall, cell_size=size, **ENDS))
        == expected
    )


@pytest.mark.parametrize(
    "saved",
    [
        ("PNG", "L", 1, 0),
        ("BMP", "RGB", (1, 1, 1), (0, 0, 0)),
        ("TIFF", "F", 1.0, 0.0),
        ("TIFF", "F", 0.9, 0.2),
        ("TIFF", "I", 255, 0),
    ],
)
def test_values_that_are_not_0_to_255(saved):
    assert walls(planner.loads(picture(*saved), domain="forest", **ENDS)) == ".#...."


def test_a_smoothly_enlarged_picture():
    data = drawn("g#r ...", 20, Image.Resampling.BICUBIC)
    assert walls(planner.loads(data, domain="forest", cell_size=20, **ENDS)) == ".#...."


def test_a_picture_in_which_1_is_a_wall():
    data = picture("PNG", "L", 0, 1)
    assert "--wall" in str(refusal(data, domain="forest", **ENDS))
    assert walls(planner.loads(data, domain="forest", wall=1, **ENDS)) == ".#...."


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (drawn(".-. #.."), {}, "`--wall 180`"),
        (drawn(".~. #.."), {}, "`--wall 240`"),
        (drawn(".-" + "." * 200), {}, "`--wall 180`"),
        (drawn(".r. ##."), {}, "marks, or walls"),
        (drawn("bb. bb."), {}, "the start (0, 0) is on a wall"),
        (drawn(".#. ...", 4), {"cell_size": 3, "goal": (0, 1)}, "no whole cells of 3"),
        (drawn(".#.. ....", 3), {"cell_size": 2}, "part wall and part free"),
        (drawn(".#. ..."), {"wall": "x"}, "a grey level"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_picture_is_refused(data, options, cause):
    assert cause in str(refusal(data, domain="forest", **ENDS | options))


def robot_map(folder, keys, **options):
    (folder / "my floor.pgm").write_bytes(b"P5 4 2 255\n" + bytes([254, 0, 254, 205, 254, 220, 254, 30]))
    (folder / "floor.yaml").write_text(keys)
    found = pickle.dumps(open_levels(folder / "floor.yaml", domain="forest", **ENDS | options))
    (folder / "my floor.pgm").unlink()
    return pickle.loads(found).problem(1)


@pytest.mark.parametrize(
    ("keys", "options", "expected"),
    [
        ("image: my floor.pgm\nresolution: 0.05\n", {}, ".#.#...#"),
        ("free_thresh: 0.25\nimage: '/home/robot/my floor.pgm'\nmode: trinary\n", {}, ".#.#...#"),
        ("---\nimage: my floor.pgm\norigin:\n- 0\n- 0\nfree_thresh: 0.1 # strict\n", {}, ".#.#.#.#"),
        ("image: my floor.pgm\nnegate: true\n", {"start": (0, 1), "goal": (1, 3)}, "#.#####."),
        ("image: my floor.pgm\nmode: raw\n", {"start": (0, 1), "goal": (0, 1)}, "#.######"),
    ],
)
def test_a_robots_map(tmp_path, keys, options, expected):
    assert walls(robot_map(tmp_path, keys, **options)) == expected


@pytest.mark.parametrize(
    ("keys", "options", "cause"),
    [
        ("image: gone.pgm\nnegate: 0\n", {}, "is not there"),
        ("image: floor.yaml\nnegate: 0\n", {}, "is not a picture"),
        ("image: my floor.pgm\nnegate: 2\n", {}, "`negate` must be 0 or 1"),
        ("image: my floor.pgm\nfree_thresh: [1]\n", {}, "`free_thresh` must be"),
        ("image: my floor.pgm\norigin: [0\n", {}, "not well-formed YAML"),
        ("image: my floor.pgm\nnegate: 0\n", {"cell_size": 2, "goal": (0, 1)}, "is on a wall"),
    ],
)
def test_mistakes_in_a_robots_map(tmp_path, keys, options, cause):
    with pytest.raises(planner.InputError, match=cause):
        robot_map(tmp_path, keys, **options)
