"""Problems for the STRIPS models in models/, which were written for these domains alone.

Timing the peers on them too means that a poor export cannot flatter us.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

Cell: TypeAlias = tuple[int, ...]
STEPS = {"e": (0, 1), "n": (-1, 0), "w": (0, -1), "s": (1, 0)}
TILES = {"~": "water", "T": "tree", "-": "door", "*": "wall"}
TILES |= {"a": "axe", "k": "key", "$": "gold", "g": "gold", "o": "stone", "d": "stick"}


def _problem(domain: str, objects: dict[str, list[str]], init: list[str], goal: list[str]) -> str:
    typed = " ".join(f"{' '.join(names)} - {kind}" for kind, names in objects.items() if names)
    facts, goals = ("\n".join(f"({atom})" for atom in atoms) for atoms in (init, goal))
    return f"(define (problem p) (:domain {domain}) (:objects {typed})\n(:init {facts})\n(:goal (and {goals})))\n"


def _pose(cell: Cell, steps: int = 0) -> str:
    return f"p{cell[0]}-{cell[1]}-{steps}"


def _fellowship(text: str) -> str:
    """A pose is a cell and the steps taken in its zone. Members and homes must lie outside the zones."""
    lines = [tuple(map(int, line.split())) for line in text.splitlines() if line.strip()]
    (height, width), start, goal, (orcs, count) = lines[:4]
    members, homes = lines[4 + orcs : 4 + orcs + count], lines[4 + orcs + count :]
    zones: dict[Cell, Cell] = {
        (row + i, column + j): (row, column, rank)
        for row, column, rank in lines[4 : 4 + orcs]
        for i in range(-rank, rank + 1)
        for j in range(abs(i) - rank, rank - abs(i) + 1)
    }
    poses, seen, init = [(start, 0)], {(start, 0)}, ["empty", f"at {_pose(start)}"]
    for cell, steps in poses:
        init += [f"nomember {_pose(cell, steps)}"] * (cell not in members)
        init += [f"plain {_pose(cell, steps)}"] * (cell not in members and cell not in homes)
        for down, across in STEPS.values():
            to = (cell[0] + down, cell[1] + across)
            orc = zones.get(to)
            taken = 0 if not orc else steps + 1 if zones.get(cell) == orc else 1
            if 0 <= to[0] < height and 0 <= to[1] < width and not (orc and (orc[:2] == to or taken > orc[2])):
                init.append(f"step {_pose(cell, steps)} {_pose(to, taken)}")
                if (to, taken) not in seen:
                    seen.add((to, taken))
                    poses.append((to, taken))
    for i in range(count):
        init += [f"lives m{i} {_pose(members[i])}", f"home m{i} {_pose(homes[i])}", f"waiting m{i}"]
    objects = {"pose": [_pose(*pose) for pose in poses], "member": [f"m{i}" for i in range(count)]}
    return _problem("fellowship", objects, init, [f"at {_pose(goal)}"] + [f"done m{i}" for i in range(count)])


def _cells(text: str, without: str = "") -> tuple[dict[str, str], list[str]]:
    grid = {
        (r, c): ch for r, row in enumerate(text.splitlines()) for c, ch in enumerate(row) if ch not in without
    }
    links = [
        f"next c{r}-{c} {name} c{r + down}-{c + across}"
        for r, c in grid
        for name, (down, across) in STEPS.items()
        if (r + down, c + across) in grid
    ]
    return {f"c{r}-{c}": character for (r, c), character in grid.items()}, links


def _treasure(text: str) -> str:
    grid, init = _cells(text)
    start = next(cell for cell, character in grid.items() if character in ">^<v")
    most = max(text.count("o"), text.count("d"))
    init += [f"{TILES.get(character, 'ground')} {cell}" for cell, character in grid.items()]
    init += [
        f"at {start}",
        f"facing {'enws'['>^<v'.index(grid[start])]}",
        "stones n0",
        "sticks n0",
        "zero n0",
    ]
    init += [f"beside {pair[0]} {pair[1]}" for pair in ("en", "nw", "ws", "se", "ne", "wn", "sw", "es")]
    init += [f"succ n{i} n{i + 1}" for i in range(most)]
    objects = {"cell": list(grid), "dir": list(STEPS), "num": [f"n{i}" for i in range(most + 1)]}
    return _problem("treasure", objects, init, ["has-gold", f"at {start}"])


def _sokoban(text: str) -> str:
    grid, init = _cells(text, without="#")
    for cell, character in grid.items():
        init += [f"box {cell}" if character in "$*" else f"clear {cell}"] + [f"at {cell}"] * (
            character in "@+"
        )
    goal = [f"box {cell}" for cell, character in grid.items() if character in ".*+"]
    return _problem("sokoban", {"cell": list(grid), "dir": list(STEPS)}, init, goal)


ENCODERS: dict[str, Callable[[str], str]] = {
    "fellowship": _fellowship,
    "treasure": _treasure,
    "sokoban": _sokoban,
}


def fits_model(domain: str, text: str) -> bool:
    """The fellowship model has no pick-up or drop inside a zone, nor two of them on one cell."""
    if domain != "fellowship":
        return domain in ENCODERS
    lines = [tuple(map(int, line.split())) for line in text.splitlines() if line.strip()]
    orcs, spots = lines[4 : 4 + lines[3][0]], lines[4 + lines[3][0] :]
    guarded = any(
        abs(r - row) + abs(c - column) <= rank for r, c in [lines[2], *spots] for row, column, rank in orcs
    )
    return not guarded and len(set(spots)) == len(spots)


def write_model(domain: str, text: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "domain.pddl").write_text((Path(__file__).parent / "models" / f"{domain}.pddl").read_text())
    (folder / "problem.pddl").write_text(ENCODERS[domain](text))
