"""A game's rows, and the columns that many rows make. docs/guides/export.md describes each."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.actions import played_actions
from plybreed.games.courses import Course, Plies
from plybreed.games.game import Game
from plybreed.games.rules import CHANCE, MOVER
from plybreed.native import Floats, WordGrid
from plybreed.records.transcript import Returns, shares_of_win

CHUNK_BYTES = 8_000_000
MOST_ROWS = 20_000  # in a chunk

Column = np.ndarray[Any, Any]
"""Texts are Python's own, as objects."""
Chunk = dict[str, Column]


class ScoredGame(NamedTuple):
    course: Course
    returns: Returns | None
    """Each side's, if they are known."""
    scores: Floats
    """By ply, for its mover. NaN where there is none."""


def rows_in_chunk(game: Game) -> int:
    return min(CHUNK_BYTES // (4 * math.prod(game.planes.shape) + 1) + 1, MOST_ROWS)


class Rows:
    """Those of some games, after each one's first `opening_turns`.

    Rolls of dice have none, nor do a file's null moves and jumps.
    """

    def __init__(self, games: Sequence[ScoredGame], opening_turns: int = 0) -> None:
        self.games, self._game = games, (game := games[0].course.game)
        plies = Plies.of(game, [it.course for it in games])
        is_turn = plies.movers != CHANCE
        kept = is_turn & ~plies.is_jump & (plies.counted_before(is_turn) >= opening_turns)
        self._states, self._moves = plies.states[kept], plies.moves[kept]
        self._plies = plies.counted_before(np.ones_like(kept))[kept]
        self._scores = np.concatenate([it.scores for it in games])[kept]
        self._owners = plies.spread(np.arange(len(games)))[kept]
        self.bounds = np.searchsorted(self._owners, np.arange(len(games) + 1))
        """Where each game's rows begin, and where the last one's end."""
        self._seen = _seen_by_movers(game, self._states)
        self.texts = game.write_observations(self._seen, self._states[:, MOVER])
        self.names = game.write_played(self._states, self._moves)

    def chunks(self, wanted: Sequence[bool], first_number: int) -> Iterator[Chunk]:
        """Of the games that are wanted, which are numbered from there on."""
        game, size = self._game, rows_in_chunk(self._game)
        returns = [it.returns for it in self.games]
        table = np.array([it or (math.nan,) * game.players for it in returns], np.float32)
        shares, numbers = shares_of_win(game, returns), first_number + np.cumsum(wanted) - 1
        texts, names = np.array(self.texts, object), np.array(self.names, object)
        kept = np.flatnonzero(np.array(wanted)[self._owners])
        for rows in np.split(kept, range(size, len(kept), size)):
            states, owners = self._states[rows], self._owners[rows]
            movers = states[:, MOVER].copy()
            yield {
                "positions": game.planes.of_each(self._seen[rows], movers),
                "texts": texts[rows],
                "moves": names[rows],
                "actions": played_actions(game, states, self._moves[rows]).astype(np.int32),
                "scores": self._scores[rows].astype(np.float32),
                "results": shares[owners, movers].astype(np.float32),
                "returns": table[owners],
                "movers": movers.astype(np.int8),
                "games": numbers[owners].astype(np.int32),
                "plies": self._plies[rows].astype(np.int32),
            }


class NewGames(NamedTuple):
    """At least one, none of which a data set has yet."""

    games: int
    chunks: list[Chunk]


def _seen_by_movers(game: Game, states: WordGrid) -> WordGrid:
    if not game.hides_information:
        return states
    seen = states.copy()
    for state, mover in zip(seen, states[:, MOVER].tolist(), strict=True):
        game.observer.observe(state, mover)
    return seen
