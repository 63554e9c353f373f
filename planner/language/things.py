"""Checks the declaration of a `thing`, a `piece` or a `token`."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from lark import Token

from planner.language.domain import Thing
from planner.language.parser import Node
from planner.language.pieces import new_piece
from planner.language.scope import Scope
from planner.language.tree import Type, Variable

# From a name, its index, its written type and value, and whether it changes.
MakeVariable: TypeAlias = Callable[[Token, Type, Node, Node | None, bool], Variable]


class ThingDeclaration:
    """Declares the attributes at once. Each is checked when it is first needed, or else by `finish`."""

    def __init__(self, scope: Scope, make: MakeVariable, word: Token, name: Token) -> None:
        self.scope, self.make, self.word = scope, make, word
        self.type = Type("thing", str(name))
        self.attributes = scope.attributes[str(name)] = {}
        self.declared: list[str] = []
        self.built_in: set[str] = set()
        if word != "thing":
            piece = scope.pieces[str(name)] = new_piece(self.type, word == "piece", scope.span(name))
            scope.domain.values += [piece.at, *piece.tables, piece.downs, piece.acrosses]
            for table in (piece.at, piece.letter, piece.size, piece.height, piece.width):
                self.attributes[table.name] = partial(lambda variable: variable, table)
            self.declared, self.built_in = ["at"], {*self.attributes, "cells"}

    def add(self, given: Node | None, *variables: Node) -> None:
        for attribute in given.children if given else ():
            name, written, value = attribute.children
            self._add(name, written, value, changes=False)
        for names, index, written, value in (node.children for node in variables):
            if index:
                hint = "the thing is its index"
                raise self.scope.error("a thing's variable cannot have an index", index, hint=hint)
            for name in names.children:
                self._add(name, written, value, changes=True)

    def _add(self, name: Token, written: Node, value: Node | None, changes: bool) -> None:
        def resolve() -> Variable:
            variable = self.make(name, self.type, written, value, changes)
            variable.required |= not changes and value is None and not variable.type.optional
            return variable

        if name in self.built_in:
            hint = "choose another name"
            raise self.scope.error(f"every {self.word} already has `{name}`", name, hint=hint)
        if name in self.attributes:
            raise self.scope.error(f"`{name}` is declared twice", name, hint="rename one of them")
        self.declared.append(str(name))
        self.attributes[str(name)] = self.scope.once(name, resolve)

    def finish(self) -> None:
        kind, attributes = self.type.name, {name: self.attributes[name]() for name in self.declared}
        self.scope.domain.things[kind] = Thing(self.type, attributes, self.scope.pieces.get(kind))
