"""Kuhn poker, the smallest game in which it pays to bluff.

Each side stakes a chip, and is dealt one of three cards. The first may pass, or bet another chip.
Against a bet, to pass is to fold and to bet is to call. If nobody folds, the higher card takes all.
"""

from collections.abc import Iterator

from plybreed.kit import CHANCE, HIDDEN, State, option, random_number
from plybreed.look import Cards, Look, Note, extra, pick, total, when

PLAYERS = option("players", 2, range(2, 6))
HIDDEN_INFORMATION = True
PIECES = "ABCDE"[:PLAYERS]  # there is no board, so these only name the sides
DECK = PLAYERS + 1
RANKS = "89TJQK"[-DECK:]
CARDS, STAKES = 0, PLAYERS  # in extra, for each side. A card counts from 1, and 0 is none yet
TURNS, BETTOR = 2 * PLAYERS, 2 * PLAYERS + 1  # BETTOR is the first side to bet, plus 1
EXTRA = BETTOR + 1
PASS, BET, DEAL = range(3)  # the moves. From DEAL up they are the cards
MAX_MOVES = DECK


def start(state: State, seed: int) -> int:
    state.extra[STAKES:TURNS] = 1
    return CHANCE


def chances(state: State) -> Iterator[tuple[int, int]]:
    for card in range(1, DECK + 1):
        if not is_dealt(state, card):
            yield DEAL + card - 1, 1


def legal_moves(state: State) -> Iterator[int]:
    yield PASS
    yield BET


def play(state: State, move: int) -> int:
    extra = state.extra
    if state.side == CHANCE:
        side = 0
        while extra[CARDS + side]:
            side += 1
        extra[CARDS + side] = move - DEAL + 1
        return CHANCE if side < PLAYERS - 1 else 0
    if move == BET:
        extra[STAKES + state.side] += 1
        extra[BETTOR] = extra[BETTOR] or state.side + 1
    extra[TURNS] += 1
    return (state.side + 1) % PLAYERS


def is_over(state: State) -> bool:
    """All have passed, or all the others have answered the bet."""
    return state.extra[TURNS] == PLAYERS + max(state.extra[BETTOR] - 1, 0)


def scores(state: State) -> list[int]:
    """The chips that each has won. Nothing is won or lost until the end."""
    cards, stakes = state.extra[CARDS:STAKES], state.extra[STAKES:TURNS]
    if not is_over(state):
        return [0] * PLAYERS
    taker = (stakes * (DECK + 1) + cards).argmax()
    return [stakes.sum() * (side == taker) - stakes[side] for side in range(PLAYERS)]


def hide(state: State, side: int) -> None:
    """The cards of those who stay in are shown in the end, unless one is left alone."""
    stakes = state.extra[STAKES:TURNS]
    is_showdown = is_over(state) and (stakes == stakes.max()).sum() > 1
    for other in range(PLAYERS):
        is_shown = other == side or (is_showdown and stakes[other] == stakes.max())
        if state.extra[CARDS + other] and not is_shown:
            state.extra[CARDS + other] = HIDDEN


def guess(state: State, side: int, seed: int) -> None:
    for other in range(PLAYERS):
        if state.extra[CARDS + other] == HIDDEN:
            left = [card for card in range(1, DECK + 1) if not is_dealt(state, card)]
            state.extra[CARDS + other] = left[random_number(seed, other, len(left))]


def is_dealt(state: State, card: int) -> bool:
    return (state.extra[CARDS:STAKES] == card).any()


def move_name(move: int) -> str:
    return ("pass", "bet", *RANKS)[move]


def describe(state: State) -> str:
    def hand(card: int) -> str:
        return "a hidden card" if card == HIDDEN else RANKS[card - 1] if card else "no card"

    return "\n".join(
        f"{name} holds {hand(state.extra[CARDS + side])}, and has staked "
        f"{state.extra[STAKES + side]}."
        for side, name in enumerate(PIECES)
    )


COLOURS = ["red", "blue", "yellow", "purple", "orange"][:PLAYERS]
NAMES = [colour.title() for colour in COLOURS]
SIDES, FACES = range(PLAYERS), ["", *(f"{rank}S" for rank in RANKS)]
STAYING = total(extra(STAKES + side) == 1 + (extra(BETTOR) > 0) for side in SIDES)
LOOK = Look(
    [Cards([pick(extra(CARDS + side), FACES)], side=side) for side in SIDES],
    [Note(f"has staked {extra(STAKES + side)}", side=side) for side in SIDES],
    Note(f"The pot holds {total(extra(STAKES + side) for side in SIDES)} chips."),
    goal=f"The highest of {', '.join(RANKS)} takes the pot. Against a bet, to pass is to fold.",
    sides=dict(zip(NAMES, COLOURS, strict=True)),
    captions={"pass": "Pass", "bet": "Bet 1"},
    chance=dict.fromkeys(RANKS, "The cards are dealt"),
    won=when(STAYING > 1, "the highest card", "nobody has called the bet"),
)
