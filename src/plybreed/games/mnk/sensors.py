"""What a script may ask about a cell of an m,n,k board."""

from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, STONES, Geometry, copy_stone, no_stones
from plybreed.games.mnk.rows import EMPTY, END_BITS, Rows, clear_rows, new_rows, update_rows
from plybreed.games.mnk.windows import Windows, clear_windows, level, new_windows, update_windows
from plybreed.games.senses import Senses, Sensor, sensor_code
from plybreed.native import Grid, Ints, Words, bind_all, inline_kernel, kernel, unsigned

C, D, T, S, W, K, V, N, H, J = map(sensor_code, "CDTSWKVNHJ")
ROW_SENSORS = sum(1 << sensor for sensor in (T, S, W, V, N))


def describe_sensors(goal: int) -> dict[str, Sensor]:
    axes = "0 across, 1 up, 2 and 3 the rising and falling diagonals"
    return {
        "C": Sensor("x", (), "this cell's column, from 0"),
        "D": Sensor("y", (), "this cell's row, from 0"),
        "T": Sensor("longest_row", (), "the longest unbroken row the side would make here"),
        "S": Sensor("blocked_ends", (), "how many ends of that longest row touch an enemy stone"),
        "W": Sensor("row", ("s",), f"the row it would make here in direction s ({axes})", range(4)),
        "K": Sensor(
            "windows",
            ("n",),
            f"how many {goal}-cell lines through this cell hold exactly n of the side's stones "
            "and no enemy stone",
            range(goal),
        ),
        "V": Sensor("longest_row_at", ("x", "y"), "the side's longest row through x,y"),
        "N": Sensor(
            "row_at",
            ("x", "y", "h", "s"),
            "the row through x,y in direction s: the side's if h is odd, else the enemy's",
        ),
        "H": Sensor(
            "stone_at", ("x", "y"), "0 empty, 1 the side's, 2 the enemy's, -1 off the board"
        ),
        "J": Sensor("playable", ("x", "y"), "1 if x,y can be played, else 0"),
    }


class Memory(NamedTuple):
    board: Geometry
    rows: Rows
    windows: Windows
    seen: Words
    """The stones last observed, laid out as in a state."""
    wanted: Words
    """One word, with a bit for each sensor in use."""


def new_senses(board: Geometry) -> Senses:
    wanted = np.zeros(1, np.int64)
    memory = Memory(board, new_rows(board), new_windows(board), no_stones(board), wanted)
    return Senses(*bind_all(memory, _reset, _observe, _sense))


@kernel
def _reset(memory: Memory, wanted: int) -> None:
    memory.wanted[0] = wanted
    memory.seen.fill(0)
    clear_rows(memory.rows)
    clear_windows(memory.windows)


@kernel
def _observe(memory: Memory, state: Words, moves: Words) -> None:
    for index in range(STONES, len(state)):
        while memory.seen[index] != state[index]:
            side, cell, _ = copy_stone(memory.seen, state, index)
            _add_stone(memory, side, cell)


@inline_kernel
def _add_stone(memory: Memory, side: int, cell: int) -> None:
    memory.rows.stones[cell] = side
    if memory.wanted[0] & ROW_SENSORS:
        update_rows(memory.rows, side, cell)
    if memory.wanted[0] & 1 << K:
        update_windows(memory.windows, side, cell)


@kernel
def _sense(
    memory: Memory, sensor: int, side: int, moves: Words, arguments: Grid, values: Ints
) -> None:
    if sensor == K:
        _count_windows(memory.windows, side, moves, arguments[0], values)
    elif sensor in (T, S):
        _read_best_rows(memory.rows.best[side], sensor, moves, values)
    elif sensor in (C, D):
        _gather(memory.board.coordinates[sensor - C], moves, values)
    elif sensor == W:
        for lane in range(len(moves)):
            values[lane] = _row_length(memory.rows, side, arguments[0, lane], moves[lane])
    else:
        for lane in range(len(moves)):
            values[lane] = _look_at_cell(memory.rows, sensor, side, arguments, lane)


@inline_kernel
def _count_windows(windows: Windows, side: int, moves: Words, stones: Ints, values: Ints) -> None:
    """Scripts nearly always give a number, so that every lane reads the same level."""
    varies = 0
    for lane in range(len(moves)):
        varies |= stones[lane] ^ stones[0]
    if not varies and 0 <= stones[0] <= windows.board.goal:
        _gather(windows.through[level(side, stones[0])], moves, values)
        return
    for lane in range(len(moves)):
        count = 0
        if 0 <= stones[lane] <= windows.board.goal:
            count = windows.through[level(side, stones[lane]), unsigned(moves[lane])]
        values[lane] = count


@inline_kernel
def _read_best_rows(scores: Ints, sensor: int, moves: Words, values: Ints) -> None:
    if sensor == T:
        for lane in range(len(moves)):
            values[lane] = scores[unsigned(moves[lane])] >> END_BITS
    else:
        for lane in range(len(moves)):
            values[lane] = 2 - (scores[unsigned(moves[lane])] & (2**END_BITS - 1))


@inline_kernel
def _gather(by_cell: Words | Ints, moves: Words, values: Ints) -> None:
    for lane in range(len(moves)):
        values[lane] = by_cell[unsigned(moves[lane])]


@inline_kernel
def _row_length(rows: Rows, side: int, direction: int, cell: int) -> int:
    return rows.scores[unsigned(side * AXES + (direction & AXES - 1)), unsigned(cell)] >> END_BITS


@inline_kernel
def _look_at_cell(rows: Rows, sensor: int, side: int, arguments: Grid, lane: int) -> int:
    """V, N, H and J, whose first two arguments name a cell that may be off the board."""
    x, y = arguments[0, lane], arguments[1, lane]
    if not (0 <= x < rows.board.width and 0 <= y < rows.board.height):
        return -1 if sensor == H else 0
    cell = y * rows.board.width + x
    if sensor == V:
        return rows.best[unsigned(side), unsigned(cell)] >> END_BITS
    if sensor == N:
        whose = side if arguments[2, lane] & 1 else 1 - side
        return _row_length(rows, whose, arguments[3, lane], cell)
    stone = rows.stones[unsigned(cell)]
    if sensor == J:
        return 1 if stone == EMPTY else 0
    return 0 if stone == EMPTY else 1 if stone == side else 2
