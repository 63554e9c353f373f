"""Decides which parts of a transition's terms become parameters, and which are folded into tables."""

from planner.language.constructors import whole
from planner.language.tree import INT, NONE, Expr, Op
from planner.pddl.lowering.constructors import membership, one_of
from planner.pddl.lowering.transitions import Effect, Guard, Transition

LEAVES = (Op.READ, Op.LOCAL)
_NEVER_NEGATIVE = (Op.SQRT, Op.ABS, Op.DISTANCE, Op.CHEBYSHEV)


class Dependencies:
    """Whatever depends on one changing value is one table over that value. Where two meet, both are parameters."""

    def __init__(self, transition: Transition | None = None) -> None:
        self._roots: dict[Expr, Expr | None] = {}
        self.needed: set[Expr] = set()  # Parameters in any case, so no table looks through them.
        if transition:
            self.needed.update(transition.written_terms())
            for term in transition.terms():
                self.needed.update(a for part in term.walk() if self.root(part) == part for a in part.args)

    def root(self, term: Expr) -> Expr | None:
        """The one part that a term varies with: itself if there are several, and None if the map fixes it."""
        if term not in self._roots:
            roots = {root for arg in term.args if (root := self.root(arg))}
            self._roots[term] = term if term.op in LEAVES or len(roots) > 1 else next(iter(roots), None)
        return self._roots[term]

    def is_join(self, term: Expr) -> bool:
        return term.op not in LEAVES and self.root(term) == term

    def inputs(self, term: Expr) -> list[Expr]:
        """The parts that the table of a term is indexed by."""
        root = self.root(term)
        if root is None or term.op in LEAVES:
            return [root] if root else []
        varying = list(dict.fromkeys(arg for arg in term.args if self.root(arg)))
        if root == term:
            return varying
        nearest = set()
        for arg in varying:
            nearest.update([arg] if arg in self.needed or arg == root else self.inputs(arg))
        return list(nearest) if len(nearest) == 1 else [root]


def tidied(transition: Transition) -> Transition:
    """The same transition with the fewest guards and the smallest tables."""
    dependencies = Dependencies()

    def split(term: Expr) -> Expr:
        """Takes each distance between two moving cells through their coordinates."""
        inner = term.with_args(tuple(map(split, term.args))) if term.args else term
        is_gap = term.op in (Op.DISTANCE, Op.CHEBYSHEV) and dependencies.is_join(term)
        return _by_coordinates(inner) if is_gap else inner

    guards = [Guard(split(g.test), g.expected) for g in _merged_choices(transition.guards) if not _is_sure(g)]
    effects = tuple(Effect(e.variable, e.at and split(e.at), split(e.value)) for e in transition.effects)
    used = [g.test for g in guards if g.test.op is not Op.DEFINED] + [effect.value for effect in effects]
    # A table has no row where its term is undefined, so using a term is as good as testing that it has a value.
    computed = {part for term in used for part in term.walk()}
    kept = (g for g in guards if not (g.test.op is Op.DEFINED and g.expected and g.test.args[0] in computed))
    return transition._replace(guards=tuple(kept), effects=effects, cost=split(transition.cost))


def _is_sure(guard: Guard) -> bool:
    test = guard.test
    if guard.expected or test.op is not Op.LT:
        return False
    return test.args[0].op in _NEVER_NEGATIVE and test.args[1].op is Op.CONST and test.args[1].value <= 0


def _by_coordinates(gap: Expr) -> Expr:
    """A distance through tables over pairs of rows and pairs of columns, instead of pairs of cells."""
    rows, columns = ([whole(axis, cell) for cell in gap.args] for axis in (Op.ROW, Op.COLUMN))
    sides = whole(Op.ABS, whole(Op.SUB, *rows)), whole(Op.ABS, whole(Op.SUB, *columns))
    return Expr(Op.ADD if gap.op is Op.DISTANCE else Op.MAX, INT, sides, span=gap.span)


def _merged_choices(guards: tuple[Guard, ...]) -> list[Guard]:
    """All that the guards say about one enumeration's value, as one positive test in the place of the first."""
    allowed: dict[Expr, set[int]] = {}
    order: list[Guard | Expr] = []
    for guard in guards:
        choice = membership(guard.test)
        if not (choice and choice[0].type.values and choice[0].op in LEAVES):
            order.append(guard)
            continue
        subject, values = choice
        if subject not in allowed:
            allowed[subject] = set(range(NONE if subject.type.optional else 0, len(subject.type.values)))
            order.append(subject)
        allowed[subject] = {value for value in allowed[subject] if (value in values) == guard.expected}
    return [x if isinstance(x, Guard) else Guard(one_of(x, sorted(allowed[x])), True) for x in order]
