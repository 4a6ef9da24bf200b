"""How many of the moves that Stockfish condemns does `review` flag, in games between weak players?

python -m benchmarks.strength.reviews
"""

import json
import math
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import chess.engine
import chess.pgn
import numpy as np

GAMES, MOST_PLIES, NODES = 50, 80, 50_000
LOGITS_PER_CENTIPAWN = 0.004


def losses_by_stockfish(path: Path) -> list[float]:
    losses = []
    with chess.engine.SimpleEngine.popen_uci("stockfish") as engine, path.open() as file:
        while game := chess.pgn.read_game(file):
            boards = [node.board() for node in (game, *game.mainline())]
            scores = (engine.analyse(it, chess.engine.Limit(nodes=NODES))["score"] for it in boards)
            chances = [
                (1 + math.tanh(it.white().score(mate_score=10**5) * LOGITS_PER_CENTIPAWN / 2)) / 2
                for it in scores
            ]
            losses += [(-1) ** ply * (a - b) for ply, (a, b) in enumerate(pairwise(chances))]
    return losses


def command(*words: object) -> str:
    return subprocess.check_output([sys.executable, "-m", "plybreed", *map(str, words)], text=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path, players = Path(folder, "games.pgn"), ("champion,level=3", "classic,level=4")
        command(
            "match",
            "chess",
            *players,
            "--games",
            GAMES,
            "--max-plies",
            MOST_PLIES,
            "--save",
            path,
            "--openings=random",
        )
        games = json.loads(command("review", path, "--json"))["games"]
        theirs = np.array(losses_by_stockfish(path))
    ours = np.array([move["judgement"] or "" for game in games for move in game["moves"]])
    for label, chosen in (("30 points or more", theirs >= 0.3), ("under 2 points", theirs < 0.02)):
        print(
            f"Of {chosen.sum():,} moves that lose {label}, {np.mean(ours[chosen] != ''):.1%} are "
            f"flagged, and {np.mean(ours[chosen] == 'blunder'):.1%} as blunders"
        )
