"""How well the explorer plays treasure: on a corpus, on its mirror images, and on generated maps."""

import csv
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice, pairwise
from operator import lt
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from planner.generator import generate
from planner.loading import loads
from planner.model.problem import Problem
from planner.play.explorer.agent import Explorer
from planner.play.game import Game
from planner.play.loop import play
from planner.play.network.client import RemoteGame
from planner.play.network.server import Server
from planner.play.sensors import prior_knowledge
from planner.search import solve

SIZES = ((10, 14), (12, 20), (16, 16), (20, 30))  # The generated maps take these in turn.
# The shares of water, walls and trees on maps where resources are tight, in turn.
TIGHT = ((0.45, 0.08, 0.02), (0.1, 0.4, 0.02), (0.33, 0.27, 0.015), (0.6, 0.03, 0.03))
_TIGHT_BUDGET = 30_000
_PROOF_BUDGET = 2_000_000
_HOST, _TIMEOUT = "127.0.0.1", 120.0


class Played(NamedTuple):
    name: str
    game: Game
    seconds: float


def run(name: str, problem: Problem, args: Namespace) -> Played:
    began, game = time.process_time(), Game(problem)
    explorer = Explorer(prior_knowledge(problem), spiral=args.explore == "spiral")
    if args.socket:
        server = Server(game, _HOST, 0)
        engine = Thread(target=server.run, args=(_TIMEOUT, _TIMEOUT))
        engine.start()
        RemoteGame(explorer, game.limit).play((_HOST, server.port), _TIMEOUT)
        engine.join()
    else:
        play(game, explorer)
    return Played(name, game, time.process_time() - began)


def mirrored(text: str) -> str:
    """Any other mirror image is this one turned, and an agent whose view turns cannot tell them apart."""
    rows = text.partition("\n\n")[0].splitlines()
    return "\n".join(row[::-1] for row in rows).translate(str.maketrans("<>", "><"))


def tight_maps(first_seed: int) -> Iterator[tuple[int, Problem]]:
    """Generated maps whose best plan spends at least twice, with their seeds."""
    found = 0
    for seed in count(first_seed):
        rows, columns = SIZES[seed % 3]
        densities = dict(zip(("water", "walls", "trees"), TIGHT[found % len(TIGHT)], strict=True))
        problem = generate(
            "treasure", rows=rows, cols=columns, seed=seed, densities=densities, solvable=False
        )
        if _times_spent(problem, solve(problem, max_expanded=_TIGHT_BUDGET).moves or []) >= 2:
            found += 1
            yield seed, problem


def _times_spent(problem: Problem, moves: list[str]) -> int:
    game = Game(problem)
    for move in moves:
        game.play(move)
    held = ([problem.value(frame.state, v) for v in problem.domain.game.scarce] for frame in game.frames)
    return sum(any(map(lt, after, before)) for before, after in pairwise(held))


def cause_of_loss(game: Game) -> str:
    """Judged with the whole map in hand."""
    if game.status != "stuck":
        return game.now.note or str(game.status)
    problem, tile = game.problem, game.problem.domain.fields["tile"]
    verdict = solve(problem, start=game.now.state, max_expanded=_PROOF_BUDGET)
    seen = any(problem.plain(problem.table(tile)[cell], tile.type) == "gold" for cell in game.seen)
    why = "a win was still possible" if verdict.moves else "it had spent what a win needed"
    if not verdict.moves and verdict.status != "unsolvable":
        why = "not settled whether a win was still possible"
    home = "ended at home" if game.now.state.here == problem.start else "ended stranded"
    return f"{why}; {'had seen' if seen else 'never saw'} the treasure; {home}"


def report(title: str, games: list[Played]) -> None:
    won = [played for played in games if played.game.status == "won"]
    slowest = max(games, key=lambda played: played.seconds)
    print(
        f"{title}: won {len(won)} of {len(games)} in {sum(played.game.turn for played in won):,} moves; "
        f"drowned or fell off {sum(played.game.status == 'lost' for played in games)}; "
        f"slowest {slowest.name}, {slowest.seconds:.1f} s of CPU"
    )
    causes = {played.name: cause_of_loss(played.game) for played in games if played.game.status != "won"}
    for cause, times in Counter(causes.values()).most_common():
        print(f"  {times} lost: {cause} ({', '.join(name for name in causes if causes[name] == cause)})")


def corpus_games(folder: Path, args: Namespace) -> None:
    with open(folder / "best-public-play.tsv", encoding="utf-8") as file:
        best = {row["map"]: int(row["moves"]) for row in csv.DictReader(file, delimiter="\t")}
    games: dict[str, list[Played]] = {}
    for name, public in best.items():
        text = (folder / name).read_text(encoding="utf-8")
        for title, variant in (("corpus", text), ("mirrored", mirrored(text))):
            games.setdefault(title, []).append(run(name, loads(variant, domain="treasure"), args))
        if args.verbose:
            latest = (f"{p.game.status} {p.game.turn:5} {p.seconds:5.1f} s" for *_, p in games.values())
            print(f"{name:12} public {public:5}   {'   '.join(latest)}", flush=True)
    fewer = sum(p.game.status == "won" and p.game.turn <= best[p.name] for p in games["corpus"])
    print(f"no more moves than the best public agent on the same map: {fewer} of {len(best)}")
    for title, played in games.items():
        report(title, played)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder that holds treasure/best-public-play.tsv")
    parser.add_argument("--generated", type=int, default=200, help="how many generated maps (default: 200)")
    parser.add_argument(
        "--tight", type=int, default=100, help="how many more with few resources (default: 100)"
    )
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--explore", choices=("frontier", "spiral"), default="frontier")
    parser.add_argument("--socket", action="store_true", help="play every game through the socket")
    parser.add_argument("--verbose", action="store_true", help="a line for each map of the corpus")
    args = parser.parse_args()
    if args.corpus:
        corpus_games(args.corpus / "treasure", args)
    games = []
    for seed in range(args.first_seed, args.first_seed + args.generated):
        rows, columns = SIZES[seed % len(SIZES)]
        games.append(run(f"seed {seed}", generate("treasure", rows=rows, cols=columns, seed=seed), args))
    if games:
        report("generated", games)
    tight = islice(tight_maps(args.first_seed), args.tight)
    if games := [run(f"seed {seed}", problem, args) for seed, problem in tight]:
        report("tight", games)


if __name__ == "__main__":
    main()
