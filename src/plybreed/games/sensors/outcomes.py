"""What each candidate move leads to, worked out only when a sensor first asks for it."""

from typing import NamedTuple

import numpy as np

from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.sensors import numbers
from plybreed.games.sensors.numbers import Numbers, read_number
from plybreed.games.sensors.terrain import EMPTY, NOWHERE, fill_cells, fill_owners, new_row, owner
from plybreed.native import (
    ShortGrid,
    Shorts,
    WordGrid,
    Words,
    copy_words,
    inline_kernel,
    kernel,
    unsigned,
)

OBSERVED, HAS_CELLS, PLAYED, COMPARED = range(4)  # stages, each of which needs the one before
STEP_COST = 10  # in terms: a call of the rules, or a pass over the board
ROLLED, REPLIED = range(2)


class Outcomes(NamedTuple):
    """The grids and the last two arrays are by move."""

    numbers: Numbers
    stage: Words
    work: Words
    before: Words
    owners_before: Shorts
    later: WordGrid
    """Rows for after a roll, and after a reply."""
    listed: WordGrid
    """The rolls, the replies, and then the rolls' weights."""
    after: WordGrid
    owners: ShortGrid
    starts: Words
    ends: Words
    """The spots that a move leaves and fills, or NOWHERE."""


def new_outcomes(known: Numbers) -> Outcomes:
    terrain, moves = known.terrain, len(known.moves)
    return Outcomes(
        known,
        np.zeros(1, np.int64),
        np.zeros(1, np.int64),
        new_row(terrain),
        terrain.bare.copy(),
        new_row(terrain, 2),
        np.zeros((3, moves), np.int64),
        new_row(terrain, moves),
        np.zeros((moves, len(terrain.bare)), np.int16),
        np.zeros(moves, np.int64),
        np.zeros(moves, np.int64),
    )


@inline_kernel
def observe(outcomes: Outcomes, state: Words) -> None:
    copy_words(outcomes.before, state)
    outcomes.stage[0], outcomes.work[0] = OBSERVED, 0


@kernel
def reach(outcomes: Outcomes, stage: int, moves: Words) -> None:
    terrain, reached = outcomes.numbers.terrain, outcomes.stage[0]
    if reached < HAS_CELLS <= stage:
        fill_cells(terrain, outcomes.before)
    if reached < PLAYED <= stage:
        for lane in range(len(moves)):
            _play(outcomes, outcomes.before, moves[lane], outcomes.after[lane])
    if reached < COMPARED <= stage:
        fill_owners(terrain, outcomes.before, outcomes.owners_before)
        for lane in range(len(moves)):
            _compare(outcomes, lane)
    outcomes.stage[0] = max(reached, stage)


@kernel
def _play(outcomes: Outcomes, row: Words, move: int, onward: Words) -> None:
    terrain = outcomes.numbers.terrain
    copy_words(onward, row[: terrain.state_size])
    outcomes.numbers.rules.play(onward[: terrain.state_size], move)
    fill_cells(terrain, onward)
    outcomes.work[0] += STEP_COST


@inline_kernel
def _compare(outcomes: Outcomes, lane: int) -> None:
    """A move ends where the mover's piece appears, an empty cell first, or else where anything
    does, or else where a piece goes. Among counts it is where the most are taken from."""
    terrain, owners, mover = outcomes.numbers.terrain, outcomes.owners[lane], outcomes.before[MOVER]
    before, after = (
        outcomes.before[terrain.first_cell :],
        outcomes.after[lane][terrain.first_cell :],
    )
    copy_words(owners, outcomes.owners_before)
    start, end, best = NOWHERE, NOWHERE, -(1 << 62)
    for cell in range(len(terrain.spots)):
        if before[unsigned(cell)] == after[unsigned(cell)]:
            continue
        spot, old, new = (
            terrain.spots[cell],
            owner(terrain, before[cell]),
            owner(terrain, after[cell]),
        )
        owners[unsigned(spot)] = new
        claim = 4 * int(new == mover) + 2 * int(new != EMPTY) + int(old == EMPTY)
        claim = before[cell] - after[cell] if terrain.holds_counts else claim
        if claim > best:
            end, best = spot, claim
        if old == mover and new != mover and start == NOWHERE:
            start = spot
    outcomes.starts[lane], outcomes.ends[lane] = start, end


@kernel
def best_reply(
    outcomes: Outcomes, lane: int, what: int, side: int, first: int, second: int, is_change: bool
) -> float:
    """The highest that the side can make a number with its reply, or 0 if it has none.

    Where dice are rolled before the reply, it is the mean over the rolls.
    """
    known, row = outcomes.numbers, outcomes.after[lane]
    if row[MOVER] != CHANCE:
        return _best_of_moves(outcomes, row, what, side, first, second, is_change)
    rolls, weights, rolled = outcomes.listed[ROLLED], outcomes.listed[2], outcomes.later[ROLLED]
    total = all_weights = 0.0
    for index in range(known.rules.chances(row[: known.terrain.state_size], rolls, weights)):
        _play(outcomes, row, rolls[index], rolled)
        best = _best_of_moves(outcomes, rolled, what, side, first, second, is_change)
        total, all_weights = total + weights[index] * best, all_weights + weights[index]
    return total / max(all_weights, 1.0)


@kernel
def _best_of_moves(
    outcomes: Outcomes, row: Words, what: int, side: int, first: int, second: int, is_change: bool
) -> float:
    known, replies, replied = outcomes.numbers, outcomes.listed[REPLIED], outcomes.later[REPLIED]
    if row[MOVER] != side:
        return 0.0
    best = 0.0
    count = known.rules.legal_moves(row[: known.terrain.state_size], replies)
    for index in range(count):
        _play(outcomes, row, replies[index], replied)
        number = read_number(known, replied, what, side, first, second)
        best = max(best, number) if index else number
        outcomes.work[0] += STEP_COST * (what == numbers.WINS)
        if best > 0 and what in (numbers.WINS, numbers.TO_MOVE):
            break
    return (
        best - read_number(known, row, what, side, first, second) if count and is_change else best
    )
