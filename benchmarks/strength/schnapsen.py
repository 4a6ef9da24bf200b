"""A player's stated chances beside how its deals against itself ended, and its time for a move.

python -m benchmarks.strength.schnapsen [PLAYER [DEALS]]

Each deal gives one estimate to each band at most, so a band's results are independent.
"""

import math
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean, median

import plybreed
from plybreed.players.player import Player

BANDS = 5


def play(player: Player, seed: int) -> tuple[dict[int, tuple[float, bool]], list[float]]:
    """By band, the first estimate made in doubt and whether its side won; and each move's time."""
    position, stated, times = player.game.position(seed=seed), {}, []
    while not position.outcome:
        started, found = time.perf_counter(), player.analyse(position, seed=seed)
        times.append(time.perf_counter() - started)
        if found.samples > 1:
            band = min(int(found.score * BANDS), BANDS - 1)
            stated.setdefault(band, (found.score, position.mover))
        position = position.play(found.best)
    winner = position.outcome.winner
    return {band: (chance, side == winner) for band, (chance, side) in stated.items()}, times


def main(text: str = "classic", deals: str = "400") -> None:
    player = plybreed.load_player(text, plybreed.load_game("schnapsen"))
    play(player, 0)  # which compiles
    bands, times = defaultdict(list), []
    with ThreadPoolExecutor(2) as pool:
        for stated, seconds in pool.map(partial(play, player), range(1, int(deals) + 1)):
            times += seconds
            for band, estimate in stated.items():
                bands[band].append(estimate)
    for band, estimates in sorted(bands.items()):
        chance, won = map(fmean, zip(*estimates, strict=True))
        margin = 1.96 * math.sqrt(won * (1 - won) / len(estimates))
        print(f"{band + 1}: {len(estimates)} deals, {chance:.0%} stated, {won:.0%} ± {margin:.0%}")
    print(f"{len(times):,} moves: median {median(times):.3f} s, longest {max(times):.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
