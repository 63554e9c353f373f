"""Small worlds for the tests of pictures and of the Gymnasium environment."""

from xml.etree import ElementTree

from helpers.support import ROOT
from planner import load, loads

BUNDLED = {
    name: ROOT / "domains" / name / "example.txt"
    for name in ("fellowship", "forest", "maze", "sokoban", "treasure")
}
EXAMPLES = {
    name: ROOT / "docs" / "examples" / f"{name}.txt"
    for name in ("cart", "ice", "keys", "teleports", "theseus")
}
NAMES = [*BUNDLED, "octile", *EXAMPLES]
QUEST_PLAN = "RRRRRRRDDDDLLLLDLLLDDRUURURRRDRDDR"

YARD = """\
domain yard
place exit
cell fence, mud, coin: bool

legend
    "."
    "#" fence
    "~" mud
    "c" coin
    "S" start
    "X" exit

action step(d: direction) as U R D L
    move d
    require not here.fence  else "the fence is in the way"
    here.coin = false

goal here == exit
"""


def example(name):
    if name == "octile":
        return load(ROOT / "domains" / "octile" / "example.map.scen", level=3)
    return load((BUNDLED | EXAMPLES)[name])


def world(folder, rules, grid):
    path = folder / "world.rules"
    path.write_text(rules, encoding="utf-8")
    return loads(grid, domain=path)


def styled(*lines):
    return YARD + "\nstyle\n" + "".join(f"    {line}\n" for line in lines)


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
