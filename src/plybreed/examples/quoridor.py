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
UP, RIGHT = range(2)
NO_WALLS = np.array([[2 ** (SIZE - 1) - 1] * SIZE, [2**SIZE - 1] * (SIZE - 1) + [0]])

# The cells' corners are the joints and those on the edge. A wall spans three.
CORNERS = [(x, y) for x in range(-1, SIZE) for y in range(-1, SIZE)]
SPANS = [
    tuple(CORNERS.index((x + step * dx, y + step * dy)) for step in (-1, 0, 1))
    for x in range(SIZE - 1)
    for y in range(SIZE - 1)
    for dx, dy in ((1, 0), (0, 1))
]
GROUPS = np.array([0 if {x, y} & {-1, SIZE - 1} else at for at, (x, y) in enumerate(CORNERS)])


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
    if not state.extra[LEFT + state.side]:
        return
    (middles, groups), ways = survey(state), open_ways(state)
    for wall in range(2 * JOINTS):
        (a, b, c), kind = SPANS[wall], LYING + wall % 2
        fits = (middles[a] != kind) & (middles[b] == EMPTY) & (middles[c] != kind)
        closes_ring = (groups[a] == groups[b]) | (groups[b] == groups[c]) | (groups[a] == groups[c])
        if fits & closes_ring:  # no other wall can shut a pawn in
            fits = leaves_ways(state, ways, wall)
        if fits:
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
    return distance(state, open_ways(state), side), state.extra[LEFT + side]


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


def leaves_ways(state: State, ways: np.ndarray, wall: int) -> bool:
    toggle(ways, wall)
    leaves = distance(state, ways, 0) >= 0 and distance(state, ways, 1) >= 0
    toggle(ways, wall)
    return leaves


def survey(state: State) -> tuple[np.ndarray, np.ndarray]:
    """By corner: how a wall with its middle there lies, and a number that joined corners share."""
    middles, groups = np.zeros(len(GROUPS), np.int64), GROUPS.copy()
    for wall in walls_up(state):
        middles[SPANS[wall][1]] = LYING + wall % 2
        for corner in SPANS[wall]:
            met, groups[corner] = groups[corner], len(GROUPS) + wall
            was_alone = met == corner > 0
            for other in range(0 if was_alone else len(GROUPS)):
                groups[other] = len(GROUPS) + wall if groups[other] == met else groups[other]
    return middles, groups


def walls_up(state: State) -> list[int]:
    held = state.extra[JOINED:]
    return [2 * joint + held[joint] - LYING for joint in range(JOINTS) if held[joint]]


def open_ways(state: State) -> np.ndarray:
    """By UP or RIGHT and by column: a bit for each cell from which a pawn can step that way."""
    ways = NO_WALLS.copy()
    for wall in walls_up(state):
        toggle(ways, wall)
    return ways


def toggle(ways: np.ndarray, wall: int) -> None:
    x, y = divmod(wall // 2, SIZE - 1)
    if wall % 2:
        ways[RIGHT, x] ^= 0b11 << y
    else:
        ways[UP, x] ^= 1 << y
        ways[UP, x + 1] ^= 1 << y


def distance(state: State, ways: np.ndarray, side: int) -> int:
    """The fewest steps to its goal, if the other pawn were gone. It is -1 if there is no way."""
    column, row = divmod(state.extra[PAWNS + side], SIZE)
    reached = np.zeros(SIZE + 1, np.int64)  # by column, with a bit for each cell
    reached[column] = 1 << row
    for steps in range(CELLS):
        rows = new = from_left = 0
        for x in range(SIZE):
            here, up, right = reached[x], ways[UP, x], ways[RIGHT, x]
            reached[x] |= (here & up) << 1 | here >> 1 & up | from_left | reached[x + 1] & right
            rows, new, from_left = rows | here, new | reached[x] ^ here, here & right
        if rows >> goal_row(side) & 1:
            return steps
        if not new:
            break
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
