"""The Game of the Amazons, by Walter Zamkauskas. An amazon moves as a chess queen does, and then
shoots an arrow in the same way, which blocks its square for good. A side that cannot move loses.

As in OpenSpiel, a turn is three plies: lifting an amazon, setting it down, and shooting.
"""

from collections.abc import Iterator

from plybreed.kit import EMPTY, ONGOING, State, option, square_name

SIZE = option("size", 10, (6, 8, 10))
WIDTH, HEIGHT = SIZE, SIZE
PIECES = "XO##"
EXTRA = 2  # the step of the turn, and the square that the last step chose
ARROW = 3
LIFT, LAND, SHOOT = 0, 1, 2
DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


def start(state: State) -> None:
    inset, last = SIZE // 2 - 2, SIZE - 1
    for x, y in ((0, inset), (inset, 0), (last - inset, 0), (last, inset)):
        state.board[x, y], state.board[x, last - y] = 1, 2


def legal_moves(state: State) -> Iterator[int]:
    if state.extra[0] == LIFT:
        for square in range(SIZE * SIZE):
            if can_lift(state, square):
                yield square
    else:
        for dx, dy in DIRECTIONS:
            x, y = state.extra[1] // SIZE + dx, state.extra[1] % SIZE + dy
            while is_empty(state, x, y):
                yield x * SIZE + y
                x, y = x + dx, y + dy


def play(state: State, move: int) -> int:
    x, y = divmod(move, SIZE)
    step = state.extra[0]
    if step == SHOOT:
        state.board[x, y] = ARROW
        state.extra[0], state.extra[1] = LIFT, 0
        return 1 - state.side
    state.board[x, y] = EMPTY if step == LIFT else state.side + 1
    state.extra[0], state.extra[1] = step + 1, move
    return state.side


def winner(state: State) -> int:
    if state.extra[0] != LIFT or any(can_lift(state, square) for square in range(SIZE * SIZE)):
        return ONGOING
    return 1 - state.side


def move_name(move: int) -> str:
    return square_name(*divmod(move, SIZE))


def can_lift(state: State, square: int) -> bool:
    x, y = divmod(square, SIZE)
    if state.board[x, y] != state.side + 1:
        return False
    return any(is_empty(state, x + dx, y + dy) for dx, dy in DIRECTIONS)


def is_empty(state: State, x: int, y: int) -> bool:
    return 0 <= x < SIZE and 0 <= y < SIZE and state.board[x, y] == EMPTY
