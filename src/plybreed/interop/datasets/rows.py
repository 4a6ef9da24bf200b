"""A game's rows, and the columns that many rows make. docs/guides/export.md describes each."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.actions import action_count, legal_actions
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.records.transcript import Returns, share_of_win

CHUNK_BYTES = 8_000_000
MOST_ROWS = 20_000  # in a chunk

Row = dict[str, Any]
Column = np.ndarray[Any, Any]
Chunk = dict[str, Column]


class ScoredGame(NamedTuple):
    positions: Sequence[Position]
    """From the first that belongs in the data to the last of the game."""
    first_ply: int
    scores: Sequence[float]
    """By position, for its mover. NaN where there is none."""
    returns: Returns | None
    """Each side's, if they are known."""


def rows_of(game: ScoredGame) -> list[Row]:
    """Rolls of dice have none, nor do a file's null moves and jumps."""
    rows = []
    for index, (position, after) in enumerate(pairwise(game.positions)):
        if position.mover == CHANCE or after.last_move is None:
            continue
        position = position.played_on()
        actions = legal_actions(position, action_count(position.game))
        returns = game.returns or (math.nan,) * position.game.players
        share = share_of_win(position.game, returns, position.mover) if game.returns else math.nan
        row = {
            "positions": position.to_array(),
            "texts": position.view(position.mover),
            "moves": position.name(after.last_move),
            "actions": np.int32(next(it for it in actions if actions[it] == after.last_move)),
            "scores": np.float32(game.scores[index]),
            "results": np.float32(share),
            "returns": np.array(returns, np.float32),
            "movers": np.int8(position.mover),
            "games": None,  # until the game is known to be new
            "plies": np.int32(game.first_ply + index),
        }
        rows.append(row)
    return rows


def in_chunks(rows: Iterable[Row], shape: tuple[int, ...]) -> Iterator[Chunk]:
    """`shape` is a position's."""
    rows, size = iter(rows), min(CHUNK_BYTES // (4 * math.prod(shape) + 1) + 1, MOST_ROWS)
    while chunk := list(islice(rows, size)):
        yield {name: np.array([row[name] for row in chunk]) for name in chunk[0]}
