"""Import-linter's contracts, with the imports of Cython modules, which it does not read, added to its graph."""

import re
from pathlib import Path
from typing import Any

from grimp import ImportGraph
from importlinter import ContractCheck
from importlinter.contracts.acyclic_siblings import AcyclicSiblingsContract
from importlinter.contracts.layers import LayersContract

_IMPORT = re.compile(r"\s*from (planner[\w.]*) c?import (\w*)")


class Layers(LayersContract):
    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        return super().check(_with_cython(graph), verbose, **kwargs)


class Acyclic(AcyclicSiblingsContract):
    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        return super().check(_with_cython(graph), verbose, **kwargs)


def _with_cython(graph: ImportGraph) -> ImportGraph:
    paths = [path for path in Path("planner").rglob("*") if path.suffix in (".py", ".pyx", ".pxd")]
    compiled = {_module(path) for path in paths if path.suffix != ".py"}
    for module in compiled:
        graph.add_module(module)
    for path in paths:
        importer = _module(path)
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if match := _IMPORT.match(line):
                submodule = ".".join(match.groups())
                imported = submodule if submodule in graph.modules else match[1]
                if compiled & {importer, imported} and importer != imported:
                    graph.add_import(
                        importer=importer, imported=imported, line_number=number, line_contents=line
                    )
    return graph


def _module(path: Path) -> str:
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")
