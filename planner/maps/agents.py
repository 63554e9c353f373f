"""Maps that list each simultaneous mover's start and goal, and the form of them that courses use."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, islice

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.legend import check_widths
from planner.maps.map import Grid, Item, Map
from planner.maps.numbers import NumberLines
from planner.maps.obstacles import lay_walls, walls_of
from planner.maps.size import check_size
from planner.maps.syntax import quoted
from planner.maps.text import numbered_lines
from planner.maps.values import cell_at
from planner.maps.words import WORD

_FORM = "the file has the rows and columns, the grid, the number of agents, and each one's start and goal"
_COMMENT = re.compile(r"(#(?![ \t#.@]*$)|//).*")
_ENDS = [f"the {axis} of the {end} of agent {{}}" for end in ("start", "goal") for axis in ("row", "column")]


def place_movers(map: Map, journeys: Iterable[tuple[Sequence[int], Span]]) -> Map:
    """A journey has a start's row and column, then a goal's. That is the fixed cell that the rules' goal names."""
    domain, movers, walls = map.domain, map.domain.simultaneous, walls_of(map)
    assert movers
    kind = movers.kind.name
    named = {part.ref for part in movers.goal.walk()}
    homes = [a.name for a in domain.things[kind].cell_attributes if not a.changes and a in named]
    if len(homes) != 1:
        hint = f"its goal would need to name one cell of each {kind}, as in `{kind}(home: cell)`"
        raise InputError(f"{domain.name} has no place for the goal of each {kind}", map.span, hint=hint)
    map.things[kind] = []
    for ends, span in journeys:
        map.things[kind].append(item := Item({}, span))
        for end, name, (row, column) in (
            ("start", movers.position.name, ends[:2]),
            ("goal", homes[0], ends[2:]),
        ):
            item.attributes[name] = cell_at(map, row, column, f"this {end}", span)
            if walls[item.attributes[name]]:
                raise InputError(f"the {end} {(row, column)} is on a wall", span)
    return map


def read_map(domain: Domain, source: Source, start: int) -> Map:
    """A size, rows of `.` and `@`, a count, and a line for each agent."""
    texts = ((number, _COMMENT.sub("", text)) for number, text in numbered_lines(source))
    below_titles = dropwhile(lambda line: not re.match(r'[\s,;"]*\d+([\s,;"]|$)', line[1]), texts)
    lines = NumberLines(source, below_titles)
    (rows, span), (columns, _) = lines.take(["the number of rows", "the number of columns"])
    check_size(rows, columns, span)
    drawn = {number: "".join(WORD.findall(text)) for number, text in islice(lines.lines, rows)}
    for number, cells in drawn.items():
        if strange := re.search("[^.@#]", cells):
            label = "expected a row of `.` and `@`"
            raise InputError(f"{quoted(strange[0])} is not a cell", Span(source, number), label, _FORM)
    check_widths(Grid([*drawn.values()], [*drawn], stride=0), source, columns, "the size says")
    ((count, counter),) = lines.take([f"the number of agents, after row {rows}"])
    counts = ((counter, f"the count is {count}"),)
    journeys = [lines.take(_ENDS, counts, agent) for agent in range(1, count + 1)]
    lines.finish("agents", counts)
    result = Map(domain, rows, columns, span)
    lay_walls(result, bytes(cell != "." for cells in drawn.values() for cell in cells))
    return place_movers(result, (([value for value, _ in ends], ends[0][1]) for ends in journeys))
