"""Gives the map's letters their colours. Both cases of a letter share one, so a key matches its door."""

from collections.abc import Iterator
from itertools import chain, count

from planner.language.domain import Domain
from planner.language.tree import NONE, Given, Variable
from planner.model.problem import Problem
from planner.render.style.colours import DISTINCT, DISTINCT_NAMES, Colour, distinct


class Letters:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        domain = problem.domain
        # For each field that the legend sets with `= letter`, the letter of each value.
        self.fields = {
            field: letters for field in domain.fields.values() if (letters := _letters_of(domain, field))
        }
        marks = [letter for letters in self.fields.values() for letter in letters.values()]
        for kind in domain.things:
            drawn = domain.characters_of(kind)
            marks += drawn if len(drawn) > 1 else []
        self._ranks = {mark: rank for rank, mark in enumerate(sorted({mark.lower() for mark in marks}))}
        for name, given in domain.givens.items():
            if name in DISTINCT_NAMES and given.type.kind == "thing" and not given.is_list:
                self._trade(given, DISTINCT_NAMES.index(name))

    def _trade(self, given: Given, rank: int) -> None:
        """Gives a colour to the letter of the thing that a value names. The letter that had it gets the other's."""
        number = self.problem.given(given)
        mark = "" if number == NONE else self.problem.map.things[given.type.name][number].character.lower()
        if mark in self._ranks:
            traded = {rank: self._ranks[mark], self._ranks[mark]: rank}
            self._ranks = {letter: traded.get(old, old) for letter, old in self._ranks.items()}

    def colour(self, character: str) -> Colour | None:
        """It is the same on every map, but for a trade. A character that stands for a whole kind of thing has none."""
        rank = self._ranks.get(character.lower())
        return None if rank is None else distinct(rank)

    def spare_colours(self) -> Iterator[Colour]:
        """Any number of different colours, first those that no letter on this map has."""
        problem = self.problem
        used = {item.character for items in problem.map.things.values() for item in items}
        for field, letters in self.fields.items():
            used |= {letters.get(value, "") for value in set(problem.table(field))}
        taken = {self._ranks.get(character.lower()) for character in used}
        if problem.domain.has_agent:
            taken.add(1)  # It is too like the agent's blue.
        ranks = sorted(range(len(DISTINCT)), key=lambda rank: rank in taken)
        return map(distinct, chain(ranks, count(len(DISTINCT))))


def _letters_of(domain: Domain, field: Variable) -> dict[int, str]:
    legend = domain.legend.items()
    letters = {glyph.fields[field.name]: mark for mark, glyph in legend if glyph.fields.get(field.name)}
    in_order = all(
        mark.isalpha() and (value > 26 or ord(mark.lower()[0]) - 96 == value)
        for value, mark in letters.items()
    )
    return letters if field.type.kind == "int" and len(letters) > 1 and in_order else {}
