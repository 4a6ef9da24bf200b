"""Cards, moves and the words of a state. A card is a number, and a set of cards is their bits."""

from plybreed.games.rules import MOVER
from plybreed.native import Words, bit, popcount, shared, shift_left, shift_right

SUITS, RANKS = "CDHS", "JQKTA"  # a card is RANK_COUNT times its suit, plus its rank
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
RANK_NAMES = ("jacks", "queens", "kings", "tens", "aces")
RANK_COUNT = 5
JACK, QUEEN, KING, TEN, ACE = range(RANK_COUNT)
VALUES = (2, 3, 4, 10, 11)
CARDS, HAND_SIZE = 20, 5
PACK = (1 << CARDS) - 1
JACKS = 0b00001_00001_00001_00001  # shifted by a rank, it is the four cards of that rank
MARRIAGE, GOAL = 20, 66
NONE = -1

EXCHANGE, CLOSE = CARDS, CARDS + 1  # any other move is a card

HANDS = MOVER + 1  # by side
TALON = HANDS + 2  # its cards, CARD_BITS each, with the turn-up lowest
TALON_SIZE, TRUMP, LED, CLOSER = range(TALON + 1, TALON + 5)
POINTS = CLOSER + 1  # by side. A side with none has no trick
OWED = POINTS + 2  # by side: a marriage that waits for its first trick
IDENTITY_WORDS = OWED + 2
# What both sides have seen
GONE = IDENTITY_WORDS  # the cards of finished tricks
SHOWN = GONE + 1  # those that are known to be in a hand
BARRED = SHOWN + 1  # by side: those that its play has shown it to lack, since it last drew
LAST_TRICK = BARRED + 2  # the card that was led, and then the answer
STATE_SIZE = LAST_TRICK + 2

CARD_BITS = 5
CARD_MASK = (1 << CARD_BITS) - 1


@shared
def suit_of(card: int) -> int:
    return card // RANK_COUNT


@shared
def value_of(card: int) -> int:
    return VALUES[card % RANK_COUNT]


@shared
def whole_suit(suit: int) -> int:
    return shift_left((1 << RANK_COUNT) - 1, RANK_COUNT * suit)


@shared
def higher_than(card: int) -> int:
    """The cards of its suit that beat it."""
    return whole_suit(suit_of(card)) & -bit(card + 1)


@shared
def worth(cards: int) -> int:
    total = 0
    for rank in range(RANK_COUNT):
        total += VALUES[rank] * popcount(cards & shift_left(JACKS, rank))
    return total


@shared
def talon_card(state: Words, height: int) -> int:
    """The turn-up is at 0."""
    return shift_right(state[TALON], CARD_BITS * height) & CARD_MASK


@shared
def is_open(state: Words) -> bool:
    """Whether cards are still drawn, and so may be played freely."""
    return bool(state[TALON_SIZE] > 0 and state[CLOSER] == NONE)


@shared
def hand_size(state: Words, side: int) -> int:
    """From what both sides have seen, so it holds in an observation too."""
    has_led = state[LED] != NONE and side != state[MOVER]
    return (CARDS - state[TALON_SIZE] - popcount(state[GONE])) // 2 - int(has_led)


def cards_in(cards: int) -> list[int]:
    return [card for card in range(CARDS) if cards >> card & 1]


def name_of(card: int) -> str:
    return RANKS[card % RANK_COUNT] + SUITS[suit_of(card)]
