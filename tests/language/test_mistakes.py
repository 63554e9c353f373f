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


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("action a\n    while true\n        continue", "under an `if`"),
        ("action a\n    while true\n        break if n == 0", "write the `if` first"),
        ("action a\n    for c: cell together where c.gem\n        n = 1", "last in a `for`"),
        ("action a\n    together for c: cell\n        n = 1", "last in a `for`"),
        ("action a\n    while n > 0 together\n        n = 1", "last in a `for`"),
        ("action a\n    togther\n        n = 1", "did you mean `together`?"),
        ("action a\n    n, m = m, n", "under `together`"),
        ("action a\n    n *= 2", "write it out"),
        ("action a\n    cost = 2", "with no `=`"),
        ("action a\n    var x, y: bool = false", "a line of its own"),
        ("action a\n    var x = 0.5", "`cost +=`"),
        ("action a\n    let x: 0..3 = 1", "has no type"),
        ("action a\n    n = if n == 0 then 1 else 2", "`A if CONDITION else B`"),
        ("action a\n    for d: [east, west]\n        n = 1", "round brackets"),
        ("action a\n    for g: ghost, d: direction\n        n = 1", "one range at a time"),
        ("var seen[0..3, 0..3]: bool", "one index"),
        ("var seen[0..3][0..3]: bool", "one index"),
        ("var path: list of cell", "a list never changes"),
        ("param t: list of list of int", "rows one after another"),
        ("let n = 2 ** rows", "no powers"),
        ("let n = 2 ^ rows", "no powers"),
        ("let n = rows | 1", "flags"),
        ("let n = rows & 1", "flags"),
        ("let n = 1 << rows", "flags"),
        ("action a\n    s[1], s[2] = s[2], s[1]", "`together`"),
        ("action a\n    return", "no `return`"),
        ("action a(d: (east, west))", "narrow it with a `require`"),
        ("action a(d: direction where d != east)", "narrow it with a `require`"),
        ("action a(d: direction)\n    move -d", "`opposite(...)`"),
        ("procedure p\n    n = 1\naction a\n    p", "start the line with `do`"),
        ("procedure p\n    move d\naction a(d: direction)\n    do p", "make `d` a parameter"),
        ("procedure p(d)\n    move d", "give each parameter a type"),
        ("def f(c: cell) -> bool = c.gem", "leave out the result's type"),
        ("def f(c: cell) = c.gem\n    or f(c + east)", "in brackets"),
        ("def f(c: cell) =\n    c.gem", "in brackets"),
        ("cell stripe = row % 2", "`this.row`"),
        ("goal all a, b: ghost: a == b", "one range at a time"),
        ("goal any(g: ghost where g.at == here)", "`any c: cell: CONDITION`"),
        ("goal count(c: cell: c.gem) == 2", "put `where`"),
        ("goal sum(c: cell: c.row) == 2", "put a comma"),
        ("goal ghost[0].at == here", "x.index == 0"),
        ("goal ghost(0).at == here", "x.index == 0"),
        ("goal here.ghost == none", "`any x: ghost: ...`"),
        ("goal any g: ghost: here == g", "`v.at`"),
    ],
)
def test_a_habit_from_elsewhere_is_shown_the_way(text, advice, tmp_path):
    declarations = (
        "domain cave\ncell gem: bool\nvar n, m: 0..9\nthing ghost(at: cell)\naction b\ngoal n == 1\n"
    )
    (tmp_path / "cave.rules").write_text(f"{declarations}{text}\n", "utf-8")
    with pytest.raises(InputError) as caught:
        load_domain(tmp_path / "cave.rules")
    assert advice in caught.value.diagnostic.hint
