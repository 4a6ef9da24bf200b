"""Positions from the replay buffer, as the network takes them, each on a board turned at random."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from plybreed.brains.resnet.arrays import (
    ArrayEncoder,
    ArrayInputs,
    encode_array,
    encode_numbers,
    new_array_encoder,
)
from plybreed.brains.resnet.boards import (
    BoardEncoder,
    BoardInputs,
    encode_moves,
    encode_position,
    new_board_encoder,
)
from plybreed.brains.resnet.inputs import NO_CELL, TERMS, Inputs
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.games.symmetry_finding import symmetries_of
from plybreed.native import SingleGrid, WordGrid, Words, bind, kernel
from plybreed.training import replay
from plybreed.training.alphazero.array_symmetries import Permutations, turns_of
from plybreed.training.alphazero.shards import Shard

Planes = np.ndarray[tuple[int, int, int], np.dtype[np.float32]]
Terms = np.ndarray[tuple[int, int, int], np.dtype[np.int32]]

DRAWN_AT_ONCE = 8192  # positions


class Batch(NamedTuple):
    """Each is by position. The last two are then by move, as far as the most that any has."""

    planes: Planes
    scalars: SingleGrid
    values: NDArray[np.float32]
    terms: Terms
    """All are NO_CELL past a position's last move."""
    policies: SingleGrid


class Batches(ABC):
    """It finds the game's symmetries, so it is made once for a run."""

    inputs: Inputs
    turns: int
    """How many symmetries there are."""

    def draw(self, window: Sequence[Shard], count: int, size: int, seed: int) -> Iterator[Batch]:
        """So many batches of that size, each from anywhere in the replay buffer."""
        random, at_once = np.random.default_rng(seed), max(DRAWN_AT_ONCE // size, 1)
        for done in range(0, count, at_once):
            drawn = _sample(window, size * min(count - done, at_once), random)
            for chosen in random.permutation(len(drawn.values)).reshape(-1, size):
                yield self.encode(drawn.picked(chosen), random.integers(self.turns, size=size))

    def encode(self, shard: Shard, turns: Words) -> Batch:
        counts, inputs = shard.move_counts, self.inputs
        batch = Batch(
            np.empty((len(counts), inputs.cells, inputs.planes), np.float32),
            np.empty((len(counts), inputs.scalars), np.float32),
            shard.values,
            np.full((len(counts), counts.max(), TERMS), NO_CELL, np.int32),
            np.zeros((len(counts), counts.max()), np.float32),
        )
        batch.policies[np.arange(counts.max()) < counts[:, None]] = shard.policies
        self._fill(batch, shard, turns)
        return batch

    @abstractmethod
    def _fill(self, batch: Batch, shard: Shard, turns: Words) -> None:
        """Its planes, scalars and terms."""


def batches_for(inputs: Inputs, game: Game) -> Batches:
    if isinstance(inputs, ArrayInputs):
        return _ArrayBatches(inputs, game)
    return _BoardBatches(cast(BoardInputs, inputs), game)


def _sample(window: Sequence[Shard], count: int, random: np.random.Generator) -> Shard:
    sizes = np.array([len(shard.values) for shard in window])
    shares = zip(window, random.multinomial(count, sizes / sizes.sum()), strict=True)
    return replay.joined(
        [it.picked(random.integers(len(it.values) or 1, size=n)) for it, n in shares]
    )


class _BoardBatcher(NamedTuple):
    encoder: BoardEncoder
    turns: WordGrid
    """By symmetry and cell."""
    moves: Words


class _BoardBatches(Batches):
    def __init__(self, inputs: BoardInputs, game: Game) -> None:
        turns = np.array(symmetries_of(game) if inputs.symmetric else [np.arange(inputs.cells)])
        self.inputs, self.turns, moves = inputs, len(turns), np.zeros(game.max_moves, np.int64)
        self._encode = bind(
            _encode_boards, _BoardBatcher(new_board_encoder(inputs, game), turns, moves)
        )

    def _fill(self, batch: Batch, shard: Shard, turns: Words) -> None:
        self._encode(shard.states.astype(np.int64), turns, batch.planes, batch.scalars, batch.terms)


@kernel
def _encode_boards(
    batcher: _BoardBatcher,
    states: WordGrid,
    turns: Words,
    planes: Planes,
    scalars: SingleGrid,
    terms: Terms,
) -> None:
    for index in range(len(states)):
        state, encoder, turn = states[index], batcher.encoder, batcher.turns[turns[index]]
        count = min(encoder.rules.legal_moves(state, batcher.moves), terms.shape[1])
        encode_position(encoder, state, state[MOVER], turn, planes[index], scalars[index])
        encode_moves(encoder, batcher.moves[:count], turn, terms[index])


class _ArrayBatcher(NamedTuple):
    encoder: ArrayEncoder
    turns: Permutations


class _ArrayBatches(Batches):
    def __init__(self, inputs: ArrayInputs, game: Game) -> None:
        turns = turns_of(inputs, game)
        self.inputs, self.turns = inputs, len(turns.cells)
        self._encode = bind(_encode_arrays, _ArrayBatcher(new_array_encoder(inputs, game), turns))

    def _fill(self, batch: Batch, shard: Shard, turns: Words) -> None:
        ends = shard.move_counts.cumsum()
        rows = np.column_stack([shard.states[:, MOVER], turns, ends - shard.move_counts, ends])
        given = shard.arrays.astype(np.float32), shard.moves.astype(np.int64), rows.astype(np.int64)
        self._encode(*given, batch.planes, batch.scalars, batch.terms)


@kernel
def _encode_arrays(
    batcher: _ArrayBatcher,
    arrays: SingleGrid,
    moves: Words,
    rows: WordGrid,
    planes: Planes,
    scalars: SingleGrid,
    terms: Terms,
) -> None:
    """A row has the position's mover, its turn, and the bounds of its moves."""
    encoder, turns = batcher.encoder, batcher.turns
    for index in range(len(rows)):
        side, turn, first, end = rows[index]
        encode_array(encoder, arrays[index], side, turns.cells[turn], planes[index], scalars[index])
        encode_numbers(encoder, moves[first:end], side, turns.numbers[turn], terms[index])
