"""Each level of `champion` against the one below it, and level 1 against `random`.

python -m benchmarks.strength.levels [GAME...]
"""

import sys

import plybreed
from plybreed.cli.event_options import describe_interval
from plybreed.search.levels import LEVELS

GAMES = ("gomoku", "checkers", "draughts", "chess")
MOST_GAMES, FEWEST_GAMES = 400, 40
NODES = 1_000_000  # a move's nodes times the games, where those two allow


def main() -> None:
    for game in map(plybreed.load_game, sys.argv[1:] or GAMES):
        below = plybreed.load_player("random", game)
        for number, level in enumerate(LEVELS, 1):
            player = plybreed.load_player(f"champion,level={number}", game)
            games = min(max(NODES // level.nodes // 2 * 2, FEWEST_GAMES), MOST_GAMES)
            result = plybreed.match(game, player, below, games=games, openings="random")
            elo = "unbounded" if result.elo is None else f"{result.elo:.0f}"
            interval = describe_interval(result.elo_low, result.elo_high, ".0f")
            print(f"{game} level {number}: {elo} ({interval}) in {games} games", flush=True)
            below = player


if __name__ == "__main__":
    main()
