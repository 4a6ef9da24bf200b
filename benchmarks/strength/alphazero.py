"""The processor seconds that AlphaZero trains for, until it scores 90% against `mcts`.

python -m benchmarks.strength.alphazero [GAME] [--seeds 1 2 3] [--nodes 125 250]

Compiling and the matches are not counted. The players have counts of simulations, so that a busy
machine changes no result. In Hex the usual two took 5 ms a move each, when they were chosen.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import plybreed
from plybreed.players.storage import write_player
from plybreed.training.runs import open_run

TARGET, GAMES, GAMES_AT_ONCE = 90, 100, 10
FIRST_SECONDS, GROWTH = 5.0, 1.15  # a match is played whenever the time has grown by so much


def reaches_target(game: plybreed.Game, *texts: str, seed: int) -> bool:
    """The match ends as soon as too much is lost."""
    players, lost = [plybreed.load_player(it, game) for it in texts], 0.0
    for played in range(0, GAMES, GAMES_AT_ONCE):
        options = {"games": GAMES_AT_ONCE, "openings": "random", "seed": seed * GAMES + played}
        result = plybreed.match(game, *players, workers=1, **options)
        lost += (1 - result.score) * result.games
        if round(lost, 1) > GAMES - TARGET:
            return False
    return True


def seconds_to_target(name: str, seed: int, nodes: list[int], folder: Path) -> float:
    settings, path = {"game": name, "seed": seed, "minutes": 1000}, folder / "latest.safetensors"
    with open_run("alphazero", folder / "run", settings, workers=1) as run:
        run.warm_up()
        game, seconds, due, started = run.arena.game, 0.0, FIRST_SECONDS, time.process_time()
        for _ in run.generations():
            seconds += time.process_time() - started
            if seconds >= due:
                write_player(path, game, run.best)
                players = f"{path},nodes={nodes[0]}", f"mcts,nodes={nodes[1]}"
                if reaches_target(game, *players, seed=run.generation):
                    return seconds
                due = GROWTH * seconds
            started = time.process_time()
    return float("inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="hex")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--nodes", type=int, nargs=2, default=[125, 250], help="ours, and mcts's")
    options, times = parser.parse_args(), []
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as folder:
            times.append(seconds_to_target(options.game, seed, options.nodes, Path(folder)))
        print(f"Seed {seed}: {times[-1]:.1f} s", flush=True)
    print(f"The geometric mean is {geometric_mean(times):.1f} s.")


if __name__ == "__main__":
    main()
