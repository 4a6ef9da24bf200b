"""How the network takes a game's own arrays, such as OpenSpiel's observation tensors.

An array that has rows and columns becomes planes, and any other becomes scalars. To play every
move and see what it does would be slow in such a game. So a move is known by its number, and by the
cells that this number filled and vacated in random games.
"""

import math
from collections.abc import Callable
from itertools import islice
from random import Random
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field

from plybreed.brains.resnet.inputs import (
    FILLED,
    NO_CELL,
    NUMBER,
    VACATED,
    Encoder,
    Inputs,
    Ramps,
    Word,
)
from plybreed.brains.resnet.layouts import ArrayReader, Layout
from plybreed.games.game import Game
from plybreed.games.number_encoding import WIDEST_QUANTITY, WORD, fit_ramps, ramp_height
from plybreed.games.random_play import LONGEST, play_at_random
from plybreed.games.rules import CHANCE, MOVER
from plybreed.native import (
    Floats,
    Grid,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind_all,
    kernel,
    shared,
    unsigned,
)
from plybreed.support.errors import InputError

MOST_GAMES, MOST_POSITIONS, MOST_SUCCESSORS = 256, 4000, 30_000  # that are looked at
MOST_KNOWN_MOVES, SMALL_NUMBERS = 4096, 1024
SPARE_NUMBERS = 127  # a prime: the moves that random games never met share so many
MOST_RAMPED_PLANES, MOST_RAMPED_SCALARS = 2, 64  # beyond so many quantities, each has one ramp
FARTHEST = 2.0**62  # in steps


class ArrayInputs(Inputs):
    usual_products = 1_200_000  # slow rules give fewer positions to learn from

    shape: list[int] = Field(min_length=1)
    """The array's."""
    copies: int
    """Of what it reads. Unless the array is turned to its side, each side reads it in its way."""
    steps: list[Annotated[float, Field(ge=0, le=1e38)]]
    """By plane, or by entry where there is no board: what its ramps count in. A flag has 0."""
    ramps: Ramps
    """How it reads the rest."""
    moves: list[Word] = Field(max_length=MOST_KNOWN_MOVES)
    """Those that have outputs of their own, in order. A move's place here is its number."""
    move_cells: list[int]
    """By side and number: the cell that it usually vacates, and the one that it fills."""

    @classmethod
    def of(cls, game: Game) -> Self:
        layout, reader = Layout.of(game.array_shape), ArrayReader(game)
        sample = _sample(game, reader)
        arrays, last = np.array([it.array for it in sample]), sample[-1].state
        is_turned = not np.array_equal(reader.array(last, 0), reader.array(last, game.players - 1))
        is_board, moves = len(layout.entries) > 1, _known_moves(sample)
        by_plane = arrays[:, layout.entries].T.reshape(layout.entries.shape[1], -1)
        steps, ramps = _ramps(by_plane, MOST_RAMPED_PLANES if is_board else MOST_RAMPED_SCALARS)
        cells = _move_cells(game, reader, sample, moves, by_plane.mean(axis=1)) if is_board else []
        return cls(
            width=layout.width,
            height=layout.height,
            **cls.stakes_of(game),
            shape=list(game.array_shape),
            copies=1 if is_turned and is_board else game.players,
            steps=steps,
            ramps=ramps,
            moves=moves.tolist(),
            move_cells=cells,
        )

    @property
    def numbers(self) -> int:
        return len(self.moves) + SPARE_NUMBERS

    @property
    def copies_of_inputs(self) -> tuple[int, int]:
        return (self.copies, 1) if self.cells > 1 else (1, self.copies)

    @property
    def planes(self) -> int:
        return self._features if self.cells > 1 else 0

    @property
    def scalars(self) -> int:
        return self.players + self._features - self.planes

    @property
    def number_outputs(self) -> int:
        return self.copies * self.numbers

    @property
    def _features(self) -> int:
        return self.copies * (self.steps.count(0) + len(self.ramps))

    def new_encoder(self, game: Game) -> Encoder:
        encoder = new_array_encoder(self, game)
        return Encoder(game.rules, *bind_all(encoder, _encode_position, _encode_moves))

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        width, height, entries = Layout.of(game.array_shape)
        fits = (
            (self.shape, self.width, self.height) == (list(game.array_shape), width, height)
            and self.copies in (1, self.players)
            and len(self.steps) == entries.shape[1]
            and all(0 <= it[WORD] < len(self.steps) and self.steps[it[WORD]] for it in self.ramps)
            and len(self.move_cells) == 2 * self.players * len(self.moves) * (self.cells > 1)
            and all(NO_CELL <= it < self.cells for it in self.move_cells)
        )
        if not fits:
            raise InputError(
                f"Its network is for arrays of the shape {tuple(self.shape)}, and does not fit "
                f"those of {game}, which are {tuple(game.array_shape)}."
            )


