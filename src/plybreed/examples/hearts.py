"""Hearts: one deal, for four. A heart in your tricks costs a point, and the queen of spades 13.

A side's score is 26 less its points. One that takes them all keeps 26, and the others get nothing.
The two of clubs leads, and you must follow suit. While you have another card, you may not give
points to the first trick, nor lead a heart before any points have been played.

With `passing`, all first hand three cards to the left, across or to the right, as the deal says.
In one deal of four they keep them.
"""

from collections.abc import Iterator

import numpy as np

from plybreed.kit import EMPTY, EVERYONE, HIDDEN, State, deal, option, random_number
from plybreed.look import Cards, Look, Note, board, extra, mover, pick, total, when

PASSING = option("passing", False)
PLAYERS, HIDDEN_INFORMATION = 4, True
RANKS, SUITS = "23456789TJQKA", "CDHS"
WIDTH, HEIGHT = len(RANKS), len(SUITS)  # a cell for each card, which is EMPTY once it is taken
PIECES = "NESWnesw"  # a card in that side's hand, and one that it has played to the trick
IN_HAND, IN_TRICK = 1, 5
PLAYED, LED, TAKER, TOP, AT_STAKE, IS_BROKEN, POINTS = range(7)  # in extra. TAKER has played TOP
VOIDS = POINTS + 4  # for each side, a bit for each suit that it has shown it lacks
DIRECTION, TO_PASS, PASSED = range(VOIDS + 4, VOIDS + 7)  # and for each side, a bit for each card
EXTRA = PASSED + 4 if PASSING else DIRECTION
FEATURES = {"trick": -1.0, "high_spades": -2.0, "high_hearts": -0.8, "ranks": -0.06, "voids": 0.4}
SYMMETRIES: list[str] = []

CARDS = MAX_MOVES = WIDTH * HEIGHT  # a move is a card: 4 times its rank, plus its suit
CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
TEN, QUEEN = 8, 10
TWO_OF_CLUBS, QUEEN_OF_SPADES = 0, 4 * QUEEN + SPADES
ALL_POINTS = 26


def start(state: State, seed: int) -> int:
    hand_out(state, np.full(CARDS, 0b1111), np.full(4, WIDTH), seed)
    if PASSING:
        state.extra[DIRECTION] = random_number(seed, CARDS, 4)
        if state.extra[DIRECTION]:
            state.extra[TO_PASS] = 3
            return EVERYONE
    return holder(state, TWO_OF_CLUBS)


def legal_moves(state: State) -> Iterator[int]:
    hand = 0
    for card in range(CARDS):
        hand |= int(holder(state, card) == state.side) << card
    if is_passing(state):
        hand &= ~state.extra[PASSED + state.side]
    else:
        hand = hand & required(state, hand) or hand
    for card in range(CARDS):
        if hand >> card & 1:
            yield card


def required(state: State, hand: int) -> int:
    """The cards that the mover must choose from, if it holds any."""
    played = state.extra[PLAYED]
    if played == 0:
        return 1 << TWO_OF_CLUBS
    if played % 4 == 0:
        return 0 if state.extra[IS_BROKEN] else ~suit_cards(HEARTS)
    if played < 4 and not hand & suit_cards(CLUBS):
        return ~(suit_cards(HEARTS) | 1 << QUEEN_OF_SPADES)
    return suit_cards(state.extra[LED])


