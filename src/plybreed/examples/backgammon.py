"""Backgammon, for one game without the doubling cube. A gammon scores 2, and a backgammon 3.

A move is a whole turn, such as 24/18+13/11, in the mover's own numbers for the points. A checker
that uses several dice has one leg, as in 24/13, unless it stops to hit on the way. A side must use
as many dice as it can, and the higher if it can use only one of the two.
"""

from collections.abc import Iterator
from typing import Any

from plybreed.kit import CHANCE, State
from plybreed.look import Dice, Label, Line, Look, Note, Place, board, extra, total, when

OFF, HOME, BAR = 0, 6, 25  # a side's point p is the other's BAR - p, and it is home up to HOME
WIDTH, HEIGHT = BAR + 1, 2  # board[point, side] counts that side's checkers on its own point
COUNTS = True
EXTRA = 3
TURN, HIGH, LOW = range(EXTRA)  # whose turn it is, and its dice once they are rolled
NOBODY = -1  # has the turn before the opening roll
CHECKERS = 15
SET_UP = [(24, 2), (13, 5), (8, 3), (6, 5)]
FEATURES = {"pips": -0.02, "blots": -0.06, "points": 0.05, "home_points": 0.1, "off": 0.03}
MAX_MOVES = 4096
MAX_PLIES = 10_000
OPENING_PLIES = 0

# A turn's legs are the digits of a number in base LEGS, and each is origin * WIDTH + target.
# A roll is negative: -31 for a 3 and a 1.
LEGS, PASS = WIDTH**2, 0
POINT_NAMES = ["off", *map(str, range(1, BAR)), "bar"]
LEG_NAMES = [f"{origin}/{target}" for origin in POINT_NAMES for target in POINT_NAMES]


def start(state: State) -> int:
    for point, checkers in SET_UP:
        state.board[point, 0] = state.board[point, 1] = checkers
    state.extra[TURN] = NOBODY
    return CHANCE


def chances(state: State) -> Iterator[tuple[int, int]]:
    """In the opening roll each side throws one die, and the higher plays both."""
    for first in range(1, 7):
        for second in range(1, 7):
            if state.extra[TURN] == NOBODY:
                yield -(10 * first + second), int(first != second)
            elif first >= second:
                yield -(10 * first + second), 1 if first == second else 2


def legal_moves(state: State) -> list[int]:
    """The dice to use are the digits of a number, and are played from its right."""
    own, other = state.board[:, state.side].copy(), state.board[:, 1 - state.side].copy()
    high, low = state.extra[HIGH], state.extra[LOW]
    turns = [PASS]
    if high == low:
        choices = [1111 * high, 111 * high, 11 * high, high]
    else:
        add_turns(turns, own, other, 10 * low + high, PASS, LEGS - 1)
        choices = [10 * high + low, high, low]
    for dice in choices:
        add_turns(turns, own, other, dice, PASS, LEGS - 1)
        if len(turns) > 1:
            return turns[1:]
    return turns


