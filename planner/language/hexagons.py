"""What `directions 6` brings with it. In text, hexagons stand in every other column, and the rows are staggered."""

from planner.language.diagnostics import Span
from planner.language.domain import Domain, MapCheck
from planner.language.tree import BOOL, CELL, INT, TRUE, Expr, Given, Local, Op, const, equals


def declare_gaps(domain: Domain, span: Span) -> None:
    """The spaces between the hexagons are off the map, and a map must leave them so."""
    if " " not in domain.legend:
        domain.outside.setdefault(" ", span)
    domain.formats += () if "ragged" in domain.formats else ("ragged",)
    cell, cells = Local("c", CELL), Expr(Op.EVERY, CELL)
    found = Expr(Op.FIRST, CELL.or_none(), (cells, TRUE, TRUE), cell)
    first = Given("the first hexagon", found.type, span, role="let", default=(found,))
    domain.values.append(first)
    apart = Expr(Op.DISTANCE, INT, (cell.use(), first.use()))
    in_step = equals(Expr(Op.MOD, INT, (apart, const(2, INT))), const(0, INT))
    reason = "hexagons need a space between each two, and each row starts one column off the row above"
    domain.checks.insert(0, MapCheck(Expr(Op.ALL, BOOL, (cells, TRUE, in_step), cell), reason, span))
