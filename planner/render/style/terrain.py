"""What each kind of cell looks like."""

from collections import Counter
from itertools import cycle
from typing import NamedTuple

from planner.analysis.move_geometry import degrees_of
from planner.language.diagnostics import printable
from planner.model.family import PerFamily
from planner.model.problem import Problem
from planner.render.style import colours
from planner.render.style.colours import Colour, mix
from planner.render.style.kinds import OFF_MAP, CellKind, CellKinds
from planner.render.style.layers import CellLayer, glyph_values
from planner.render.style.looks import Look, check_style, restyled, styled, words
from planner.render.style.obstacles import obstacles
from planner.render.style.probing import Nature, nature_of
from planner.system.limits import interruptible

SHADE = 0.2
_HOTTEST = 0.62
_PALED = 0.3  # Of the colours that numbers stand for, so that a route shows on them.


class Tile(NamedTuple):
    fill: Colour
    tokens: tuple[Look, ...] = ()  # Shapes that stand on it.
    label: str = ""
    symbol: str = ""  # For the terminal. Empty for bare floor.
    looks: tuple[Look, ...] = ()  # For the legend.
    solid: bool = False

    @property
    def from_afar(self) -> Colour:
        """Its one colour, when it is too small for shapes."""
        return (self.tokens and self.tokens[-1].colour) or self.fill


_LATEST = PerFamily["Terrain"]()


