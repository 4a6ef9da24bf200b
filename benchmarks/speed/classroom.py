"""A class's round robin at Connect Four, and what a second worker gains with Python players.

Run as `python -m benchmarks.speed.classroom`.
"""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.commands import print_medians

GAME = Path(__file__).parents[2] / "examples" / "connect_four.py"
BROKEN = {
    "syntax": "def choose(position)\n    return 'a'",
    "loop": "def choose(position):\n    while True:\n        pass",
    "recursion": "import sys\nsys.setrecursionlimit(10**9)\n"
    "def choose(position):\n    return list(map(choose, [position]))",
    "exit": "import sys\ndef choose(position):\n    sys.exit(0)",
    "input": "def choose(position):\n    return input('Your move: ')",
    "flood": "def evaluate(position):\n    while True:\n        print('debug ' * 50)",
}
CHOOSER = """\
import random
def choose(position):
    moves = position.legal_moves()
    winning = [move for move in moves if position.play(move).outcome]
    return random.choice(winning or moves + [move for move in moves if move == "d"] * {n})
"""
EVALUATOR = """\
def evaluate(position):
    worth = dict(zip("abcdefg", (0, 1, 2, {n}, 2, 1, 0)))
    own, other = (position.pieces(side) for side in (position.mover, 1 - position.mover))
    return sum(worth[square[0]] for square in own) - sum(worth[square[0]] for square in other)
"""
ROUNDS = 3


def timed(*arguments: object) -> tuple[float, str]:
    command, started = [sys.executable, "-m", "plybreed", *map(str, arguments)], time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def gains(*arguments: object) -> dict[str, float]:
    (one, alone), (two, together) = (timed(*arguments, f"--workers={it}") for it in (1, 2))
    playing = json.loads(alone)["seconds"] / json.loads(together)["seconds"]
    return {"two workers over one": playing, "the same, with start-up": one / two}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        working = {f"student{n:02}": (CHOOSER, EVALUATOR)[n % 2].format(n=n) for n in range(24)}
        for student, source in (working | BROKEN).items():
            (folder / f"{student}.py").write_text(source)
        seconds, table = timed("tournament", GAME, folder, "--games=4")
        print(f"{table}\nIt took {seconds:.0f} s.")
        players = [f"{folder / name}.py,depth=3" for name in ("student01", "student03")]
        print_medians(partial(gains, "match", GAME, *players, "--games=60", "--json"), ROUNDS)


if __name__ == "__main__":
    main()
