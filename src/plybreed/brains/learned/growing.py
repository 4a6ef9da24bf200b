"""Where the weights of one shape lie in a larger one, so that it can evaluate just the same."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.shape import COUNTS, Layout, Shape, lay_out, tables_of
from plybreed.games.game import Game
from plybreed.native import Words


class Places(NamedTuple):
    """For each row of the smaller shape's tensor, its row in the larger one's."""

    dense: Words
    tables: Words
    inputs: Words


def places_in(larger: Shape, shape: Shape, game: Game) -> Places | None:
    """None if `larger` lacks some part of `shape`."""
    old, new = lay_out(game, shape), lay_out(game, larger)
    first_feature = COUNTS + len(game.pieces.kinds)
    features = {name: row for row, name in enumerate(new.dense) if row >= first_feature}
    if (
        larger.nnue_units < shape.nnue_units
        or (larger.mlp_units or 0) < (shape.mlp_units or 0)
        or (shape.move_order and not larger.move_order)
        or (shape.line_network and not larger.line_network)
        or shape.calibration() not in ([], larger.calibration())
        or not features.keys() >= set(old.dense[first_feature:])
        or not {it.table for it in new.ntuples} >= {it.table for it in old.ntuples}
    ):
        return None
    dense = [*range(first_feature), *(features[name] for name in old.dense[first_feature:])]
    inputs = np.arange(old.input_rows if shape.nnue_units else 0)
    return Places(np.array(dense), _table_places(old, new, game), inputs)


def _table_places(old: Layout, new: Layout, game: Game) -> Words:
    """The tables of each perspective that has its own come first, and then any ramps."""
    (starts, entries), (new_starts, new_entries) = tables_of(old.ntuples), tables_of(new.ntuples)
    sizes = np.diff([*starts.values(), entries])
    shifts = np.array([new_starts[table] - start for table, start in starts.items()], np.int64)
    first = np.arange(entries) + np.repeat(shifts, sizes)
    second = [] if game.pieces.turned else [first + new_entries]
    ramps = np.arange(new.entries - 2 * len(old.ramps.rows), new.entries)
    return np.concatenate([first, *second, ramps])
