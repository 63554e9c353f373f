"""Each file in mistakes/ is a rules file, a line of dashes, and the message that it gets.

PLANNER_UPDATE_SNAPSHOTS=1 writes the messages anew. Read what changed before committing it.
"""

import os
from pathlib import Path

import pytest

from planner.language.diagnostics import InputError
from planner.loading import load, load_domain

DASHES = "-" * 40 + "\n"
SNAPSHOTS = sorted((Path(__file__).parent / "mistakes").glob("*.txt"))


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.stem)
def test_the_message_says_where_and_what_to_do(snapshot, tmp_path, monkeypatch):
    source, message = snapshot.read_text("utf-8").split(DASHES)
    monkeypatch.chdir(tmp_path)
    Path("cave.rules").write_text(source, "utf-8")
    with pytest.raises(InputError) as caught:
        (load if "\nmap\n" in source else load_domain)("cave.rules")
    if os.environ.get("PLANNER_UPDATE_SNAPSHOTS"):
        message = f"{caught.value}\n"
        snapshot.write_text(source + DASHES + message, "utf-8")
    assert f"{caught.value}\n" == message
    assert caught.value.line and caught.value.diagnostic.hint
