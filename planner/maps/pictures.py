"""Reads a picture as a maze: one pixel a cell, and a dark pixel is a wall."""

import io
import warnings

from planner.language.diagnostics import InputError, Span
from planner.language.domain import Domain
from planner.maps.formats import Bitmap
from planner.maps.map import Map
from planner.maps.obstacles import lay_walls
from planner.maps.size import MAX_CELLS, too_large

_DARK, _LIGHT = b"#", b"."
_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "PPM", "TIFF", "WEBP")


def decode_picture(data: bytes, name: str) -> Bitmap:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of sizes that are refused here.
            picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if picture.width * picture.height > MAX_CELLS:
            raise Image.DecompressionBombError
        with warnings.catch_warnings(action="error"):  # Damaged EXIF may hide that the picture is turned.
            ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith("I"):  # Sixteen bits, which `convert` would clip.
            picture = picture.convert("I").point(lambda value: value / 256)
        paper = Image.new("RGBA", picture.size, "white")
        grey = Image.alpha_composite(paper, picture.convert("RGBA")).convert("L")
    except Image.DecompressionBombError:
        raise InputError(too_large(None).message, hint="each pixel is a cell", file=name) from None
    except UnidentifiedImageError:
        raise InputError("cannot read the picture: its header is damaged", file=name) from None
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise errors of many classes for a damaged file.
        raise InputError(f"cannot read the picture: {error}", file=name) from None
    cells = grey.tobytes().translate(_DARK * 128 + _LIGHT * 128).decode()
    return Bitmap(name, "\n".join(cells[at : at + grey.width] for at in range(0, len(cells), grey.width)))


def read_bitmap(domain: Domain, source: Bitmap) -> Map:
    cells = source.text.encode().replace(b"\n", b"")
    rows = source.text.count("\n") + 1
    result = Map(domain, rows, len(cells) // rows, Span(source, 1))
    lay_walls(result, cells.translate(bytes.maketrans(_DARK + _LIGHT, b"\1\0")))
    return result
