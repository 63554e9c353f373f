"""Reads a picture as a maze. Dark pixels are walls, and so is the unknown ground of a robot's map."""

import io
import math
import warnings
from collections.abc import Callable
from typing import Any

from PIL import Image, ImageChops, ImageOps, UnidentifiedImageError

from planner.language.diagnostics import InputError, Span
from planner.language.domain import Domain
from planner.maps.formats import Bitmap
from planner.maps.map import Map
from planner.maps.obstacles import lay_walls
from planner.maps.size import MAX_CELLS, too_large
from planner.maps.words import number_in
from planner.system.limits import expect_allocation

UNKNOWN = 205  # The grey in which ROS saves ground that the robot has not seen.
_DARK, _WHITE = 127, 230  # Grey levels: the lightest that is dark, and the darkest that passes for white.
_TINT = 64  # Levels that differ by more than this are clearly apart.
_NOISE = 4  # Levels that differ by no more than this pass for one.
_FLAT_SHADES = 8  # A picture with more has been scanned, smoothed or compressed.
_BYTES_PER_PIXEL = 24  # Of all the copies that reading holds at once, at four bytes for a colour.
_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "PPM", "TIFF", "WEBP")


def decoded(source: Bitmap, paper: int = 255) -> tuple[Image.Image, float]:
    """The picture in RGB, and the factor that brought its values to 0..255. `paper` shows where it is clear."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of sizes that are refused here.
            picture: Image.Image = Image.open(io.BytesIO(source.data), formats=_FORMATS)
        if picture.width * picture.height > MAX_CELLS:
            raise Image.DecompressionBombError
        expect_allocation(_BYTES_PER_PIXEL * picture.width * picture.height)
        with warnings.catch_warnings(action="error"):  # Damaged EXIF may hide that the picture is turned.
            ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode[0] not in "IF":  # Floats and sixteen bits would be clipped.
            sheet = Image.new("RGBA", picture.size, (paper, paper, paper))
            picture = Image.alpha_composite(sheet, picture.convert("RGBA")).convert("RGB")
        high: Any = picture.convert("F").getextrema()[1]
        scale = 255 if high <= 1 else 1 if high <= 255 else 1 / 257
        if scale != 1:
            picture = picture.convert("F").point(lambda value: value * scale)
        return picture if picture.mode == "RGB" else picture.convert("L").convert("RGB"), scale
    except Image.DecompressionBombError:
        raise InputError(too_large(None).message, hint="each pixel counts", file=source.name) from None
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise errors of many classes for a damaged file.
        cause = "its header is damaged" if isinstance(error, UnidentifiedImageError) else error
        raise InputError(f"cannot read the picture: {cause}", file=source.name) from None


def read_picture(
    domain: Domain, source: Bitmap, wall: str | None, size: int, with_ends: Callable[[Map], Map]
) -> Map:
    """`size` is a cell's side in pixels. `with_ends` gives the map its start and its goal."""
    picture, scale = decoded(source)
    if not any((grey := picture.convert("L")).histogram()[:_WHITE]):  # White on a clear ground needs black.
        picture, scale = decoded(source, paper=0)
        grey = picture.convert("L")
    columns, rows = (math.ceil(side / size) for side in picture.size)
    result = with_ends(Map(domain, rows, columns, Span(source, 1)))
    colours, centres = (image.resize((columns, rows), Image.Resampling.NEAREST) for image in (picture, grey))
    marks, coloured = _marks(result, colours)
    is_wall = _named(source, centres, wall, scale) if wall else _levels(source, centres, marks, coloured)
    walls = mask(centres, is_wall)
    if is_wall(UNKNOWN) and not is_wall(255):
        walls = with_any(mask(grey, is_wall), size)
    elif size > 1:
        if picture.size != (columns * size, rows * size):
            title = f"a picture of {picture.width} by {picture.height} pixels has no whole cells of {size}"
            raise InputError(title, hint="crop it, or change `--cell-size`", file=source.name)
        # A blurred edge spills into a free cell, but never with the full shade of a wall.
        solid = mask(grey, lambda level: is_wall(max(0, level - _TINT)) and is_wall(min(255, level + _TINT)))
        spilt = ImageChops.subtract(solid.reduce(size), ImageChops.lighter(walls, marks))
        if box := mask(spilt, lambda share: share > 0 and share + 1 >= 255 / size).getbbox():
            title = f"cells of {size} pixels are part wall and part free, first in row {box[1]}"
            hint = "check `--cell-size`; a wall must fill its cell, and not run between two"
            raise InputError(title, hint=hint, file=source.name)
    lay_walls(result, ImageChops.subtract(walls, marks).tobytes())
    return result


