"""Checks the declarations that introduce names: types, places, things, fields, variables and functions."""

from collections.abc import Callable
from functools import partial

from lark import Token

from planner.language import movement, recursion
from planner.language.constructors import for_all, values_of
from planner.language.diagnostics import InputError
from planner.language.domain import MapCheck
from planner.language.expressions import Expressions
from planner.language.parser import Node, text_of
from planner.language.scope import RESERVED, M
from planner.language.things import ThingDeclaration
from planner.language.tree import (
    BOOL,
    CELL,
    Expr,
    Function,
    Given,
    IndexedLet,
    Local,
    Op,
    Type,
    Variable,
    const,
)
from planner.language.typing_rules import fits, plain, widest


class Symbols:
    """Declares every name first, so that `resolve_all` can meet them in any order."""

    def __init__(self, expressions: Expressions, tree: Node) -> None:
        self.expressions = expressions
        self.scope = expressions.scope
        self.domain = self.scope.domain
        self.scope.attributes["cell"] = {}
        self._stores: list[Callable[[], object]] = []
        targets = [assignment.children[0] for assignment in tree.find_data("assign")]
        self._assigned = {t.children[-1] for t in targets if t.data == "attribute_of"}
        self._assigned |= {t.children[0] for t in targets if t.data == "index"}
        # Types are told apart by name, so one written in place must not take another's.
        self._type_names = {"none", *self.scope.names()}
        self._type_names |= {n.children[0] for n in tree.children[1:] if n.data == "enumeration"}
        self._type_names |= {n.children[1] for n in tree.children[1:] if n.data == "thing"}
        for node in tree.children[1:]:
            self._declare_inline_enumerations(node)
            if node.data == "walls":
                self._add_walls(node)
            elif node.data == "procedure":
                self._add_procedure(node)
            elif declare := getattr(self, f"_declare_{node.data}", None):
                declare(*node.children)

    def resolve_all(self) -> None:
        for store in self._stores:
            store()

    def _declare(
        self, name: Token, resolve: Callable[[], M], into: dict[str, M] | None = None
    ) -> Callable[[], M]:
        meaning = self.scope.declare(name, resolve)
        self._stores.append(meaning if into is None else lambda: into.update({str(name): meaning()}))
        return meaning

    def _enumeration(self, name: str, values: list[Token]) -> Type:
        type = Type("enum", name, tuple(value.strip('"') for value in values))
        for position, (value, word) in enumerate(zip(values, type.values, strict=True)):
            if value.type == "NAME":
                self.scope.declare(value, partial(const, position, type))
            elif word not in RESERVED - {"none"} or word in type.values[:position]:
                hint = "quotes are for a reserved word other than `none`, which may be listed once"
                raise self.scope.error("this value cannot be in quotes", value, hint=hint)
        return type

    def _declare_inline_enumerations(self, declaration: Node) -> None:
        """An enumeration written in place is named after what it is the type of."""
        for node in declaration.iter_subtrees_topdown():
            for child in node.children:
                if getattr(child, "data", None) == "enum_type":
                    owner = next(node.scan_values(lambda value: isinstance(value, Token)))
                    name = str(owner)
                    while name in self._type_names:
                        name += "_"
                    self._type_names.add(name)
                    self.expressions.enumerations[child.children[0]] = self._enumeration(name, child.children)

    def _declare_enumeration(self, name: Token, *values: Token) -> None:
        type = self._enumeration(str(name), list(values))
        self._declare(name, lambda: type)

    def _declare_place(self, *places: Node) -> None:
        def resolve(name: Token, optional: bool, value: Node | None) -> Given:
            default = (self.expressions.check_static(value, CELL),) if value else None
            return Given(str(name), CELL.or_none(optional), self.scope.span(name), default=default)

        def resolve_start(value: Node) -> Given:
            start = self.domain.givens["start"]
            start.default = (self.expressions.check_static(value, CELL),)
            self.domain.values.remove(start)  # It comes back after what it needs.
            return start

        for name, optional, value in (place.children for place in places):
            if name == "start" and value and not optional:
                self._stores.append(self.scope.redeclare(name, partial(resolve_start, value)))
            else:
                self._declare(name, partial(resolve, name, bool(optional), value), self.domain.givens)

    def _declare_param(self, name: Token, type: Node | None, value: Node | None) -> None:
        self._declare(name, partial(self._given, "param", name, type, value), self.domain.givens)

    def _declare_constant(self, name: Token, type: Node | None, value: Node) -> None:
        self._declare(name, partial(self._given, "let", name, type, value), self.domain.givens)

    def _given(self, role: str, name: Token, written: Node | None, value: Node | None) -> Given:
        is_list = written.data == "list_type" if written else value is not None and value.data == "list"
        if value and is_list != (value.data == "list"):
            hint = "a list has the type `list of ...` and is written `[a, b, c]`"
            title = "the type and the value disagree on whether this is a list"
            raise self.scope.error(title, value, hint=hint)
        nodes = [] if value is None else value.children if is_list else [value]
        if written:
            type = self.expressions.type(written.children[0] if is_list else written)
        elif nodes:
            types = [self.expressions.check_static(node).type for node in nodes]
            type = self._inferred(widest(types), nodes[0])
        else:
            hint = f"write `param {name} = 10`"
            raise self.scope.error(f"`{name}` needs a type or a value", name, hint=hint)
        default = tuple(self.expressions.check_static(node, type) for node in nodes) or None
        return Given(str(name), type, self.scope.span(name), role=role, is_list=is_list, default=default)

    def _inferred(self, type: Type, node: Node) -> Type:
        if type.kind == "none":
            raise self.scope.error("`none` alone does not say what type this is", node, hint="write the type")
        return plain(type, type.optional)

    def _declare_cell(self, names: Node, type: Node | None, value: Node | None, reason: Token | None) -> None:
        for name in names.children:
            if name in ("row", "column"):
                raise self.scope.error(f"every cell already has a `{name}`", name, hint="choose another name")
            field = self._declare(name, partial(self._field, name, type, value, reason), self.domain.fields)
            self.scope.attributes["cell"][str(name)] = field

    def _field(self, name: Token, type: Node | None, value: Node | None, reason: Token | None) -> Variable:
        changes = name in self._assigned
        if type:
            field = self._variable(name, CELL, type, value, changes)
        elif value is None or changes:
            why = "a field that moves change" if value else "a field with no value"
            hint = f"write, for instance, `cell {name}: bool`"
            raise self.scope.error(f"{why} needs a type", name, hint=hint)
        else:
            with self.scope.nested(self.domain.this):
                initial = self.expressions.check(value)
            if read := next((part for part in initial.walk() if part.op is Op.READ), None):
                self.expressions.at_start(initial)
                hint = f"to follow the changes, write `def {name}(c: cell) = ...`; to keep the start value, add a type"
                title = f"`{name}` is worked out once, but moves change `{read.variable.name}`"
                raise InputError(title, read.span, hint=hint)
            field = Variable(str(name), self._inferred(initial.type, value), self.scope.span(name))
            field.index, field.initial, field.this, field.derived = CELL, initial, self.domain.this, True
        field.reason = text_of(reason) if reason else None
        return field

    def _variable(
        self, name: Token, index: Type | None, written: Node, value: Node | None, changes: bool
    ) -> Variable:
        type = self.expressions.type(written)
        if changes and type.numeric and not type.bounds:
            hint = f"give it a range of whole numbers, as in `{name}: 0..9`"
            raise self.scope.error(f"`{name}` changes, so its values must be limited", written, hint=hint)
        variable = Variable(str(name), type, self.scope.span(name), index=index, changes=changes)
        if value:
            variable.this = index and (self.domain.this if index == CELL else Local("this", plain(index)))
            with self.scope.nested(variable.this):
                variable.initial = self.expressions.check_static(value, type)
        else:
            variable.required = type.kind in ("cell", "thing") and not type.optional
        return variable

    def _declare_var(self, names: Node, index: Node | None, type: Node, value: Node | None) -> None:
        def resolve(name: Token) -> Variable:
            return self._variable(name, self._keys(index) if index else None, type, value, changes=True)

        for name in names.children:
            self._declare(name, partial(resolve, name), self.domain.variables)

    def _keys(self, index: Node) -> Type:
        keys = self.expressions.type(index)
        if keys.optional or keys.kind == "cell" or (keys.numeric and not keys.bounds):
            hint = (
                "index by a range, a thing, an enumeration or `direction`; for cells, declare a `cell` field"
            )
            raise self.scope.error("a variable cannot be indexed by this", index, hint=hint)
        return keys

    def _declare_table(self, name: Token, index: Node, written: Node | None, node: Node) -> None:
        def resolve() -> IndexedLet:
            keys, span = self._keys(index), self.scope.span(name)
            this = Local("this", plain(keys, optional=True))
            declared = self.expressions.type(written) if written else None
            with self.scope.nested(this):
                value = self.expressions.check_static(node, declared)
            type = declared or self._inferred(value.type, node)
            all_fit = for_all(this, values_of(keys), fits(value, type))
            reason = f"`{name}` has no value of its type for some index"
            self.domain.checks.append(MapCheck(all_fit, reason, span))
            cases = (fits(this.use(), keys), value, Expr(Op.UNDEFINED, type, span=span))
            body = Expr(Op.IF, plain(type, type.optional), cases, span=span)
            return IndexedLet(keys, Function(str(name), (this,), body))

        self._declare(name, resolve)

    def _add_walls(self, node: Node) -> None:
        if len(self.domain.direction.values) != 4:
            hint = "a wall stands east or south of a square cell; use `directions 4`"
            raise self.scope.error("walls between cells need four directions", node, hint=hint)

        def named(name: str) -> Token:
            line, column = node.meta.line, node.meta.column
            return Token("NAME", name, None, line, column, line, column + len("walls"))

        def field(name: Token) -> Variable:
            return Variable(
                str(name), BOOL, self.scope.span(name), index=CELL, changes=name in self._assigned
            )

        fields = self.scope.attributes["cell"]
        for name in map(named, ("wall_east", "wall_south")):
            fields[str(name)] = self._declare(name, partial(field, name), self.domain.fields)

        def resolve() -> Function:
            self.domain.walls = fields["wall_east"](), fields["wall_south"]()
            return movement.open_function(self.domain.direction, *self.domain.walls)

        self._declare(named("open"), resolve)

    def _declare_thing(self, word: Token, name: Token, given: Node | None, *variables: Node) -> None:
        thing = ThingDeclaration(self.scope, self._variable, word, name)
        self._declare(name, lambda: thing.type)
        thing.add(given, *variables)
        self._stores.append(thing.finish)

    def _add_procedure(self, node: Node) -> None:
        name = node.children[0]
        if name in self.scope.procedures:
            raise self.scope.error(f"`{name}` is declared twice", name, hint="rename one of them")
        self.scope.procedures[str(name)] = node

    def _declare_function(self, name: Token, parameters: Node, body: Node) -> None:
        def resolve() -> Function:
            declared = (parameter.children for parameter in parameters.children)
            types = [(parameter, self.expressions.type(type)) for parameter, type in declared]
            # An argument may be `none`, so that a function can ask whether a cell is on the map.
            bound = tuple(self.scope.bind(parameter, plain(type, optional=True)) for parameter, type in types)
            relation = Local(str(name), BOOL, self.scope.span(name))
            self.scope.placeholders[name] = recursion.placeholder(str(name), relation, bound)
            function = Function(str(name), bound, self.expressions.check(body))
            del self.scope.placeholders[name]
            return recursion.least_fixpoint(function, relation, [type for _, type in types])

        self._declare(name, resolve)
