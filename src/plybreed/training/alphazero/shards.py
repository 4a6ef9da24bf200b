"""Positions with their targets, as the replay buffer keeps them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import Ints, SingleGrid, WordGrid, Words

BySide = np.ndarray[tuple[int, int], np.dtype[np.float64]]


class Shard(NamedTuple):
    """One generation's part of the replay buffer."""

    generation: int
    states: NDArray[Any]
    """Of the narrowest type that holds them. With `arrays`, only their movers are kept."""
    values: NDArray[np.float32]
    """The network's targets. In a duel without scores, the mover's expected score from 0 to 1."""
    move_counts: Ints
    policies: NDArray[np.float16]
    """Each position's improved policy, end to end."""
    arrays: NDArray[Any] = np.zeros(0, np.uint8)
    moves: NDArray[Any] = np.zeros(0, np.uint8)
    """As `policies`. A game that has its own arrays keeps these two: its states do not last."""

    def picked(self, positions: Words) -> "Shard":
        counts, ends = self.move_counts[positions], self.move_counts.cumsum()[positions]
        entries = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
        own = self.states[positions], self.values[positions], counts, self.policies[entries]
        if self.arrays.ndim == 1:
            return Shard(self.generation, *own)
        return Shard(self.generation, *own, self.arrays[positions], self.moves[entries])


def new_shard(
    generation: int,
    states: WordGrid,
    values: NDArray[Any],
    move_counts: Ints,
    policies: NDArray[Any],
    arrays: SingleGrid,
    moves: Words,
) -> Shard:
    """A compact copy of them. `arrays` has no columns unless the game has its own."""
    own = values.astype(np.float32), move_counts.copy(), policies.astype(np.float16)
    if not arrays.shape[1]:
        return Shard(generation, _narrowed(states), *own)
    flags = arrays == 1
    arrays = flags.view(np.uint8) if np.array_equal(flags, arrays) else arrays.copy()
    return Shard(generation, _narrowed(states[:, : MOVER + 1]), *own, arrays, _narrowed(moves))


def team_shares(game: Game) -> BySide:
    """The matrix that turns the sides' returns into the means of their teams."""
    partners = np.equal.outer(game.teams, game.teams)
    return partners / partners.sum(axis=0)


def points_to_come(returns: BySide, scores: BySide, movers: Words, unit: float) -> BySide:
    """The network's values outside a plain duel, which go round the table from the mover."""
    sides = returns.shape[1]
    mover_first = (movers[:, None] + np.arange(sides)) % sides
    return np.take_along_axis(returns - scores, mover_first, axis=1) / unit


def _narrowed(words: NDArray[np.int64]) -> NDArray[Any]:
    return words.astype(np.min_scalar_type(min(~words.max(initial=0), words.min(initial=0))))
