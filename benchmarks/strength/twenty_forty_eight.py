"""A 2048 player's mean score, how often it reaches each tile, and its time for a move.

    plybreed train 2048 --minutes 10 --seed 1 --workers 2 --out runs/2048
    python -m benchmarks.strength.twenty_forty_eight runs/2048,time=0.001 runs/2048,search=none

A good game has over 5,000 moves, so 200 at 1 ms a move take about ten minutes on two cores.
"""

import time
from argparse import ArgumentParser

import plybreed
from plybreed.arena.events.matches import summarise
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.ratings.means import with_interval

GAMES, SEED = 200, 1
EXPONENTS = range(11, 16)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+")
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--workers", type=int)
    options, game = parser.parse_args(), plybreed.load_game("2048")
    with open_arena(game, options.workers, Conditions(last_states=True)) as arena:
        for text in options.players:
            arena.warm_up(player := plybreed.load_player(text, game).strategy)
            started = time.process_time()
            results = arena.play([Matchup(player, player, options.games, SEED, 0)])
            seconds, moves = time.process_time() - started, (results.plies - results.rolls).sum()
            score = summarise(text, text, results, seconds).returns[0].earned
            highest = results.last_states[:, game.cell_words].max(axis=1)
            tiles = ", ".join(f"{2**it} in {(highest >= it).mean():.0%}" for it in EXPONENTS)
            print(
                f"{text}: {with_interval(score)} in {len(results):,} games, at "
                f"{1000 * seconds / moves:.3f} ms of processor time a move. It reached {tiles}.",
                flush=True,
            )


if __name__ == "__main__":
    main()
