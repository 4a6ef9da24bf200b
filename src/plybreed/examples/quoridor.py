"""Quoridor, by Mirko Marchesi. Be the first to get your pawn to the far row.

In a turn you step to a neighbouring cell, or put up a wall that is two cells long. No wall may shut
a pawn off from its goal. You may jump the other pawn, or if a wall or the edge is behind it, step
round it. The wall c3h lies above c3 and d3, and c3v to the right of c3 and c4. After four turns
for each cell of the board, it is a draw.
"""

from collections.abc import Iterator

import numpy as np

from plybreed.kit import DRAW, EMPTY, ONGOING, State, option, square_name
from plybreed.look import Edge, Grid, Look, Note, Place, extra, when

WIDTH = HEIGHT = SIZE = option("size", 9, range(3, 10, 2))
WALLS = option("walls", SIZE**2 // 8, range(21))  # for each side
CELLS, JOINTS = SIZE**2, (SIZE - 1) ** 2  # a wall's middle is at a joint, where four cells meet
LEFT, PAWNS, PLIES, JOINED = 0, 2, 4, 5  # in extra: each side's walls and cell, then each joint
EXTRA = JOINED + JOINTS
LYING, UPRIGHT = 1, 2  # the walls that a joint may hold
FEATURES = {"distance": -0.6, "walls": 0.5}
MAX_MOVES = 5 + 2 * JOINTS  # a move is a cell, or from CELLS up two walls for each joint
SYMMETRIES: list[str] = []
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def start(state: State) -> None:
    for side in range(2):
        y = side * (SIZE - 1)
        state.board[SIZE // 2, y] = side + 1
        state.extra[PAWNS + side], state.extra[LEFT + side] = SIZE // 2 * SIZE + y, WALLS


def legal_moves(state: State) -> Iterator[int]:
    x, y = divmod(state.extra[PAWNS + state.side], SIZE)
    for dx, dy in STEPS:
        if not can_step(state, x, y, dx, dy):
            continue
        if state.board[x + dx, y + dy] == EMPTY:
            yield (x + dx) * SIZE + y + dy
        elif can_step(state, x + dx, y + dy, dx, dy):
            yield (x + 2 * dx) * SIZE + y + 2 * dy
        else:
            for way in (1, -1):
                if can_step(state, x + dx, y + dy, way * dy, way * dx):
                    yield (x + dx + way * dy) * SIZE + y + dy + way * dx
    for wall in range(2 * JOINTS if state.extra[LEFT + state.side] else 0):
        if can_put_up(state, wall // 2, LYING + wall % 2):
            yield CELLS + wall


def play(state: State, move: int) -> int:
    side = state.side
    if move < CELLS:
        state.board[divmod(state.extra[PAWNS + side], SIZE)] = EMPTY
        state.board[divmod(move, SIZE)], state.extra[PAWNS + side] = side + 1, move
    else:
        joint, is_upright = divmod(move - CELLS, 2)
        state.extra[JOINED + joint] = LYING + is_upright
        state.extra[LEFT + side] -= 1
    state.extra[PLIES] += 1
    return 1 - side


def winner(state: State) -> int:
    for side in range(2):
        if state.extra[PAWNS + side] % SIZE == goal_row(side):
            return side
    return DRAW if state.extra[PLIES] >= 4 * CELLS else ONGOING


def features(state: State, side: int) -> tuple[int, int]:
    return distance(state, side), state.extra[LEFT + side]


def move_name(move: int) -> str:
    if move < CELLS:
        return square_name(*divmod(move, SIZE))
    joint, is_upright = divmod(move - CELLS, 2)
    return square_name(*divmod(joint, SIZE - 1)) + "hv"[is_upright]


def describe(state: State) -> str:
    lines = []
    for y in reversed(range(SIZE)):
        above, row = "  ", f"{y + 1} "
        for x in range(SIZE):
            above += "    " if y == SIZE - 1 or can_step(state, x, y, 0, 1) else " ==="
            row += " " if x == 0 or can_step(state, x, y, -1, 0) else "|"
            row += f" {'.XO'[state.board[x, y]]} "
        lines += [above, row]
    lines.append("    " + "   ".join(square_name(x, 0)[0] for x in range(SIZE)))
    lines.append(f"X has {state.extra[LEFT]} walls left, and O has {state.extra[LEFT + 1]}.")
    return "\n".join(line.rstrip() for line in lines)


def goal_row(side: int) -> int:
    return 0 if side else SIZE - 1


def wall_at(state: State, x: int, y: int) -> int:
    """At the joint above and to the right of a cell."""
    is_joint = 0 <= x < SIZE - 1 and 0 <= y < SIZE - 1
    return state.extra[JOINED + x * (SIZE - 1) + y] if is_joint else EMPTY


def can_step(state: State, x: int, y: int, dx: int, dy: int) -> bool:
    if not (0 <= x + dx < SIZE and 0 <= y + dy < SIZE):
        return False
    x, y, across = min(x, x + dx), min(y, y + dy), UPRIGHT if dx else LYING
    return wall_at(state, x, y) != across and wall_at(state, x - abs(dy), y - abs(dx)) != across


def can_put_up(state: State, joint: int, wall: int) -> bool:
    """Only a wall that meets others, or the edge, at two of its three joints can shut a pawn in."""
    x, y = divmod(joint, SIZE - 1)
    dx, dy = (1, 0) if wall == LYING else (0, 1)
    overlaps = wall_at(state, x - dx, y - dy) == wall or wall_at(state, x + dx, y + dy) == wall
    if wall_at(state, x, y) != EMPTY or overlaps:
        return False
    met = is_met(state, x - dx, y - dy) + is_met(state, x, y) + is_met(state, x + dx, y + dy)
    if met < 2:
        return True
    state.extra[JOINED + joint] = wall
    leaves_ways = distance(state, 0) >= 0 and distance(state, 1) >= 0
    state.extra[JOINED + joint] = EMPTY
    return leaves_ways


def is_met(state: State, x: int, y: int) -> int:
    """1 if the joint is on the edge, or a wall reaches it."""
    return int(
        not (0 <= x < SIZE - 1 and 0 <= y < SIZE - 1)
        or wall_at(state, x, y) != EMPTY
        or LYING in (wall_at(state, x - 1, y), wall_at(state, x + 1, y))
        or UPRIGHT in (wall_at(state, x, y - 1), wall_at(state, x, y + 1))
    )


def distance(state: State, side: int) -> int:
    """The fewest steps to its goal, if the other pawn were gone. It is -1 if there is no way."""
    queue, reached = np.empty(CELLS, np.int64), np.zeros(CELLS, np.int64)
    queue[0], length = state.extra[PAWNS + side], 1
    reached[queue[0]] = 1  # each cell's steps, plus 1
    for at in range(CELLS):
        if at == length:
            break
        x, y = divmod(queue[at], SIZE)
        if y == goal_row(side):
            return reached[queue[at]] - 1
        for dx, dy in STEPS:
            beyond = (x + dx) * SIZE + y + dy
            if can_step(state, x, y, dx, dy) and not reached[beyond]:
                queue[length], reached[beyond] = beyond, reached[queue[at]] + 1
                length += 1
    return -1


def wall_place(joint: int, wall: int) -> Place:
    """It has its move's name, and shows once the wall is up."""
    x, y = divmod(joint, SIZE - 1)
    return Place(
        move_name(CELLS + 2 * joint + wall - LYING),
        (x + 0.5, y + 0.5),
        size=(1.8, 0.2) if wall == LYING else (0.2, 1.8),
        colour=when(extra(JOINED + joint) == wall, "#ffe9b0"),
    )


LOOK = Look(
    Grid(shape="rounded", size=0.8, colour="#94693f"),
    [Edge("top", 0), Edge("bottom", 1)],
    [wall_place(joint, wall) for joint in range(JOINTS) for wall in (LYING, UPRIGHT)],
    [Note(f"walls: {extra(LEFT + side)}", side=side) for side in range(2)],
    goal="Race your pawn to the far row. In a turn, take a step or put a wall in a groove.",
    sides={"Red": "#e0483b", "Blue": "#3f7fe0"},
    figure="pawn",
    background="#35261a",
    bottom=0,
    won="its pawn has reached the far row",
    drawn=f"neither pawn is home after {4 * CELLS} turns",
)
