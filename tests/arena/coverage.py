"""How often the intervals of real matches among equal players hold the truth."""

import numpy as np

import plybreed


def coverage(game, player, named, games, matches):
    """The shares of the first player's intervals that hold its mean return and its win share.

    The true mean is taken from every seat of every match. No interval counts as a miss.
    """
    game = plybreed.load_game(game)
    players = [plybreed.load_player(player, game)] * named
    tables = [
        plybreed.match(game, *players, games=games, seed=seed, workers=1).returns
        for seed in range(1, matches + 1)
    ]
    seats = [1, game.players - 1] if named == 2 else None
    mean = np.mean([np.average([it.mean for it in table], weights=seats) for table in tables])
    share = 1 / len(set(game.teams))
    return (
        np.mean([_holds(it.earned, mean) for it, *_ in tables]),
        np.mean([_holds(it.won, share) for it, *_ in tables]),
    )


def _holds(estimate, truth):
    return estimate.interval is not None and estimate.misses(truth) <= 0
