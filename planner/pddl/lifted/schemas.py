"""Turns one transition into one STRIPS action."""

from collections.abc import Collection, Iterator

from planner.language.tree import BOOL, NONE, Expr, Op, negated
from planner.pddl.lifted.names import Names
from planner.pddl.lifted.parameters import LEAVES, Dependencies
from planner.pddl.lifted.vocabulary import TableKind, Vocabulary, tested_for_none
from planner.pddl.lowering.constructors import is_none, less, membership, one_of
from planner.pddl.lowering.terms import opaque
from planner.pddl.lowering.transitions import Effect, Transition
from planner.pddl.strips import EQUALS, Arguments, Literal, Schema, is_parameter


class SchemaBuilder:
    """Each value that a transition reads or computes is a parameter, tied by one precondition.

    `with_none` holds the PDDL types that may have an object for `none`.
    """

    def __init__(self, transition: Transition, vocabulary: Vocabulary, with_none: Collection[str]) -> None:
        self._transition = transition
        self._vocabulary = vocabulary
        self._with_none = with_none
        self._dependencies = Dependencies(transition)
        self._present = {tested_for_none(test) for test, expected in transition.guards if not expected}
        self._stored_in = {effect.value: effect.variable for effect in reversed(transition.effects)}
        self._names = Names()
        self._arguments: dict[Expr, str] = {}
        self._parameters: dict[str, str] = {}
        self._preconditions: list[Literal] = []
        self._equal: list[tuple[str, str]] = []

    def build(self, name: str, comment: tuple[str, ...], scaled: bool) -> tuple[Schema, Arguments] | None:
        """The action, and what stands for the transition's parameters. None if the guards contradict each other."""
        transition = self._transition
        choices = [self._argument(parameter.use()) for parameter in transition.parameters]
        for guard in transition.guards:
            self._require(*guard)
        changes = [list(self._change(effect)) for effect in transition.effects]
        cost = self._cost(scaled)
        same = _unified(self._equal, list(self._parameters))
        if same is None:
            return None
        conditions = dict.fromkeys(literal.renamed(same) for literal in self._preconditions)
        if any(c.predicate == EQUALS and c.args[0] == c.args[1] for c in conditions):
            return None
        changes = [[literal.renamed(same) for literal in change] for change in changes]
        # Adding a fact that is required would hide from Fast Downward that a variable has one value at a time.
        written = [literal for change in changes if change[-1] not in conditions for literal in change]
        schema = Schema(
            name,
            tuple(parameter for parameter in self._parameters.items() if parameter[0] not in same),
            tuple(c for c in conditions if c.predicate != EQUALS or any(map(is_parameter, c.args))),
            tuple(written or [self._vocabulary.idle()]),
            cost if isinstance(cost, int) else cost.renamed(same),
            comment,
        )
        return schema, tuple(same.get(choice, choice) for choice in choices)

    def _require(self, test: Expr, expected: bool) -> None:
        dependencies, subject = self._dependencies, tested_for_none(test)
        if test.op is Op.READ and test.ref in self._vocabulary.flags:
            self._preconditions.append(self._fact(test)._replace(positive=expected))
        elif test.op in LEAVES:
            self._equal.append((self._argument(test), self._vocabulary.constant(expected, BOOL)))
        elif subject and not expected and self._is_computed_parameter(subject):
            self._argument(subject)  # Its table leaves `none` out.
        elif test.op is Op.EQ and (dependencies.is_join(test) or (expected and self._pins(test))):
            if expected and not self._present.isdisjoint(test.args):
                self._present.update(test.args)
            left, right = map(self._argument, test.args)
            if expected:
                self._equal.append((left, right))
            else:
                self._preconditions.append(Literal(EQUALS, (left, right), positive=False))
        else:
            # A table for each outcome: grounders ignore negative conditions when they work out what is reachable.
            is_unary = test.op is Op.DEFINED or (membership(test) and test.args[0] not in dependencies.needed)
            inputs = dependencies.inputs(test.args[0] if is_unary else test)
            self._preconditions.append(self._row(TableKind.TEST, test if expected else negated(test), inputs))

    def _is_computed_parameter(self, term: Expr) -> bool:
        is_needed = term in self._dependencies.needed or self._dependencies.is_join(term)
        return is_needed and term.op not in LEAVES

    def _pins(self, test: Expr) -> bool:
        """Whether an equality gives a parameter a constant value."""
        left, right = test.args
        return right.op is Op.CONST and (left.op in LEAVES or left in self._dependencies.needed)

    def _change(self, effect: Effect) -> Iterator[Literal]:
        old = effect.variable.read(effect.at)
        if effect.variable in self._vocabulary.flags:
            yield self._fact(old)._replace(positive=bool(effect.value.ref))
        else:
            yield self._fact(old, self._argument(old))._replace(positive=False)
            yield self._fact(old, self._argument(effect.value))

    def _cost(self, scaled: bool) -> int | Literal:
        """The scale depends on the map, so where there is one, even a constant cost is a function."""
        cost = self._transition.cost
        if cost.op is Op.CONST and cost.value >= 0 and not (scaled and cost.value):
            return cost.value
        # A function must have a value for all arguments. Over several, that could be every pair of cells.
        inputs = self._dependencies.inputs(cost)
        kind = TableKind.INSTALMENT if self._transition.is_instalment else TableKind.COST
        return self._row(kind, cost, inputs if len(inputs) < 2 else [cost])

    def _argument(self, term: Expr) -> str:
        """The constant or parameter that stands for a term's value."""
        if term.op is Op.CONST:
            return self._vocabulary.constant(term.value, term.type)
        if term in self._arguments:
            return self._arguments[term]
        if term.op is Op.LOCAL:
            parameter = self._parameter(term, term.local.name)
            self._restrict(term)
            return parameter
        if term.op is Op.READ:
            tie, wish = self._fact(term), term.variable.name.removeprefix("held-")
        else:
            kind = TableKind.PRESENT if term in self._present and term.type.optional else TableKind.VALUE
            tie = self._row(kind, term, self._dependencies.inputs(term))
            wish = tie.predicate.removesuffix("-or-none")
            if variable := self._stored_in.get(term):
                wish = "to" if variable.name == "here" else f"new-{variable.name.removeprefix('held-')}"
        parameter = self._parameter(term, wish)
        self._preconditions.append(tie._replace(args=(*tie.args, parameter)))
        return parameter

    def _restrict(self, choice: Expr) -> None:
        """Keeps a freely chosen parameter from the objects of its PDDL type that the rules do not offer."""
        type = choice.type
        if type.optional:
            self._vocabulary.constant(NONE, type)  # It must be an object, even if nothing else names it.
        if type.kind == "int" and (values := type.fixed_values()) is not None:
            test = one_of(choice, list(values))
        elif type.bounds:
            low, high = map(opaque, type.bounds)
            test = Expr(Op.AND, BOOL, (negated(less(choice, low)), negated(less(high, choice))))
        elif not type.optional and self._vocabulary.objects.sort(type) in self._with_none:
            test = negated(is_none(choice))
        else:
            return
        self._preconditions.append(self._row(TableKind.TEST, test, [choice]))

    def _parameter(self, term: Expr, wish: str) -> str:
        parameter = self._arguments[term] = f"?{self._names.claim(wish)}"
        self._parameters[parameter] = self._vocabulary.objects.sort(term.type)
        return parameter

    def _fact(self, read: Expr, *value: str) -> Literal:
        return Literal(self._vocabulary.fluents[read.variable], (*map(self._argument, read.args), *value))

    def _row(self, kind: TableKind, term: Expr, inputs: list[Expr]) -> Literal:
        args = tuple(map(self._argument, inputs))
        return Literal(self._vocabulary.table(kind, term, inputs), args)


def _unified(pairs: list[tuple[str, str]], parameters: list[str]) -> dict[str, str] | None:
    """What to write for each parameter that equals a constant or an earlier one. None if that cannot be."""
    same: dict[str, str] = {}
    for pair in pairs:
        sides = (same.get(arg, arg) for arg in pair)
        kept, dropped = sorted(sides, key=lambda arg: parameters.index(arg) if is_parameter(arg) else -1)
        if kept != dropped:
            if not is_parameter(dropped):
                return None
            same = {old: kept if new == dropped else new for old, new in same.items()} | {dropped: kept}
    return same
