"""Something to play for, in a game that random play never wins.

There every result is the same, and so teaches nothing. Each side is then also rewarded for taking
its pieces where random play is slowest to spread them. That leads self-play to its first wins,
which are worth more than any novelty.

A piece that moves turns one of the network's inputs off and another on, so random games draw a
graph over the inputs. Its remotest input is the frontier, and novelty is nearness to that.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plybreed.brains.resnet.brain import inputs_for
from plybreed.brains.resnet.inputs import Inputs
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.random_play import RandomGame, play_at_random, returns_at
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Words

GAMES, LONGEST = 40, 1000  # random games that must all end alike, and their plies
OWN_SHARE = 0.8  # an input is a side's own if its moves make so many of the input's changes
DIFFUSIONS = 3  # each of which lasts about as long as a game
LEAK = 0.1  # at each step back from the frontier
MOST_LINKED = 2000
MOST_WORTH, LOG_ODDS = 0.75, 8  # all novelty's, as a share of a win, or in a duel without scores
HORIZON = 7  # turns of each side, over which a value averages the novelty to come


def inputs_with_novelty(game: Game) -> Inputs:
    """There is none if random games end in different ways, which is nearly always."""
    return inputs_for(game).model_copy(update={"novelty": _novelty_in(game)})


@kept_for_each_game
def _novelty_in(game: Game) -> list[tuple[int, int, int, float]]:
    endings = (returns_at(game, it.states[-1]) for it in _lines(game))
    if not all(map(next(endings).__eq__, endings)):
        return []
    rows, inputs = list[tuple[int, int, int, float]](), inputs_for(game)
    for viewer, tally in enumerate(_tallies(inputs, game)):
        sides = np.roll(range(game.players), -viewer).tolist()
        worths = np.array([tally.worths(side, side == viewer) for side in sides])
        worths = LOG_ODDS * (worths[:1] - worths[1:]) if game.is_plain_duel else MOST_WORTH * worths
        for value, at in np.argwhere(worths).tolist():
            rows.append((viewer, value, at, round(float(worths[value, at]), 5)))
    return rows


def _tallies(inputs: Inputs, game: Game) -> list["_Tally"]:
    """Of what each side sees."""
    encode, seen = inputs.new_encoder(game).position, np.zeros(inputs.size, np.float32)
    planes, scalars = np.split(seen, [inputs.size - inputs.scalars])
    planes, tallies = (
        planes.reshape(inputs.cells, inputs.planes),
        [_Tally(inputs.size) for _ in game.teams],
    )
    for states, _ in _lines(game):
        is_on = np.zeros((game.players, len(states), inputs.size), np.int8)
        for ply, state in enumerate(states):
            for side in range(game.players):
                encode(state, side, planes, scalars)
                is_on[side, ply] = seen > 0.5
        for tally, own in zip(tallies, is_on, strict=True):
            tally.add(own, states[:, MOVER])
    return tallies


def _lines(game: Game) -> Iterator[RandomGame]:
    return islice(play_at_random(game, LONGEST), GAMES)


class _Tally:
    """Of the inputs as one side sees them, over the random games."""

    def __init__(self, size: int) -> None:
        self._starts, self._time_on = np.zeros((2, size))
        self._plies, self._changes = 0, list[NDArray[Any]]()

    def add(self, is_on: NDArray[np.int8], movers: Words) -> None:
        """Both are by ply."""
        plies, inputs = np.nonzero(steps := np.diff(is_on, axis=0))
        self._changes.append(
            np.array([self._plies + plies, inputs, steps[plies, inputs], movers[plies]])
        )
        self._starts += is_on[0]
        self._time_on += is_on.sum(axis=0)
        self._plies += len(is_on)

    def worths(self, side: int, is_viewer: bool) -> Floats:
        """To that side, of each input. Those of its own that are on sum to about 1 at most.

        One that no piece's move links to another is worth as much as it is rare.
        """
        (plies, inputs, signs, movers), size = np.hstack(self._changes), len(self._starts)
        changes, by_side = (
            np.bincount(it, minlength=size) for it in (inputs, inputs[movers == side])
        )
        shares = self._time_on / self._plies
        is_own = (by_side >= OWN_SHARE * changes) & (shares < 0.5) & (is_viewer | (changes > 0))
        plies, inputs, signs = (
            it[is_own[inputs] & (movers == side)] for it in (plies, inputs, signs)
        )
        is_step = (np.bincount(plies)[plies] == 2) & (np.bincount(plies, signs)[plies] == 0)
        (linked, ends), worths = np.unique(inputs[is_step], return_inverse=True), 1 - shares
        if 0 < len(linked) <= MOST_LINKED:
            np.add.at(links := np.zeros((len(linked), len(linked))), (ends[::2], ends[1::2]), 0.5)
            time_on, starts = self._time_on[linked], self._starts[linked]
            worths[linked] = _nearness_to_frontier(
                links + links.T, time_on, starts, self._plies / GAMES
            )
        return np.asarray(worths * is_own / max(shares[is_own].sum(), 1))


def _nearness_to_frontier(
    links: NDArray[Any], time_on: Floats, starts: Floats, plies: float
) -> Floats:
    """From 0 to 1. The frontier is the input to which the least of the start diffuses.

    What diffuses back from there, and soon leaks away, falls off with distance. So its logarithm
    rises all the way to the frontier, and no piece is led into some other corner.
    """
    leak, degrees = time_on / plies, links.sum(axis=0)
    density = starts / time_on
    for _ in range(DIFFUSIONS):
        density = np.linalg.solve(np.diag(degrees + leak) - links, leak * density)
    frontier = np.arange(len(links)) == density.argmin()
    heat = np.linalg.solve(np.diag(degrees * (1 + LEAK)) - links, frontier * 1.0)
    nearness = np.log(heat.clip(heat[heat > 0].min()))
    return np.asarray((nearness - nearness.min()) / (np.ptp(nearness) or 1))
