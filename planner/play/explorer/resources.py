"""What is worth fetching and what is worth saving, read off the rules."""

from collections.abc import Collection, Iterable

from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.play.explorer.effects import may_lower, may_run, reads, sets, writes
from planner.search.scout import FORBIDDEN, Tolls

SPENDING = 1 << 16  # The toll for using something up. No walk costs as much.
_BURDEN = 6  # The toll for picking up something that may later be spent whether the agent likes it or not.
_PRIZE_WORTH, _COUNTED_WORTH, _FLAG_WORTH = 4, 2, 1


class Resources:
    def __init__(self, domain: Domain) -> None:
        bodies = [action.body for action in domain.actions if not action.games_only]
        self.scarce = scarce = domain.game.scarce
        flags = [
            v for v in domain.tables if v.changes and v.type.kind == "bool" and v.name not in domain.fields
        ]
        # Once set, a prize stays set: a tool that lasts.
        self.prizes = [
            flag for flag in flags if flag not in scarce and not may_run(bodies, may_lower([flag]))
        ]
        # Setting a pledge is as good as spending, since only spending clears it.
        self._pledges = [
            flag
            for flag in flags
            if flag not in (*scarce, *self.prizes)
            and not may_run(bodies, may_lower([flag]), without=may_lower(scarce))
        ]
        # Holding a burden changes what a move does, so it is left lying until a plan needs it.
        self._burdens = [v for v in scarce if may_run(bodies, reads(v), without=writes(v))]
        self.wanted = [*self.prizes, *(v for v in scarce if v not in self._burdens)]
        self._givers = frozenset(n for n, m in domain.moves.items() if may_run([m.action.body], sets(scarce)))

    def tolls(self, spendable: Collection[Variable], waste: int) -> Tolls:
        """Spending is dear, and forbidden unless it is of `spendable`."""
        falls = {variable: SPENDING if variable in spendable else FORBIDDEN for variable in self.scarce}
        rises = dict.fromkeys(self._burdens, _BURDEN)
        rises |= dict.fromkeys(self._pledges, SPENDING if spendable else FORBIDDEN)
        return self.no_tolls()._replace(rises=rises, falls=falls, waste=waste)

    def no_tolls(self) -> Tolls:
        counters = [variable for variable in self.scarce if variable.type.kind == "int"]
        return Tolls(
            {}, {}, tallied=frozenset([*counters, *self.prizes]), givers=self._givers, waste=0, dear=SPENDING
        )

    def worth(self, load: Iterable[tuple[Variable, int]]) -> int:
        return sum(self._price(variable) * amount for variable, amount in load)

    def _price(self, variable: Variable) -> int:
        if variable in self.scarce:
            return _COUNTED_WORTH if variable.type.kind == "int" else _FLAG_WORTH
        return _PRIZE_WORTH if variable in self.prizes else 0
