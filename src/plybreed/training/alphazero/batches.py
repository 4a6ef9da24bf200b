"""Positions from the replay buffer, as the network takes them, each on a board turned at random."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.brains.resnet.inputs import (
    NO_CELL,
    TERMS,
    Encoder,
    Inputs,
    encode_moves,
    encode_position,
    new_encoder,
)
from plybreed.games.game import Game
from plybreed.games.symmetry_finding import symmetries_of
from plybreed.native import SingleGrid, Singles, WordGrid, Words, bind, kernel
from plybreed.training.alphazero.games import Shard

Planes = np.ndarray[tuple[int, int, int], np.dtype[np.float32]]
Terms = np.ndarray[tuple[int, int, int], np.dtype[np.int32]]

DRAWN_AT_ONCE = 8192  # positions


class Batch(NamedTuple):
    """Each is by position. The last two are then by move, as far as the most that any has."""

    planes: Planes
    scalars: SingleGrid
    values: Singles
    terms: Terms
    """All are NO_CELL past a position's last move."""
    policies: SingleGrid


class _Batcher(NamedTuple):
    encoder: Encoder
    turns: WordGrid
    """By symmetry and cell."""
    moves: Words


class Batches:
    def __init__(self, inputs: Inputs, game: Game) -> None:
        turns = np.array(symmetries_of(game) if inputs.symmetric else [np.arange(inputs.cells)])
        self._inputs, self._turns, moves = inputs, len(turns), np.zeros(game.max_moves, np.int64)
        self._encode = bind(_encode, _Batcher(new_encoder(inputs, game), turns, moves))

    def draw(self, window: Sequence[Shard], count: int, size: int, seed: int) -> Iterator[Batch]:
        """So many batches of that size, each from anywhere in the replay buffer."""
        random, at_once = np.random.default_rng(seed), max(DRAWN_AT_ONCE // size, 1)
        for done in range(0, count, at_once):
            states, values, policies = _sample(window, size * min(count - done, at_once), random)
            for chosen in random.permutation(len(states)).reshape(-1, size):
                turns = random.integers(self._turns, size=size)
                own = [policies[at] for at in chosen.tolist()]
                yield self.encode(states[chosen], turns, values[chosen], own)

    def encode(
        self, states: WordGrid, turns: Words, values: Singles, policies: Sequence[NDArray[Any]]
    ) -> Batch:
        counts, inputs = np.array(list(map(len, policies))), self._inputs
        batch = Batch(
            np.empty((len(states), inputs.cells, inputs.planes), np.float32),
            np.empty((len(states), inputs.scalars), np.float32),
            values,
            np.full((len(states), counts.max(), TERMS), NO_CELL, np.int32),
            np.zeros((len(states), counts.max()), np.float32),
        )
        batch.policies[np.arange(counts.max()) < counts[:, None]] = np.concatenate(policies)
        self._encode(states, turns, batch.planes, batch.scalars, batch.terms)
        return batch


def _sample(
    window: Sequence[Shard], count: int, random: np.random.Generator
) -> tuple[WordGrid, Singles, list[NDArray[Any]]]:
    sizes = np.array([len(shard.values) for shard in window])
    states, values, policies = [], [], list[NDArray[Any]]()
    for shard, share in zip(window, random.multinomial(count, sizes / sizes.sum()), strict=True):
        picks = random.integers(len(shard.values) or 1, size=share)
        ends, counts = shard.move_counts.cumsum()[picks], shard.move_counts[picks]
        states.append(shard.states[picks])
        values.append(shard.values[picks])
        policies += map(shard.policies.__getitem__, map(slice, ends - counts, ends))
    return np.concatenate(states, dtype=np.int64), np.concatenate(values), policies


@kernel
def _encode(
    batcher: _Batcher,
    states: WordGrid,
    turns: Words,
    planes: Planes,
    scalars: SingleGrid,
    terms: Terms,
) -> None:
    for index in range(len(states)):
        state, encoder, turn = states[index], batcher.encoder, batcher.turns[turns[index]]
        count = min(encoder.rules.legal_moves(state, batcher.moves), terms.shape[1])
        encode_position(encoder, state, turn, planes[index], scalars[index])
        encode_moves(encoder, batcher.moves[:count], turn, terms[index])
