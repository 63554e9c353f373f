"""A batch on rules with no agent, whose moves depend on the map."""

from helpers.command_line import run, written

LIGHTS = """domain lights
cell lit: bool
legend
    "."
    "O" lit
action press(c: cell)
    c.lit = not c.lit
goal all c: cell: not c.lit
"""


def test_each_map_is_solved_with_its_own_moves(tmp_path):
    rules = written(tmp_path, "lights.rules", LIGHTS)
    written(tmp_path, "a.txt", "O.\n.O\n")
    written(tmp_path, "b.txt", "..O\n...\nO.O\n")
    outcome = run("batch", tmp_path, "--domain", rules, "--jobs", 1)
    assert [(row["cost"], len(set(row["moves"]))) for row in outcome.rows] == [(2, 2), (3, 3)]
