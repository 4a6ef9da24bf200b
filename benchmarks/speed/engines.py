"""Perft and search speed on one core, beside Stockfish and dame in the same run.

Each round measures both programs on each position in turn. The table gives the median of the
rounds, and their range.
"""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import chess.engine
import dame

import plybreed
from plybreed.games.perft import perft
from tests.commands import print_medians, wall_seconds

ROUNDS, SEARCH_SECONDS = 5, 1.0
STOCKFISH = shutil.which("stockfish") or "/usr/games/stockfish"
DAME = Path(sys.executable).with_name("dame")

# Each position has the depth of its perft: the start, and standard middle games.
CHESS = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1": 6,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": 5,
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": 5,
}
DRAUGHTS = {
    "W:W31-50:B1-20": 9,
    "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26": 13,
}
Work = tuple[int, float]  # nodes and seconds


def our_perft(game: str, fen: str, depth: int) -> Work:
    return perft(plybreed.load_game(game).position(fen), depth)


def our_search(game: str, fen: str, depth: int) -> Work:
    rules = plybreed.load_game(game)
    found = plybreed.load_player(f"classic,time={SEARCH_SECONDS}", rules).analyse(
        rules.position(fen)
    )
    return found.nodes, found.seconds


def stockfish_perft(game: str, fen: str, depth: int) -> Work:
    """The clock starts once Stockfish says that it is ready."""
    with subprocess.Popen(
        [STOCKFISH], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:

        def ask(command: str, answer: str) -> str:
            print(command, file=engine.stdin, flush=True)
            return next(line for line in engine.stdout or () if line.startswith(answer))

        ask(f"position fen {fen}\nisready", "readyok")
        started = time.perf_counter()
        nodes = int(ask(f"go perft {depth}", "Nodes searched").split()[-1])
        return nodes, time.perf_counter() - started


def stockfish_search(game: str, fen: str, depth: int) -> Work:
    with chess.engine.SimpleEngine.popen_uci(STOCKFISH) as engine:
        info = engine.analyse(chess.Board(fen), chess.engine.Limit(time=SEARCH_SECONDS))
    return info["nodes"], info["time"]


def dame_perft(game: str, fen: str, depth: int) -> Work:
    """By dame's own clock, which leaves out its start-up."""
    output = subprocess.check_output([DAME, "perft", str(depth), "--fen", fen], text=True)
    nodes, seconds = re.findall(r"= (\d+) in ([\d.]+)s", output)[-1]
    return int(nodes), float(seconds)


def dame_search(game: str, fen: str, depth: int) -> Work:
    engine = dame.Engine()
    started = time.perf_counter()
    found = engine.search(dame.Board(fen), time=SEARCH_SECONDS)
    return found.nodes, time.perf_counter() - started


Measure = Callable[[str, str, int], Work]
COMPARISONS: list[tuple[str, dict[str, int], Measure, Measure]] = [
    ("chess perft", CHESS, our_perft, stockfish_perft),
    ("chess search", CHESS, our_search, stockfish_search),
    ("draughts perft", DRAUGHTS, our_perft, dame_perft),
    ("draughts search", DRAUGHTS, our_search, dame_search),
]


def one_round() -> dict[str, float]:
    figures = {}
    for title, positions, *measures in COMPARISONS:
        game = title.split()[0]
        works = [[measure(game, *case) for measure in measures] for case in positions.items()]
        ours, theirs = (
            sum(nodes for nodes, _ in side) / sum(seconds for _, seconds in side) / 1e6
            for side in zip(*works, strict=True)
        )
        figures |= {
            f"{title}, M/s": ours,
            f"{title}, the peer's": theirs,
            f"{title}, ratio": ours / theirs,
        }
    for game in (
        "tictactoe",
        "gomoku",
        "checkers",
        "draughts",
        "chess",
        "examples/connect_four.py",
    ):
        figures[f"analyse {game} classic, seconds"] = wall_seconds("analyse", game, "classic")
    return figures


if __name__ == "__main__":
    print_medians(one_round, int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
