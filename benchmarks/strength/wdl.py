"""Fits the model behind UCI_ShowWDL to the champion's games, and checks it on half of them.

python -m benchmarks.strength.wdl [GAMES]
"""

import sys

import numpy as np
import torch

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.seats import UNIT
from plybreed.engines.uci import scales as chess_scales
from plybreed.search.analysis import Analysis

PLAYER, OPENING_PLIES, MOST_PLIES, PLIES_APART = "champion,nodes=10000", 8, 400, 3
LARGEST_SCORE = 10


def positions(games: int) -> np.ndarray:
    """A row has a game's number, and a position's score, material and points for its mover."""
    chess, rows = plybreed.load_game("chess"), []
    player = plybreed.load_player(PLAYER, chess).strategy
    matchups = [
        Matchup(player, player, 1, 1, OPENING_PLIES, 2 * it, MOST_PLIES) for it in range(games)
    ]
    with open_arena(chess, None, Conditions(last_states=True, plies_kept=MOST_PLIES)) as arena:
        results = arena.play(matchups)
    for number, result in enumerate(results):
        position = chess.position()
        for ply, (move, score) in enumerate(zip(result.moves, result.scores, strict=True)):
            if ply % PLIES_APART == 0 and abs(score) < LARGEST_SCORE * UNIT:
                points = abs(2 * position.mover - result.points)
                rows.append(
                    (number, score / UNIT, chess_scales.share_of_material(position), points)
                )
            position = position.after(int(move))
    return np.array(rows)


def fit(rows: np.ndarray) -> list[list[float]]:
    """HALF_WON and SPREAD, by maximum likelihood."""
    _, scores, material, points = torch.tensor(rows).T
    logarithms = torch.zeros(2, 2, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([logarithms], lr=0.03)
    for _ in range(600):
        half_won, spread = logarithms.exp() @ torch.stack([1 - material, material])
        win, loss = (torch.sigmoid((it - half_won) / spread) for it in (scores, -scores))
        chances = torch.stack([loss, 1 - win - loss, win]).gather(0, points.long()[None])
        optimiser.zero_grad()
        (-chances.log().mean()).backward()
        optimiser.step()
    return np.round(logarithms.exp().tolist(), 2).tolist()


def show_calibration(rows: np.ndarray) -> None:
    found = (Analysis("", score, None, [], 1, 0, 0.0, None) for score in rows[:, 1])
    stated = np.array(list(map(chess_scales.win_draw_loss, found, rows[:, 2]))) / 1000
    for low in np.arange(0, 1, 0.2):
        within = (low <= stated[:, 0]) & (stated[:, 0] <= low + 0.2)
        won = (rows[within, 3] == 2).mean()
        print(
            f"Stated to win {stated[within, 0].mean():.0%}, then won {won:.0%}, of {within.sum():,}"
        )


def main() -> None:
    rows = positions(int(sys.argv[1]) if sys.argv[1:] else 400)
    chess_scales.HALF_WON, chess_scales.SPREAD = map(tuple, fit(rows[rows[:, 0] % 2 == 0]))
    print("HALF_WON, SPREAD =", chess_scales.HALF_WON, chess_scales.SPREAD)
    show_calibration(rows[rows[:, 0] % 2 == 1])


if __name__ == "__main__":
    main()
