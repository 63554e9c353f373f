"""The examples in the manual."""

import re

import pytest
from helpers.manual import blocks
from helpers.support import ROOT


@pytest.mark.slow
def test_the_examples_print_what_the_manual_says(datasets, monkeypatch, capsys):
    pytest.importorskip("minigrid")
    monkeypatch.chdir(ROOT)
    capsys.readouterr()
    examples = "\n".join(blocks("gym.md", "python"))
    exec(examples, {})
    assert capsys.readouterr().out.split("\n")[:-1] == re.findall(r"print\(.*\)  # (.*)", examples)
