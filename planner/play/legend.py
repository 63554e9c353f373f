"""The characters in which a view is written, which are those of the rules' legend."""

from planner.language.domain import Domain, Glyph
from planner.language.tree import NONE, Op, Variable
from planner.maps.writing import characters_by
from planner.play.observations import Appearance, visible_fields

OFF_THE_MAP = ".?!"  # The first that the legend leaves free.


def appearance_of(domain: Domain, glyph: Glyph) -> Appearance:
    fields = tuple(glyph.fields.get(field.name, _default(field)) for field in visible_fields(domain))
    things = sorted((kind, tuple(sorted(attributes.items()))) for kind, attributes in glyph.things.items())
    return Appearance(fields, tuple(sorted(set(glyph.places) - {"start"})), tuple(things))


def _default(field: Variable) -> int:
    """A field's value where the legend does not give one."""
    if field.initial and field.initial.op is Op.CONST:
        return field.initial.value
    values = field.type.fixed_values()
    return NONE if field.type.optional else values.start if values and 0 not in values else 0


def appearances_by_character(domain: Domain) -> dict[str, Appearance | None]:
    """None is off the map. The start's characters come last, since they look like plain ground."""
    free = [character for character in OFF_THE_MAP if character not in domain.legend]
    entries = sorted(domain.legend.items(), key=lambda entry: "start" in entry[1].places)
    return dict.fromkeys(free[:1]) | {character: appearance_of(domain, glyph) for character, glyph in entries}


def characters_by_appearance(domain: Domain) -> dict[Appearance | None, str]:
    """The first character for each way that a cell can look."""
    return characters_by(appearances_by_character(domain))


def agent_character(domain: Domain) -> str:
    """The start's character. In a view that turns, the one that faces up."""
    heading = domain.game.heading
    for character, glyph in domain.legend.items():
        if "start" in glyph.places and not (heading and glyph.values.get(heading.name)):
            return character
    return "@"
