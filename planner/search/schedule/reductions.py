"""Builders that leave the search fewer states, with no heuristic: macro moves, symmetries and dominance."""

from planner.control.budget import Steps
from planner.invariants._symmetries import ImageTable, LeastImage, SortedObjects, Symmetries
from planner.invariants.board_symmetries import fits_image_table
from planner.invariants.object_classes import find_object_classes
from planner.search.heuristics.builder import Builder
from planner.search.schedule._orbits import share_of_orbits
from planner.successors.single_moves import single_moves

_WORK_PER_STATE = 20


class MacroMoveBuilder(Builder):
    """With few junctions, most states would differ only in how far a mover has come between two of them.

    With several movers, they would also differ in the order of steps that have nothing to do with each other.
    """

    topic = "macro moves"
    is_reduction = True

    def steps(self) -> Steps[None]:
        macro_moves = yield from self.resources.macro_moves()
        if macro_moves and (macro_moves.is_sparse or len(macro_moves.movers) > 1):
            self.macro_moves = macro_moves


class SymmetryBuilder(Builder):
    """Of states that differ by a swap of like things or by a turn of the board, one will do."""

    topic = "symmetry"
    is_reduction = True

    def steps(self) -> Steps[None]:
        task = self.task
        if classes := (yield from find_object_classes(self.resources.translation, self.meter)):
            self.symmetries = SortedObjects(task.layout, classes, self.meter)
            names = "; ".join(task.names(v for variables in c for v in variables) for c in classes)
            self.description = f"interchangeable: {names}"
        if fits_image_table(self.analysis):
            yield from self._add_board({v for c in classes for variables in c for v in variables})

    def _add_board(self, sorted_variables: set[int]) -> Steps[None]:
        """Turning the board commutes with swapping things, as long as it leaves their variables in place."""
        found = yield from self.resources.board_symmetries()
        permutations = [p for p in found if all(p.variables[v] == v for v in sorted_variables)]
        if not permutations:
            return
        task, objects = self.task, self.symmetries or Symmetries()
        both = LeastImage(ImageTable(task.layout, permutations, self.meter), objects, self.meter)
        moves = single_moves(task, self.meter)
        # From a lopsided start, a search may never meet a state's mirror image.
        for states in self.config.symmetry_probes:
            yield _WORK_PER_STATE * states
            if share_of_orbits(moves, task.start, objects, both, states) <= self.config.worthwhile_symmetry:
                board = f"{len(permutations) + 1} rotations and reflections of the board"
                self.description = f"{self.description}; {board}" if self.symmetries else board
                self.symmetries = both
                return


class DominanceBuilder(Builder):
    """A state with less fuel than one that is otherwise the same, and that cost no more, is needless."""

    topic = "dominance"
    is_reduction = True

    def steps(self) -> Steps[None]:
        if not any(array.kind == "int" and array.index_kind is None for array in self.task.arrays):
            return
        from planner.invariants.dominance import find_resources

        yield 0
        self.dominance = list(find_resources(self.resources.translation))
        self.description = "; ".join(
            f"{'more' if sign > 0 else 'less'} of {self.task.names([variable])} is never worse"
            for variable, sign in self.dominance
        )
