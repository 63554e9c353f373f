"""The characters of the socket game, which are those of the rules' legend."""

from planner.language.diagnostics import InputError
from planner.language.domain import Domain, Glyph
from planner.language.tree import NONE, Op, Variable
from planner.play.game import NO_MOVE
from planner.play.observations import Appearance, visible_fields, window

_OFF_THE_MAP = ".?!"  # The first that the legend leaves free.


def appearance_of(domain: Domain, glyph: Glyph) -> Appearance:
    fields = tuple(glyph.fields.get(field.name, _unsaid(field)) for field in visible_fields(domain))
    things = sorted((kind, tuple(sorted(attributes.items()))) for kind, attributes in glyph.things.items())
    return Appearance(fields, tuple(sorted(set(glyph.places) - {"start"})), tuple(things))


def _unsaid(field: Variable) -> int:
    """A field's value where the legend does not give one."""
    if field.initial and field.initial.op is Op.CONST:
        return int(field.initial.ref)
    values = field.type.fixed_values()
    return NONE if field.type.optional else values.start if values and 0 not in values else 0


class Alphabet:
    """A byte for each way that a cell can look, and one for each move."""

    def __init__(self, domain: Domain) -> None:
        free = [character for character in _OFF_THE_MAP if character not in domain.legend]
        if domain.game.view is None or domain.game.view == 0:
            hint = "a socket game needs a `game` block with a line such as `view 2`"
            raise InputError(f"the rules of {domain.name} have no view to send", hint=hint)
        if not free or not all(len(word.encode()) == 1 for word in (*domain.legend, *domain.game_moves)):
            hint = (
                f"make each move and legend entry one ASCII character, and leave one of `{_OFF_THE_MAP}` free"
            )
            raise InputError(f"the rules of {domain.name} do not fit the socket game", hint=hint)
        self.positions = window(domain.game.view)
        self.appearances: dict[int, Appearance | None] = {ord(free[0]): None}
        for character, glyph in sorted(domain.legend.items(), key=lambda entry: "start" in entry[1].places):
            self.appearances[ord(character)] = appearance_of(domain, glyph)
        self.bytes = {sight: byte for byte, sight in reversed(self.appearances.items())}
        self._moves = {ord(label.swapcase()): label for label in domain.game_moves}
        self._moves |= {ord(label): label for label in domain.game_moves}

    def move(self, byte: int) -> str:
        return self._moves.get(byte, NO_MOVE)
