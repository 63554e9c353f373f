"""The levels of a file of grids or tables, and the domain that they belong to."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.entry import Entry
from planner.loading.overrides import Overrides
from planner.loading.recognition import as_guess, by_legend
from planner.maps.boards import Board
from planner.maps.formats import Format
from planner.maps.grids import boards_in, read_board
from planner.maps.map import Map
from planner.maps.size import check_paragraphs

_BOARDS_TRIED = 20  # A collection is recognised even if its first levels are broken.


def grid_entries(source: Source, format: Format, domain: Domain | None, overrides: Overrides) -> list[Entry]:
    found = cache(partial(boards_in, source, format, overrides.wall_text))

    def readable(rules: Domain) -> Iterator[Map]:
        with suppress(InputError):
            alphabet, boards = found(rules)
            for board in boards[:_BOARDS_TRIED]:
                with suppress(InputError):
                    if (map := read_board(alphabet, source, board)).grid:  # A table suits many rules.
                        yield map

    @cache
    def is_doubtful() -> bool:
        return domain is None and not any(readable(alphabet.domain))

    def read(board: Board) -> Map:
        try:
            return read_board(alphabet, source, board)
        except InputError as error:
            raise (as_guess(error, alphabet, board.texts) if is_doubtful() else error) from None

    if not format.declared:  # XML and INI hold more than cells.
        check_paragraphs(source)
    alphabet, boards = found(domain or by_legend(source, overrides, readable))
    # Counting the levels of a file that may belong to other rules would only mislead.
    if 1 < len(boards) <= _BOARDS_TRIED and is_doubtful():
        read(boards[0])
    return [
        Entry(alphabet.domain, partial(read, board), ("\n".join(board.texts),), board.title)
        for board in boards
    ]
