"""Gomoku's champion against that of another checkout, at equal time, on 15x15 and 20x20.

    python -m benchmarks.strength.gomoku OTHER_CHECKOUT [--seconds S] [--games N] [--sizes N...]

Each plays through the Gomocup launcher that its own checkout writes, so both pay for the protocol
alike, and keep the same share of a move's time in reserve. The openings are balanced ones.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import plybreed
from plybreed.cli.event_options import describe_interval

ROOT = Path(__file__).parents[2]
SEED = 3500  # which played no part in training or tuning


def champion_of(checkout: Path, game: str, folder: Path, seconds: float) -> str:
    source = str(checkout.resolve() / "src")
    command = [sys.executable, "-m", "plybreed", "launcher", game, "champion", "--out", str(folder)]
    subprocess.run(
        command, env=os.environ | {"PYTHONPATH": source}, check=True, capture_output=True
    )
    [launcher] = folder.iterdir()
    return f"gomocup:{shlex.join(['env', f'PYTHONPATH={source}', str(launcher)])},time={seconds}"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--seconds", type=float, default=0.1, help="for each move")
    parser.add_argument("--games", type=int, default=100, help="on each board")
    parser.add_argument("--sizes", type=int, nargs="+", default=[15, 20])
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            game = f"gomoku,size={size}"
            ours, theirs = (
                champion_of(checkout, game, Path(folder, name), options.seconds)
                for name, checkout in (("ours", ROOT), ("theirs", options.checkout))
            )
            result = plybreed.match(
                game, ours, theirs, games=options.games, seed=SEED + size, workers=options.workers
            )
        elo = "unbounded" if result.elo is None else f"{result.elo:+.0f}"
        interval = describe_interval(result.elo_low, result.elo_high, ".0f")
        print(
            f"{size}x{size}: {result.wins} won, {result.draws} drawn, {result.losses} lost, "
            f"{result.score:.1%}, {elo} Elo ({interval}). Forfeits: {result.forfeits}",
            flush=True,
        )


if __name__ == "__main__":
    main()
