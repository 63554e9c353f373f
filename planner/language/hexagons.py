"""What `directions 6` brings with it. In text, hexagons stand in every other column, and the rows are staggered."""

from planner.language.constructors import ZERO, first, for_all, values_of, whole
from planner.language.diagnostics import Span
from planner.language.domain import Domain, MapCheck
from planner.language.tree import CELL, INT, TRUE, Given, Local, Op, const, equals


def declare_gaps(domain: Domain, span: Span) -> None:
    """The spaces between the hexagons are off the map, and a map must leave them so."""
    if " " not in domain.legend:
        domain.outside.setdefault(" ", span)
    domain.formats += () if "ragged" in domain.formats else ("ragged",)
    cell = Local("c", CELL)
    corner = Given("the first hexagon", CELL.or_none(), span, role="let", default=(first(cell, TRUE),))
    domain.values.append(corner)
    in_step = equals(whole(Op.MOD, whole(Op.DISTANCE, cell.use(), corner.use()), const(2, INT)), ZERO)
    reason = "hexagons need a space between each two, and each row starts one column off the row above"
    domain.checks.insert(0, MapCheck(for_all(cell, values_of(CELL), in_step), reason, span))
