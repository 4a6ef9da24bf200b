"""Gomoku's champion against that of another checkout, at equal time, on 15x15 and 20x20.

    python -m benchmarks.strength.gomoku OTHER_CHECKOUT [--seconds S] [--nodes N] [--games N]

Each plays through the Gomocup launcher that its own checkout writes, so both pay for the protocol
alike, and keep the same share of a move's time in reserve. The openings are balanced ones.

On a busy machine, give --nodes. The other champion then searches so many, and ours as many as take
the same processor time. The seconds must be more than either needs.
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
TIMING_ROUNDS = 2
TIME_A_NODE = """
import sys, time, plybreed
game = plybreed.load_game(sys.argv[1])
player, nodes = plybreed.load_player(f"champion,nodes={sys.argv[2]}", game), 0
player.analyse(game.position())
started = time.process_time()
for opening in "c3 e4 f8 h6", "h8 i9 j9 g10 e9", "l4 k7 h3":
    position = game.position()
    for move in opening.split():
        position = position.play(move)
    for _ in range(20):
        if not position.outcome:
            found = player.analyse(position)
            position, nodes = position.play(found.best), nodes + found.nodes
print((time.process_time() - started) / nodes)
"""


def python_in(checkout: Path, *arguments: str) -> str:
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    return subprocess.check_output([sys.executable, *arguments], env=environment, text=True)


def champion_of(checkout: Path, game: str, folder: Path) -> str:
    python_in(checkout, "-m", "plybreed", "launcher", game, "champion", "--out", str(folder))
    [launcher] = folder.iterdir()
    return "gomocup:" + shlex.join(["env", f"PYTHONPATH={checkout / 'src'}", str(launcher)])


def equal_nodes(other: Path, game: str, nodes: int) -> int:
    """Ours that take as long as so many of the other's."""
    totals = dict.fromkeys((ROOT, other), 0.0)
    for checkout in [*totals] * TIMING_ROUNDS:
        totals[checkout] += float(python_in(checkout, "-c", TIME_A_NODE, game, str(nodes)))
    return round(nodes * totals[other] / totals[ROOT])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("checkout", type=lambda it: Path(it).resolve())
    parser.add_argument("--seconds", type=float, default=0.1, help="for each move")
    parser.add_argument("--nodes", type=int, default=0, help="of the other's, for each move")
    parser.add_argument("--games", type=int, default=100, help="on each board")
    parser.add_argument("--sizes", type=int, nargs="+", default=[15, 20])
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    for size in options.sizes:
        game, other, nodes = f"gomoku,size={size}", options.checkout, options.nodes
        if own_nodes := nodes and equal_nodes(other, game, nodes):
            print(f"{size}x{size}: {own_nodes:,} nodes against {nodes:,}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = (
                f"{champion_of(checkout, game, Path(folder, name))},time={options.seconds}"
                f",option.max_node={most}"
                for name, checkout, most in (("ours", ROOT, own_nodes), ("theirs", other, nodes))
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
