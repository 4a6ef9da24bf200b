"""What any file of data comes down to."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plybreed.brains.seats import NO_SCORE
from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Singles, WordGrid, Words
from plybreed.records.game_files import FileNotes
from plybreed.support.errors import InputError
from plybreed.training.self_play.recipe import Learning
from plybreed.training.self_play.samples import find_quiet

CHUNK = 10_000  # positions that are read at once

Line = tuple[int, str]
"""Of a text file, after its number."""


class RawExample(NamedTuple):
    """A position as a file has it."""

    number: int
    """Of its line or row."""
    position: str
    score: float = math.nan
    """In the evaluation's unit."""
    result: float = math.nan
    move: str = ""
    score_is_first_sides: bool = False
    result_is_first_sides: bool = False
    """Otherwise each is the mover's."""


class Examples(NamedTuple):
    """Scores and results are the mover's, and NaN where there is none."""

    states: WordGrid
    scores: Floats
    """In the evaluation's unit."""
    results: Floats
    moves: Words
    """The one that was played, or NO_SCORE."""

    def labelled(
        self, game: Game, learning: Learning, with_moves: bool
    ) -> tuple[WordGrid, Singles]:
        """The quiet ones, with their targets. A score or a result that is alone is the target."""
        expected = (1 + np.tanh(self.scores / (2 * learning.scale))) / 2
        both = self.results + learning.search_weight * (expected - self.results)
        targets = np.where(np.isnan(both), np.fmax(expected, self.results), both)
        quiet = find_quiet(game, self.states, self.moves)
        quiet = quiet[~np.isnan(targets[quiet])]
        samples = np.column_stack([self.states, self.moves]) if with_moves else self.states
        return samples[quiet], targets[quiet].astype(np.float32)


def in_examples(
    path: Path, noun: str, game: Game, entries: Iterator[RawExample]
) -> Iterator[Examples]:
    """`noun` is what the entries' numbers count."""
    notes = FileNotes(path)
    while chunk := list(islice(entries, CHUNK)):
        states, moves = _read_positions(notes, noun, game, chunk)
        _, _, given_scores, results, _, *views = zip(*chunk, strict=True)
        turned_score, turned_result = np.array(views) & (states[:, MOVER] == 1)
        scores = np.where(turned_score, -1, 1) * np.array(given_scores)
        yield Examples(states, scores, abs(turned_result - np.array(results)), moves)


def error_at(path: Path, noun: str, number: int, fault: object) -> InputError:
    return InputError(f"{path}, {noun} {number:,}: {fault}")


def _read_positions(
    notes: FileNotes, noun: str, game: Game, entries: Sequence[RawExample]
) -> tuple[WordGrid, Words]:
    states, unread = game.read_plain_states([it.position for it in entries])
    moves, index = np.full(len(entries), NO_SCORE), 0
    try:
        for index in unread:
            with gathering_notes() as found:
                states[index] = game.position(entries[index].position).state()
            notes.add(f"{noun} {entries[index].number:,}", found)
        for index, entry in enumerate(entries):
            if entry.move:
                moves[index] = Position(game, states[index]).played_on().read_move(entry.move)
    except InputError as error:
        raise error_at(notes.path, noun, entries[index].number, error) from None
    return states, moves
