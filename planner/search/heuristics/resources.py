"""What several builders need, such as the operators. Each of these jobs is done once in a run."""

from typing import TYPE_CHECKING

from planner.control.budget import SharedJob, Steps
from planner.grounding.goal import Goal
from planner.grounding.operators import Operator
from planner.grounding.task_analysis import TaskAnalysis
from planner.grounding.translation import Translation
from planner.invariants.board_symmetries import Permutation, propose_symmetries, verify_symmetries
from planner.invariants.landmarks import strengthened_goal
from planner.successors.macro_moves import MacroMoves, build_macro_moves

if TYPE_CHECKING:  # Only the second round of builders needs these.
    from planner.grounding._operator_table import OperatorTable
    from planner.invariants.mutexes import Mutexes


class SharedJobs:
    """For a relaxed task, `real` has the jobs of the task that is searched."""

    def __init__(
        self, translation: Translation, analysis: TaskAnalysis, real: "SharedJobs | None" = None
    ) -> None:
        self.translation, self.analysis, self.real = translation, analysis, real or self
        meter, waiters = analysis.meter, analysis.config.builders_per_job
        self.goal: SharedJob[Goal] = SharedJob(meter, waiters)
        self.macro_moves: SharedJob[MacroMoves | None] = SharedJob(meter, waiters)
        self.operators: SharedJob[list[Operator] | None] = SharedJob(meter, waiters)
        self.table: SharedJob[OperatorTable] = SharedJob(meter, waiters)
        self.mutexes: SharedJob[Mutexes] = SharedJob(meter, waiters)
        self.proposed_symmetries: SharedJob[list[Permutation]] = SharedJob(meter, waiters)
        self.symmetries: SharedJob[list[Permutation]] = SharedJob(meter, waiters)


class Resources:
    """One builder's way to the shared jobs. `yield from` a method to get its result. None means out of reach."""

    def __init__(self, jobs: SharedJobs) -> None:
        self._jobs, self.translation, self.analysis = jobs, jobs.translation, jobs.analysis

    @property
    def steps_change_forgotten(self) -> bool:
        """Whether most buckets of the task that is searched change a variable that this one has forgotten."""
        real = self._jobs.real.analysis
        forgotten = set(real.known).difference(self.analysis.known)
        return any(2 * real.writers(variable).size >= real.buckets.size for variable in forgotten)

    def goal(self) -> Steps[Goal]:
        """With its landmarks."""
        return self._jobs.goal.join(self, strengthened_goal(self.analysis))

    def macro_moves(self) -> Steps[MacroMoves | None]:
        """Those of the task that is searched."""
        real = self._jobs.real
        return real.macro_moves.join(self, build_macro_moves(real.analysis))

    def operators(self) -> Steps[list[Operator] | None]:
        return self._jobs.operators.join(self, self.analysis.all_operators())

    def table(self) -> Steps["OperatorTable | None"]:
        """The operators, for kernels."""
        operators = yield from self.operators()
        if operators is None:
            return None
        return (yield from self._jobs.table.join(self, self._tabulate(operators)))

    def mutexes(self) -> Steps["Mutexes | None"]:
        from planner.invariants.mutexes import find_mutexes

        goal, config = (yield from self.goal()), self.analysis.config
        if not goal.facts or not config.uses("mutexes") or sum(self.analysis.sizes) > config.most_mutex_facts:
            return None
        table = yield from self.table()
        if table is None:
            return None
        return (yield from self._jobs.mutexes.join(self, find_mutexes(self.analysis, table, goal)))

    def board_symmetries(self) -> Steps[list[Permutation]]:
        if not self.analysis.config.uses("board symmetry") or not self.analysis.may_have_operators:
            return []
        proposed = yield from self._jobs.proposed_symmetries.join(self, propose_symmetries(self.analysis))
        operators = (yield from self.operators()) if proposed else None
        if operators is None:
            return []
        return (
            yield from self._jobs.symmetries.join(self, verify_symmetries(self.analysis, proposed, operators))
        )

    def _tabulate(self, operators: list[Operator]) -> Steps["OperatorTable"]:
        from planner.grounding._operator_table import OperatorTable

        yield 30 * len(operators)
        return OperatorTable(operators, self.analysis.sizes, self.analysis.meter)
