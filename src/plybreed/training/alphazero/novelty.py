"""Something to play for, in a game that random play never wins.

There every result is the same, and so teaches nothing. Each side is then also rewarded for taking
its pieces where random play is slowest to spread them. That leads self-play to its first wins,
which are worth more than any novelty.

A piece that moves turns one of the network's inputs off and another on, so random games draw a
graph over the inputs. Novelty is the slowest mode of diffusion on that graph, away from the start.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.brains.resnet.inputs import Encoder, Inputs
from plybreed.games.game import Game
from plybreed.games.random_play import RandomGame, play_at_random, returns_at
from plybreed.games.rules import MOVER
from plybreed.native import Floats, SingleGrid, Singles, Words, kernel

GAMES, LONGEST = 40, 1000  # random games that must all end alike, and their plies
OWN_SHARE = 0.8  # an input is a side's own if its moves make so many of the input's changes
DIFFUSIONS = 3  # each of which lasts about as long as a game
MOST_WORTH = 0.5  # of the network's unit of returns
HORIZON = 7  # turns of each side, over which a value averages the novelty to come


class Novelty(NamedTuple):
    """Each is by side, and then by input as that side sees it: the planes, and the scalars."""

    worths: SingleGrid
    """From 0 to 1."""
    is_own: SingleGrid


class Judge(NamedTuple):
    encoder: Encoder
    novelty: Novelty
    seen: Singles
    planes: SingleGrid
    scalars: Singles
    """These two are views into `seen`."""


def new_judge(inputs: Inputs, game: Game, novelty: Novelty | None) -> Judge:
    on_board, nothing = inputs.cells * inputs.planes, np.zeros((0, 0), np.float32)
    seen = np.zeros(on_board + inputs.scalars, np.float32)
    views = seen[:on_board].reshape(inputs.cells, inputs.planes), seen[on_board:]
    return Judge(inputs.new_encoder(game), novelty or Novelty(nothing, nothing), seen, *views)


@kernel
def judge_novelty(judge: Judge, state: Words, standings: Floats) -> None:
    """By side: the mean worth of its own inputs that are on."""
    for side in range(len(judge.novelty.worths)):
        judge.encoder.position(state, side, judge.planes, judge.scalars)
        total = count = 0.0
        for index in range(len(judge.seen)):
            own = float(judge.seen[index] * judge.novelty.is_own[side, index])
            total, count = total + own * float(judge.novelty.worths[side, index]), count + own
        standings[side] = MOST_WORTH * total / max(count, 1.0)


def novelty_for(inputs: Inputs, game: Game) -> Novelty | None:
    """None if random games end in different ways, which is nearly always."""
    endings = (returns_at(game, it.states[-1]) for it in _lines(game))
    if not all(map(next(endings).__eq__, endings)):
        return None
    judge = new_judge(inputs, game, None)
    tallies = [_Tally(len(judge.seen)) for _ in range(game.players)]
    for states, _ in _lines(game):
        is_on = np.zeros((game.players, len(states), len(judge.seen)), np.int8)
        for ply, state in enumerate(states):
            for side in range(game.players):
                judge.encoder.position(state, side, judge.planes, judge.scalars)
                is_on[side, ply] = judge.seen > 0.5
        for side, tally in enumerate(tallies):
            tally.add(is_on[side], states[:-1, MOVER] == side)
    return Novelty._make(
        np.array(it, np.float32) for it in zip(*(it.novelty() for it in tallies), strict=True)
    )


def _lines(game: Game) -> Iterator[RandomGame]:
    return islice(play_at_random(game, LONGEST), GAMES)


class _Tally:
    """Of one side's inputs, over the random games."""

    def __init__(self, size: int) -> None:
        self._starts, self._time_on, self._changes = np.zeros((3, size))
        self._plies, self._own_changes = 0, list[NDArray[Any]]()

    def add(self, is_on: NDArray[np.int8], is_own_move: NDArray[np.bool_]) -> None:
        """Both are by ply."""
        plies, inputs = np.nonzero(steps := np.diff(is_on, axis=0))
        changes = np.column_stack([self._plies + plies, inputs, steps[plies, inputs]])
        self._own_changes.append(changes[is_own_move[plies]])
        self._changes += np.bincount(inputs, minlength=len(self._changes))
        self._starts += is_on[0]
        self._time_on += is_on.sum(axis=0)
        self._plies += len(is_on)

    def novelty(self) -> tuple[Floats, NDArray[np.bool_]]:
        """An input that no piece's move links to another is worth as much as it is rare."""
        changes, shares = np.concatenate(self._own_changes), self._time_on / self._plies
        by_side = np.bincount(changes[:, 1], minlength=len(shares))
        is_own = (by_side >= OWN_SHARE * self._changes) & (shares < 0.5)
        plies, inputs, signs = changes[is_own[changes[:, 1]]].T
        is_pair = np.bincount(plies, minlength=1)[plies] == 2
        is_step = is_pair & (np.bincount(plies, signs, minlength=1)[plies] == 0)
        linked, ends = np.unique(inputs[is_step], return_inverse=True)
        worths = 1 - shares
        if len(linked):
            links = np.zeros((len(linked), len(linked)))
            np.add.at(links, (ends[::2], ends[1::2]), 0.5)
            worths[linked] = _remoteness(
                links + links.T, self._time_on[linked], self._starts[linked], self._plies / GAMES
            )
        return worths, is_own


def _remoteness(links: NDArray[Any], time_on: Floats, starts: Floats, plies: float) -> Floats:
    """From 0 to 1: how little of what is on at the start has diffused to each input."""
    leak, density = time_on / plies, starts / time_on
    laplacian = np.diag(links.sum(axis=0) + leak) - links
    for _ in range(DIFFUSIONS):
        density = np.linalg.solve(laplacian, leak * density)
    return np.asarray((density.max() - density) / (np.ptp(density) or 1))