def play(state: State, move: int) -> int:
    extra, side, suit = state.extra, state.side, move % 4
    if extra[PLAYED] % 4 == 0:
        if suit == HEARTS and not extra[IS_BROKEN]:
            extra[VOIDS + side] |= 0b1111 ^ 1 << HEARTS
        extra[LED], extra[TAKER], extra[TOP] = suit, side, move
    elif suit != extra[LED]:
        extra[VOIDS + side] |= 1 << extra[LED]
    elif move > extra[TOP]:
        extra[TAKER], extra[TOP] = side, move
    if suit == HEARTS or move == QUEEN_OF_SPADES:
        extra[AT_STAKE] += 1 if suit == HEARTS else 13
        extra[IS_BROKEN] = True
    state.board[move // 4, suit] = IN_TRICK + side
    extra[PLAYED] += 1
    return (side + 1) % 4 if extra[PLAYED] % 4 else take_trick(state)


def take_trick(state: State) -> int:
    taker = state.extra[TAKER]
    state.extra[POINTS + taker] += state.extra[AT_STAKE]
    state.extra[LED:IS_BROKEN] = 0
    for rank in range(WIDTH):
        for suit in range(HEIGHT):
            if state.board[rank, suit] >= IN_TRICK:
                state.board[rank, suit] = EMPTY
    return taker


def play_all(state: State, moves: np.ndarray) -> int:
    """Each side picks a card to pass. They change hands once each has picked three."""
    for side in range(4):
        state.extra[PASSED + side] |= 1 << moves[side]
    state.extra[TO_PASS] -= 1
    if is_passing(state):
        return EVERYONE
    for side in range(4):
        for card in range(CARDS):
            if state.extra[PASSED + side] >> card & 1:
                state.board[card // 4, card % 4] = IN_HAND + receiver(state, side)
    return holder(state, TWO_OF_CLUBS)


def is_over(state: State) -> bool:
    return state.extra[PLAYED] == CARDS


def scores(state: State) -> tuple[int, int, int, int]:
    return score(state, 0), score(state, 1), score(state, 2), score(state, 3)


def score(state: State, side: int) -> int:
    for other in range(4):
        if state.extra[POINTS + other] == ALL_POINTS:
            return ALL_POINTS if other == side else 0
    return ALL_POINTS - state.extra[POINTS + side]


def hide(state: State, side: int) -> None:
    for card in range(CARDS):
        if holder(state, card) != side and 0 <= holder(state, card) < 4:
            state.board[card // 4, card % 4] = HIDDEN
    for other in range(4 if PASSING else 0):
        if other != side:
            state.extra[PASSED + other] = HIDDEN


def guess(state: State, side: int, seed: int) -> None:
    """Nobody gets a suit that it could not follow, and the cards that `side` passed stay put."""
    holders, room = np.zeros(CARDS, np.int64), np.full(4, WIDTH - state.extra[PLAYED] // 4)
    for suit in range(HEIGHT):
        able = sum((~state.extra[VOIDS + other] >> suit & 1) << other for other in range(4))
        for card in range(suit, CARDS, 4):
            if holder(state, card) >= 0:
                room[holder(state, card) % 4] -= 1
            elif is_hidden(state, card):
                holders[card] = 1 << receiver(state, side) if gave(state, side, card) else able
    if state.extra[PLAYED] == 0 and not is_passing(state) and is_hidden(state, TWO_OF_CLUBS):
        holders[TWO_OF_CLUBS] = 1 << state.side
    hand_out(state, holders, room, seed)
    for other in range(4 if PASSING else 0):
        if other != side:
            state.extra[PASSED + other] = guess_passed(state, other, seed)


def guess_passed(state: State, side: int, seed: int) -> int:
    """Once they have changed hands, they matter only to the side that passed them."""
    cards, left, wanted = 0, WIDTH, 3 - state.extra[TO_PASS] if is_passing(state) else 0
    for card in range(CARDS):
        if holder(state, card) == side:
            if random_number(seed, CARDS + card, left) < wanted:
                cards, wanted = cards | 1 << card, wanted - 1
            left -= 1
    return cards


def hand_out(state: State, holders: np.ndarray, room: np.ndarray, seed: int) -> None:
    """`holders` has, for each card that is to be dealt, a bit for each side that may get it."""
    deal(holders, room, seed)
    for card in range(CARDS):
        if holders[card] >= 0:
            state.board[card // 4, card % 4] = IN_HAND + holders[card]


def features(state: State, side: int) -> tuple[int, int, int, int, int]:
    """Each tells of points that are still to come."""
    high_spades = high_hearts = ranks = voids = 0
    for suit in range(HEIGHT):
        held = 0
        for rank in range(WIDTH):
            if state.board[rank, suit] == IN_HAND + side:
                held, ranks = held + 1, ranks + rank
                high_spades += suit == SPADES and rank >= QUEEN
                high_hearts += suit == HEARTS and rank >= TEN
        voids += held == 0
    trick = state.extra[AT_STAKE] if state.extra[TAKER] == side else 0
    return trick, high_spades, high_hearts, ranks, voids


def holder(state: State, card: int) -> int:
    """The side that holds it, or that plus 4 if it lies in the trick. Otherwise it is below 0."""
    return state.board[card // 4, card % 4] - IN_HAND


def is_hidden(state: State, card: int) -> bool:
    return state.board[card // 4, card % 4] == HIDDEN


def is_passing(state: State) -> bool:
    return PASSING and state.extra[TO_PASS] > 0


def gave(state: State, side: int, card: int) -> bool:
    return PASSING and not is_passing(state) and state.extra[PASSED + side] >> card & 1 == 1


def receiver(state: State, side: int) -> int:
    return (side + state.extra[DIRECTION]) % 4


def suit_cards(suit: int) -> int:
    return 0x1111111111111 << suit


def move_name(move: int) -> str:
    return RANKS[move // 4] + SUITS[move % 4]


def describe(state: State) -> str:
    def cards_of(owner: int) -> str:
        by_suit = sorted(range(CARDS), key=lambda card: card % 4)
        return " ".join(move_name(card) for card in by_suit if holder(state, card) == owner)

    lines = [f"{'':3}{'Points':8}{'Trick':7}Hand"]
    for side in range(4):
        points = state.extra[POINTS + side]
        lines.append(f"{PIECES[side]:3}{points:<8}{cards_of(side + 4):7}{cards_of(side)}".rstrip())
    if is_passing(state):
        where = ("to the left", "across", "to the right")[state.extra[DIRECTION] - 1]
        lines.append(f"Pass {state.extra[TO_PASS]} more {where}.")
    elif state.extra[PLAYED] % 4:
        lines.append(f"{PIECES[(state.side - state.extra[PLAYED]) % 4]} led.")
    return "\n".join(lines)


NAMES = ["North", "East", "South", "West"]
BY_SUIT = [4 * rank + suit for suit in (CLUBS, DIAMONDS, SPADES, HEARTS) for rank in range(WIDTH)]
PLACES = {card: board(card // 4, card % 4) for card in BY_SUIT}
IS_PASSING = extra(TO_PASS) > 0 if PASSING else False


def seat(side: int) -> list[Cards]:
    """Its hand, and its card in the trick. A card that it has picked to pass lies apart."""
    held = {card: place == IN_HAND + side for card, place in PLACES.items()}
    in_trick = {move_name(card): place == IN_TRICK + side for card, place in PLACES.items()}
    has_played = (mover - side - 1) % 4 < extra(PLAYED) % 4
    backs = WIDTH - extra(PLAYED) // 4 - has_played - total(held.values())
    picked = {
        it: when(IS_PASSING, extra(PASSED + side).bit(it) == 1, 0) if PASSING else 0 for it in held
    }
    return [
        Cards({move_name(it): held[it] - picked[it] for it in held}, side=side, backs=backs),
        Cards({move_name(it): picked[it] for it in held}, title="To pass", when=IS_PASSING),
        Cards(
            in_trick,
            title=when(side == (mover - extra(PLAYED)) % 4, f"{NAMES[side]} led", NAMES[side]),
        ),
    ]


WAYS = ["", "to the left", "across", "to the right"]
LOOK = Look(
    [seat(side) for side in range(4)],
    [Note(f"has taken {extra(POINTS + side)}", side=side) for side in range(4)],
    [Note(f"Pass {extra(TO_PASS)} more {pick(extra(DIRECTION), WAYS)}.", when=IS_PASSING)]
    if PASSING
    else [],
    goal="Take as few points as you can, or else all 26. A heart is 1, and the queen of spades 13.",
    sides=dict(zip(NAMES, ["red", "blue", "yellow", "purple"], strict=True)),
    board=False,
    won="all thirteen tricks are played",
)
