"""Connect Four. Discs drop down a column, and four in a row wins."""

from collections.abc import Iterator
from string import ascii_lowercase

from plybreed.kit import DRAW, EMPTY, ONGOING, State, option
from plybreed.look import Grid, Look

WIDTH, HEIGHT = option("width", 7, range(1, 27)), option("height", 6, range(1, 27))
PIECES = "XO"  # a cell holds EMPTY, 1 for X or 2 for O
FEATURES = {"centre": 0.3, "twos": 0.1, "threes": 0.6}
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]


def legal_moves(state: State) -> Iterator[int]:
    for column in range(WIDTH):
        if state.board[column, HEIGHT - 1] == EMPTY:
            yield column


def play(state: State, move: int) -> int:
    row = 0
    while state.board[move, row] != EMPTY:
        row += 1
    state.board[move, row] = state.side + 1
    return 1 - state.side


def winner(state: State) -> int:
    last_mover = 1 - state.side
    for dx, dy in DIRECTIONS:
        if has_four(state, last_mover + 1, dx, dy):
            return last_mover
    for column in range(WIDTH):
        if state.board[column, HEIGHT - 1] == EMPTY:
            return ONGOING
    return DRAW


def move_name(move: int) -> str:
    return ascii_lowercase[move]


def features(state: State, side: int) -> tuple[int, int, int]:
    centre = 0
    for row in range(HEIGHT):
        centre += state.board[WIDTH // 2, row] == side + 1
    return centre, count_lines(state, side, 2), count_lines(state, side, 3)


def has_four(state: State, disc: int, dx: int, dy: int) -> bool:
    found = False
    for x in range(WIDTH - 3 * dx):
        for y in range(max(0, -3 * dy), HEIGHT - max(0, 3 * dy)):
            whole = True
            for step in range(4):
                whole &= state.board[x + step * dx, y + step * dy] == disc
            found |= whole
    return found


def count_lines(state: State, side: int, discs: int) -> int:
    """The lines of four cells that hold so many of a side's discs, and none of the other's."""
    lines = 0
    for dx, dy in DIRECTIONS:
        for x in range(WIDTH - 3 * dx):
            for y in range(max(0, -3 * dy), HEIGHT - max(0, 3 * dy)):
                own = empty = 0
                for step in range(4):
                    cell = state.board[x + step * dx, y + step * dy]
                    own += cell == side + 1
                    empty += cell == EMPTY
                lines += own == discs and own + empty == 4
    return lines


LOOK = Look(
    Grid(shape="circle", size=0.86, colour="#e9eef6"),
    goal="Drop discs into the columns, to make four in a row.",
    sides={"Red": "red", "Yellow": "yellow"},
    background="blue",
    won="four in a row",
    drawn="the board is full",
)
