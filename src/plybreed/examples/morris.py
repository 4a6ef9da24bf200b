"""Nine men's morris. Place your men in turn, and then slide them along the lines.

Three in a line are a mill, and making one takes a man of the other side's: from a mill only if it
has no others. With three men left you may fly to any point. With two, or with no move, you lose.
A hundred plies in which no man is placed or taken are a draw.
"""

from collections.abc import Iterator

from plybreed.kit import DRAW, EMPTY, ONGOING, State, square_name
from plybreed.look import Grid, Line, Look, Note, extra, mover, when

WIDTH = HEIGHT = 7
PIECES = "WB"
MEN, FLYING, LONGEST_LULL = 9, 3, 100
IN_HAND, LEFT, MUST_TAKE, LULL = 0, 2, 4, 5  # in extra. LEFT counts those in hand too
EXTRA = 6
FEATURES = {"men": 1.0, "open_mills": 0.3, "slides": 0.08}
MAX_MOVES = 64

# The points go round three squares, from the outermost, each from its bottom left corner.
ROUND = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
POINTS = [(3 + reach * dx, 3 + reach * dy) for reach in (3, 2, 1) for dx, dy in ROUND]
MILLS = [(at + it, at + it + 1, at + (it + 2) % 8) for at in (0, 8, 16) for it in (0, 2, 4, 6)]
MILLS += [(it, it + 8, it + 16) for it in (1, 3, 5, 7)]
SLIDES = [(mill[a], mill[b]) for mill in MILLS for a, b in ((0, 1), (1, 0), (1, 2), (2, 1))]
COUNT = len(POINTS)
# A point's neighbours are made up to four with itself, since a loop of one length is quicker.
NEAR = [(*(to for at, to in SLIDES if at == point), point, point)[:4] for point in range(COUNT)]
MILLS_AT = [[mill for mill in MILLS if point in mill] for point in range(COUNT)]
TAKE, MOVE = COUNT, 2 * COUNT  # a move is a point to fill, TAKE plus one, or from MOVE up two


def start(state: State) -> None:
    state.extra[IN_HAND:MUST_TAKE] = MEN


def legal_moves(state: State) -> Iterator[int]:
    own = state.side + 1
    if state.extra[MUST_TAKE]:
        spares_mills = has_loose_man(state, 3 - own)
        for point in range(COUNT):
            if man_on(state, point) == 3 - own and not (spares_mills and in_mill(state, point)):
                yield TAKE + point
    elif state.extra[IN_HAND + state.side]:
        for point in range(COUNT):
            if man_on(state, point) == EMPTY:
                yield point
    elif state.extra[LEFT + state.side] == FLYING:
        targets = points_with(state, EMPTY)
        for origin in points_with(state, own):
            for target in targets:
                yield MOVE + origin * COUNT + target
    else:
        empty = sum(int(man_on(state, point) == EMPTY) << point for point in range(COUNT))
        for origin in points_with(state, own):
            for target in NEAR[origin]:
                if empty >> target & 1:
                    yield MOVE + origin * COUNT + target


def play(state: State, move: int) -> int:
    side, target = state.side, move % COUNT
    state.extra[LULL] = state.extra[LULL] + 1 if move >= MOVE else 0
    if TAKE <= move < MOVE:
        state.board[POINTS[target]], state.extra[MUST_TAKE] = EMPTY, False
        state.extra[LEFT + 1 - side] -= 1
        return 1 - side
    if move < TAKE:
        state.extra[IN_HAND + side] -= 1
    else:
        state.board[POINTS[(move - MOVE) // COUNT]] = EMPTY
    state.board[POINTS[target]] = side + 1
    state.extra[MUST_TAKE] = in_mill(state, target)
    return side if state.extra[MUST_TAKE] else 1 - side


def winner(state: State) -> int:
    side = state.side
    if state.extra[MUST_TAKE]:
        return ONGOING
    must_slide = not state.extra[IN_HAND + side] and state.extra[LEFT + side] > FLYING
    if state.extra[LEFT + side] < FLYING or (must_slide and is_blocked(state, side)):
        return 1 - side
    return DRAW if state.extra[LULL] >= LONGEST_LULL else ONGOING


def features(state: State, side: int) -> tuple[int, int, int]:
    """A man that is about to be taken counts for the taker."""
    open_mills = 0
    for a, b, c in MILLS:
        men = man_on(state, a), man_on(state, b), man_on(state, c)
        own = sum(man == side + 1 for man in men)
        open_mills += own == 2 and EMPTY in men
    takes = state.extra[MUST_TAKE] if side == state.side else 0
    return state.extra[LEFT + side] + takes, open_mills, count_slides(state, side)


def move_name(move: int) -> str:
    target = square_name(*POINTS[move % COUNT])
    if move < MOVE:
        return target if move < TAKE else f"x{target}"
    return f"{square_name(*POINTS[(move - MOVE) // COUNT])}-{target}"


def man_on(state: State, point: int) -> int:
    return state.board[POINTS[point]]


def points_with(state: State, man: int) -> list[int]:
    return [point for point in range(COUNT) if man_on(state, point) == man]


def can_slide(state: State, side: int, origin: int, target: int) -> bool:
    """`&` is quicker than `and`, whose branch the processor cannot guess."""
    return (man_on(state, origin) == side + 1) & (man_on(state, target) == EMPTY)


def is_blocked(state: State, side: int) -> bool:
    return not any(can_slide(state, side, origin, target) for origin, target in SLIDES)


def in_mill(state: State, point: int) -> bool:
    return any(
        man_on(state, a) == man_on(state, b) == man_on(state, c) for a, b, c in MILLS_AT[point]
    )


def has_loose_man(state: State, man: int) -> bool:
    return any(man_on(state, it) == man and not in_mill(state, it) for it in range(COUNT))


def count_slides(state: State, side: int) -> int:
    return sum(can_slide(state, side, origin, target) for origin, target in SLIDES)


LOOK = Look(
    [Line(POINTS[first], POINTS[last]) for first, _, last in MILLS],
    Grid(shape="point", only=POINTS),
    [Note(f"{extra(IN_HAND + it)} to place", side=it, when=extra(IN_HAND + it)) for it in (0, 1)],
    [Note("takes a man", side=it, when=extra(MUST_TAKE) & (mover == it)) for it in (0, 1)],
    goal="Three in a line take a man. Leave the other side two men, or no move.",
    sides={"White": "white", "Black": "black"},
    background="wood",
    won=when(
        extra(LEFT + mover) < FLYING, "the other side has two men", "the other side is blocked"
    ),
    drawn=f"{LONGEST_LULL} plies without a capture",
)
