"""EinStein würfelt nicht, by Ingo Althöfer: a race of numbered cubes, in which a die picks one.

Each side's six cubes, a to f for 1 to 6, are dealt into its corner. The cube that is rolled steps
towards the far corner, straight or diagonally, and captures any cube there, even its own side's.
If it is gone, the next higher or lower one moves. Reach that corner, or capture all, to win.
"""

from collections.abc import Iterator

from plybreed.kit import CHANCE, EMPTY, ONGOING, State, square_name
from plybreed.look import Dice, Grid, Line, Look, board, extra, when

WIDTH = HEIGHT = SIZE = 5
PIECES = "aAbBcCdDeEfF"
EXTRA = 3
DEALT, TURN, DIE = range(EXTRA)  # how many cubes have been dealt, whose turn it is, and its roll
MAX_MOVES = 6
OPENING_PLIES = 0

HOME = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]  # the first side's
STEPS = [(1, 0), (0, 1), (1, 1)]
CUBES = len(PIECES)
ROLL, STEP = CUBES, CUBES + 7  # a move is a piece to deal, ROLL plus a face, or from STEP up


def start(state: State) -> int:
    return CHANCE


def chances(state: State) -> Iterator[tuple[int, int]]:
    for number in range(1, 7):
        if state.extra[DEALT] == CUBES:
            yield ROLL + number, 1
        elif find(state, cube(state.extra[DEALT] // 6, number)) < 0:
            yield cube(state.extra[DEALT] // 6, number), 1


def legal_moves(state: State) -> Iterator[int]:
    lower, higher = nearest(state, -1), nearest(state, 1)
    for square in (lower, higher if higher != lower else -1):
        x, y = divmod(square, SIZE)
        for dx, dy in STEPS:
            to_x, to_y = (x - dx, y - dy) if state.side else (x + dx, y + dy)
            if square >= 0 and 0 <= to_x < SIZE and 0 <= to_y < SIZE:
                yield STEP + square * SIZE**2 + to_x * SIZE + to_y


def play(state: State, move: int) -> int:
    if move <= CUBES:
        x, y = HOME[state.extra[DEALT] % 6]
        if state.extra[DEALT] >= 6:
            x, y = SIZE - 1 - x, SIZE - 1 - y
        state.board[x, y] = move
        state.extra[DEALT] += 1
        return CHANCE
    if move < STEP:
        state.extra[DIE] = move - ROLL
        return state.extra[TURN]
    origin, target = read_step(move)
    state.board[target], state.board[origin] = state.board[origin], EMPTY
    state.extra[TURN], state.extra[DIE] = 1 - state.side, 0
    return CHANCE


def winner(state: State) -> int:
    if state.extra[DEALT] < CUBES:
        return ONGOING
    if belongs_to(state.board[-1, -1], 0) or count_cubes(state, 1) == 0:
        return 0
    if belongs_to(state.board[0, 0], 1) or count_cubes(state, 0) == 0:
        return 1
    return ONGOING


def move_name(move: int) -> str:
    if move < STEP:
        return f"deal-{(move + 1) // 2}" if move <= CUBES else str(move - ROLL)
    return "".join(square_name(x, y) for x, y in read_step(move))


def read_step(move: int) -> tuple[tuple[int, int], tuple[int, int]]:
    origin, target = divmod(move - STEP, SIZE**2)
    return divmod(origin, SIZE), divmod(target, SIZE)


def nearest(state: State, direction: int) -> int:
    """The square of the mover's first cube from the number rolled, going up or down, or -1."""
    for number in range(state.extra[DIE], 7 if direction > 0 else 0, direction):
        square = find(state, cube(state.side, number))
        if square >= 0:
            return square
    return -1


def find(state: State, piece: int) -> int:
    """Its square, or -1."""
    for x in range(SIZE):
        for y in range(SIZE):
            if state.board[x, y] == piece:
                return x * SIZE + y
    return -1


def count_cubes(state: State, side: int) -> int:
    cubes = 0
    for x in range(SIZE):
        for y in range(SIZE):
            cubes += belongs_to(state.board[x, y], side)
    return cubes


def cube(side: int, number: int) -> int:
    return 2 * number - 1 + side


def belongs_to(piece: int, side: int) -> bool:
    return piece != EMPTY and piece % 2 != side


LAST = SIZE - 1
LOOK = Look(
    Grid(colour="cream"),
    Line(
        (LAST - 0.45, LAST + 0.5),
        (LAST + 0.5, LAST + 0.5),
        (LAST + 0.5, LAST - 0.45),
        colour=0,
        width=0.14,
    ),
    Line((0.45, -0.5), (-0.5, -0.5), (-0.5, 0.45), colour=1, width=0.14),
    Dice(extra(DIE)),
    goal="Reach the corner of your colour, or take all the other cubes. The die picks your cube.",
    sides={"Red": "#e0483b", "Blue": "#3f7fe0"},
    figure="cube",
    pieces={symbol: str(at // 2 + 1) for at, symbol in enumerate(PIECES)},
    bottom=0,
    captions={f"deal-{it}": f"cube {it}" for it in "123456"},
    chance={f"deal-{it}": "The cubes are dealt" for it in "123456"}
    | {it: f"A {it} is rolled" for it in "123456"},
    won=when(
        (board(LAST, LAST) % 2 == 1) | ((board(0, 0) > 0) & (board(0, 0) % 2 == 0)),
        "a cube has reached the far corner",
        "the other side has no cube left",
    ),
)
