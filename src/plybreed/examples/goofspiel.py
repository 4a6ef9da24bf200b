"""Goofspiel. A prize is turned up, and all sides bid for it at once with a card from their hands.

Each side has the cards from 1 to 13, and so has the pile of prizes. The highest bid takes the
prize, and if that bid is tied nobody does. The side that is alone ahead in the end wins.
"""

from collections.abc import Iterator

import numpy as np

from plybreed.kit import CHANCE, DRAW, EVERYONE, ONGOING, State, option
from plybreed.look import Cards, Look, Note, extra, when

PLAYERS = option("players", 2, range(2, 9))
CARDS = option("cards", 13, range(2, 53))
PIECES = "ABCDEFGH"[:PLAYERS]  # there is no board, so these only name the sides
PILE, PRIZE, HANDS = range(3)  # in extra. The pile and the hands have a bit for each card
POINTS = HANDS + PLAYERS
EXTRA = POINTS + PLAYERS
FEATURES = {"points": 1.3 / CARDS, "cards": 1 / CARDS}
MAX_MOVES = CARDS


def start(state: State) -> int:
    state.extra[PILE] = state.extra[HANDS:POINTS] = (1 << CARDS) - 1
    return CHANCE


def chances(state: State) -> Iterator[tuple[int, int]]:
    for card in range(CARDS):
        yield card, state.extra[PILE] >> card & 1


def legal_moves(state: State) -> Iterator[int]:
    for card in range(CARDS):
        if state.extra[HANDS + state.side] >> card & 1:
            yield card


def play(state: State, move: int) -> int:
    """Only chance moves alone: it turns up a prize."""
    state.extra[PILE] ^= 1 << move
    state.extra[PRIZE] = move + 1
    return EVERYONE


def play_all(state: State, moves: np.ndarray) -> int:
    for side in range(PLAYERS):
        state.extra[HANDS + side] ^= 1 << moves[side]
    taker = alone_ahead(moves)
    if taker != DRAW:
        state.extra[POINTS + taker] += state.extra[PRIZE]
    state.extra[PRIZE] = 0
    return CHANCE


def winner(state: State) -> int:
    return ONGOING if state.extra[HANDS] else alone_ahead(scores(state))


def scores(state: State) -> np.ndarray:
    return state.extra[POINTS:]


def features(state: State, side: int) -> tuple[int, int]:
    in_hand = 0
    for card in range(CARDS):
        in_hand += (card + 1) * (state.extra[HANDS + side] >> card & 1)
    return state.extra[POINTS + side], in_hand


def alone_ahead(numbers: np.ndarray) -> int:
    """The side with the highest number, or DRAW if that is shared."""
    best, highest = DRAW, -1
    for side in range(PLAYERS):
        if numbers[side] >= highest:
            best, highest = side if numbers[side] > highest else DRAW, numbers[side]
    return best


def move_name(move: int) -> str:
    return str(move + 1)


def describe(state: State) -> str:
    def listed(cards: int) -> str:
        return " ".join(move_name(card) for card in range(CARDS) if cards >> card & 1) or "none"

    lines = [f"Prize: {state.extra[PRIZE] or 'none'}", f"To come: {listed(state.extra[PILE])}"]
    for side, name in enumerate(PIECES):
        hand, points = state.extra[HANDS + side], state.extra[POINTS + side]
        lines.append(f"{name} has won {points}, and holds {listed(hand)}")
    return "\n".join(lines)


def cards_in(index: int) -> dict[str, object]:
    return {move_name(card): extra(index).bit(card) for card in range(CARDS)}


COLOURS = ["red", "blue", "yellow", "purple", "orange", "pink", "white", "black"][:PLAYERS]
NAMES = [colour.title() for colour in COLOURS]
TO_COME = "".join(str(when(is_left, f" {card}")) for card, is_left in cards_in(PILE).items())
LOOK = Look(
    Cards([when(extra(PRIZE), extra(PRIZE))], title="Prize"),
    Note(f"To come:{TO_COME}", when=extra(PILE)),
    [Cards(cards_in(HANDS + side), side=side) for side in range(PLAYERS)],
    goal="All bid a card at once, and the highest alone takes the prize. Win the most points.",
    sides=dict(zip(NAMES, COLOURS, strict=True)),
    chance="The next prize is {}",
    won="the most points",
    drawn="the lead is shared",
)
