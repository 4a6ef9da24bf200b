"""Othello. A disc flips the lines that it closes, and a side that cannot place one passes."""

from collections.abc import Iterator

from plybreed.kit import DRAW, EMPTY, ONGOING, State, square_name

WIDTH = HEIGHT = 8
PIECES = "XO"
FEATURES = {"discs": 0.02, "corners": 3.0, "beside_empty_corners": -1.0, "mobility": 0.3}
DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
CORNERS = [(0, 0, 1, 1), (7, 0, 6, 1), (0, 7, 1, 6), (7, 7, 6, 6)]  # with the square beside each
PASS = WIDTH * HEIGHT  # every other move is x * HEIGHT + y


def start(state: State) -> None:
    state.board[3, 4] = state.board[4, 3] = 1
    state.board[3, 3] = state.board[4, 4] = 2


def legal_moves(state: State) -> Iterator[int]:
    must_pass = True
    for move in range(PASS):
        if can_place(state, state.side, move):
            must_pass = False
            yield move
    if must_pass:
        yield PASS


def play(state: State, move: int) -> int:
    if move != PASS:
        x, y = divmod(move, HEIGHT)
        for dx, dy in DIRECTIONS:
            for step in range(1, count_flips(state, state.side, x, y, dx, dy) + 1):
                state.board[x + step * dx, y + step * dy] = state.side + 1
        state.board[x, y] = state.side + 1
    return 1 - state.side


def winner(state: State) -> int:
    for move in range(PASS):
        if can_place(state, 0, move) or can_place(state, 1, move):
            return ONGOING
    lead = count_discs(state, 0) - count_discs(state, 1)
    return DRAW if lead == 0 else 0 if lead > 0 else 1


def move_name(move: int) -> str:
    return "pass" if move == PASS else square_name(*divmod(move, HEIGHT))


def features(state: State, side: int) -> tuple[int, int, int, int]:
    corners = beside = mobility = 0
    for x, y, inner_x, inner_y in CORNERS:
        corners += state.board[x, y] == side + 1
        beside += state.board[x, y] == EMPTY and state.board[inner_x, inner_y] == side + 1
    for move in range(PASS):
        mobility += can_place(state, side, move)
    return count_discs(state, side), corners, beside, mobility


def can_place(state: State, side: int, move: int) -> bool:
    x, y = divmod(move, HEIGHT)
    if state.board[x, y] != EMPTY:
        return False
    for dx, dy in DIRECTIONS:  # noqa: SIM110 - compiled code has no generator expressions
        if count_flips(state, side, x, y, dx, dy):
            return True
    return False


def count_flips(state: State, side: int, x: int, y: int, dx: int, dy: int) -> int:
    """How many enemy discs a disc on x, y would close in one direction."""
    flips = 0
    while 0 <= x + dx < WIDTH and 0 <= y + dy < HEIGHT:
        x, y = x + dx, y + dy
        if state.board[x, y] == EMPTY:
            break
        if state.board[x, y] == side + 1:
            return flips
        flips += 1
    return 0


def count_discs(state: State, side: int) -> int:
    discs = 0
    for cell in state.board.flat:
        discs += cell == side + 1
    return discs
