"""Writes a scene as SVG."""

import base64
import io
import re
from collections import defaultdict
from collections.abc import Iterable
from html import escape

from planner.render.raster import tile_image
from planner.render.scene import FOREVER, Disc, Group, Polygon, Polyline, Scene, Shape, TextLabel, Tiles
from planner.render.style import colours
from planner.render.style.colours import Colour
from planner.render.style.outlines import Point

_FONTS = "Helvetica, Arial, sans-serif"
_MOST_RUNS = 12_000  # Ground with more stretches than this is smaller, and draws faster, as a bitmap.
_RUN = re.compile(r"(.)\1*", re.DOTALL)


def to_svg(scene: Scene) -> str:
    """The still picture."""
    return _document(scene, map(_element, scene.shapes()))


def to_timed_svg(scene: Scene) -> str:
    """Every item of every step, marked so that the replay page can show and move it."""
    return _document(scene, (_group(item) for item in scene.items if item.first <= item.last))


def to_icon(shapes: Iterable[Shape]) -> str:
    """Shapes around the origin, as large as an entry of the legend."""
    head = f'<svg viewBox="-11 -11 22 22" aria-hidden="true" font-family="{_FONTS}" stroke-linejoin="round">'
    return f"{head}{''.join(map(_element, shapes))}</svg>"


def _document(scene: Scene, elements: Iterable[str]) -> str:
    width, height = scene.width, scene.height
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="{_FONTS}" stroke-linejoin="round">'
    )
    paper = f'<rect width="{width}" height="{height}" fill="{colours.PAPER}"/>'
    return "\n".join([head, f"<title>{escape(scene.description)}</title>", paper, *elements, "</svg>\n"])


def _group(item: Group) -> str:
    marks = f' data-first="{item.first}"' if item.first else ""
    marks += f' data-last="{item.last}"' if item.last != FOREVER else ""
    marks += f' data-track="{item.track}"' if item.track is not None else ""
    marks += f' class="{item.part}"' if item.part else ""
    return f"<g{marks}>{''.join(map(_element, item.shapes))}</g>"


def _element(shape: Shape) -> str:
    match shape:
        case Polygon(points, fill, stroke, width):
            return f'<path d="{_path(points)}z"{_paint(fill, stroke, width)}/>'
        case Disc((x, y), radius, fill, stroke, width):
            return f'<circle cx="{_n(x)}" cy="{_n(y)}" r="{_n(radius)}"{_paint(fill, stroke, width)}/>'
        case Polyline(points, colour, width, round_ends, opacity):
            ends = ' stroke-linecap="round"' if round_ends else ""
            return f'<path d="{_path(points)}"{_paint(None, colour, width)}{ends}{_opacity(opacity)}/>'
        case TextLabel((x, y), text, size, colour, anchor, bold):
            # The baseline is placed by hand, since many converters ignore `dominant-baseline`.
            place = f'x="{_n(x)}" y="{_n(y + size * 0.35)}" text-anchor="{anchor}"'
            weight = ' font-weight="600"' if bold else ""
            return f'<text {place} font-size="{_n(size)}" fill="{colour}"{weight}>{escape(text)}</text>'
    return _tiles(shape)


def _tiles(tiles: Tiles) -> str:
    (left, top), size, columns, codes, palette, opacity, is_hexagonal = tiles
    if is_hexagonal:
        outlines = defaultdict[Colour, str](str)
        for points, fill in tiles.hexagons():
            outlines[fill] += f"{_path(points)}z"
        return "".join(f'<path fill="{fill}" d="{d}"{_opacity(opacity)}/>' for fill, d in outlines.items())
    rows = len(codes) // columns
    place = f'transform="translate({_n(left)} {_n(top)}) scale({size:g})"{_opacity(opacity)}'
    paths, runs = defaultdict[Colour, list[str]](list), 0
    for row in range(rows):
        for run in _RUN.finditer(codes[row * columns : (row + 1) * columns]):
            if colour := palette.get(run[1]):
                paths[colour].append(f"M{run.start()} {row}h{len(run[0])}v1H{run.start()}z")
                runs += 1
        if runs > _MOST_RUNS or size < 1:
            return f"<g {place}>{_bitmap(tiles)}</g>"
    elements = "".join(f'<path fill="{colour}" d="{"".join(parts)}"/>' for colour, parts in paths.items())
    return f'<g {place} shape-rendering="crispEdges">{elements}</g>'


def _bitmap(tiles: Tiles) -> str:
    file, scale = io.BytesIO(), 1 if tiles.size >= 3 else min(2, 2 * tiles.size)
    tile_image(tiles._replace(opacity=1), scale).save(file, "PNG")
    crisp = ' style="image-rendering:pixelated"' if tiles.size >= 3 else ""
    size = f'width="{tiles.columns}" height="{len(tiles.codes) // tiles.columns}" preserveAspectRatio="none"'
    return f'<image {size}{crisp} href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>'


def _path(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{_n(x)},{_n(y)}" for x, y in points)


def _paint(fill: Colour | None, stroke: Colour | None, width: float) -> str:
    return f' fill="{fill or "none"}"' + (f' stroke="{stroke}" stroke-width="{_n(width)}"' if stroke else "")


def _opacity(opacity: float) -> str:
    return f' opacity="{opacity}"' if opacity < 1 else ""


def _n(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")
