"""Gives the command line input past each limit, under a cap of 2 GB, and times the refusal."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.commands import PLYBREED

CAP_BYTES = 2_000_000_000
HUGE = 10_000_000_000  # bytes, in a sparse file
SCRIPT = (
    'format = 1\ngame = "gomoku"\nbrain = "script"\ndefence = ""\ncombine = ""\nattack = "{}"\n'
)
OWN_GAME = "def legal_moves(state): pass\ndef play(state, move): pass\ndef winner(state): pass\n"


class Excess(NamedTuple):
    command: str
    cause: str
    """Some of the message."""
    file: str = ""
    contents: Callable[[], str] | None = None
    """Without any, the file is HUGE."""

    def prepare(self, folder: Path) -> list[str]:
        if self.file:
            with (folder / self.file).open("w") as file:
                file.write(self.contents()) if self.contents else file.truncate(HUGE)
        return self.command.split()


def script(text: Callable[[], str], cause: str) -> Excess:
    return Excess("show p.toml", cause, "p.toml", lambda: SCRIPT.format(text()))


def own_game(line: str, cause: str) -> Excess:
    return Excess("perft g.py 1", cause, "g.py", lambda: f"{OWN_GAME}WIDTH = HEIGHT = 3\n{line}")


def setting(recipe: str, settings: str, cause: str) -> Excess:
    return Excess(" --set ".join([f"train {recipe}", *settings.split()]), cause)


EXCESSES = [
    Excess("show p.toml", "1,000,000 bytes", "p.toml"),
    Excess("show p.safetensors", "64,000,000 bytes", "p.safetensors"),
    Excess("train r.toml", "1,000,000 bytes", "r.toml"),
    Excess("perft g.py 1", "1,000,000 bytes", "g.py"),
    Excess("train r.toml", "too deeply", "r.toml", lambda: "a = " + "[" * 500_000),
    Excess("train r.toml", "dotted", "r.toml", lambda: "a." * 400_000 + "a = 1"),
    Excess("perft chess 1 --position p.fen", "10,000 characters", "p.fen", lambda: "8/" * 9999),
    script(lambda: "A=1;" * 60_000, "200,000"),
    script(lambda: "A=1;" * 1001, "1,000"),
    script(lambda: "A=1" + "+1" * 201 + ";", "200"),
    Excess("replay g.pgn", "1,000,000 characters", "g.pgn", lambda: "e4 " * 400_000),
    Excess("replay g.pgn", "not text", "g.pgn"),
    Excess("replay g.pgn", "100,000", "g.pgn", lambda: "Nf3 Nf6 Ng1 Ng8\n" * 25_001),
    Excess("replay g.pgn", "1,000", "g.pgn", lambda: "".join(f'[T{n} "a"]\n' for n in range(1001))),
    Excess("replay g.pgn", "5,000", "g.pgn", lambda: f'[Event "{"a" * 5001}"]\n1. e4 *'),
    Excess("match chess random random --openings o.txt", "not text", "o.txt"),
    Excess("analyse checkers random,book=b", "not text", "b"),
    Excess("analyse " + "[" * 50_000 + "1" + "]" * 49_999, "tree"),
    Excess("analyse chess classic,depth=9 --tree t.svg", "nodes"),
    Excess("perft gomoku,size=21 1", "to 20"),
    Excess("perft chess 65", "to 64"),
    Excess("analyse chess classic,depth=65", "to 64"),
    Excess("analyse chess classic,hash=4097", "to 4,096"),
    Excess("analyse chess classic,time=1e9", "1,000,000 seconds"),
    Excess("analyse schnapsen classic,samples=100001", "to 100,000"),
    Excess("match chess random random --games 1000001", "to 1,000,000"),
    Excess("match chess random random --workers 1025", "to 1,024"),
    Excess("tournament chess" + " random" * 201, "to 200"),
    Excess("tournament chess random random random --games 400000", "to 1,000,000"),
    Excess("tournament chess random random --system swiss --rounds 101", "to 100"),
    Excess("book chess b.bin --player random --plies 201", "to 200"),
    Excess("sweep tictactoe --seeds 1-999999999999", "1,000 runs"),
    setting("gomoku-scripts", "population=10001", "10,000"),
    setting("gomoku-scripts", "population=9999 pairing.kind=round-robin", "1,000,000"),
    setting("gomoku-islands", "islands.count=1025", "1,024"),
    setting("gomoku-islands", "islands.count=1000", "50,000"),
    setting("draughts-mlp", "genome.hidden=[4096,4096,4096]", "4,000,000"),
    setting("draughts-mlp", "genome.hidden=[2000]", "50,000"),
    setting("checkers-blondie", "population=9999", "5,000,000"),
    setting("draughts-mlp", "variation.kind=cma-es", "1,000 weights"),
    setting("gomoku", "shape.ntuple_blocks=[[4,3]] shape.weight_sharing=false", "4,000,000"),
    setting("gomoku", "shape.ntuple_blocks=[[4,4]]", "12 squares"),
    setting("chess", "games=100000", "200 MB"),
    setting("chess-policy", "games=100000", "2,000,000"),
    setting("chess-policy", "design.width=2048", "1,024"),
    own_game("WIDTH = 27", "to 26"),
    own_game("EXTRA = 1025", "to 1,024"),
    own_game("MAX_MOVES = 4097", "to 4,096"),
]


def main() -> None:
    import resource

    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    for excess in EXCESSES:
        with tempfile.TemporaryDirectory() as folder:
            command, started = [*PLYBREED, *excess.prepare(Path(folder))], time.perf_counter()
            done = subprocess.run(
                command, cwd=folder, capture_output=True, text=True, preexec_fn=cap
            )
        verdict = (
            "refused" if done.returncode and excess.cause in done.stdout + done.stderr else "FAULT"
        )
        print(
            f"{time.perf_counter() - started:5.2f} s  {verdict}  {excess.command[:70]}", flush=True
        )


if __name__ == "__main__":
    main()
