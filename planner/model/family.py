"""What problems on the same ground share."""

from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Family:
    """Problems with the same moves on the same ground, which differ at most in where they start and end.

    `size` is how many problems are expected, so that the effort spent up front, and with it the plans, do not
    depend on the order of solving.
    """

    def __init__(self) -> None:
        self.size = 1
        self._kept: dict[PerFamily[Any], Any] = {}

    def __getstate__(self) -> dict[str, object]:
        return {"size": self.size, "_kept": {}}

    def forget(self) -> None:
        """Drops all that was worked out for the family, so that the next solve starts from nothing."""
        self._kept.clear()


class PerFamily(Generic[T]):
    """One value for each family, which only the module that holds this object can reach.

    It works like a weak dictionary, but the family stores the value. Most values refer to a problem, and so to
    its family, and would keep a weak key alive for ever.
    """

    def get(self, family: Family) -> T | None:
        return family._kept.get(self)

    def put(self, family: Family, value: T) -> T:
        family._kept[self] = value
        return value

    def take(self, family: Family) -> T | None:
        """Removes the value, so that no other thread uses it meanwhile."""
        value: T | None = family._kept.pop(self, None)
        return value
