"""Lets the levels of a batch share tables. Outside a batch nothing is kept, so a plan never depends on history."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
_store: ContextVar[dict[Hashable, Any] | None] = ContextVar("shared tables", default=None)


@contextmanager
def sharing_tables(store: dict[Hashable, Any]) -> Iterator[None]:
    """Runs that use one store must not run at the same time."""
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


def shared(key: Hashable, make: Callable[[], T]) -> tuple[T, bool]:
    """What is kept under a key, and whether an earlier level made it. Only the last key is kept, for its size."""
    store = _store.get()
    if store is None:
        return make(), False
    is_reused = key in store
    if not is_reused:
        store.clear()
        store[key] = make()
    return store[key], is_reused


def has_tables() -> bool:
    """Whether an earlier level has left any."""
    return bool(_store.get())
