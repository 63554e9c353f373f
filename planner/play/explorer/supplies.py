"""What is worth fetching and what is worth saving, read off the rules."""

from collections.abc import Collection, Mapping

from planner.analysis.effects import may_lower, may_run, reads, sets, writes
from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.search.trees import FORBIDDEN, Surcharges

SPENDING = 1 << 16  # The surcharge for using something up. No walk costs as much.
_FORCED_PICK_UP = 6

Inventory = Mapping[Variable, int]


class Supplies:
    """The examples are from the treasure domain."""

    def __init__(self, domain: Domain) -> None:
        actions = [action for action in domain.actions if not action.games_only]
        bodies = [action.body for action in actions]
        self.scarce = scarce = domain.game.scarce
        changing = [variable for variable in domain.tables if variable.changes]
        self.pose = [v for v in domain.scalars if v is domain.here or v.type.kind == "direction"]
        self.carried = [v for v in changing if v not in self.pose and not v.is_field]
        flags = [v for v in self.carried if v.type.kind == "bool" and v not in scarce]
        # Once set, these stay set: the axe.
        self.tools = [flag for flag in flags if not may_run(bodies, may_lower([flag]))]
        # Only spending a resource clears these, so setting one is as good as spending it: being afloat.
        self._commitments = {
            flag: resource
            for flag in flags
            for resource in scarce
            if flag not in self.tools
            and not may_run(bodies, may_lower([flag]), without=may_lower([resource]))
        }
        # Holding these changes what a move does, so they are left lying until a plan needs them: stones.
        self._forced = [v for v in scarce if may_run(bodies, reads(v), without=writes(v))]
        self.wanted = [*self.tools, *(v for v in scarce if v not in self._forced)]
        # These give a resource outright, which is a waste if it is already held: felling a tree.
        self.refills = [action for action in actions if may_run([action.body], sets(scarce))]
        self.counted = [*self.tools, *(v for v in scarce if v.type.kind == "int")]

    def surcharges(self, spendable: Collection[Variable], waste: int) -> Surcharges:
        """Spending is dear, and forbidden unless it is of `spendable`."""
        falls = {variable: SPENDING if variable in spendable else FORBIDDEN for variable in self.scarce}
        rises = dict.fromkeys(self._forced, _FORCED_PICK_UP)
        rises |= {flag: falls[resource] for flag, resource in self._commitments.items()}
        return Surcharges(rises, falls, {action.name: waste for action in self.refills})