def add_turns(turns: list[int], own: Any, other: Any, dice: int, turn: int, last: int) -> None:
    """Each way to finish `turn` with all of `dice`. The checkers furthest back move first."""
    if dice == 0:
        if turn not in turns:
            turns.append(turn)
        return
    rearmost = BAR
    while rearmost > OFF and own[rearmost] == 0:
        rearmost -= 1
    for origin in range(min(rearmost, last // WIDTH), BAR - 1 if rearmost == BAR else OFF, -1):
        target = origin - dice % 10
        if target > OFF:
            is_open = other[BAR - target] < 2
        else:
            is_open = rearmost <= HOME and (target == OFF or origin == rearmost)
        target = max(target, OFF)
        leg = origin * WIDTH + target
        if own[origin] > 0 and is_open and leg <= last:
            own[origin], own[target] = own[origin] - 1, own[target] + 1
            longer = turn * LEGS + leg if other[BAR - origin] == 1 else joined(turn, origin, target)
            add_turns(turns, own, other, dice // 10, longer, leg)
            own[origin], own[target] = own[origin] + 1, own[target] - 1


def joined(turn: int, origin: int, target: int) -> int:
    """The turn with one more step, which lengthens any leg that ends where it begins."""
    for digit in (1, LEGS, LEGS**2):
        if turn // digit % WIDTH == origin:
            return turn - (origin - target) * digit
    return turn * LEGS + origin * WIDTH + target


def play(state: State, move: int) -> int:
    board, side = state.board, state.side
    if side == CHANCE:
        first, second = divmod(-move, 10)
        state.extra[HIGH], state.extra[LOW] = max(first, second), min(first, second)
        if state.extra[TURN] == NOBODY:
            state.extra[TURN] = 0 if first > second else 1
        return state.extra[TURN]
    while move != PASS:
        move, leg = divmod(move, LEGS)
        origin, target = divmod(leg, WIDTH)
        board[origin, side] -= 1
        board[target, side] += 1
        if target != OFF and board[BAR - target, 1 - side] == 1:
            board[BAR - target, 1 - side] = 0
            board[BAR, 1 - side] += 1
    state.extra[TURN], state.extra[HIGH], state.extra[LOW] = 1 - side, 0, 0
    return CHANCE


def is_over(state: State) -> bool:
    return state.board[OFF, 0] == CHECKERS or state.board[OFF, 1] == CHECKERS


def scores(state: State) -> tuple[int, int]:
    lead = points_won(state, 0) - points_won(state, 1)
    return lead, -lead


def points_won(state: State, side: int) -> int:
    if state.board[OFF, side] < CHECKERS:
        return 0
    if state.board[OFF, 1 - side] > 0:
        return 1
    for point in range(BAR - HOME, BAR + 1):
        if state.board[point, 1 - side] > 0:
            return 3
    return 2


def features(state: State, side: int) -> tuple[int, int, int, int, int]:
    pips = BAR * state.board[BAR, side]
    blots = points = home_points = 0
    for point in range(1, BAR):
        checkers = state.board[point, side]
        pips += point * checkers
        blots += checkers == 1
        points += checkers > 1
        home_points += checkers > 1 and point <= HOME
    return pips, blots, points, home_points, state.board[OFF, side]


def move_name(move: int) -> str:
    if move < 0:
        return "-".join(str(-move))
    legs = [move % LEGS, move // LEGS % LEGS, move // LEGS**2 % LEGS, move // LEGS**3]
    return "+".join([LEG_NAMES[leg] for leg in sorted(legs, reverse=True) if leg]) or "pass"


def describe(state: State) -> str:
    """X bears off at the bottom right. The points have the numbers of the side whose turn it is."""
    turn, high, low = state.extra

    def row(cells: list[str]) -> str:
        text = "".join(f"{cell:>3}" for cell in cells)
        return f"{text[:18]} |{text[18:]}"

    def checker(point: int, height: int) -> str:
        for symbol, count in ("X", state.board[point, 0]), ("O", state.board[BAR - point, 1]):
            if count >= height:
                return str(count) if count > height == 5 else symbol
        return "." if height == 1 else ""

    def half(points: range) -> list[str]:
        numbers = row([str(BAR - point if turn == 1 else point) for point in points])
        return [numbers, *(row([checker(it, height) for it in points]) for height in range(1, 6))]

    lines = [*half(range(13, 25)), "", *reversed(half(range(12, 0, -1))), ""]
    for side, symbol in enumerate("XO"):
        pips, bar, off = features(state, side)[0], state.board[BAR, side], state.board[OFF, side]
        dice = f", to play {high}-{low}" if state.side == side else ""
        lines.append(f"{symbol}: {pips} pips, {bar} on the bar, {off} off{dice}")
    return "\n".join(line.rstrip() for line in lines)


def point_place(point: int) -> list[Place | Label]:
    """The first side's `point`. It has the number that the side whose turn it is gives it."""
    is_near, white, black = point <= 12, board(point, 0), board(BAR - point, 1)
    column = 12 - point if is_near else point - 13
    x, way = column + (column > 5), -1 if is_near else 1
    number = when(extra(TURN) == 1, BAR - point, point)
    spike = Place(
        number,
        (x, 2.7 * way),
        shape="spike-up" if is_near else "spike-down",
        size=(1, 4.8),
        colour="#a5432f" if point % 2 else "#7d8f6b",
        holds=white + black,
        shows="stack",
        side=black > 0,
    )
    return [spike, Label(number, (x, 5.4 * way), size=0.42)]


def side_places(side: int) -> list[Place | Note]:
    """Its half of the bar, its tray, and how far it has to go."""
    way, is_mover = 1 if side else -1, extra(TURN) == side
    stack: dict[str, Any] = {"shows": "stack", "side": side}
    pips = total(point * board(point, side) for point in range(1, BAR + 1))
    return [
        Place(
            when(is_mover, "bar"), (6, -1.6 * way), size=(0.9, 2.8), holds=board(BAR, side), **stack
        ),
        Place(
            when(is_mover, "off"),
            (13.2, 2.7 * way),
            size=(1, 4.8),
            colour="dark-wood",
            holds=board(OFF, side),
            **stack,
        ),
        Note(f"{pips} pips", side=side),
    ]


FACES = range(1, 7)
LOSER = board(OFF, 0) == CHECKERS
IS_BEHIND = total(board(point, LOSER) for point in range(BAR - HOME, BAR + 1))
LOOK = Look(
    [Line((x, -5.1), (x, 5.1), width=0.14) for x in (-0.57, 5.57, 6.43, 12.57)],
    [point_place(point) for point in range(1, BAR)],
    [side_places(side) for side in (0, 1)],
    Dice(extra(HIGH), extra(LOW), *[when(extra(HIGH) == extra(LOW), extra(LOW), 0)] * 2),
    goal="Bring your checkers round to your points 1 to 6, and bear them all off first.",
    sides={"White": "white", "Black": "black"},
    background="cream",
    board=False,
    bottom=0,
    scores=[],
    legs="+",
    captions={"pass": "Pass: no checker can move"},
    chance={f"{one}-{other}": f"{one} and {other} are rolled" for one in FACES for other in FACES},
    won=when(
        board(OFF, LOSER),
        "all its checkers are off",
        when(IS_BEHIND, "a backgammon, for 3 points", "a gammon, for 2 points"),
    ),
)
