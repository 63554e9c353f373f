"""The tables that one worker keeps from row to row."""

import gc
from collections.abc import Callable, Hashable
from typing import Any

from planner.batch.work import Outcome
from planner.search.sharing import sharing_tables


class KeptTables(dict[Hashable, Any]):
    """A store for `sharing_tables` that never costs a row its answer."""

    _is_used = False  # By the row in hand.

    def __getitem__(self, key: Hashable) -> Any:
        self._is_used = True
        return super().__getitem__(key)

    def serve(self, solve_row: Callable[[], Outcome]) -> Outcome:
        """A row that runs out of memory beside tables that it has no use for starts again without them."""
        self._is_used = False
        with sharing_tables(self):
            outcome = solve_row()
        if outcome.get("limit") == "memory" and self:
            self.release()
            if not self._is_used:
                return self.serve(solve_row)
        return outcome

    def release(self) -> None:
        self.clear()
        gc.collect()  # The searches that used them may linger in reference cycles.