class _Turn(NamedTuple):
    state: Words
    moves: Words
    array: Singles


def _sample(game: Game, reader: ArrayReader) -> list[_Turn]:
    """Each game is read as soon as it is played, while its positions are at hand."""
    turns = list[_Turn]()
    for states, _ in islice(play_at_random(game, LONGEST), MOST_GAMES):
        own = states[:-1][states[:-1, MOVER] != CHANCE]
        turns += (_Turn(it, reader.moves(it), reader.array(it, it[MOVER])) for it in own)
        if len(turns) >= MOST_POSITIONS:
            break
    if not turns:
        raise InputError(f"No side had a move in random games of {game}.")
    return turns


def _known_moves(sample: list[_Turn]) -> Words:
    moves, counts = np.unique(np.concatenate([it.moves for it in sample]), return_counts=True)
    if moves[0] >= 0 and moves[-1] < SMALL_NUMBERS:
        return np.arange(moves[-1] + 1)
    return np.sort(moves[np.argsort(-counts, kind="stable")[:MOST_KNOWN_MOVES]])


def _ramps(by_plane: SingleGrid, most_ramped: int) -> tuple[list[float], Ramps]:
    steps, ramps = [0.0] * len(by_plane), list[list[int]]()
    quantities = np.flatnonzero(((by_plane != 0) & (by_plane != 1)).any(axis=1)).tolist()
    for plane in quantities:
        values = np.nan_to_num(np.append(by_plane[plane], 0), posinf=0, neginf=0)
        gaps = np.diff(np.unique(values))
        steps[plane] = (
            float(max(gaps.min(), gaps.sum() / WIDEST_QUANTITY * 2)) if len(gaps) else 1.0
        )
        counts = np.rint(values / steps[plane]).astype(np.int64)
        if len(quantities) <= most_ramped:
            ramps += fit_ramps(counts, plane).tolist()
        else:
            ramps.append([plane, int(counts.min()), max(2 * int(np.ptp(counts)), 1)])
    return steps, ramps


def _move_cells(
    game: Game, reader: ArrayReader, sample: list[_Turn], known: Words, means: Singles
) -> list[int]:
    """A cell is filled if it changes to what is rarer, and vacated if to what is commoner."""
    entries = Layout.of(game.array_shape).entries
    played = np.zeros((game.players, len(known) + SPARE_NUMBERS))
    changed = np.zeros((*played.shape, 2, len(entries)), np.int32)
    rarity = np.where(means < 0.5, 1, -1) / (1 + abs(means))
    for state, moves, array in _turns_to_try(sample):
        side, numbers = state[MOVER], [number_of(known, it) for it in moves.tolist()]
        changes = (reader.arrays_after(state, moves, side) - array)[:, entries]
        gains = (changes - np.median(changes, axis=1, keepdims=True)) @ rarity
        played[side, numbers] += 1
        changed[side, numbers] += np.stack([gains < 0, gains > 0], axis=1)
    is_usual = changed.max(axis=3) > played[:, :, None] / 2
    return np.where(is_usual, changed.argmax(axis=3), NO_CELL)[:, : len(known)].ravel().tolist()


