"""How much slower a game's file is searched as plain Python than compiled.

python -m benchmarks.speed.uncompiled [GAME...]
"""

import sys
import time
from statistics import median

import plybreed
from plybreed.games.examples import EXAMPLES
from plybreed.games.user.game import UserGame

SECONDS = 0.5


def simulations_per_second(game: UserGame) -> float:
    """By processor time, from the start, in searches that double until one is long enough."""
    position, nodes = game.position().rolled(1), 1
    while True:
        player = plybreed.load_player(f"mcts,nodes={nodes}", game)
        began = time.process_time()
        done = player.analyse(position).nodes
        if (spent := time.process_time() - began) > SECONDS and nodes > 1:  # the first compiles
            return done / spent
        nodes *= 2


def main(names: list[str]) -> None:
    ratios = []
    for game in map(plybreed.load_game, names):
        if isinstance(game, UserGame) and not game.hides_information:
            compiled, plain = map(simulations_per_second, (game, game.builder(compiled=False)))
            ratios.append(compiled / plain)
            print(
                f"{game!s:16} {compiled:10,.0f} {plain:8,.1f} {ratios[-1]:6.0f} times", flush=True
            )
    print(f"The median is {median(ratios):.0f} times.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(EXAMPLES))
