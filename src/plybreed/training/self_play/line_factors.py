"""How a line network's rows are fitted: each is the sum of *factors*, most of which it shares.

So a rare line starts out as the common ones that resemble it. Its factors are one of its own, one
for its middle squares, one for each side's prospects along it, and one for those two together.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plybreed.brains.learned.lines import EMPTY, ENEMY, OWN, REACH, ROWS, row_contents
from plybreed.native import Grid, SingleGrid, Words

MIDDLE, MOST_WINDOWS = 2, 3  # the first is the squares on either hand
PROSPECTS = slice(2, 4)  # among a row's factors


@cache
def factors() -> Grid:
    """By row: the numbers of its factors. Its own has the row's number."""
    middle = row_contents()[:, REACH - MIDDLE : REACH + MIDDLE + 1]
    either_way = [it @ 4 ** np.arange(2 * MIDDLE + 1) for it in (middle, middle[:, ::-1])]
    own, enemy = _prospects(OWN), _prospects(ENEMY)
    columns = [np.arange(ROWS)]
    for keys in (np.minimum(*either_way), own, enemy, own * ROWS + enemy):
        columns.append(columns[-1].max() + 1 + np.unique(keys, return_inverse=True)[1])
    return np.column_stack(columns).astype(np.int32)


def rows_from(weights: SingleGrid) -> SingleGrid:
    rows = weights[factors()].sum(axis=1)
    rows[0] = 0
    return rows


def _prospects(stone: int) -> Words:
    """Of the windows that a side could still fill: the most stones, and how many have so many."""
    windows = sliding_window_view(row_contents(), REACH + 1, axis=1)
    is_open = np.isin(windows, (EMPTY, stone)).all(axis=2)
    fills = is_open * (1 + (windows == stone).sum(axis=2))
    fullest = (fills == fills.max(axis=1, keepdims=True)).sum(axis=1)
    return fills.max(axis=1) * MOST_WINDOWS + fullest.clip(max=MOST_WINDOWS)
