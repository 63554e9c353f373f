"""A class's name says which class is meant, in a traceback, a search or a conversation."""

import re
from collections import Counter

from helpers.support import ROOT


def test_no_two_public_classes_share_a_name():
    sources = (path for path in (ROOT / "planner").rglob("*") if path.suffix in (".py", ".pyx"))
    text = "".join(path.read_text("utf-8") for path in sources)
    names = Counter(re.findall(r"^(?:cdef )?class ([A-Z]\w*)", text, re.MULTILINE))
    assert "Problem" in names
    assert [name for name, count in names.items() if count > 1] == []
