"""Paints a scene with Pillow, as a PNG or an animated GIF. It is painted large and shrunk, for smooth edges.

Rasterising our SVG with a library would take about three times as long for each frame of a game, and would draw no
text on a machine with no fonts.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile

from PIL import Image, ImageDraw, ImageFont

from planner.render.scene import Disc, Polygon, Polyline, Scene, Shape, TextLabel, Tiles
from planner.render.style import colours
from planner.render.style.colours import Colour, channels
from planner.render.style.outlines import Point
from planner.system.limits import expect_allocation

# Pillow's own font has few letters and no bold, so it is the last resort.
_FONTS = {
    False: ("LiberationSans-Regular.ttf", "Arial.ttf", "arial.ttf", "DejaVuSans.ttf"),
    True: ("LiberationSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf", "DejaVuSans-Bold.ttf"),
}
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_SMOOTHING = 2
_BYTES_PER_TILE = 12  # As measured: its code, and the RGBA copies that resizing makes.
_PLAYING_TIME, _FASTEST, _SLOWEST, _PAUSE = 12_000, 60, 260, 2000  # In milliseconds.


def to_image(scene: Scene, scale: int = 1) -> Image.Image:
    """The still picture, with `scale` pixels to each of the scene's."""
    canvas = _Canvas(scene, scale * _SMOOTHING)
    canvas.paint(scene.shapes())
    return canvas.image.reduce(_SMOOTHING)


def to_png(scene: Scene) -> bytes:
    file = io.BytesIO()
    to_image(scene, 2 if scene.height < 1000 else 1).save(file, "PNG")
    return file.getvalue()


def to_gif(scene: Scene, steps: Sequence[int]) -> bytes:
    # One palette for all frames keeps colours from flickering, and lets each frame hold only what changed.
    sheet = Image.new("RGB", (scene.width, scene.height * 3))
    for n, sample in enumerate(_frames(scene, [steps[0], steps[len(steps) // 2], steps[-1]])):
        sheet.paste(sample, (0, n * scene.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    frames = (_indexed(frame, palette) for frame in _frames(scene, steps))
    each = min(_SLOWEST, max(_FASTEST, _PLAYING_TIME // len(steps)))
    durations = [_PAUSE // 2, *[each] * (len(steps) - 2), _PAUSE] if len(steps) > 1 else _PAUSE
    file = io.BytesIO()
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0, optimize=False
    )
    return file.getvalue()


def tile_image(tiles: Tiles, scale: float) -> Image.Image:
    """Cells as RGBA, each `scale` pixels wide."""
    codes, size = tiles.codes, (tiles.columns, len(tiles.codes) // tiles.columns)
    paints = {code: bytes(_rgba(colour, tiles.opacity)) for code, colour in tiles.palette.items()}
    expect_allocation(_BYTES_PER_TILE * len(codes))
    try:
        image = Image.frombytes("P", size, codes.encode("latin-1"))
        image.putpalette(b"".join(paints.get(chr(n), bytes(4)) for n in range(256)), "RGBA")
    except UnicodeEncodeError:  # More kinds than a palette holds.
        table = {ord(code): paints.get(code, bytes(4)).decode("latin-1") for code in set(codes)}
        image = Image.frombytes("RGBA", size, codes.translate(table).encode("latin-1"))
    wanted = max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
    resampling = Image.Resampling.BOX if scale < 1 else Image.Resampling.NEAREST
    return image.convert("RGBA").resize(wanted, resampling)


def _rgba(colour: Colour, opacity: float) -> tuple[int, ...]:
    return *channels(colour), round(255 * opacity)


def _indexed(frame: Image.Image, palette: Image.Image) -> Image.Image:
    indexed = frame.quantize(palette=palette, dither=Image.Dither.NONE)
    # Averaging has greyed the paper a little, which would show on a white slide.
    entries, paper = indexed.getpalette() or [], 3 * indexed.crop((0, 0, 1, 1)).tobytes()[0]
    entries[paper : paper + 3] = channels(colours.PAPER)
    indexed.putpalette(entries)
    return indexed


def _frames(scene: Scene, steps: Iterable[int]) -> Iterator[Image.Image]:
    fixed = list(takewhile(lambda item: item.constant, scene.items))
    changing = scene._replace(items=scene.items[len(fixed) :])
    canvas = _Canvas(scene, _SMOOTHING)
    canvas.paint(shape for item in fixed for shape in item.shapes)
    backdrop = canvas.image.copy()
    for step in steps:
        canvas.image.paste(backdrop)
        canvas.paint(changing.shapes(step))
        yield canvas.image.reduce(_SMOOTHING)


class _Canvas:
    def __init__(self, scene: Scene, scale: int) -> None:
        self.scale = scale
        self.image = Image.new("RGB", (scene.width * scale, scene.height * scale), colours.PAPER)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def paint(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Polygon(points, fill, stroke, width):
                    if fill:
                        self.pen.polygon(self._scaled(points), fill)
                    if stroke:
                        self._line(Polyline([*points, *points[:2]], stroke, width, round_ends=False))
                case Disc(centre, radius, fill, stroke, width):
                    self._disc(centre, radius + width / 2, fill, stroke, width)
                case Polyline():
                    self._line(shape)
                case TextLabel((x, y), text, size, colour, anchor, bold):
                    (at,), font = self._scaled([(x, y + size * 0.35)]), _font(round(size * self.scale), bold)
                    self.pen.text(at, text, colour, font, _ANCHORS[anchor])
                case Tiles():
                    self._tiles(shape)

    def _line(self, line: Polyline) -> None:
        paint = _rgba(line.colour, line.opacity)
        self.pen.line(self._scaled(line.points), paint, max(1, round(line.width * self.scale)))
        if line.width * self.scale > 2:
            for joint in line.points if line.round_ends else line.points[1:-1]:
                self._disc(joint, line.width / 2, line.colour)

    def _disc(
        self,
        centre: Point,
        radius: float,
        fill: Colour | None,
        stroke: Colour | None = None,
        width: float = 0,
    ) -> None:
        ((x, y),), reach = self._scaled([centre]), max(0, radius * self.scale - 0.5)
        corners = [round(edge) for edge in (x - reach, y - reach, x + reach, y + reach)]
        self.pen.ellipse(corners, fill, stroke, max(1, round(width * self.scale)) if stroke else 0)

    def _tiles(self, tiles: Tiles) -> None:
        left, top = (round(edge * self.scale) for edge in tiles.corner)
        if tiles.is_hexagonal:
            for points, fill in tiles.hexagons():
                self.pen.polygon(self._scaled(points), _rgba(fill, tiles.opacity))
        elif len(tiles.codes) > 1:
            image = tile_image(tiles, tiles.size * self.scale)
            self.image.paste(image, (left, top), image)
        elif colour := tiles.palette.get(tiles.codes):
            reach = max(0, round(tiles.size * self.scale) - 1)
            self.pen.rectangle((left, top, left + reach, top + reach), _rgba(colour, tiles.opacity))

    def _scaled(self, points: Iterable[Point]) -> list[Point]:
        """Pillow counts from the middle of a pixel, and cuts fractions off."""
        return [(round(x * self.scale - 0.5), round(y * self.scale - 0.5)) for x, y in points]


@lru_cache(maxsize=128)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS[bold]:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
