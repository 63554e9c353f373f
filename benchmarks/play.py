"""How well the explorer plays treasure: on a corpus, on its mirror images, and on generated maps."""

import csv
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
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
    for cause, count in Counter(causes.values()).most_common():
        print(f"  {count} lost: {cause} ({', '.join(name for name in causes if causes[name] == cause)})")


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
    print(f"best public play: {sum(best.values()):,} moves")
    for title, played in games.items():
        report(title, played)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder that holds treasure/best-public-play.tsv")
    parser.add_argument("--generated", type=int, default=200, help="how many generated maps (default: 200)")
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


if __name__ == "__main__":
    main()
