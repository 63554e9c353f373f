"""Makes one piece of the neighbouring cells that a grid draws with one character."""

from collections.abc import Iterator

from planner.maps.map import Item, Map

_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))


def join_pieces(map: Map) -> None:
    """The legend has made a thing of each cell. Each piece keeps its first."""
    for kind, items in map.things.items():
        piece = map.domain.things[kind].piece
        if piece and piece.joined:
            map.things[kind] = list(_joined(map, items))


def _joined(map: Map, items: list[Item]) -> Iterator[Item]:
    sides = map.domain.offsets if map.domain.is_hexagonal else _SIDES
    left = {item.attributes["at"]: item.character for item in items}
    for item in items:
        cells = [item.attributes["at"]] if left.pop(item.attributes["at"], None) else []
        for cell in cells:  # The list grows by the neighbours of each cell in it.
            for down, across in sides:
                other = cell + down * map.columns + across
                if 0 <= cell % map.columns + across < map.columns and left.get(other) == item.character:
                    cells.append(other)
                    del left[other]
        if cells:
            yield item._replace(cells=tuple(sorted(cells)))
