"""The examples in the manual."""

import re

import pytest
from helpers.support import ROOT


@pytest.mark.slow
def test_the_examples_print_what_the_manual_says(datasets, monkeypatch, capsys):
    pytest.importorskip("minigrid")
    monkeypatch.chdir(ROOT)
    capsys.readouterr()
    manual = (ROOT / "docs" / "gym.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert capsys.readouterr().out.split("\n")[:-1] == re.findall(r"print\(.*\)  # (.*)", manual)
