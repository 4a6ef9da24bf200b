"""Clobber, by Albert, Grossman and Nowakowski. A stone moves onto a neighbouring enemy stone, and
takes it. A side that cannot move loses, so the game is all captures and parity."""

from collections.abc import Iterator

from plybreed.kit import EMPTY, ONGOING, State, option, square_name

WIDTH, HEIGHT = option("width", 6, range(2, 11)), option("height", 5, range(2, 11))
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def start(state: State) -> None:
    for x in range(WIDTH):
        for y in range(HEIGHT):
            state.board[x, y] = 1 + (x + y) % 2


def legal_moves(state: State) -> Iterator[int]:
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if state.board[x, y] == state.side + 1:
                for step in range(4):
                    dx, dy = STEPS[step]
                    if holds(state, x + dx, y + dy, 1 - state.side):
                        yield 4 * (x * HEIGHT + y) + step


def play(state: State, move: int) -> int:
    x, y = divmod(move // 4, HEIGHT)
    dx, dy = STEPS[move % 4]
    state.board[x, y] = EMPTY
    state.board[x + dx, y + dy] = state.side + 1
    return 1 - state.side


def winner(state: State) -> int:
    for _ in legal_moves(state):
        return ONGOING
    return 1 - state.side


def move_name(move: int) -> str:
    x, y = divmod(move // 4, HEIGHT)
    dx, dy = STEPS[move % 4]
    return square_name(x, y) + square_name(x + dx, y + dy)


def holds(state: State, x: int, y: int, side: int) -> bool:
    return 0 <= x < WIDTH and 0 <= y < HEIGHT and state.board[x, y] == side + 1
