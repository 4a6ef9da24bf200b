"""Kalah, a mancala game with six pits a side and four seeds in each.

A move sows a pit's seeds anticlockwise, past the other side's store. A last seed in your own store
earns another move. One in an empty pit of yours is stored with those opposite, if there are any.
When either row is empty, the side with more seeds in its store and its pits wins.
"""

from collections.abc import Iterator
from typing import Any

from plybreed.kit import DRAW, ONGOING, State, option, square_name
from plybreed.look import Cell, Label, Look, board, total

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


NAMES, SIDES = ("South", "North"), (0, 1)
HELD = [total(board(x, side) for x in range(WIDTH)) for side in SIDES]
HOLLOW: dict[str, Any] = {"shape": "rounded", "colour": "#6b4423", "shows": "seeds"}
LOOK = Look(
    [
        Cell(x, y, (x, 1.5 * y), size=(0.9, 1.35), **HOLLOW)
        for y in SIDES
        for x in range(1, PITS + 1)
    ],
    [
        Cell(store(y), y, (store(y) + 0.15 - 0.3 * y, 0.75), size=(1.1, 2.85), **HOLLOW)
        for y in SIDES
    ],
    [Label(NAMES[y], (store(y) + 0.15 - 0.3 * y, 3.3 * y - 0.9), size=0.26) for y in SIDES],
    [
        Label(square_name(x, y), (x, 3.3 * y - 0.9), size=0.22)
        for y in SIDES
        for x in range(1, PITS + 1)
    ],
    goal="Sow a pit's seeds anticlockwise, and gather more than half. Your store is on your right.",
    sides=dict(zip(NAMES, ("orange", "blue"), strict=True)),
    background="#d2a566",
    bottom=0,
    scores=[board(store(side), side) for side in SIDES],
    won=f"South has {HELD[0]} seeds, and North {HELD[1]}",
)
