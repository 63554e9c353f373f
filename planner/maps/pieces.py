"""Makes one piece of the neighbouring cells that a grid draws with one character."""

from collections.abc import Container, Iterator
from typing import TypeAlias

from planner.maps.map import Item, Map

Offsets: TypeAlias = tuple[tuple[int, int], ...]
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))


def join_pieces(map: Map) -> None:
    """The legend has made a thing of each cell. Each piece keeps its first."""
    sides = map.domain.offsets if map.domain.is_hexagonal else _SIDES
    for kind, items in map.things.items():
        piece = map.domain.things[kind].piece
        if piece and piece.joined:
            map.things[kind] = list(_joined(items, map.columns, sides))


def _joined(items: list[Item], columns: int, sides: Offsets) -> Iterator[Item]:
    left: dict[str, set[int]] = {}
    for item in items:
        left.setdefault(item.character, set()).add(item.attributes["at"])
    for item in items:
        if item.attributes["at"] in left[item.character]:
            cells = connected(item.attributes["at"], left[item.character], columns, sides)
            left[item.character] -= cells
            yield item._replace(cells=tuple(sorted(cells)))


def connected(first: int, cells: Container[int], columns: int, sides: Offsets = _SIDES) -> set[int]:
    """Those of the cells that a chain of shared sides joins to the first."""
    found, pending = {first}, [first]
    while pending:
        cell = pending.pop()
        for down, across in sides:
            other = cell + down * columns + across
            if 0 <= cell % columns + across < columns and other in cells and other not in found:
                found.add(other)
                pending.append(other)
    return found
