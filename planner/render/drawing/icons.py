"""The small drawings that the map and its legend share."""

from planner.render.scene import Disc, Polygon, Polyline, Shape, TextLabel, text_width
from planner.render.style import colours
from planner.render.style.colours import Colour, mix
from planner.render.style.looks import Look
from planner.render.style.outlines import OUTLINES, ROUND, TOO_THIN_FOR_TEXT, Point, placed

_SMALLEST_TEXT = 6.5
_TEXT_ROOM = {"triangle": (0.8, 0.22), "star": (0.8, 0.12), "house": (0.95, 0.25), "drop": (0.85, 0.3)}
_ARROWHEAD = ((0, -1), (0.85, 0.8), (0, 0.35), (-0.85, 0.8))
_NOSE = ((0, -1.6), (0.8, -0.55), (-0.8, -0.55))


def paints(look: Look) -> tuple[Colour | None, Colour, Colour]:
    """The colours of a shape's inside, its edge and its text."""
    colour = look.colour or colours.MUTED
    if look.faded:
        colour = mix(colour, colours.PAPER, 0.68)
    if look.hollow or look.shape == "ring":
        return colours.PAPER if look.hollow else None, colour, colour
    if look.faded:
        return colour, mix(colour, colours.INK, 0.12), colours.PAPER
    return colour, mix(colour, colours.INK, 0.35), colours.readable_on(colour)


def icon(look: Look, centre: Point, radius: float, rim: Colour | None = None) -> list[Shape]:
    shape, (fill, stroke, ink) = look.shape or "circle", paints(look)
    x, y = centre
    if look.hollow or shape == "ring":
        width = radius * 0.16
    else:
        stroke, width = rim or stroke, radius * (0.14 if rim else 0.08)
    if shape == "key" and look.label:  # Its bow grows to hold the letter.
        blade = Polygon(placed(OUTLINES[shape], (x + 0.1 * radius, y), radius), fill, stroke, width)
        return [blade, *icon(look._replace(shape="circle"), (x - 0.42 * radius, y), radius * 0.78)]
    shapes: list[Shape] = [
        Disc(centre, radius * ROUND[shape], fill, stroke, width)
        if shape in ROUND
        else Polygon(placed(OUTLINES[shape], centre, radius, look.degrees), fill, stroke, width)
    ]
    if shape == "key":
        shapes.append(Disc((x - 0.66 * radius, y), radius * 0.18, colours.PAPER))
    share, drop = _TEXT_ROOM.get(shape, (1, 0))
    # Where a thing's symbol and number do not both fit, its number tells more.
    for text in (look.label, str(look.number or "")) if shape not in TOO_THIN_FOR_TEXT else ():
        size = radius * share * min(1.2, 2.1 / max(1, len(text)) + 0.05)
        if text and size >= (_SMALLEST_TEXT * 1.5 if look.number and text == look.label else _SMALLEST_TEXT):
            return [*shapes, TextLabel((x, y + drop * radius), text, size, ink, bold=True)]
    return shapes


def nose(colour: Colour, radius: float) -> Shape:
    """Points north from a disc around the origin."""
    return Polygon(placed(_NOSE, (0, 0), radius), colour, colours.PAPER, radius * 0.1)


def arrowhead(centre: Point, radius: float, degrees: float, colour: Colour) -> Shape:
    return Polygon(placed(_ARROWHEAD, centre, radius, degrees), colour)


def badge(centre: Point, radius: float, text: str, colour: Colour) -> list[Shape]:
    """An event's number on a pill."""
    size = radius * 1.25
    spare = max(0, text_width(text, size) / 2 - radius * 0.72)
    ends = [(centre[0] - spare, centre[1]), (centre[0] + spare + 0.01, centre[1])]
    shapes: list[Shape] = [Polyline(ends, colours.PAPER, 2 * radius + 2), Polyline(ends, colour, 2 * radius)]
    if text:
        shapes.append(TextLabel(centre, text, size, colours.readable_on(colour), bold=True))
    return shapes
