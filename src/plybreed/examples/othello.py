"""Othello. A disc flips the lines that it closes, and a side that cannot place one passes."""

from collections.abc import Iterator

from plybreed.kit import DRAW, EMPTY, ONGOING, State, option, square_name
from plybreed.look import Grid, Look, board, total

WIDTH = HEIGHT = option("size", 8, range(4, 27, 2))
PIECES = "XO"
FEATURES = {"discs": 0.02, "corners": 3.0, "beside_empty_corners": -1.0, "mobility": 0.3}
DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
EDGES = [(0, 1), (WIDTH - 1, WIDTH - 2)]  # each with the line beside it
CORNERS = [(x, y, inner_x, inner_y) for y, inner_y in EDGES for x, inner_x in EDGES]
PASS = WIDTH * HEIGHT  # every other move is x * HEIGHT + y


def start(state: State) -> None:
    low, high = WIDTH // 2 - 1, WIDTH // 2
    state.board[low, high] = state.board[high, low] = 1
    state.board[low, low] = state.board[high, high] = 2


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


DISCS = [total(board(*divmod(at, HEIGHT)) == disc for at in range(PASS)) for disc in (1, 2)]
LOOK = Look(
    Grid(colour="green"),
    goal="Close lines of the other side's discs to flip them, and end with more discs.",
    sides={"Black": "black", "White": "white"},
    background="#1d3b2b",
    scores=DISCS,
    captions={"pass": "Pass"},
    won=f"Black has {DISCS[0]} discs, and White {DISCS[1]}",
)
