"""Pig, a dice game. Roll to add to your turn's total, or hold to score it. A 1 loses the total.

The first to have 100, counting the turn's total, wins. A turn begins with a roll.
"""

from collections.abc import Iterator

from plybreed.kit import CHANCE, ONGOING, State, option

PLAYERS = option("players", 2, range(2, 9))
GOAL = option("goal", 100, range(2, 201))
WIDTH = HEIGHT = 1  # the board is not used
PIECES = "XOABCDEF"[:PLAYERS]  # so these only name the sides
EXTRA = PLAYERS + 2
TOTAL, ROLLER = PLAYERS, PLAYERS + 1  # in extra, after the scores. In a roll, state.side is CHANCE
ROLL, HOLD = 0, 7  # the moves between them are the die's faces
MAX_MOVES = 6
MAX_PLIES = 20_000  # two sides that never hold need about 1,200
OPENING_PLIES = 0


def legal_moves(state: State) -> Iterator[int]:
    yield ROLL
    if state.extra[TOTAL] > 0:
        yield HOLD


def chances(state: State) -> Iterator[tuple[int, int]]:
    for face in range(1, 7):
        yield face, 1


def play(state: State, move: int) -> int:
    if move == ROLL:
        return CHANCE
    if move == HOLD:
        state.extra[state.side] += state.extra[TOTAL]
    if move == HOLD or move == 1:
        state.extra[TOTAL] = 0
        state.extra[ROLLER] = (state.extra[ROLLER] + 1) % PLAYERS
    else:
        state.extra[TOTAL] += move
    return state.extra[ROLLER]


def winner(state: State) -> int:
    roller = state.extra[ROLLER]
    return roller if state.extra[roller] + state.extra[TOTAL] >= GOAL else ONGOING


def move_name(move: int) -> str:
    return {ROLL: "roll", HOLD: "hold"}.get(move, str(move))


def describe(state: State) -> str:
    *others, last = (f"{name} has {state.extra[side]}" for side, name in enumerate(PIECES))
    roller, total = PIECES[state.extra[ROLLER]], state.extra[TOTAL]
    return f"{', '.join(others)} and {last}.\n{roller} has rolled {total} in this turn."
