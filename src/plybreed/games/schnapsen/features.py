"""The hand-set evaluation of a deal with every card known. Its unit is the log of the odds."""

from plybreed.games.features import Evaluation, Feature
from plybreed.games.rules import MOVER
from plybreed.games.schnapsen.layout import (
    ACE,
    CLOSER,
    GOAL,
    HANDS,
    JACKS,
    LED,
    NONE,
    OWED,
    POINTS,
    TRUMP,
    higher_than,
    is_open,
    suit_of,
    value_of,
    whole_suit,
    worth,
)
from plybreed.games.schnapsen.rules import couple_of, marriage_value, trump_jack
from plybreed.native import (
    Floats,
    Nothing,
    Words,
    bind,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    without_lowest_bit,
)

FEATURES = {
    "points": Feature(0.5, "tens of points, from tricks and marriages"),
    "nearness": Feature(1.0, "the square of the share of 66 that they make"),
    "hand": Feature(0.3, "tens of points in the hand"),
    "trumps": Feature(0.7, "trumps in the hand"),
    "aces": Feature(0.1, "aces in the hand"),
    "marriages": Feature(0.3, "tens of points for the couples in the hand"),
    "trump_jack": Feature(0.2, "the jack that may yet be exchanged"),
    "masters": Feature(0.4, "tens of points in cards that the other hand cannot take"),
    "lead": Feature(-0.1, "having the lead"),
    "closed": Feature(-2.0, "having closed the talon"),
    "shortfall": Feature(-1.2, "tens of points that a closer cannot yet see how to get"),
}
TAKEN, NEARNESS, HAND, TRUMPS, ACES, COUPLES, EXCHANGE, MASTERS, LEAD, CLOSED, SHORT = range(11)
LOW_CARD = 3  # what a master card may expect to capture

CLASSIC = Evaluation(FEATURES, lambda: bind(_count, Nothing()))


@kernel
def _count(_: Nothing, state: Words, counts: Floats) -> None:
    counts.fill(0)
    _add_side(state, state[MOVER], 1, counts)
    _add_side(state, 1 - state[MOVER], -1, counts)
    counts[LEAD] = 1 if state[LED] == NONE else -1


@inline_kernel
def _add_side(state: Words, side: int, sign: int, counts: Floats) -> None:
    hand, points = state[HANDS + side], state[POINTS + side] + state[OWED + side]
    couples, masters = _couples(state, hand), _masters(state, side)
    counts[TAKEN] += sign * points / 10
    counts[NEARNESS] += sign * (points / GOAL) ** 2
    counts[HAND] += sign * worth(hand) / 10
    counts[TRUMPS] += sign * popcount(hand & whole_suit(state[TRUMP]))
    counts[ACES] += sign * popcount(hand & JACKS << ACE)
    counts[COUPLES] += sign * couples / 10
    counts[EXCHANGE] += sign * (is_open(state) and hand & bit(trump_jack(state)) != 0)
    counts[MASTERS] += sign * masters / 10
    if state[CLOSER] == side:
        counts[CLOSED] += sign
        counts[SHORT] += sign * max(GOAL - points - couples - masters, 0) / 10


@inline_kernel
def _couples(state: Words, hand: int) -> int:
    total = 0
    for suit in range(4):
        total += marriage_value(state, suit) * (hand & couple_of(suit) == couple_of(suit))
    return total


@inline_kernel
def _masters(state: Words, side: int) -> int:
    """What it would take with each card that, if led now, could be neither beaten nor trumped."""
    cards, other, total = state[HANDS + side], state[HANDS + 1 - side], 0
    trumps = other & whole_suit(state[TRUMP])
    while cards:
        card, cards = lowest_bit(cards), without_lowest_bit(cards)
        follows = not is_open(state) and other & whole_suit(suit_of(card)) != 0
        safe = follows or not trumps or suit_of(card) == state[TRUMP]
        if safe and not other & higher_than(card):
            total += value_of(card) + LOW_CARD
    return total
