"""Pig, a dice game. Roll to add to your turn's total, or hold to score it. A 1 loses the total.

The first to have 100, counting the turn's total, wins. A turn begins with a roll.
"""

from collections.abc import Iterator

from plybreed.kit import CHANCE, ONGOING, State, option
from plybreed.look import Dice, Look, Note, extra, pick, rolled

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
    points, roller, total = state.extra[:PLAYERS].copy(), state.extra[ROLLER], state.extra[TOTAL]
    points[roller] += total * (winner(state) == roller)
    *others, last = (f"{name} has {points[side]}" for side, name in enumerate(PIECES))
    return f"{', '.join(others)} and {last}.\n{PIECES[roller]} has rolled {total} in this turn."


COLOURS = ["red", "blue", "yellow", "purple", "orange", "pink", "white", "black"][:PLAYERS]
NAMES = [colour.title() for colour in COLOURS]
ROLLERS_SUM = extra(extra(ROLLER)) + extra(TOTAL)
HAS_WON = ROLLERS_SUM >= GOAL
LOOK = Look(
    Dice(rolled),
    Note(
        f"{pick(extra(ROLLER), NAMES)} has {extra(TOTAL)} in this turn, making {ROLLERS_SUM}.",
        when=extra(TOTAL),
    ),
    goal=f"The first to {GOAL} wins. Roll for more, or hold to score. A 1 loses the turn's total.",
    sides=dict(zip(NAMES, COLOURS, strict=True)),
    scores=[
        extra(side) + HAS_WON * (extra(ROLLER) == side) * extra(TOTAL) for side in range(PLAYERS)
    ],
    captions={"roll": "Roll", "hold": "Hold"},
    chance={"1": "A 1 loses the turn's total"} | {face: f"A {face} is rolled" for face in "23456"},
    won=f"{ROLLERS_SUM} points, with a target of {GOAL}",
)
