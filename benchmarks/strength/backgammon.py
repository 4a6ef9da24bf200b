"""A backgammon player against GNU Backgammon at 0 plies, for money and with no cube.

    plybreed train backgammon --minutes 20 --seed 1 --workers 2 --out runs/backgammon
    python -m benchmarks.strength.backgammon runs/backgammon,search=none runs/backgammon,time=0.01

Both games of a pair have the same dice. Debian's package is `gnubg`. It runs in its Python mode,
and answers a line of JSON with another.
"""

import json
import os
import shutil
import subprocess
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import plybreed
from plybreed.arena.ratings.means import with_interval
from plybreed.examples.backgammon import BAR, HIGH, LOW, OFF
from plybreed.games.position import Position
from plybreed.native import WordGrid

GAMES, SEED = 2000, 1
MARK = "plybreed:"
SERVER = f"""
import json, sys, gnubg
for command in "set jacoby off", "set cube use off", "set player 0 human", "new game":
    gnubg.command(command)
cube = gnubg.cubeinfo()
assert cube["gammonprice"] == ((1, 1), (1, 1)) and not cube["matchto"], cube
context = dict(cubeful=0, plies=0, deterministic=1, prune=0, noise=0.0)
for line in sys.stdin:
    board, dice = json.loads(line)
    steps = gnubg.findbestmove(tuple(map(tuple, board)), cube, context, tuple(dice))
    print("\\n{MARK}" + json.dumps(steps), flush=True)
"""


def find_gnubg() -> str | None:
    return shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")


@contextmanager
def gnubg_player() -> Iterator[Callable[[Position], str]]:
    """It has a home folder of its own, so that nobody's settings can change its play."""
    with TemporaryDirectory() as folder:
        (script := Path(folder, "server.py")).write_text(SERVER, "utf-8")
        command = [find_gnubg() or "gnubg", "--tty", "--quiet", "--no-rc", "--python", script]
        home = {key: it for key, it in os.environ.items() if key != "PYTHONPATH"} | {"HOME": folder}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **pipes, env=home, text=True) as process:

            def gnubg(position: Position) -> str:
                if len(position.move_codes()) == 1:
                    return position.legal_moves()[0]
                own, other = checkers(position, position.mover)
                dice = position.state()[position.game.extra_words][[HIGH, LOW]]
                question = [[other[1:].tolist(), own[1:].tolist()], dice.tolist()]
                print(json.dumps(question), file=process.stdin, flush=True)
                answer = next(line for line in process.stdout if line.startswith(MARK))
                return move_of(position, json.loads(answer.removeprefix(MARK)))

            yield gnubg


def checkers(position: Position, side: int) -> WordGrid:
    """That side's and then the other's, each by its own numbers for the points."""
    return position.state()[position.game.cell_words].reshape(-1, 2).T[[side, 1 - side]]


def move_of(position: Position, steps: list[int]) -> str:
    """The one that leaves the same board. There must be one, so the two programs' rules agree."""
    board = own, other = checkers(position, position.mover)
    for origin, target in zip(steps[::2], np.maximum(steps[1::2], OFF), strict=True):
        own[origin], own[target] = own[origin] - 1, own[target] + 1
        if target != OFF and other[BAR - target] == 1:
            other[BAR - target], other[BAR] = 0, other[BAR] + 1
    for code in position.move_codes().tolist():
        if np.array_equal(checkers(position.after(code), position.mover), board):
            return position.name(code)
    raise ValueError(f"GNU Backgammon's steps {steps} are no move in:\n{position}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+")
    parser.add_argument("--games", type=int, default=GAMES)
    options, game = parser.parse_args(), plybreed.load_game("backgammon")
    with gnubg_player() as gnubg:
        for text in options.players:
            result = plybreed.match(game, text, gnubg, games=options.games, seed=SEED)
            ours = result.returns[0]
            print(
                f"{text} won {with_interval(ours.won, percent=True)} of {result.games:,} games, "
                f"and got {with_interval(ours.earned)} points a game. Forfeits: {result.forfeits}.",
                flush=True,
            )


if __name__ == "__main__":
    main()
