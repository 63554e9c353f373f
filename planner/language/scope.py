"""Names and what they stand for. Declarations may come in any order, so each is resolved on first use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from lark import Token

from planner.language.diagnostics import InputError, Source, Span, did_you_mean
from planner.language.domain import COMPASS, Domain, Piece
from planner.language.parser import Node, span_of
from planner.language.tree import Function, Given, Local, Meaning, Type, Variable
from planner.language.typing_rules import is_unfinished

M = TypeVar("M", bound=Meaning)

RESERVED = frozenset(
    {"all", "any", "first", "the", "where", "true", "false", "none", "not", "and", "or", "in", "this", "list"}
    | {"var", "if", "elif", "else", "let", "require", "move", "to", "cost", "lose"}
)
MAX_NAMES = 2000  # In scope at one place.
_MAX_CHAIN = 25
_FOREIGN = {
    "True": "write `true`",
    "False": "write `false`",
    "None": "write `none`",
    "null": "write `none`",
    "this": "`this` is the cell or thing that a field is being computed for; the agent's cell is `here`",
    **dict.fromkeys(
        ("up", "down", "left", "right"), "the directions are `north`, `east`, `south` and `west`"
    ),
    **dict.fromkeys(("agent", "player", "position"), "the agent's cell is `here`"),
    **{name: f"say whose, as in `this.{name}` or `x.{name}`" for name in ("row", "column", "index")},
    **dict.fromkeys(COMPASS, "diagonal directions need `directions 8`"),
    **dict.fromkeys(
        ("north", "south"), "hexagons lie in rows, so they have no neighbour straight up or down"
    ),
}


class Scope:
    """The global names, and the local ones of whatever is being checked."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.source: Source = domain.source
        self.locals: dict[str, Local | Variable] = {}
        self.placeholders: dict[str, Function] = {}  # For the functions whose bodies are being checked.
        self.attributes: dict[str, dict[str, Callable[[], Variable]]] = {}  # By the name of the thing.
        self.pieces: dict[str, Piece] = {}  # By the name of the thing.
        self.procedures: dict[str, Node] = {}  # They are named apart, as actions are.
        self._declared: dict[str, Span | None] = {}
        self._resolvers: dict[str, Callable[[], Meaning]] = {}
        self._chain: list[Token] = []
        self._ended: dict[str, Span] = {}  # Where each local name was last bound, for messages.
        self._hidden: set[str] = set()  # The local names that `apart` hides, for messages.

    def span(self, node: Node | Token) -> Span:
        return span_of(self.source, node)

    def error(self, title: str, node: Node | Token, label: str = "", hint: str = "") -> InputError:
        return InputError(title, self.span(node), label, hint)

    def built_in(self, name: str, meaning: Meaning, span: Span | None = None) -> None:
        """With a span, the name comes from checked rules, and a local one may hide it."""
        self._declared[name] = span
        self._resolvers[name] = lambda: meaning

    def redeclare(self, name: Token, resolve: Callable[[], M]) -> Callable[[], M]:
        """Gives a built-in name its definition. That may be done once."""
        if self._declared[name] is None:
            del self._declared[name]
        return self.declare(name, resolve)

    def declare(self, name: Token, resolve: Callable[[], M]) -> Callable[[], M]:
        self._refuse_taken(name)
        self._refuse_too_many(name)
        self._declared[str(name)] = self.span(name)
        meaning = self._resolvers[str(name)] = self.once(name, resolve)
        return meaning

    def once(self, name: Token, resolve: Callable[[], M]) -> Callable[[], M]:
        """Defers a declaration until it is needed, and notices one that needs itself."""
        resolved: list[M] = []

        def meaning() -> M:
            if not resolved:
                if self._is_recursion(name):
                    return cast(M, self.placeholders[name])
                self._refuse_cycle(name)
                self._chain.append(name)
                with self.apart():
                    resolved.append(resolve())
                self._chain.pop()
                if isinstance(resolved[0], Function) and is_unfinished(resolved[0]):
                    # It is part of another's recursion, and is checked again by itself.
                    return resolved.pop()
                if isinstance(resolved[0], Given | Variable):
                    self.domain.values.append(resolved[0])
            return resolved[0]

        return meaning

    def bind(self, name: Token, type: Type) -> Local:
        """Adds a local name, until the enclosing `nested` ends."""
        local = Local(str(name), type, self.span(name))
        self.add_local(name, local)
        return local

    def add_local(self, name: Token, meaning: Local | Variable) -> None:
        if name in self.locals or name in RESERVED or self._declared.get(name, False) is None:
            self._refuse_taken(name)
        self._refuse_too_many(name)
        self._ended[str(name)] = self.span(name)
        self.locals[str(name)] = meaning

    @contextmanager
    def nested(self, this: Local | None = None) -> Iterator[None]:
        outer, self.locals = self.locals, dict(self.locals)
        if this:
            self.locals["this"] = this
        yield
        self.locals = outer

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Hides all local names."""
        outer, hidden = self.locals, self._hidden
        self.locals, self._hidden = {}, hidden | outer.keys()
        yield
        self.locals, self._hidden = outer, hidden

    def find(self, name: str) -> Meaning | None:
        return self.locals.get(name) or self.find_global(name)

    def find_global(self, name: str) -> Meaning | None:
        return self._resolvers[name]() if name in self._resolvers else None

    def resolve(
        self, name: Token, hint: str = "declare it with `var`, `cell`, `place` or `param`"
    ) -> Meaning:
        meaning = self.find(name)
        if meaning is None:
            if name in self._ended:
                related = ((self._ended[name], "this one lasts only to the end of its block or quantifier"),)
                hint = f"to use it here too, write `let {name} = ...` in this block, or in one around both"
                if name in self._hidden:
                    hint = (
                        f"a function or a procedure cannot see its caller's names; make `{name}` a parameter"
                    )
                raise InputError(f"nothing is called `{name}` here", self.span(name), "", hint, related)
            hint = _FOREIGN.get(name) or did_you_mean(name, self.names(), hint)
            raise self.error(f"nothing is called `{name}`", name, hint=hint)
        return meaning

    def list_named(self, node: Node) -> Given | None:
        meaning = self.find(node.children[0]) if node.data == "name" else None
        return meaning if isinstance(meaning, Given) and meaning.is_list else None

    def names(self) -> list[str]:
        return [*self.locals, *self._declared]

    def _refuse_too_many(self, name: Token) -> None:
        if len(self._declared) + len(self.locals) >= MAX_NAMES:
            hint = "an indexed variable or a list holds many values under one name"
            raise self.error(f"the rules have more than {MAX_NAMES:,} names", name, hint=hint)

    def _refuse_taken(self, name: Token) -> None:
        earlier = self.locals[name].span if name in self.locals else self._declared.get(name)
        if earlier:
            related = ((earlier, "first declared here"),)
            hint = "give one of them another name"
            raise InputError(f"`{name}` is declared twice", self.span(name), hint=hint, related=related)
        if name in RESERVED or name in self._declared:
            given = name in ("start", "here", "rows", "columns")
            hint = "every world has it without declaring it" if given else "choose another name"
            raise self.error(f"`{name}` is a word of the language", name, hint=hint)

    def _is_recursion(self, name: Token) -> bool:
        """Whether a function is needed by its own body, through nothing but functions."""
        since = next((self._chain[n:] for n, link in enumerate(self._chain) if link is name), [])
        return bool(since) and all(link in self.placeholders for link in since)

    def _refuse_cycle(self, name: Token) -> None:
        for position, earlier in enumerate(self._chain):
            if earlier is name:
                cycle = " needs ".join(f"`{link}`" for link in [*self._chain[position:], name])
                hint = "a value cannot be defined by itself; only a `def` that is true or false can"
                raise self.error(f"`{name}` depends on itself", name, cycle, hint)
        if len(self._chain) > _MAX_CHAIN:
            title = f"more than {_MAX_CHAIN} declarations wait for each other here"
            raise self.error(title, name, hint="declare each name above the ones that use it")
