"""Each level of a player against the one below it, and level 1 against `random`.

python -m benchmarks.strength.levels [--seconds S] [--player PLAYER] [--levels N...] [GAME...]

Each step gets about S seconds of one core. A ladder ends at the first step that is too dear.
"""

import argparse
import time

import plybreed
from plybreed.cli.event_options import describe_interval
from plybreed.games.game import Game

GAMES = "tictactoe", "gomoku", "checkers", "draughts", "chess", "schnapsen"
MOST_GAMES, FEWEST_GAMES, TRIAL_GAMES = 600, 10, 2
SEED = 4000  # which no ladder was measured with


def measure_step(game: Game, player: str, level: int, seconds: float) -> str | None:
    below = f"{player},level={level - 1}" if level > 1 else "random"
    players = [plybreed.load_player(it, game) for it in (f"{player},level={level}", below)]
    plybreed.match(game, *(f"{player},level=1",) * 2, games=TRIAL_GAMES, workers=1)  # to compile
    started, tried = time.process_time(), 0
    while tried < FEWEST_GAMES and time.process_time() - started < seconds / 4:
        tried += plybreed.match(game, *players, games=TRIAL_GAMES, seed=tried, workers=1).games
    affordable = min(tried * seconds / (time.process_time() - started), MOST_GAMES)
    if (games := 2 * int(affordable / 2)) < FEWEST_GAMES:
        return None
    result = plybreed.match(game, *players, games=games, seed=SEED + level, workers=1)
    elo = "unbounded" if result.elo is None else f"{result.elo:.0f}"
    interval = describe_interval(result.elo_low, result.elo_high, ".0f")
    return f"{elo} ({interval}) in {games} games, of which {result.draws} drawn"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--player", default="champion")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, 11))
    options = parser.parse_args()
    for game in map(plybreed.load_game, options.games):
        for level in options.levels:
            step = measure_step(game, options.player, level, options.seconds)
            print(f"{game} level {level}: {step or 'too dear'}", flush=True)
            if not step:
                break


if __name__ == "__main__":
    main()
