"""A player's stated chances beside how its deals ended, its score, and its time for a move.

python -m benchmarks.strength.schnapsen [PLAYER] [--rival PLAYER] [--games 1000] [--workers 2]

It plays itself unless a rival is given. Then each deal is played twice, with the hands swapped.
Each game gives one estimate to each band at most, so a band's results are all but independent.
It ends with the Platt scaling that would fit them. Start from `champion,sharpness=1,optimism=0` to
find the champion's own, and check that with another `--seed`.
"""

import argparse
import math
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean, median, stdev
from typing import NamedTuple

import numpy as np

import plybreed
from plybreed.games.observations import determinize
from plybreed.players.player import Player

BANDS, DEALS_PER_SEED, SUREST = 5, 1_000_000, 0.98


class Played(NamedTuple):
    won: bool
    estimates: dict[int, tuple[float, bool]]
    """By band: the first that was made in doubt, and whether its side won."""
    times: list[float]


def play(player: Player, rival: Player, number: int) -> Played:
    game, stated, times = player.game, {}, []
    deal, seat = (number, 0) if rival is player else divmod(number, 2)
    position = game.position(seed=deal)
    while not position.outcome:
        mover, started = player if position.mover == seat else rival, time.perf_counter()
        found = mover.analyse(position, seed=number << 8 | len(position.past()))
        if mover is player:
            times.append(time.perf_counter() - started)
        if mover is player and determinize(game.observer, position.state(), 0):
            band = min(int(found.score * BANDS), BANDS - 1)
            stated.setdefault(band, (found.score, position.mover))
        position = position.play(found.best)
    winner = position.outcome.winner
    estimates = {band: (chance, side == winner) for band, (chance, side) in stated.items()}
    return Played(winner == seat, estimates, times)


def platt_scaling(chances: np.ndarray, results: np.ndarray) -> np.ndarray:
    """Sharpness and optimism, by Newton's method."""
    chances, fit = chances.clip(1 - SUREST, SUREST), np.zeros(2)
    inputs = np.column_stack([np.log(chances / (1 - chances)), -np.ones(len(chances))])
    for _ in range(20):
        guesses = 1 / (1 + np.exp(-inputs @ fit))
        curvature = inputs.T * guesses * (1 - guesses) @ inputs
        fit += np.linalg.solve(curvature, inputs.T @ (results - guesses))
    return fit


def main(text: str, rival_text: str | None, games: int, workers: int, seed: int) -> None:
    game, bands = plybreed.load_game("schnapsen"), defaultdict(list)
    player = plybreed.load_player(text, game)
    play_game = partial(
        play, player, plybreed.load_player(rival_text, game) if rival_text else player
    )
    play_game(first := seed * DEALS_PER_SEED)  # which compiles
    with ThreadPoolExecutor(workers) as pool:
        played = list(pool.map(play_game, range(first, first + games // 2 * 2)))
    for band, estimate in (item for it in played for item in it.estimates.items()):
        bands[band].append(estimate)
    for band, estimates in sorted(bands.items()):
        chance, won = map(fmean, zip(*estimates, strict=True))
        margin = 1.96 * math.sqrt(won * (1 - won) / len(estimates))
        print(f"{band + 1}: {len(estimates)} games, {chance:.0%} stated, {won:.0%} ± {margin:.0%}")
    sharpness, optimism = platt_scaling(*np.concatenate(list(bands.values())).T)
    print(f"They would fit with sharpness={sharpness:.2f},optimism={optimism:.2f}")
    if rival_text:
        pairs = [(a.won + b.won) / 2 for a, b in zip(played[::2], played[1::2], strict=True)]
        margin = 1.96 * stdev(pairs) / math.sqrt(len(pairs))
        print(f"It won {fmean(pairs):.1%} ± {margin:.1%} against {rival_text}")
    times = [seconds for it in played for seconds in it.times]
    print(f"{len(times):,} moves: median {median(times):.3f} s, longest {max(times):.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", nargs="?", default="champion")
    parser.add_argument("--rival")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    main(*vars(parser.parse_args()).values())
