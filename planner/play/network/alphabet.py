"""The bytes of the socket game."""

from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.play.game import NO_MOVE
from planner.play.legend import OFF_THE_MAP, appearances_by_character, characters_by_appearance
from planner.play.observations import window


class ByteAlphabet:
    """A byte for each way that a cell can look, and one for each move."""

    def __init__(self, domain: Domain) -> None:
        if not domain.game.view:
            hint = "a socket game needs a `game` block with a line such as `view 2`"
            raise InputError(f"the rules of {domain.name} have no view to send", hint=hint)
        appearances = appearances_by_character(domain)
        words = (*domain.legend, *domain.game_moves)
        if None not in appearances.values() or any(len(word.encode()) != 1 for word in words):
            hint = (
                f"make each move and legend entry one ASCII character, and leave one of `{OFF_THE_MAP}` free"
            )
            raise InputError(f"the rules of {domain.name} do not fit the socket game", hint=hint)
        self.positions = window(domain.game.view)
        self.appearances = {ord(character): appearance for character, appearance in appearances.items()}
        self.bytes = {appearance: ord(c) for appearance, c in characters_by_appearance(domain).items()}
        self._moves = {ord(label.swapcase()): label for label in domain.game_moves}
        self._moves |= {ord(label): label for label in domain.game_moves}

    def move(self, byte: int) -> str:
        return self._moves.get(byte, NO_MOVE)
