"""Finding the turns of a board that a game's rules cannot tell apart, from its arrays alone.

Such a game's positions cannot be turned, only played. So each random game is followed by its image,
in which every move is the one that leads to the turned array.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from plybreed.brains.resnet.arrays import ArrayInputs, number_of
from plybreed.brains.resnet.layouts import ArrayReader, Layout
from plybreed.games.game import Game
from plybreed.games.random_play import RandomGame, random_games, returns_at
from plybreed.games.rules import MOVER
from plybreed.games.symmetries import SYMMETRIES
from plybreed.native import WordGrid, Words

GAMES = 24
TRIALS = 60  # of a move that has several images, before any of them will do


class Permutations(NamedTuple):
    """Each is by symmetry. The identity is first."""

    cells: WordGrid
    numbers: WordGrid
    """What each cell, and each move's number, becomes."""


def turns_of(inputs: ArrayInputs, game: Game) -> Permutations:
    found, size = (
        [(np.arange(inputs.cells), np.arange(inputs.numbers))],
        (inputs.width, inputs.height),
    )
    is_plain = inputs.cells > 1 and not (game.has_chance or game.hides_information)
    lines = random_games(game)[:GAMES] if is_plain else []
    # Who wins is often all that a turn changes, so results that never differ prove nothing.
    if len({tuple(returns_at(game, it.states[-1])) for it in lines}) > 1:
        for sources in (it.sources(*size) for it in SYMMETRIES.values() if it.fits(*size)):
            if all(map((mirror := _Mirror(game, sources)).follows, lines)):
                found.append((np.argsort(sources), mirror.numbers(inputs)))
    return Permutations._make(map(np.array, zip(*found, strict=True)))


class _Mirror:
    """Plays the images of games under one turn, and so learns the image of each move."""

    def __init__(self, game: Game, sources: Words) -> None:
        entries = Layout.of(game.array_shape).entries
        self._game, self._reader, self._sources = game, ArrayReader(game), np.arange(entries.size)
        self._sources[entries] = entries[sources]
        self._images, self._trials = dict[int, set[int]](), Counter[int]()

    def follows(self, line: RandomGame) -> bool:
        (state, image), reader = line.states[[0, 0]], self._reader
        for move in line.moves.tolist():
            side, moves, image_moves = state[MOVER], reader.moves(state), reader.moves(image)
            if (side, len(moves)) != (image[MOVER], len(image_moves)):
                return False
            if not np.array_equal(
                reader.array(state, side)[self._sources], reader.array(image, side)
            ):
                return False
            if unsure := [it for it in moves.tolist() if self._is_unsure(it)]:
                self._narrow_images(state, unsure, image, image_moves)
            if not (legal := self._images[move].intersection(image_moves.tolist())):
                return False
            self._game.rules.play(state, move)
            self._game.rules.play(image, min(legal))
        ends_alike = returns_at(self._game, state) == returns_at(self._game, image)
        return ends_alike and all(self._images.values())

    def numbers(self, inputs: ArrayInputs) -> Words:
        """Moves that always did the same share out their images."""
        known, numbers, taken = np.array(inputs.moves), np.arange(inputs.numbers), set[int]()
        for move, images in self._images.items():
            taken.add(image := min(images - taken or images))
            numbers[number_of(known, move)] = number_of(known, image)
        return numbers

    def _is_unsure(self, move: int) -> bool:
        return len(self._images.get(move, ())) != 1 and self._trials[move] < TRIALS

    def _narrow_images(self, state: Words, moves: list[int], image: Words, others: Words) -> None:
        side, leading_to = state[MOVER], defaultdict[bytes, set[int]](set)
        after_others = self._reader.arrays_after(image, others, side)
        for move, array in zip(others.tolist(), after_others, strict=True):
            leading_to[array.tobytes()].add(move)
        turned = self._reader.arrays_after(state, np.array(moves), side)[:, self._sources]
        for move, array in zip(moves, turned, strict=True):
            fitting = leading_to[array.tobytes()]
            self._images[move] = self._images.get(move, fitting) & fitting
        self._trials.update(moves)
