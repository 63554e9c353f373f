"""A `.pyi` file tells mypy the truth about its compiled module."""

import ast
import re
from importlib import import_module

import pytest
from helpers.support import ROOT

STUBS = sorted((ROOT / "planner").rglob("*.pyi"))


def parameters(function):
    """Their names, and whether each has a default."""
    arguments = function.args
    required = len(arguments.args) - len(arguments.defaults)
    positional = [(argument.arg, position >= required) for position, argument in enumerate(arguments.args)]
    keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return positional + [(argument.arg, default is not None) for argument, default in keywords]


def compiled_parameters(source, owner, name):
    """From the Cython source, since a compiled function has no signature. None if it is inherited or no `def`."""
    if owner:
        source = source.partition(f"class {owner}(")[2] or source.partition(f"class {owner}:")[2]
        source = source.partition("\ncdef class ")[0]
    indent = "    " if owner else ""
    for spelling in ("__init__", "__cinit__") if name == "__init__" else (name,):
        if text := source.partition(f"\n{indent}def {spelling}(")[2].partition("):")[0]:
            text = re.sub(r"\[.*?\]", "", text)  # A memory view's type has commas.
            parts = [part.partition("=") for part in text.split(",") if part.strip() not in ("", "*")]
            return [(left.split()[-1], bool(equals)) for left, equals, _ in parts]
    return None


@pytest.mark.parametrize("stub", STUBS, ids=lambda path: path.stem)
def test_a_stub_names_only_what_its_module_has(stub):
    module = import_module(".".join(stub.relative_to(ROOT).with_suffix("").parts))
    source = stub.with_suffix(".pyx").read_text(encoding="utf-8")
    for node in ast.parse(stub.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.FunctionDef):
            assert compiled_parameters(source, None, node.name) == parameters(node)
        elif isinstance(node, ast.ClassDef):
            kind = getattr(module, node.name)
            assert {ast.unparse(base) for base in node.bases} <= {base.__name__ for base in kind.__mro__}
            for member in node.body:
                if isinstance(member, ast.AnnAssign):
                    assert hasattr(kind, member.target.id), (node.name, member.target.id)
                elif isinstance(member, ast.FunctionDef):
                    assert hasattr(kind, member.name), (node.name, member.name)
                    own = compiled_parameters(source, node.name, member.name)
                    assert own in (None, parameters(member)), (node.name, member.name)
