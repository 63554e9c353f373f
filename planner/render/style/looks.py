"""How one kind of thing looks, and what a line of a `style` block changes about that."""

from collections.abc import Mapping
from typing import NamedTuple

from PIL import ImageColor

from planner.language.diagnostics import InputError, did_you_mean, listed, printable
from planner.language.domain import Domain, Hint, Thing
from planner.render.style.colours import NAMED, Colour
from planner.render.style.outlines import SHAPES

LONGEST_SYMBOL = 3
_SORTS = ("circle", "square", "diamond", "hexagon", "triangle")


class Look(NamedTuple):
    """With a `shape`, the colour is that shape's. Without one, it fills the cell."""

    name: str
    colour: Colour | None = None
    shape: str | None = None
    symbol: str = ""  # For the terminal.
    label: str = ""  # Written on it in pictures.
    shade: Colour | None = None  # A wash through which the cell still shows.
    number: int = 0  # Of a thing that must be told from its like, counting from 1.
    degrees: float = 0
    hollow: bool = False
    faded: bool = False
    own_colour: bool = False  # Whether a hint chose it, so that a letter must not change it.


def restyled(look: Look, hint: Hint | None) -> Look:
    """A default look with what a hint says laid over it."""
    if hint is None:
        return look
    said = hint.text
    if "name" in said:
        look = look._replace(name=printable(said["name"]))
    if "colour" in said:
        look = look._replace(colour=_colour(hint, "colour"), own_colour=True)
    if "shade" in said:
        look = look._replace(shade=_colour(hint, "shade"))
    if "shape" in said:
        look = look._replace(shape=_shape(hint))
    if "symbol" in said:
        look = look._replace(symbol=_symbol(hint), label=_symbol(hint).strip())
    return look


def styled(domain: Domain, look: Look, kind: str, subject: str, character: str = "") -> Look:
    """The look of a place, thing, variable or part, after every hint about it or about its character.

    Where several characters draw a kind of thing, a hint about one is only for those drawn as `character`.
    """
    marks = domain.characters_of(subject)
    if kind != "place" and len(marks) > 1:
        marks = [character]
    for hint in domain.style:
        is_marked = hint.kind == "character" and kind in ("place", "thing") and hint.subject in marks
        if is_marked or (hint.kind, hint.subject) == (kind, subject):
            look = restyled(look, hint)
    return look


def by_attributes(look: Look, thing: Thing, values: Mapping[str, int]) -> Look:
    """A thing's look, given its fixed attributes. An enumeration of colours paints it, and another shapes it."""
    colour, sort = "", ""
    for name, attribute in thing.attributes.items():
        options = attribute.type.values if attribute.type.kind == "enum" and not attribute.changes else ()
        word = dict(enumerate(options)).get(values.get(name, -1), "")
        if word in NAMED and not colour:
            colour, look = word, look._replace(colour=NAMED[word])
        elif word and not sort:
            others = [option for option in options if option not in SHAPES]
            shape = word if word in SHAPES else _SORTS[others.index(word) % len(_SORTS)]
            sort, look = word, look._replace(shape=shape)
    return look._replace(name=words(f"{colour} {sort or look.name}".strip()))


def check_style(domain: Domain) -> None:
    """Refuses a bad hint, even one about something that this map lacks."""
    for hint in domain.style:
        restyled(Look(""), hint)


def words(name: str) -> str:
    return name.replace("_", " ")


def _colour(hint: Hint, setting: str) -> Colour:
    text = hint.text[setting]
    try:
        return "#" + bytes(ImageColor.getrgb(text)[:3]).hex()
    except ValueError:
        advice = did_you_mean(text, ImageColor.colormap, 'write a CSS name such as "teal", or "#rrggbb"')
        raise InputError(f'there is no colour called "{printable(text)}"', hint.span, hint=advice) from None


def _shape(hint: Hint) -> str:
    shape = hint.text["shape"]
    if shape not in SHAPES:
        advice = did_you_mean(shape, SHAPES, f"the shapes are {listed(SHAPES, 'and')}")
        raise InputError(f'there is no shape called "{printable(shape)}"', hint.span, hint=advice)
    return shape


def _symbol(hint: Hint) -> str:
    symbol = printable(hint.text["symbol"])
    if not 1 <= len(symbol) <= LONGEST_SYMBOL:
        title = f"a symbol is 1 to {LONGEST_SYMBOL} characters"
        raise InputError(title, hint.span, hint='for longer text in the legend, write `name "..."`')
    return symbol