def mask(grey: Image.Image, test: Callable[[int], bool]) -> Image.Image:
    return grey.point([255 if test(level) else 0 for level in range(256)])


def with_any(walls: Image.Image, size: int) -> Image.Image:
    """The cells that hold any pixel of a wall."""
    return walls.convert("F").reduce(size).point(lambda share: share * size * size).convert("L")


def _marks(map: Map, centres: Image.Image) -> tuple[Image.Image, Image.Image]:
    """The cells in the colour of the start or the goal, if they are few; then all coloured cells."""
    red, green, blue = centres.split()
    tint = ImageChops.lighter(ImageChops.difference(red, green), ImageChops.difference(green, blue))
    coloured, marks = mask(tint, lambda value: value > _TINT), Image.new("L", centres.size)
    for name in map.domain.places:
        cell = map.values.get(name)
        if isinstance(cell, int) and cell >= 0 and coloured.getpixel(at := divmod(cell, map.columns)[::-1]):
            difference = ImageChops.difference(centres, Image.new("RGB", centres.size, centres.getpixel(at)))
            alike = ImageChops.darker(mask(difference.convert("L"), lambda value: value < 16), coloured)
            if alike.histogram()[255] <= max(2, map.rows * map.columns // 10):
                marks = ImageChops.lighter(marks, alike)
    return marks, coloured


def _named(source: Bitmap, centres: Image.Image, wall: str, scale: float) -> Callable[[int], bool]:
    """Whether a grey level is a wall, given `--wall`."""
    if wall == "none":
        return lambda level: False
    if (number := number_in(wall)) is None or not 0 <= (named := round(number * scale)) <= 255:
        raise InputError("in a picture, `--wall` is a grey level, from 0 for black to 255", file=source.name)
    used = [level for level, count in enumerate(centres.histogram()) if count]
    if used[0] < used[-1] <= named:
        return lambda level: 2 * level > used[0] + used[-1]
    return lambda level: level <= named


def _levels(
    source: Bitmap, grey: Image.Image, marks: Image.Image, coloured: Image.Image
) -> Callable[[int], bool]:
    """Whether a grey level is a wall. A shade that could be either is refused."""
    greys = grey.histogram(ImageOps.invert(coloured))
    unmarked = grey.histogram(ImageOps.invert(marks))
    has_white, dark_greys, dark = any(greys[_WHITE:]), sum(greys[: _DARK + 1]), sum(unmarked[: _DARK + 1])
    has_unknown = has_white and greys[UNKNOWN] > 0
    lights = greys if dark else unmarked  # With nothing dark, a light colour may be the walls.
    *shades, lightest = [level for level, count in enumerate(lights) if count] or [255]
    if not dark and not has_unknown:  # No walls at all would be found, so the faintest trace counts.
        white, least = max(_WHITE, lightest), 0
    else:  # Noise leaves many shades of near white, and a drawing has few.
        white = max(_WHITE, lightest - _NOISE) if len(shades) < _FLAT_SHADES else _WHITE
        least = grey.width * grey.height // 100
    for level in range(_DARK + 1, white) if has_white or not dark else ():
        if level != UNKNOWN and lights[level] > least:
            hint = f"pass `--wall {level}` for a wall or unknown ground, and `--wall {_DARK}` if it is free"
            raise InputError(f"the grey {level} may be free, or a wall", hint=hint, file=source.name)
    if 0 < dark - dark_greys < dark_greys:
        hint = f"pass `--wall {_DARK}` if they are walls, and `--wall 0` if only black is; see also `--cell-size`"
        raise InputError("the dark coloured cells may be marks, or walls", hint=hint, file=source.name)
    return lambda level: level <= _DARK or (has_unknown and level == UNKNOWN)
