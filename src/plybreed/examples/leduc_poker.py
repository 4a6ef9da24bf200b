"""Leduc poker, for two, with a pack of two jacks, two queens and two kings.

Each side stakes a chip, and is dealt a card. After a round of betting one card is turned up, and a
second round follows. A raise is 2 chips in the first round and 4 in the second, and a round has two
at most. A card that pairs the open one wins, and otherwise the higher rank does.
"""

from collections.abc import Iterator

from plybreed.kit import CHANCE, HIDDEN, State, random_number
from plybreed.look import Cards, Look, Note, extra, pick, when

HIDDEN_INFORMATION = True
PIECES = "AB"  # there is no board, so these only name the sides
PACK = ("Jh", "Js", "Qh", "Qs", "Kh", "Ks")
CARDS, OPEN, STAKES = 0, 2, 3  # in extra. A card counts from 1, and 0 is none yet
BETS, FOLDED = 5, 7  # each round's moves, as digits, and the side that has folded, plus 1
EXTRA = 8
FOLD, CALL, RAISE, DEAL = range(4)  # the moves. From DEAL up they are the cards
RAISES = (2, 4)
MAX_MOVES = len(PACK)


def start(state: State, seed: int) -> int:
    state.extra[STAKES:BETS] = 1
    return CHANCE


def chances(state: State) -> Iterator[tuple[int, int]]:
    for card in range(1, len(PACK) + 1):
        if not is_dealt(state, card):
            yield DEAL + card - 1, 1


def legal_moves(state: State) -> Iterator[int]:
    if state.extra[STAKES] != state.extra[STAKES + 1]:
        yield FOLD
    yield CALL
    if state.extra[BETS + round_of(state)] % 100 != 11 * RAISE:
        yield RAISE


def play(state: State, move: int) -> int:
    extra, side, now = state.extra, state.side, round_of(state)
    if side == CHANCE:
        place = OPEN if extra[CARDS + 1] else CARDS + 1 if extra[CARDS] else CARDS
        extra[place] = move - DEAL + 1
        return CHANCE if place == CARDS else 0
    if move == FOLD:
        extra[FOLDED] = side + 1
        return 1 - side
    extra[STAKES + side] = extra[STAKES + 1 - side] + RAISES[now] * (move == RAISE)
    extra[BETS + now] = 10 * extra[BETS + now] + move
    return CHANCE if now == 0 and is_called(extra[BETS]) else 1 - side


def round_of(state: State) -> int:
    return int(state.extra[OPEN] > 0)


def is_called(bets: int) -> bool:
    """A call ends a round, unless it opens it."""
    return bets > 10 and bets % 10 == CALL


def is_over(state: State) -> bool:
    return state.extra[FOLDED] > 0 or is_called(state.extra[BETS + 1])


def scores(state: State) -> tuple[int, int]:
    """The chips that each has won. Nothing is won or lost until the end."""
    lead = strength(state, 0) - strength(state, 1) if is_over(state) else 0
    won = state.extra[STAKES + 1] if lead > 0 else -state.extra[STAKES] if lead < 0 else 0
    return won, -won


def strength(state: State, side: int) -> int:
    if state.extra[FOLDED]:
        return int(state.extra[FOLDED] != side + 1)
    rank = (state.extra[CARDS + side] - 1) // 2
    return len(PACK) if rank == (state.extra[OPEN] - 1) // 2 else rank


def hide(state: State, side: int) -> None:
    if state.extra[CARDS + 1 - side] and not is_called(state.extra[BETS + 1]):
        state.extra[CARDS + 1 - side] = HIDDEN


def guess(state: State, side: int, seed: int) -> None:
    if state.extra[CARDS + 1 - side] == HIDDEN:
        left = [card for card in range(1, len(PACK) + 1) if not is_dealt(state, card)]
        state.extra[CARDS + 1 - side] = left[random_number(seed, 0, len(left))]


def is_dealt(state: State, card: int) -> bool:
    return card in (state.extra[CARDS], state.extra[CARDS + 1], state.extra[OPEN])


def move_name(move: int) -> str:
    return ("fold", "call", "raise", *PACK)[move]


def describe(state: State) -> str:
    def name_of(card: int) -> str:
        return "a hidden card" if card == HIDDEN else PACK[card - 1] if card else "no card"

    lines = [
        f"{name} holds {name_of(state.extra[CARDS + side])}, and has staked "
        f"{state.extra[STAKES + side]}{' and folded' * int(state.extra[FOLDED] == side + 1)}."
        for side, name in enumerate(PIECES)
    ]
    if state.extra[OPEN]:
        lines.append(f"{name_of(state.extra[OPEN])} is turned up.")
    for title, bets in zip(("First", "Second"), state.extra[BETS:FOLDED], strict=True):
        if bets:
            lines.append(f"{title} round: {', '.join(move_name(int(it)) for it in str(bets))}.")
    return "\n".join(lines)


NAMES, SIDES = ["Red", "Blue"], (0, 1)
FACES = ["", *(card.upper() for card in PACK)]
RANK_OF = [(extra(place) - 1) // 2 for place in (CARDS, CARDS + 1, OPEN)]
HAS_PAIR = (RANK_OF[0] == RANK_OF[2]) | (RANK_OF[1] == RANK_OF[2])
LOOK = Look(
    [Cards([pick(extra(CARDS + side), FACES)], side=side) for side in SIDES],
    [Note(f"has staked {extra(STAKES + side)}", side=side) for side in SIDES],
    Cards([pick(extra(OPEN), FACES)], title="Turned up"),
    Note(f"The pot holds {extra(STAKES) + extra(STAKES + 1)} chips."),
    Note(f"A raise is {when(extra(OPEN), RAISES[1], RAISES[0])}."),
    goal="A pair with the open card takes the pot, and otherwise the higher card does.",
    sides={name: name.lower() for name in NAMES},
    captions={"fold": "Fold", "call": "Check or call", "raise": "Raise"},
    chance={},
    won=when(
        extra(FOLDED), "the other side has folded", when(HAS_PAIR, "a pair", "the higher card")
    ),
    drawn="the cards are of one rank",
)
