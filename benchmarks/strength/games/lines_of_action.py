"""Lines of Action, by Claude Soucie. A piece moves in a straight line, by as many squares as there
are pieces on that line. It may jump its own side's pieces, and capture where it lands.

A side wins when all its pieces touch, and the mover wins if both sides' do. As in OpenSpiel, a side
that cannot move loses, and a repeated position is a draw. OpenSpiel also draws a board that comes
back with the other side to move, and a game of 1,000 plies.
"""

from collections.abc import Iterator

import numpy as np

from plybreed.kit import EMPTY, ONGOING, State, square_name

SIZE = 8
WIDTH, HEIGHT = SIZE, SIZE
REPETITIONS = 2
MAX_PLIES = 10_000
DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


def start(state: State) -> None:
    for at in range(1, SIZE - 1):
        state.board[at, 0] = state.board[at, -1] = 1
        state.board[0, at] = state.board[-1, at] = 2


def legal_moves(state: State) -> Iterator[int]:
    for x in range(SIZE):
        for y in range(SIZE):
            if state.board[x, y] == state.side + 1:
                for dx, dy in DIRECTIONS:
                    steps = 1 + count_pieces(state, x, y, dx, dy)
                    steps += count_pieces(state, x, y, -dx, -dy)
                    if can_move(state, x, y, dx, dy, steps):
                        to_x, to_y = x + steps * dx, y + steps * dy
                        yield ((x * SIZE + y) * SIZE + to_x) * SIZE + to_y


def play(state: State, move: int) -> int:
    origin, target = divmod(move, SIZE * SIZE)
    state.board[origin // SIZE, origin % SIZE] = EMPTY
    state.board[target // SIZE, target % SIZE] = state.side + 1
    return 1 - state.side


def winner(state: State) -> int:
    for side in (1 - state.side, state.side):
        if is_connected(state, side):
            return side
    for _ in legal_moves(state):
        return ONGOING
    return 1 - state.side


def move_name(move: int) -> str:
    origin, target = divmod(move, SIZE * SIZE)
    return square_name(*divmod(origin, SIZE)) + square_name(*divmod(target, SIZE))


def is_on_board(x: int, y: int) -> bool:
    return 0 <= x < SIZE and 0 <= y < SIZE


def count_pieces(state: State, x: int, y: int, dx: int, dy: int) -> int:
    """Beyond a square, in one direction."""
    pieces = 0
    while is_on_board(x + dx, y + dy):
        x, y = x + dx, y + dy
        pieces += state.board[x, y] != EMPTY
    return pieces


def can_move(state: State, x: int, y: int, dx: int, dy: int, steps: int) -> bool:
    to_x, to_y = x + steps * dx, y + steps * dy
    if not is_on_board(to_x, to_y) or state.board[to_x, to_y] == state.side + 1:
        return False
    return all(state.board[x + it * dx, y + it * dy] != 2 - state.side for it in range(1, steps))


def is_connected(state: State, side: int) -> bool:
    pieces = [(x, y) for x in range(SIZE) for y in range(SIZE) if state.board[x, y] == side + 1]
    group, is_reached = [pieces[0]], np.zeros((SIZE, SIZE), np.bool_)
    is_reached[pieces[0]] = True
    for x, y in group:  # which grows as it is read
        for dx, dy in DIRECTIONS:
            near = x + dx, y + dy
            if is_on_board(*near) and state.board[near] == side + 1 and not is_reached[near]:
                is_reached[near] = True
                group.append(near)
    return len(group) == len(pieces)
