import pytest
from lark import Lark

from planner.language.grammars import grammar_text


@pytest.mark.parametrize("name", ["map", "movingai"])
def test_no_map_grammar_has_a_conflict(name):
    assert Lark(grammar_text(name), parser="lalr", strict=True).rules