class Terrain:
    """`kinds` gives a character for each cell of a state, and `terrain[character]` its `Tile`."""

    def __init__(self, problem: Problem) -> None:
        check_style(problem.domain)
        self.problem = problem
        self.kinds = CellKinds(problem)
        self.floor = styled(problem.domain, Look("floor", colours.FLOOR), "part", "background")
        self.floor_colour = self.floor.colour or colours.FLOOR
        self._solids, self._tokens = map(colours.palette, (colours.SOLIDS, colours.TOKENS))
        self._hazards = colours.palette(colours.HAZARDS, 0.4)
        self._tints = colours.palette(colours.TINTS, 0.65)
        self._shapes = cycle(("circle", "diamond", "hexagon", "triangle"))
        self._shape_of: dict[object, str] = {}
        self._colour_of: dict[str, Colour] = {}
        self._tiles = {OFF_MAP: Tile(colours.PAPER, symbol=" ", solid=True)}
        self._natures: list[Nature] = []
        self._looks: list[Look] = []
        text = self.kinds.of_map(problem.initial)
        counts = Counter(interruptible(text))
        self._obstacles = set() if problem.domain.has_agent else obstacles(problem.domain)
        for n, layer in enumerate(self.kinds.layers):
            codes = [code for code in counts if n in self.kinds.all[ord(code)].layers]
            self._natures.append(self._nature(layer, text, codes))
            self._looks.append(self._look(layer, self._natures[n], sum(counts[code] for code in codes)))
        # A gradient would be mistaken for the colours of other ground that can be walked on.
        present = {n for code in counts for n in self.kinds.all[ord(code)].layers}
        walkable = (self._looks[n] for n in present if self._natures[n] is Nature.OPEN)
        tinted = any(look.colour and not look.shape for look in walkable)
        self.hottest = 0 if tinted else _HOTTEST

    @classmethod
    def of(cls, problem: Problem) -> "Terrain":
        """The ground of a problem, kept for the next picture of it."""
        kept = _LATEST.get(problem.family)
        if kept is None or kept.problem is not problem:
            kept = _LATEST.put(problem.family, cls(problem))
        return kept

    def __getitem__(self, code: str) -> Tile:
        if code not in self._tiles:
            self._tiles[code] = self._tile(self.kinds.all[ord(code)])
        return self._tiles[code]

    def of_character(self, character: str) -> Tile:
        """What a character of the legend gives a cell, even if this map has no such cell."""
        values = glyph_values(self.problem, self.problem.domain.legend[character])
        holding = [
            n
            for n, layer in enumerate(self.kinds.layers)
            if (layer.hint and layer.hint.kind == "character" and layer.hint.subject == character)
            or (layer.value is not None and values.get(layer.fields[0]) == layer.value)
            or any(values.get(field) for field in layer.fields if field in self.kinds.letters.fields)
        ]
        return self._tile(self.kinds.kind_of(holding, values))

    def legend(self, codes: set[str]) -> list[Look]:
        """The looks that occur among some kinds, in the order of the rules."""
        looks: dict[int, Look] = {}
        for kind in sorted((self.kinds.all[ord(code)] for code in codes), key=lambda kind: kind.letters):
            for n, letter in zip(kind.layers, kind.letters, strict=True):
                looks.setdefault(n, self._lettered(n, letter))
        return [looks[n] for n in sorted(looks)]

    def number_name(self) -> str | None:
        """What the numbers in cells are, if every cell has one."""
        field, ends = self.kinds.number, self.kinds.range
        if not (field and ends):
            return None
        low, high = (f"{self.problem.plain(value, field.type):g}" for value in ends)
        return f"{words(field.name)}, {low} to {high}"

    def hidden_looks(self) -> list[Look]:
        """Those of the fields that a game hides."""
        hidden, pairs = set(self.problem.domain.game.hidden), zip(self.kinds.layers, self._looks, strict=True)
        looks = {layer.fields: look for layer, look in pairs if hidden.intersection(layer.fields)}
        return list(looks.values())

    def _nature(self, layer: CellLayer, text: str, codes: list[str]) -> Nature:
        if self.problem.domain.has_agent:
            return nature_of(self.problem, text, codes)
        field = layer.fields[0] if layer.fields else None
        if field is None or layer.is_zone or (field.type.kind == "bool" and layer.value == 0):
            return Nature.OPEN
        blocks = {(field, None), (field, layer.value)} & self._obstacles
        return Nature.SOLID if blocks else Nature.OPEN

    def _lettered(self, layer: int, letter: str) -> Look:
        """A layer's look on a cell where its field holds a letter."""
        look, hint = self._looks[layer], self.kinds.layers[layer].hint
        if not letter:
            return look
        if not (hint and "symbol" in hint.text):
            look = look._replace(symbol=letter, label=letter)
        if look.colour and not look.own_colour and (colour := self.kinds.letters.colour(letter[0])):
            look = look._replace(colour=colour if look.shape else mix(colour, colours.PAPER, 0.72))
        return look._replace(shape="circle", hollow=True) if look.shape == "ring" else look

    def _tile(self, kind: CellKind) -> Tile:
        looks = tuple(map(self._lettered, kind.layers, kind.letters))
        flat = [(n, look) for n, look in zip(kind.layers, looks, strict=True) if not look.shape]
        tokens = tuple(look for look in looks if look.shape)
        solid = any(self._natures[n] is Nature.SOLID for n, _ in flat)
        fills = [look.colour for _, look in flat if look.colour]
        fill = fills[-1] if fills else mix(self.floor_colour, colours.HEAT, kind.heat * self.hottest)
        for shade in (look.shade for look in looks if look.shade):
            fill = mix(fill, shade, SHADE)
        number = "" if solid else kind.number
        label = next((look.label for _, look in reversed(flat) if look.label), number)
        return Tile(fill, tokens, label, self._symbol(kind, looks, number), looks, solid)

    def _symbol(self, kind: CellKind, looks: tuple[Look, ...], number: str) -> str:
        layers = [self.kinds.layers[n] for n in kind.layers]
        ranked = sorted(zip(looks, layers, strict=True), key=lambda p: (not p[1].is_zone, bool(p[0].shape)))
        if not ranked:
            return number
        look, top = ranked[-1]
        if (top.hint and "symbol" in top.hint.text) or (look.label and any(kind.letters)):
            return look.symbol
        if number and not look.shape:
            return number if self.kinds.number in top.fields else look.symbol + number
        return (len(layers) > 1 and self._character(layers)) or look.symbol

    def _character(self, layers: list[CellLayer]) -> str:
        """The legend's character for a cell with just these values, if it has one."""
        said = {layer.fields[0]: layer.value for layer in layers if layer.value is not None}
        for character, glyph in self.problem.domain.legend.items():
            values = glyph_values(self.problem, glyph)
            marked = {
                f for f, v in values.items() if v != self.problem.default(f.type) and not f.type.numeric
            }
            fits = said and said.items() <= values.items() and marked <= said.keys()
            if fits and not (glyph.places or glyph.things):
                return printable(character).strip()
        return ""

    def _look(self, layer: CellLayer, nature: Nature, size: int) -> Look:
        hint = layer.hint
        said = hint.text if hint else {}
        character = str(hint.subject) if hint and hint.kind == "character" else self._character([layer])
        washed = layer.is_zone or ("shade" in said and not said.keys() & {"colour", "shape"})
        initial = layer.name[0] if layer.fields else "="
        symbol = printable(character) or (":" if washed else "#" if nature is Nature.SOLID else initial)
        look = Look(layer.name, symbol=symbol)
        if washed:
            look = look._replace(shade=colours.DANGER if self.problem.domain.has_agent else colours.GOAL)
        elif "shape" in said and "colour" not in said:
            look = look._replace(colour=self._token_colour(layer))
        elif "colour" not in said:
            look = self._default(look, layer, nature, size)
        look = restyled(look, hint)
        is_letter = character.isalnum() and character.lower() != "o"  # An `o` depicts something round.
        lettered = look.shape and is_letter and not look.label and look.shape != "arrow"
        return look._replace(label=character) if lettered else look

    def _default(self, look: Look, layer: CellLayer, nature: Nature, size: int) -> Look:
        """Terrain fills its cells, darkly if it blocks. What is rare and can change is a shape."""
        field, named = layer.fields[0] if layer.fields else None, colours.NAMED.get(_value_word(layer))
        if field and field.type.kind == "direction" and layer.value is not None and layer.value >= 0:
            degrees = degrees_of(field.type, layer.value)
            return look._replace(colour=colours.MUTED, shape="arrow", degrees=degrees)
        if field and field.type.numeric and layer.value is not None:
            rank = layer.value - self.problem.extent(field.type).start
            return look._replace(colour=mix(colours.distinct(rank), colours.PAPER, _PALED))
        cells = self.problem.rows * self.problem.columns
        if field in self.kinds.letters.fields:
            shape = "ring" if nature is Nature.OPEN else "square"
            return look._replace(colour=colours.MUTED, shape=shape if 3 * size <= cells else None)
        rare = size <= max(6, cells // 16)
        if nature is Nature.PUSHED and field and not field.changes and not rare:
            nature = Nature.OPEN
        loose = field and (field.type.optional or (field.changes and (rare or field.type.kind == "bool")))
        if nature is Nature.PUSHED or (loose and size):
            if field not in self._shape_of and nature is Nature.OPEN:
                self._shape_of[field] = next(self._shapes)
            shape = self._shape_of[field] if nature is Nature.OPEN else "square"
            # Crumbs to be swept up must not hide the route.
            crumbs = nature is Nature.OPEN and self.problem.domain.has_agent and 2 * size > cells > 9
            return look._replace(colour=self._token_colour(layer), shape="dot" if crumbs else shape)
        if nature is not Nature.OPEN:
            palette = self._solids if nature is Nature.SOLID else self._hazards
            return look._replace(colour=named or next(palette))
        return look._replace(colour=mix(named, colours.PAPER, 0.55) if named else next(self._tints))

    def _token_colour(self, layer: CellLayer) -> Colour:
        """Fields that hold the same value match, as a key does its door."""
        key = _value_word(layer) or layer.name
        if key not in self._colour_of:
            self._colour_of[key] = colours.NAMED.get(_value_word(layer)) or next(self._tokens)
        return self._colour_of[key]


def _value_word(layer: CellLayer) -> str:
    """The enumeration's value that a layer stands for, if any."""
    values = layer.fields[0].type.values if layer.fields else ()
    return values[layer.value] if values and layer.value is not None and layer.value >= 0 else ""
