"""Breakthrough, by Dan Troyka. A pawn steps forward, straight or diagonally, and captures only
diagonally. The first to reach the far row wins, and so does the last with any pawn."""

from collections.abc import Iterator
from string import ascii_lowercase

from plybreed.kit import EMPTY, ONGOING, State, option, square_name
from plybreed.look import Grid, Look, board, total, when

SIZE = option("size", 8, range(3, 17))
WIDTH, HEIGHT = option("width", SIZE, range(2, 17)), option("height", SIZE, range(3, 17))
ROWS = 2 if HEIGHT > 5 else 1  # of each side's pawns


def start(state: State) -> None:
    state.board[:, :ROWS] = 1
    state.board[:, -ROWS:] = 2


def legal_moves(state: State) -> Iterator[int]:
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if state.board[x, y] == state.side + 1:
                for to_x in range(max(x - 1, 0), min(x + 2, WIDTH)):
                    target = state.board[to_x, y + 1 - 2 * state.side]
                    if target == EMPTY or (to_x != x and target != state.side + 1):
                        yield (x * HEIGHT + y) * WIDTH + to_x


def play(state: State, move: int) -> int:
    x, y, to_x = move // WIDTH // HEIGHT, move // WIDTH % HEIGHT, move % WIDTH
    state.board[x, y] = EMPTY
    state.board[to_x, y + 1 - 2 * state.side] = state.side + 1
    return 1 - state.side


def winner(state: State) -> int:
    if count_pawns(state, 0, HEIGHT - 1, HEIGHT) or not count_pawns(state, 1, 0, HEIGHT):
        return 0
    if count_pawns(state, 1, 0, 1) or not count_pawns(state, 0, 0, HEIGHT):
        return 1
    return ONGOING


def count_pawns(state: State, side: int, first_row: int, end_row: int) -> int:
    pawns = 0
    for x in range(WIDTH):
        for y in range(first_row, end_row):
            pawns += state.board[x, y] == side + 1
    return pawns


def move_name(move: int) -> str:
    return square_name(*divmod(move // WIDTH, HEIGHT)) + ascii_lowercase[move % WIDTH]


ARRIVED = total((board(x, HEIGHT - 1) == 1) | (board(x, 0) == 2) for x in range(WIDTH))
LOOK = Look(
    Grid(chequered=True),
    goal="Get a pawn to the far row. Pawns step forward, and capture diagonally.",
    sides={"White": "white", "Black": "black"},
    figure="pawn",
    bottom=0,
    won=when(ARRIVED, "a pawn has reached the far row", "the last pawn is taken"),
)
