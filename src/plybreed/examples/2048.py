"""2048, a puzzle for one by Gabriele Cirulli. Slide all the tiles one way, and equal pairs merge.

A merge scores the tile that it makes. After each slide a 2, or one time in ten a 4, appears in an
empty cell. The game goes on past 2048, until no slide changes the board.
"""

from collections.abc import Iterator

from plybreed.kit import CHANCE, EMPTY, State, square_name
from plybreed.look import Cell, Look, board, pick, when

PLAYERS = 1
WIDTH = HEIGHT = SIZE = 4
COUNTS = True  # a cell holds its tile's exponent: 1 for a 2, and 11 for 2048
EXTRA = 1
SCORE = 0  # in extra
MAX_MOVES = 2 * SIZE**2
MAX_PLIES = 100_000
OPENING_PLIES = 0
SYMMETRIES = ["mirror", "transpose"]

DIRECTIONS = ["up", "right", "down", "left"]
UP, RIGHT, DOWN, LEFT, NEW_TILE = range(5)  # from NEW_TILE up, each cell has a 2 and a 4


def start(state: State) -> int:
    return CHANCE


def chances(state: State) -> Iterator[tuple[int, int]]:
    for cell in range(SIZE**2):
        if state.board[divmod(cell, SIZE)] == EMPTY:
            yield NEW_TILE + 2 * cell, 9
            yield NEW_TILE + 2 * cell + 1, 1


def legal_moves(state: State) -> Iterator[int]:
    if can_slide(state, UP):
        yield UP
    if can_slide(state, RIGHT):
        yield RIGHT
    if can_slide(state, DOWN):
        yield DOWN
    if can_slide(state, LEFT):
        yield LEFT


def play(state: State, move: int) -> int:
    if move >= NEW_TILE:
        cell, is_four = divmod(move - NEW_TILE, 2)
        state.board[divmod(cell, SIZE)] = 1 + is_four
        return CHANCE if count_tiles(state) == 1 else 0  # a game opens with two
    for line in range(SIZE):
        slide(state, move, line)
    return CHANCE


def is_over(state: State) -> bool:
    return count_tiles(state) == SIZE**2 and not (can_slide(state, UP) or can_slide(state, LEFT))


def scores(state: State) -> tuple[int]:
    return (state.extra[SCORE],)


def move_name(move: int) -> str:
    if move < NEW_TILE:
        return DIRECTIONS[move]
    cell, is_four = divmod(move - NEW_TILE, 2)
    return f"{4 if is_four else 2}@{square_name(*divmod(cell, SIZE))}"


def describe(state: State) -> str:
    rows = ["".join(f"{2**it if it else '.':>7}" for it in row) for row in state.board.T[::-1]]
    return "\n\n".join([*rows, f"Score: {state.extra[SCORE]:,}"])


def slide(state: State, direction: int, line: int) -> None:
    """Close the line's gaps, and then merge its pairs from the front. No tile merges twice."""
    board, points = state.board, 0
    first, second = square(direction, line, 0), square(direction, line, 1)
    third, fourth = square(direction, line, 2), square(direction, line, 3)
    a, b, c, d = board[first], board[second], board[third], board[fourth]
    if c == EMPTY:
        c, d = d, EMPTY
    if b == EMPTY:
        b, c, d = c, d, EMPTY
    if a == EMPTY:
        a, b, c, d = b, c, d, EMPTY
    if a == b != EMPTY:
        a, b, c, d, points = a + 1, c, d, EMPTY, points + (2 << a)
    if b == c != EMPTY:
        b, c, d, points = b + 1, d, EMPTY, points + (2 << b)
    if c == d != EMPTY:
        c, d, points = c + 1, EMPTY, points + (2 << c)
    board[first], board[second], board[third], board[fourth] = a, b, c, d
    state.extra[SCORE] += points


def can_slide(state: State, direction: int) -> bool:
    """Whether a tile has a gap or its equal ahead. `&` and `|` are quicker than branches."""
    can = False
    for line in range(SIZE):
        for place in range(1, SIZE):
            ahead = state.board[square(direction, line, place - 1)]
            tile = state.board[square(direction, line, place)]
            can |= (tile != EMPTY) & ((ahead == EMPTY) | (ahead == tile))
    return can


def square(direction: int, line: int, place: int) -> tuple[int, int]:
    """A line's places are counted from the edge that its tiles slide to."""
    along = SIZE - 1 - place if direction in (UP, RIGHT) else place
    return (line, along) if direction in (UP, DOWN) else (along, line)


def count_tiles(state: State) -> int:
    tiles = 0
    for x in range(SIZE):
        for y in range(SIZE):
            tiles += state.board[x, y] != EMPTY
    return tiles


TILES = ["#cdc1b4", "#eee4da", "#ede0c8", "#f2b179", "#f59563", "#e8603c", "#d4401f", "#edcf72"]
TILES += ["#edcc61", "#edc850", "#edc53f", "#edc22e", *["#3c3a32"] * 6]
LOOK = Look(
    [
        Cell(x, y, shape="rounded", size=0.9, colour=pick(tile, TILES), holds=when(tile, 2**tile))
        for y in range(SIZE)
        for x in range(SIZE)
        for tile in [board(x, y)]
    ],
    goal="Slide all the tiles one way. Equal tiles merge, and score their sum.",
    sides=["Player"],
    background="#a99a8c",
    touches=dict.fromkeys(DIRECTIONS, ()),
    captions={"left": "← Left", "up": "↑ Up", "down": "↓ Down", "right": "→ Right"},
    chance={},
    won="no slide changes the board",
)
