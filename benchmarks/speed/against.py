"""The processor time that this checkout takes for the same work, over that of another.

    python -m benchmarks.speed.against OTHER_CHECKOUT [NAME...]

A shared machine's pace drifts by far more than the differences that matter here. So both checkouts
repeat the work at the same time on the same core, where any drift falls on both alike. That takes
Linux. The table gives the median ratio of a few such rounds, and their range.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

import plybreed
from plybreed import cli

ROOT = Path(__file__).parents[2]
OWN_GAME = Path(plybreed.__file__).parent / "examples/connect_four.py"  # each checkout's own
ROUNDS, ROUND_SECONDS = 3, 4
BRIEF = {"measure.retest_games": 2}
EVOLVE = BRIEF | {"playoff.entrants": 1}

Work = Callable[[], object]


def command(text: str) -> Work:
    def run() -> None:
        sys.argv[1:] = text.split()
        with suppress(SystemExit), patch("sys.stdin"):  # which brings the rounds
            cli.run()

    return run


def search(name: str | Path, player: str, *moves: str) -> Work:
    position = (game := plybreed.load_game(name)).position()
    for move in moves:
        position = position.play(move)
    return partial(plybreed.load_player(player, game).analyse, position)


def match(name: str | Path, text: str, games: int) -> Work:
    player = plybreed.load_player(text, game := plybreed.load_game(name))
    return partial(plybreed.match, game, player, player, games=games, workers=1)


def train(recipe: str, generations: int, settings: dict[str, int]) -> Work:
    def work() -> None:
        with tempfile.TemporaryDirectory() as out:
            plybreed.train(recipe, out=out, generations=generations, workers=1, settings=settings)

    return work


def new_process(text: str) -> Work:
    words = [sys.executable, "-m", "plybreed", *text.split()]
    return partial(subprocess.run, words, stdout=subprocess.DEVNULL, check=True)


WORK = {
    "chess perft": partial(command, "perft chess 6"),
    "draughts perft": partial(command, "perft draughts 9"),
    "chess search": partial(search, "chess", "classic,nodes=400000"),
    "chess search, NNUE": partial(search, "chess", "champion,nodes=300000"),
    "draughts search": partial(search, "draughts", "champion,nodes=800000"),
    "gomoku search": partial(search, "gomoku", "champion,nodes=300000", "h8", "i9", "g9"),
    "Schnapsen search": partial(search, "schnapsen", "classic,nodes=2000000"),
    "a shallow analysis": partial(search, "chess", "classic,depth=1"),
    "a shallow tree search": partial(search, OWN_GAME, "mcts,nodes=1"),
    "random games": partial(match, "gomoku,size=10", "random", 30_000),
    "script games": partial(match, "gomoku,size=10", "reference", 4000),
    "a user's game": partial(match, OWN_GAME, "classic", 20),
    "a user's playouts": partial(search, OWN_GAME, "mcts,nodes=60000"),
    "evolving scripts": partial(train, "gomoku-scripts", 6, EVOLVE),
    "evolving Blondie": partial(train, "checkers-blondie", 1, EVOLVE | {"population": 16}),
    "self-play": partial(train, "draughts", 1, BRIEF | {"games": 100}),
    "policy gradient": partial(train, "chess-policy-classic", 1, BRIEF),
    "a short match, with start-up": partial(new_process, "match gomoku reference random"),
    "--help": partial(new_process, "--help"),
}


def repeat(name: str, core: int) -> None:
    """In a checkout's own process: a round for each line of input, after one run to compile."""
    os.sched_setaffinity(0, {core})
    answer = partial(print, file=sys.stdout, flush=True)
    with redirect_stdout(sys.stderr):
        (work := WORK[name]())()
        answer("ready")
        for _ in sys.stdin:
            started, end, runs = sum(os.times()[:4]), time.monotonic() + ROUND_SECONDS, 0
            while time.monotonic() < end:
                work()
                runs += 1
            answer((sum(os.times()[:4]) - started) / runs)


def compare(other: Path, name: str, core: int) -> str:
    with ExitStack() as stack:
        rivals = [
            stack.enter_context(
                subprocess.Popen(
                    [
                        sys.executable,
                        "-c",
                        f"from {__spec__.name} import *; repeat({name!r}, {core})",
                    ],
                    env=os.environ | {"PYTHONPATH": str(checkout.absolute() / "src")},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                )
            )
            for checkout in (ROOT, other)
        ]
        assert all(it.stdout.readline() for it in rivals), f"{name} failed"
        ratios = []
        for _ in range(ROUNDS):
            for it in rivals:
                it.stdin.write(b"\n")
            ours, theirs = (float(it.stdout.readline()) for it in rivals)
            ratios.append(ours / theirs)
    return f"{name:30}{median(ratios):5.2f}  ({min(ratios):.2f} to {max(ratios):.2f})"


def main() -> None:
    other, names, cores = Path(sys.argv[1]), sys.argv[2:] or list(WORK), os.sched_getaffinity(0)

    def take_turns(core: int, share: list[str]) -> None:
        for name in share:
            print(compare(other, name, core), flush=True)

    with ThreadPoolExecutor(len(cores)) as pool:
        list(pool.map(take_turns, cores, [names[at :: len(cores)] for at in range(len(cores))]))


if __name__ == "__main__":
    main()
