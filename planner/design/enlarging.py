"""A map with more rows below it, or more columns to its right."""

from collections.abc import Sequence

from planner.language.tree import NONE, Type
from planner.maps.map import Map, new_table


def enlarged(old: Map, rows: int, columns: int) -> Map:
    """A new cell has the lowest value that the map gives each field, which is most often bare ground."""
    domain = old.domain
    new = Map(domain, old.rows + rows, old.columns + columns, old.span)

    def moved(value: int, type: Type | None) -> int:
        is_cell = type and type.kind == "cell" and value != NONE
        return value + value // old.columns * columns if is_cell else value

    def padded(values: Sequence[int], filler: int) -> list[int]:
        cells = [filler] * (new.rows * new.columns)
        for cell, value in enumerate(values):
            cells[moved(cell, domain.here.type)] = value
        return cells

    new.present = old.present and bytes(padded(old.present, 1))
    for name, layer in old.layers.items():
        values = [moved(value, domain.fields[name].type) for value in layer]
        new.layers[name] = new_table(padded(values, min(values)))
    for name, patch in old.patches.items():
        variable = domain.variables.get(name) or domain.fields[name]
        new.patches[name] = {moved(at, variable.index): moved(v, variable.type) for at, v in patch.items()}
    for name, given in old.values.items():
        type = domain.declared(name).type
        new.values[name] = (
            moved(given, type) if isinstance(given, int) else tuple(moved(v, type) for v in given)
        )
    for kind, items in old.things.items():
        declared = domain.things[kind].all_attributes
        new.things[kind] = [
            item._replace(
                attributes={name: moved(v, declared[name].type) for name, v in item.attributes.items()},
                cells=tuple(moved(cell, domain.here.type) for cell in item.cells),
            )
            for item in items
        ]
    return new
