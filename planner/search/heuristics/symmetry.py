"""Offers symmetry reduction: of the states that differ only by a swap of like objects, one is enough."""

from planner.search.budget import Steps
from planner.search.heuristics.builder import Builder
from planner.search.translate._symmetries import SortedObjects
from planner.search.translate.symmetries import find_object_classes


class SymmetryBuilder(Builder):
    topic = "symmetry"
    priority = 8
    _text = ""

    def steps(self) -> Steps[None]:
        if classes := (yield from find_object_classes(self.task, self.meter)):
            self.symmetries = SortedObjects(self.task.layout, classes, self.meter)
            self._text = "; ".join(self.task.names(v for variables in c for v in variables) for c in classes)

    def __str__(self) -> str:
        return f"interchangeable: {self._text}"
