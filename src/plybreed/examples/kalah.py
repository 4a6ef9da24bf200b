"""Kalah, a mancala game with six pits a side and four seeds in each.

A move sows a pit's seeds anticlockwise, past the other side's store. A last seed in your own store
earns another move. One in an empty pit of yours is stored with those opposite, if there are any.
When either row is empty, the side with more seeds in its store and its pits wins.
"""

from collections.abc import Iterator

from plybreed.kit import DRAW, ONGOING, State, option, square_name

PITS, SEEDS = option("pits", 6, range(1, 13)), option("seeds", 4, range(1, 13))
WIDTH, HEIGHT = PITS + 2, 2  # a side's pits are in the row of its number, with its store at one end
COUNTS = True
PIECES = "SN"  # with COUNTS these only name the sides: South and North
FEATURES = {"store": 0.25, "pits": 0.05}
MAX_MOVES = PITS


def start(state: State) -> None:
    state.board[1:-1, :] = SEEDS


def legal_moves(state: State) -> Iterator[int]:
    for x in range(1, PITS + 1):
        if state.board[x, state.side] > 0:
            yield x * HEIGHT + state.side


def play(state: State, move: int) -> int:
    x, y = divmod(move, HEIGHT)
    seeds, state.board[x, y] = state.board[x, y], 0
    for _ in range(seeds):
        x, y = next_pit(x, y, state.side)
        state.board[x, y] += 1
    if x == store(state.side):
        return state.side
    if y == state.side and state.board[x, y] == 1 and state.board[x, 1 - y] > 0:
        state.board[store(y), y] += 1 + state.board[x, 1 - y]
        state.board[x, 0] = state.board[x, 1] = 0
    return 1 - state.side


def winner(state: State) -> int:
    south_store, south_pits = features(state, 0)
    north_store, north_pits = features(state, 1)
    if south_pits > 0 and north_pits > 0:
        return ONGOING
    lead = south_store + south_pits - north_store - north_pits
    return DRAW if lead == 0 else 0 if lead > 0 else 1


def move_name(move: int) -> str:
    return square_name(*divmod(move, HEIGHT))


def features(state: State, side: int) -> tuple[int, int]:
    in_pits = 0
    for x in range(1, PITS + 1):
        in_pits += state.board[x, side]
    return state.board[store(side), side], in_pits


def store(side: int) -> int:
    """Its column."""
    return 0 if side else WIDTH - 1


def next_pit(x: int, y: int, sower: int) -> tuple[int, int]:
    last = store(y) if y == sower else (1 if y else PITS)
    if x == last:
        return (1 if y else PITS), 1 - y
    return (x - 1 if y else x + 1), y
