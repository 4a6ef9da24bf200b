"""The nodes a second of `champion`, over those of `classic` on the same positions."""

from random import Random

import plybreed
from plybreed.games.position import Position
from tests.commands import print_medians

GAMES = {"gomoku": 8, "checkers": 12, "draughts": 24, "chess": 24}  # plies into a game
ROUNDS, POSITIONS, SECONDS = 5, 4, 0.15


def middle_game(name: str, seed: int) -> Position:
    game = plybreed.load_game(name)
    player, position = plybreed.load_player("classic,depth=2", game), game.position()
    position = position.play(Random(seed).choice(position.legal_moves()))
    for _ in range(GAMES[name] - 1):
        position = position.play(player.analyse(position, seed=seed).best)
    return position


def one_round() -> dict[str, float]:
    figures = {}
    for name in GAMES:
        positions, rates = [middle_game(name, seed) for seed in range(POSITIONS)], []
        for source in ("champion", "classic"):
            player = plybreed.load_player(f"{source},time={SECONDS}", positions[0].game)
            found = [player.analyse(position) for position in positions]
            rates.append(sum(it.nodes for it in found) / sum(it.seconds for it in found))
        figures |= {f"{name}, M/s": rates[0] / 1e6, f"{name}, ratio": rates[0] / rates[1]}
    return figures


if __name__ == "__main__":
    print_medians(one_round, ROUNDS)
