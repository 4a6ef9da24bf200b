"""What a script may ask about a cell of an m,n,k board. `memory.py` keeps the answers ready."""

from plybreed.games.mnk.layout import AXES, CELL_X, CELL_Y, GOAL, HEIGHT, WIDTH
from plybreed.games.mnk.memory import BEST_ROW, EMPTY, RANK_UNIT, ROW, STONE, WINDOWS
from plybreed.games.rules import Sensor, sensor_code
from plybreed.native import Grid, Ints, Words, inline_kernel, kernel, unsigned

C, D, T, S, W, K, V, N, H, J = map(sensor_code, "CDTSWKVNHJ")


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


@kernel
def sense(
    tables: Words, memory: Grid, sensor: int, side: int, moves: Words, arguments: Grid, values: Ints
) -> None:
    if sensor == K:
        _count_windows(tables, memory, side, moves, arguments[0], values)
    elif sensor in (T, S):
        _read_best_rows(memory[BEST_ROW + side], sensor, moves, values)
    elif sensor in (C, D):
        field = CELL_X if sensor == C else CELL_Y
        for lane in range(len(moves)):
            values[lane] = tables[unsigned(field + moves[lane])]
    elif sensor == W:
        for lane in range(len(moves)):
            values[lane] = _row_length(memory, side, arguments[0, lane], moves[lane])
    else:
        for lane in range(len(moves)):
            values[lane] = _look_at_cell(tables, memory, sensor, side, arguments, lane)


@inline_kernel
def _count_windows(
    tables: Words, memory: Grid, side: int, moves: Words, stones: Ints, values: Ints
) -> None:
    goal = tables[GOAL]
    for lane in range(len(moves)):
        count = 0
        if 0 <= stones[lane] <= goal:
            count = memory[unsigned(WINDOWS + 2 * stones[lane] + side), unsigned(moves[lane])]
        values[lane] = count


@inline_kernel
def _read_best_rows(ranks: Ints, sensor: int, moves: Words, values: Ints) -> None:
    for lane in range(len(moves)):
        rank = ranks[unsigned(moves[lane])]
        values[lane] = rank // RANK_UNIT if sensor == T else 2 - rank % RANK_UNIT


@inline_kernel
def _row_length(memory: Grid, side: int, direction: int, cell: int) -> int:
    return memory[unsigned(ROW + side * AXES + direction % AXES), unsigned(cell)] // RANK_UNIT


@inline_kernel
def _look_at_cell(
    tables: Words, memory: Grid, sensor: int, side: int, arguments: Grid, lane: int
) -> int:
    """V, N, H and J, whose first two arguments name a cell that may be off the board."""
    x, y = arguments[0, lane], arguments[1, lane]
    if not (0 <= x < tables[WIDTH] and 0 <= y < tables[HEIGHT]):
        return -1 if sensor == H else 0
    cell = y * tables[WIDTH] + x
    if sensor == V:
        return memory[BEST_ROW + side, unsigned(cell)] // RANK_UNIT
    if sensor == N:
        whose = side if arguments[2, lane] & 1 else 1 - side
        return _row_length(memory, whose, arguments[3, lane], cell)
    stone = memory[STONE, unsigned(cell)]
    if stone == EMPTY:
        return 1 if sensor == J else 0
    if sensor == J:
        return 0
    return 1 if stone == 1 + side else 2
