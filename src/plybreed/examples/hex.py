"""Hex, without the swap rule. X joins the bottom to the top, and O the left to the right."""

from collections.abc import Iterator

from plybreed.kit import EMPTY, ONGOING, State, option, square_name
from plybreed.look import Edge, Grid, Look, mover, pick

WIDTH = HEIGHT = SIZE = option("size", 9, range(2, 27))
GRID = "hex"
SYMMETRIES = ["half-turn"]


def legal_moves(state: State) -> Iterator[int]:
    for x in range(SIZE):
        for y in range(SIZE):
            if state.board[x, y] == EMPTY:
                yield x * SIZE + y


def play(state: State, move: int) -> int:
    state.board[move // SIZE, move % SIZE] = state.side + 1
    return 1 - state.side


def winner(state: State) -> int:
    last_mover = 1 - state.side
    return last_mover if joins_edges(state, last_mover) else ONGOING


def move_name(move: int) -> str:
    return square_name(*divmod(move, SIZE))


def joins_edges(state: State, side: int) -> bool:
    """Walk round all that hangs from the side's first edge, between a cell in it and one outside.

    Those two and the cell behind make a triangle, whose mirror image gives the cell ahead.
    """
    inside, outside, behind = (0, -1), (-1, 0), (-1, -1)
    while inside[1] < SIZE - 1 and outside[0] < SIZE:
        ahead = inside[0] + outside[0] - behind[0], inside[1] + outside[1] - behind[1]
        if holds(state, side, ahead[0], ahead[1]):
            inside, behind = ahead, inside
        else:
            outside, behind = ahead, outside
    return inside[1] == SIZE - 1


def holds(state: State, side: int, across: int, along: int) -> bool:
    """Whether a cell is the side's. `along` counts from its first edge, which is its own."""
    if along < 0 or not 0 <= across < SIZE:
        return along < 0
    return (state.board[along, across] if side else state.board[across, along]) == side + 1


LOOK = Look(
    Grid(colour="cream"),
    [Edge("bottom", 0), Edge("top", 0), Edge("left", 1), Edge("right", 1)],
    goal="Red joins the bottom to the top, and Blue the left to the right.",
    sides={"Red": "#e0483b", "Blue": "#3f7fe0"},
    background="#33302b",
    won=f"a chain joins the two {pick(mover, ['blue', 'red'])} edges",
)