def _turns_to_try(sample: list[_Turn]) -> list[_Turn]:
    count = MOST_SUCCESSORS * len(sample) // sum(len(it.moves) for it in sample)
    places = Random(0).sample(range(len(sample)), min(count + 1, len(sample)))
    return [sample[it] for it in sorted(places)]


class ArrayEncoder(NamedTuple):
    read: Callable[[Words, int, Singles], None]
    array: Singles
    side: Words
    """One word. These two are of the position that was read last."""
    entries: WordGrid
    """As a layout's."""
    copies: int
    flags: Words
    steps: Floats
    ramps: WordGrid
    known_moves: Words
    move_cells: WordGrid
    """By side, and then as the inputs have them."""
    unturned: Words
    unturned_numbers: Words


def new_array_encoder(inputs: ArrayInputs, game: Game) -> ArrayEncoder:
    steps = np.array(inputs.steps, float)
    return ArrayEncoder(
        game.new_array_reader(),
        np.zeros(math.prod(inputs.shape), np.float32),
        np.zeros(1, np.int64),
        Layout.of(inputs.shape).entries,
        inputs.copies,
        np.flatnonzero(steps == 0),
        steps,
        np.array(inputs.ramps, np.int64).reshape(-1, 3),
        np.array(inputs.moves, np.int64),
        np.array(inputs.move_cells, np.int64).reshape(inputs.players, -1),
        np.arange(inputs.cells),
        np.arange(inputs.numbers),
    )


@kernel
def _encode_position(
    encoder: ArrayEncoder, state: Words, side: int, planes: SingleGrid, scalars: Singles
) -> None:
    encoder.read(state, side, encoder.array)
    encoder.side[0] = side
    encode_array(encoder, encoder.array, side, encoder.unturned, planes, scalars)


@kernel
def _encode_moves(encoder: ArrayEncoder, moves: Words, terms: Grid) -> None:
    encode_numbers(encoder, moves, encoder.side[0], encoder.unturned_numbers, terms)


@kernel
def encode_array(
    encoder: ArrayEncoder,
    array: Singles,
    side: int,
    turn: Words,
    planes: SingleGrid,
    scalars: Singles,
) -> None:
    """`turn` says where a symmetry puts each cell."""
    flags, ramps, is_board = encoder.flags, encoder.ramps, len(turn) > 1
    first = side % encoder.copies * (len(flags) + len(ramps))
    planes.fill(0)
    scalars.fill(0)
    scalars[side] = 1
    for cell in range(len(turn)):
        entries = encoder.entries[cell]
        seen = (
            planes[turn[cell]][first:] if is_board else scalars[len(encoder.move_cells) + first :]
        )
        for index in range(len(flags)):
            seen[unsigned(index)] = _within(array[unsigned(entries[unsigned(flags[index])])], 1.0)
        for index in range(len(ramps)):
            plane = ramps[index, WORD]
            count = round(_within(float(array[entries[plane]]) / encoder.steps[plane], FARTHEST))
            seen[len(flags) + index] = ramp_height(ramps[index], count)


@kernel
def encode_numbers(
    encoder: ArrayEncoder, moves: Words, side: int, turned: Words, terms: Grid
) -> None:
    """`turned` says which number a symmetry puts in the place of each."""
    cells = encoder.move_cells[side]
    for index in range(len(moves)):
        own, number = terms[index], turned[number_of(encoder.known_moves, moves[index])]
        own.fill(NO_CELL)
        own[NUMBER] = side % encoder.copies * len(turned) + number
        if 2 * number < len(cells):
            own[VACATED], own[FILLED] = cells[2 * number], cells[2 * number + 1]


@shared
def number_of(known: Words, move: int) -> int:
    if 0 <= move < len(known) and known[move] == move:
        return move
    low, high = 0, len(known)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if known[middle] < move else (low, middle)
    return low if low < len(known) and known[low] == move else len(known) + move % SPARE_NUMBERS


@shared
def _within(number: float, limit: float) -> float:
    """NaN becomes 0."""
    return 0.0 if math.isnan(number) else min(max(float(number), -limit), limit)
