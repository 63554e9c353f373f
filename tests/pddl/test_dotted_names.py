"""A name such as `planner.pddl.export`, wherever the manual shows it, works after a plain `import planner`."""

import re
import subprocess
import sys

import pytest
from helpers.support import ROOT


@pytest.mark.slow
def test_every_dotted_name_in_the_manual_needs_only_the_plain_import():
    pytest.importorskip("gymnasium")
    text = "".join(page.read_text("utf-8") for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")))
    names = set(re.findall(r"(?<!from )(?<!-m )(?<![\w/.-])planner(?:\.\w+)+", text))
    assert "planner.pddl.export" in names
    # One name may import another's package, so the packages are forgotten before each.
    forget = "for name in [n for n in vars(planner) if f'planner.{n}' in sys.modules]: delattr(planner, name)"
    code = "import sys, planner\n" + "".join(f"{forget}\n{name}\n" for name in sorted(names))
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
