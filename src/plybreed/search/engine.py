"""The engine's working memory, and the names of its fields."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import Evaluator
from plybreed.cancellation import Cancellation
from plybreed.games.game import Game
from plybreed.games.rules import HISTORY_LENGTH, Rules
from plybreed.games.tactics import Device, Tactics
from plybreed.native import WordGrid, Words
from plybreed.search.corrections import Corrections, new_corrections
from plybreed.search.levels import with_oversights
from plybreed.search.limits import MAX_DEPTH, Limits
from plybreed.search.ordering import Ordering, new_ordering
from plybreed.search.table import Table, new_table

MAX_PLY = 2 * MAX_DEPTH  # extensions and forcing lines go beyond the depth, but never beyond this

# `status`
NODES, STOPPED = 0, 1
DEPTH, SCORE = 2, 3  # of the last iteration to finish
SEED = 4  # orders the root's moves, and so settles ties
SCORE_ALL = 5  # whether each of the root's moves needs its exact score
NODE_LIMIT = 6
ROOT_MOVES = 7  # how many of `root_moves` to choose among, or 0 to leave that to the game
STATUS_FIELDS = 8

# A line is its length, and then its moves.
LENGTH, FIRST_MOVE = 0, 1
ROOT_KEY = HISTORY_LENGTH  # where the root is in `keys`, after the game's past


class Engine(NamedTuple):
    rules: Rules
    tactics: Tactics
    evaluator: Evaluator
    devices: int
    orders_moves: bool
    max_depth: int
    max_nodes: int

    states: WordGrid
    """By ply, as are the next four."""
    moves: WordGrid
    ranks: WordGrid
    lines: WordGrid
    """The best line found from there."""
    values: Words
    """The evaluation there, where one was made."""
    keys: Words

    ordering: Ordering
    corrections: Corrections
    table: Table
    status: Words
    best_line: Words
    root_moves: Words
    root_scores: Words
    """In the order of `moves[0]`, for the iteration under way."""
    cancelled: Words
    """A cancellation token's flag: finish now, with the best move so far."""


def new_engine(
    game: Game, evaluator: Evaluator, limits: Limits, cancellation: Cancellation
) -> Engine:
    def by_ply(size: int) -> WordGrid:
        return np.zeros((MAX_PLY + 1, size), np.int64)

    devices, status = limits.devices & game.devices, np.zeros(STATUS_FIELDS, np.int64)
    if limits.oversight:
        devices &= ~Device.PARRIES  # which would show it every threat
    tactics = game.new_tactics(devices)
    if limits.oversight:
        tactics = with_oversights(tactics, limits.oversight, status[SEED:])
    return Engine(
        rules=game.rules,
        tactics=tactics,
        evaluator=evaluator,
        devices=int(devices),
        orders_moves=limits.ordering,
        max_depth=limits.depth,
        max_nodes=limits.nodes,
        states=by_ply(game.state_size),
        moves=by_ply(game.max_moves),
        ranks=by_ply(game.max_moves),
        lines=by_ply(FIRST_MOVE + MAX_PLY),
        values=np.zeros(MAX_PLY + 1, np.int64),
        keys=np.zeros(ROOT_KEY + MAX_PLY + 1, np.int64),
        ordering=new_ordering(MAX_PLY + 1, Device.SEQUELS in devices),
        corrections=new_corrections(game.landmarks if Device.CORRECTION in devices else ()),
        table=new_table(limits.table_entries()),
        status=status,
        best_line=np.zeros(FIRST_MOVE + MAX_PLY, np.int64),
        root_moves=np.zeros(game.max_moves, np.int64),
        root_scores=np.zeros(game.max_moves, np.int64),
        cancelled=cancellation.flag,
    )
