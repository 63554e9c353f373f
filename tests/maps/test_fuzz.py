"""Any mutation of a file gives problems or a diagnostic that points into the file.

Set PLANNER_FUZZ to a number of examples for a longer run.
"""

import os

import pytest
from helpers.map_samples import DOMAINS, WORKSHOP, example
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.language.diagnostics import InputError
from planner.loading import bundled_domains, open_levels
from planner.maps.text import clean_source

SAMPLES = {
    path.relative_to(DOMAINS).as_posix(): ("", example(path))
    for path in sorted(DOMAINS.glob("*/*"))
    if path.suffix in (".txt", ".xml", ".map", ".scen")
}
SAMPLES["workshop"] = (
    WORKSHOP,
    'map\ntitle "t"\nsize 2, 3\ngrid\n  #@c\n  1sX\nlayer paint\n  red none blue\n  none none green\nheld = 1\n'
    "crate at = (1, 0), weight = 2\ndepth[0, 1] = 9\nhas[red] = true\nspeed = 0.25\nroute = [(0, 1), (1, 2)]\n",
)
SAMPLES["sokoban/coded.sok"] = (
    "",
    ":: a set\n\nOne\n\n5#|#pb.#|5#\n\nSolution\n2(R)\n\nTwo\n5#\n#.$@#\n5#\nL\n",
)
SAMPLES["sokoban/one.slc"] = (
    "",
    '<SokobanLevels>\n<Level Id="1" Height="2">\n<L>#@$.#</L>\n<L>#####</L>\n</Level>\n</SokobanLevels>\n',
)
SAMPLES["forest/costs.csv"] = ("", "3 3\n5,40,12\n11,inf,3\n8,14,2.0\n")
SAMPLES["tiles/list.lst"] = (
    "",
    "Two\n1  4 1 3 7 2 6 5 8 0\n2  1 2 3 4 5 6 7 0 8\n\n3 3\n[[1, 2, 3], [4, 5, 6], [7, 0, 8]]\n",
)
SAMPLES["klotski/marks.lst"] = ("", "^11^\nv11v\n22<>\n2..2\n")
SAMPLES["atomix/one.lst"] = ("", "[Level1]\nName=One\nfeld_00=1.2\nfeld_01=..#\nmole_0=12\n")
PIECES = [
    *" \t\n\r,;:#%\"'()[]=<>/&-+.09@$*^~|SFTHE\\\0\x0c\x1c\xa0\xb2\u06f5\ufeff\ud800",
    *("\n\n", "\n    ", "```\n", "//", "-1", "1.5", "1e9", "99999", "9" * 30, "none", "map", "\nmap\n"),
    *(
        "\ngrid\n",
        "\nlayer toll\n",
        "\nsize ",
        "Title: ",
        "\nversion 1\n",
        "\ndomain d\n",
        "<!DOCTYPE a>",
        "&a;",
    ),
]
EDITS = st.lists(
    st.tuples(
        st.sampled_from(["insert", "replace", "cut", "truncate", "repeat", "drop line", "swap lines"]),
        st.integers(0, 2000),
        st.integers(1, 40),
        st.sampled_from(PIECES) | st.text(max_size=3),
    ),
    min_size=1,
    max_size=4,
)


def mutated(text, edits):
    for kind, position, length, piece in edits:
        at, lines = position % (len(text) + 1), text.split("\n")
        line = position % len(lines)
        text = {
            "insert": text[:at] + piece + text[at:],
            "replace": text[:at] + piece + text[at + 1 :],
            "cut": text[:at] + text[at + length :],
            "truncate": text[:at],
            "repeat": text[: at + length] + text[at:],
            "drop line": "\n".join(lines[:line] + lines[line + 1 :]),
            "swap lines": "\n".join([lines[line], *lines[:line], *lines[line + 1 :]]),
        }[kind]
    return text


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=int(os.environ.get("PLANNER_FUZZ", 60)))
@given(edits=EDITS, domain=st.none() | st.none() | st.sampled_from(bundled_domains()))
def test_a_mutated_file_gives_a_result_or_a_diagnostic(name, edits, domain):
    rules, text = SAMPLES[name]
    ends = {"start": (0, 0), "goal": (0, 1)} if name.endswith((".map", ".csv")) else {}
    domain = domain or (name.split("/")[0] if name.endswith((".csv", ".lst")) else None)
    try:
        found = open_levels(
            clean_source(rules + mutated(text, edits), str(DOMAINS / name)), domain=domain, **ends
        )
        for level in range(len(found), 0, -1):
            problem = found.problem(level)
            assert problem.cell_at(*divmod(problem.start, problem.columns)) == problem.start
    except InputError as error:
        assert str(error).startswith("error: ")
        if span := error.diagnostic.span:
            assert 1 <= span.line <= span.source.text.count("\n") + 1
            assert 1 <= span.column <= len(span.source.line(span.line)) + 1


@pytest.mark.slow
@given(st.data())
def test_a_changed_cell_is_never_passed_over(data):
    name = data.draw(st.sampled_from(["forest", "maze", "treasure", "sokoban"]))
    rows = example(f"{name}/example.txt").splitlines()
    row = data.draw(st.integers(0, len(rows) - 1))
    column = data.draw(st.integers(0, len(rows[row]) - 1))
    rows[row] = rows[row][:column] + data.draw(st.sampled_from("x?7/%=,")) + rows[row][column + 1 :]
    with pytest.raises(InputError, match=f"not in the legend of {name}") as caught:
        open_levels(clean_source("\n".join(rows), "map")).problem(1)
    assert (caught.value.line, caught.value.column) == (row + 1, column + 1)
