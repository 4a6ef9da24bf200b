"""What evolved scripts score with no search, after two minutes on two cores.

python -m benchmarks.strength.scripts                    # five games against mcts,nodes=200
python -m benchmarks.strength.scripts gomoku --seeds 5   # gomoku-scripts against reference
python -m benchmarks.strength.scripts hex kalah --processor-seconds 220   # on a busy machine
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import fmean, median
from typing import Any

import plybreed
from benchmarks.strength.featureless import GAMES, without_features
from plybreed.training.recipe_files import read_setting

OPPONENT = "mcts,nodes=200"


def limits(seconds: float | None) -> dict[str, Any]:
    """Processor time is counted on one worker, from the end of the first generation."""
    if seconds is None:
        return {"minutes": 2, "workers": 2}
    starts = list[float]()

    def is_spent(record: object) -> bool:
        starts.append(time.process_time())
        return starts[-1] - starts[0] >= seconds

    return {"generations": 10**9, "workers": 1, "on_generation": is_spent}


def measure(name: str, seed: int, folder: Path, options: argparse.Namespace) -> float:
    given = limits(options.processor_seconds) | {"settings": dict(map(read_setting, options.set))}
    out = folder / (name if options.seeds == 1 else f"{name}-{seed}")
    if name == "gomoku":
        run = plybreed.train("gomoku-scripts", out=out, seed=seed, **given)
        result = run.retest["reference"]
    else:
        game = without_features(name, folder / "games")
        run = plybreed.train("scripts", game=game, out=out, seed=seed, **given)
        result = plybreed.match(game, out, OPPONENT, games=options.games, workers=given["workers"])
    print(
        f"{name}, seed {seed}: {result.score:.1%} (+{result.wins} ={result.draws} "
        f"-{result.losses}), {run.generations:,} generations, {run.games:,} games",
        flush=True,
    )
    return result.score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES)
    parser.add_argument("--seeds", type=int, default=1, help="train from seeds 1 to this")
    parser.add_argument("--games", type=int, default=200, help="in each match")
    parser.add_argument("--processor-seconds", type=float)
    parser.add_argument("--set", action="append", default=[], help="a setting of the recipe")
    parser.add_argument("--out", type=Path, help="a folder in which to keep the runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, seeds = options.out or Path(scratch), range(1, options.seeds + 1)
        scores = [
            median(measure(name, seed, folder, options) for seed in seeds) for name in options.names
        ]
    print(f"The mean of the games' medians is {fmean(scores):.1%}.")


if __name__ == "__main__":
    main()
