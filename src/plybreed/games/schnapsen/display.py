"""The cards as a board: a hand at each edge, and the talon and tricks between them."""

from plybreed.games.board import BACK, CARD, Board, Piece, Square
from plybreed.games.pieces import Pieces
from plybreed.games.rules import MOVER
from plybreed.games.schnapsen import layout
from plybreed.games.schnapsen.layout import (
    CLOSER,
    HAND_SIZE,
    HANDS,
    LAST_TRICK,
    LED,
    NONE,
    OWED,
    POINTS,
    RANK_COUNT,
    TALON_SIZE,
    TRUMP,
    cards_in,
    suit_of,
)
from plybreed.games.schnapsen.notation import SUIT_SIGNS
from plybreed.native import (
    Nothing,
    WordGrid,
    Words,
    bind,
    bit,
    kernel,
    lowest_bit,
    without_lowest_bit,
)

SIDE_NAMES = ("Forehand", "Dealer")
WIDTH, HEIGHT = 7, 3
PILE, TURN_UP, TRICK, LAST = (0, 1), (1, 1), (3, 1), ((5, 1), (6, 1))
RED = "♦♥"


def slot(side: int, place: int) -> Square:
    return 1 + place, side * (HEIGHT - 1)


def lay_out(state: Words) -> Board:
    """In an observation, the cards that a hand is short of lie face down."""
    cards: dict[Square, Piece] = {}
    for side in (0, 1):
        hand = [_face(card, side) for card in cards_in(state[HANDS + side])]
        hand += [_back(side)] * (layout.hand_size(state, side) - len(hand))
        cards |= {slot(side, place): card for place, card in enumerate(hand)}
    middle = {TRICK: state[LED], **dict(zip(LAST, state[LAST_TRICK:], strict=True))}
    labels = {TRICK: "trick", LAST[0]: "last trick"}
    if state[TALON_SIZE]:
        cards[PILE], middle[TURN_UP] = _back(None), layout.talon_card(state, 0)
        labels[PILE] = f"talon {state[TALON_SIZE] - 1}" if state[CLOSER] == NONE else "closed"
        labels[TURN_UP] = "trump"
    cards |= {at: _face(card, None) for at, card in middle.items() if card != NONE}
    return Board(WIDTH, HEIGHT, cards, bottom_side=0, labels=labels, notes=_notes(state))


def path_of(state: Words, move: int) -> list[Square]:
    if move < layout.CARDS:
        side = int(state[MOVER])
        return [slot(side, cards_in(state[HANDS + side]).index(move))]
    return [PILE if move == layout.CLOSE else TURN_UP]


def caption_of(state: Words, move: int) -> str:
    if move >= layout.CARDS:
        return "close the talon" if move == layout.CLOSE else "exchange the trump jack"
    suit, hand = suit_of(move), cards_in(state[HANDS + state[MOVER]])
    couple = {suit * RANK_COUNT + rank for rank in (layout.QUEEN, layout.KING)}
    if state[LED] != NONE or move not in couple or not couple <= set(hand):
        return ""
    return f"marriage, {layout.MARRIAGE * (2 if suit == state[TRUMP] else 1)}"


def _face(card: int, side: int | None) -> Piece:
    name, sign = layout.name_of(card), SUIT_SIGNS[suit_of(card)]
    return Piece(side, name, name[0].replace("T", "10") + sign, light=sign in RED, figure=CARD)


def _back(side: int | None) -> Piece:
    return Piece(side, "??", "", light=False, figure=BACK)


def _notes(state: Words) -> list[str]:
    notes = [f"Trumps: {SUIT_SIGNS[state[TRUMP]]} {layout.SUIT_NAMES[state[TRUMP]]}"]
    for side, name in enumerate(SIDE_NAMES):
        owed = f", and {state[OWED + side]} with a trick" * bool(state[OWED + side])
        notes.append(
            f"{name}: {state[POINTS + side]}{owed}{', closed' * int(state[CLOSER] == side)}"
        )
    return notes


@kernel
def _list_cards(_: Nothing, state: Words, sets: WordGrid) -> None:
    sets.fill(0)
    for side in range(2):
        cards, place = state[HANDS + side], HAND_SIZE * side
        while cards:
            card, cards = lowest_bit(cards), without_lowest_bit(cards)
            kind = card % RANK_COUNT + RANK_COUNT * (suit_of(card) == state[TRUMP])
            sets[2 * RANK_COUNT * side + kind, 0] |= bit(place)
            place += 1


PIECES = Pieces(
    kinds=[f"{suit}_{rank}" for suit in ("plain", "trump") for rank in layout.RANK_NAMES],
    squares={number: slot(*divmod(number, HAND_SIZE)) for number in range(2 * HAND_SIZE)},
    turned=lambda at: (at[0], HEIGHT - 1 - at[1]),
    lister=lambda: bind(_list_cards, Nothing()),
)
