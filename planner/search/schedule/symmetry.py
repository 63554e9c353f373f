"""Offers symmetry reduction: of states that differ by a swap of like objects or a turn of the board, one will do."""

from planner.control.budget import Steps
from planner.invariants._symmetries import SortedObjects, Symmetries
from planner.invariants.board_symmetries import find_board_symmetries
from planner.invariants.object_classes import find_object_classes
from planner.search.heuristics.builder import Builder
from planner.search.schedule._orbits import LeastImage, share_of_orbits
from planner.search.successors.single_moves import single_moves

_WORK_PER_STATE = 20


class SymmetryBuilder(Builder):
    topic = "symmetry"
    priority = 8
    _parts: tuple[str, ...] = ()

    def steps(self) -> Steps[None]:
        task = self.task
        if classes := (yield from find_object_classes(task, self.meter)):
            self.symmetries = SortedObjects(task.layout, classes, self.meter)
            names = "; ".join(task.names(v for variables in c for v in variables) for c in classes)
            self._parts += (f"interchangeable: {names}",)
        if (
            self.config.uses("board symmetry")
            and task.layout.words <= self.config.most_symmetry_words
            and sum(self.analysis.sizes) <= self.config.most_symmetry_facts
        ):
            yield from self._add_board({v for c in classes for variables in c for v in variables})

    def _add_board(self, sorted_variables: set[int]) -> Steps[None]:
        """Turning the board commutes with swapping objects, as long as it leaves their variables in place."""
        permutations = yield from find_board_symmetries(self.analysis, sorted_variables)
        if not permutations:
            return
        task, objects = self.task, self.symmetries or Symmetries()
        both = LeastImage(task.layout, permutations, objects, self.meter)
        moves = single_moves(task, self.meter)
        for states in (
            self.config.symmetry_probes
        ):  # From a lopsided start, a search may never meet a state's mirror image.
            yield _WORK_PER_STATE * states
            if share_of_orbits(moves, task.start, objects, both, states) <= self.config.worthwhile_symmetry:
                self.symmetries = both
                self._parts += (f"{len(permutations) + 1} rotations and reflections of the board",)
                return

    def __str__(self) -> str:
        return "; ".join(self._parts)
