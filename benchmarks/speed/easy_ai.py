"""easyAI's own Connect Four, unchanged, under its `Negamax` and under our alpha-beta.

    python -m benchmarks.speed.easy_ai [--depth 7] [--positions 8]

Each searches the start, and positions after a few seeded random moves, to the same depth with the
game's own `scoring`. Ours has a freshly loaded game for each, so it remembers nothing. The times
are processor seconds, and the ratio leaves out loading, which is listed beside it.
"""

import argparse
import inspect
import time
from random import Random
from statistics import median

from easyAI import AI_Player, Negamax
from easyAI.games import ConnectFour

import plybreed

FILE = inspect.getfile(ConnectFour)


def opening(seed: int) -> list[int]:
    """With no move that ends the game."""
    game, random, moves = ConnectFour([None, None]), Random(seed), []
    while len(moves) < 2 * seed:
        after, move = game.copy(), random.choice(game.possible_moves())
        after.play_move(move)
        if not after.is_over():
            game, moves = after, [*moves, move]
    return moves


def time_theirs(moves: list[int], depth: int) -> tuple[float, float]:
    """The seconds and the score."""
    search = Negamax(depth)
    game = ConnectFour([AI_Player(search), AI_Player(search)])
    for move in moves:
        game.play_move(move)
    started = time.process_time()
    search(game)
    return time.process_time() - started, search.alpha


def time_ours(moves: list[int], depth: int, options: str) -> tuple[float, float, int | None]:
    """The seconds to search and to load, and any mate."""
    loading = time.process_time()
    game = plybreed.load_game(FILE)
    player = plybreed.load_player(f"classic,depth={depth}{options}", game)
    position = game.position(" ".join(["start", *map(str, moves)]))
    started = time.process_time()
    analysis = player.analyse(position)
    assert analysis.depth == depth or analysis.mate
    return time.process_time() - started, started - loading, analysis.mate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=7)
    parser.add_argument("--positions", type=int, default=8)
    parser.add_argument("--options", default="", help="more of ours, after a comma")
    given = parser.parse_args()
    time_ours([], 1, given.options)  # which links the kernels
    print("| Moves | Negamax | Ours | Ratio | Our loading | Its score | Our mate |")
    print("|---" * 7 + "|")
    ratios = []
    for moves in map(opening, range(given.positions)):
        theirs, score = time_theirs(moves, given.depth)
        ours, loading, mate = time_ours(moves, given.depth, given.options)
        ratios.append(theirs / ours)
        cells = f"{theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} | {loading:.2f} | {score:.0f}"
        print(f"| {''.join(map(str, moves)) or 'none'} | {cells} | {mate or ''} |", flush=True)
    print(f"\nThe median ratio is {median(ratios):.1f}. A position with a mate ends ours early.")


if __name__ == "__main__":
    main()
