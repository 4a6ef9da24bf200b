"""Guided tree search against plain `mcts` at 0.02 s a move, after five minutes on two cores.

python -m benchmarks.strength.guides [GAME...] [--minutes 5] [--games 100] [--out FOLDER]
python -m benchmarks.strength.guides --match-only --out FOLDER   # for runs that are there
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import plybreed
from benchmarks.strength.featureless import GAMES, without_features

SECONDS = 0.02


def measure(name: str, folder: Path, options: argparse.Namespace) -> float:
    game, out = plybreed.load_game(without_features(name, folder / "games")), folder / name
    if not options.match_only:
        run = plybreed.train("guide", game=game, out=out, minutes=options.minutes, workers=2)
        print(f"{name}: {run.generations} generations. {run.verdict}")
    players = f"{out},time={SECONDS}", f"mcts,time={SECONDS}"
    result = plybreed.match(game, *players, games=options.games, workers=2)
    print(
        f"{name}: {result.score:.1%} (+{result.wins} ={result.draws} -{result.losses})", flush=True
    )
    return result.score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--games", type=int, default=100, help="in each match")
    parser.add_argument("--out", type=Path, help="a folder in which to keep the runs")
    parser.add_argument("--match-only", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        scores = [measure(name, options.out or Path(scratch), options) for name in options.names]
    print(f"The mean is {fmean(scores):.1%}, and the target 75%.")


if __name__ == "__main__":
    main()
