"""Three in a row on a 4x4 board. Change these rules into your own.

Any Python runs, but numbers, tuples, NumPy arrays and loops are compiled, and so are far faster.
Keep all that changes in `state`. After each edit, run `plybreed check-game` on this file.

    state.board[x, y]   a cell, from the bottom left: EMPTY, or n for the nth symbol of PIECES
    state.side          who is to move: 0, which starts, or 1, and so on for more PLAYERS
    state.extra         EXTRA whole numbers, for scores and whatever else must be remembered
"""

from collections.abc import Iterator

from plybreed.kit import DRAW, EMPTY, ONGOING, State, option, square_name
from plybreed.look import Look

WIDTH, HEIGHT = 4, 4
PIECES = "XO"  # the sides in turn, so side 0 owns piece 1 and side 1 owns piece 2
EXTRA = 0
OPENING_PLIES = 2  # random moves that open a match game, so that the games differ

# A game may also set these:
#   PLAYERS = 3               for one to eight sides, with TEAMS = (0, 1, 0, 1) for partners
#   GRID = "hex"              for a rhombus of hexagons, as in the example hex
#   COUNTS = True             for cells that hold numbers, as in the example kalah
#   REPETITIONS = 3           to draw at a position's third occurrence
#   SYMMETRIES = ["mirror"]   to say how the board can be turned, which speeds up learning
# For a game of points, define is_over(state) and scores(state) in place of winner.
# For dice, see the example pig: `plybreed new-game my-pig --from pig` writes a copy.

GOAL = option("goal", 3)  # name the game as my-game.py,goal=4 to try another
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]


def start(state: State) -> None:
    """Put any starting pieces on the empty board, as in `state.board[0, 0] = 1`."""


def legal_moves(state: State) -> Iterator[int]:
    """Yield each move as a whole number. Until the game ends there must be one, if only a pass."""
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if state.board[x, y] == EMPTY:
                yield x * HEIGHT + y


def play(state: State, move: int) -> int:
    """Make the move, and return the side to move next, which may be the same one."""
    x, y = divmod(move, HEIGHT)
    state.board[x, y] = state.side + 1
    return 1 - state.side


def winner(state: State) -> int:
    """Return 0, 1, DRAW or ONGOING. It is asked after every move, so keep it quick."""
    last_mover, result = 1 - state.side, DRAW
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if state.board[x, y] == EMPTY:
                result = ONGOING
            elif starts_line(state, last_mover + 1, x, y):
                return last_mover
    return result


def move_name(move: int) -> str:
    """One word, as people will type it. This is never compiled, so it may use any Python."""
    return square_name(*divmod(move, HEIGHT))


def starts_line(state: State, piece: int, x: int, y: int) -> bool:
    for dx, dy in DIRECTIONS:
        length = 0
        while holds(state, piece, x + length * dx, y + length * dy):
            length += 1
        if length >= GOAL:
            return True
    return False


def holds(state: State, piece: int, x: int, y: int) -> bool:
    return 0 <= x < WIDTH and 0 <= y < HEIGHT and state.board[x, y] == piece


# How people see it. It may also lay the board out, and add cards and dice: see the guide to looks.
LOOK = Look(
    goal=f"Make a row of {GOAL}, straight or diagonal.",
    sides={"X": "black", "O": "white"},
    won=f"{GOAL} in a row",
    drawn="the board is full",
)
