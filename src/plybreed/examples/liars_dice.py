"""Liar's dice, for two. Each side rolls its dice unseen, and then they bid in turn.

The bid 2-5 claims that at least two of all the dice show a five, or the highest face, which is
wild. Each bid must name more dice than the last, or as many of a higher face. A side may instead
call `liar`: it wins if the last bid was false, and loses if that was true.
"""

from collections.abc import Iterator

from plybreed.kit import CHANCE, HIDDEN, ONGOING, State, option, random_number
from plybreed.look import Dice, Look, Note, extra, pick, total

DICE = option("dice", 1, range(1, 6))  # for each side
FACES = option("faces", 6, range(2, 7))
HIDDEN_INFORMATION = True
PIECES = "AB"  # there is no board, so these only name the sides
BIDS, CALLER = 2 * DICE, 2 * DICE + 1  # in extra, after the dice, of which 0 is not yet rolled
EXTRA = CALLER + 1  # BIDS has a bit for each bid so far, and CALLER is a side plus 1
LIAR = 2 * DICE * FACES  # the moves below it are the bids, and those above it the faces
MAX_MOVES = LIAR
OPENING_PLIES = 0


def start(state: State, seed: int) -> int:
    return CHANCE


def chances(state: State) -> Iterator[tuple[int, int]]:
    for face in range(1, FACES + 1):
        yield LIAR + face, 1


def legal_moves(state: State) -> Iterator[int]:
    for bid in range(last_bid(state) + 1, LIAR):  # noqa: UP028 - `yield from` is not compiled
        yield bid
    if state.extra[BIDS]:
        yield LIAR


def play(state: State, move: int) -> int:
    if state.side == CHANCE:
        die = 0
        while state.extra[die]:
            die += 1
        add_die(state, die, move - LIAR)
        return CHANCE if die < 2 * DICE - 1 else 0
    if move == LIAR:
        state.extra[CALLER] = state.side + 1
    else:
        state.extra[BIDS] |= 1 << move
    return 1 - state.side


def add_die(state: State, die: int, face: int) -> None:
    """A side's dice are kept in order, since it does not matter which shows what."""
    while die % DICE and state.extra[die - 1] > face:
        state.extra[die] = state.extra[die - 1]
        die -= 1
    state.extra[die] = face


def last_bid(state: State) -> int:
    """Or -1 before the first."""
    bid = -1
    while state.extra[BIDS] >> bid + 1:
        bid += 1
    return bid


def winner(state: State) -> int:
    if not state.extra[CALLER]:
        return ONGOING
    bid, matches, caller = last_bid(state), 0, state.extra[CALLER] - 1
    for die in range(2 * DICE):
        matches += state.extra[die] == bid % FACES + 1 or state.extra[die] == FACES
    return 1 - caller if matches > bid // FACES else caller


def hide(state: State, side: int) -> None:
    for die in range((1 - side) * DICE, (2 - side) * DICE):
        if state.extra[die] and not state.extra[CALLER]:
            state.extra[die] = HIDDEN


def guess(state: State, side: int, seed: int) -> None:
    for die in range(2 * DICE):
        if state.extra[die] == HIDDEN:
            add_die(state, die, 1 + random_number(seed, die, FACES))


def move_name(move: int) -> str:
    if move < LIAR:
        return f"{move // FACES + 1}-{move % FACES + 1}"
    return "liar" if move == LIAR else str(move - LIAR)


def describe(state: State) -> str:
    def listed(side: int) -> str:
        dice = state.extra[side * DICE : (side + 1) * DICE]
        return " ".join("?" if it == HIDDEN else str(it) for it in dice if it) or "nothing"

    lines = [f"{name} has rolled {listed(side)}." for side, name in enumerate(PIECES)]
    if bids := [move_name(bid) for bid in range(LIAR) if state.extra[BIDS] >> bid & 1]:
        lines.append(f"Bids: {', '.join(bids + ['liar'] * int(state.extra[CALLER] > 0))}.")
    return "\n".join(lines)


NAMES = ["Red", "Blue"]
CLAIMS = [f"{bid // FACES + 1} \N{MULTIPLICATION SIGN} {bid % FACES + 1}" for bid in range(LIAR)]
LAST_BID = total(extra(BIDS) >> bid > 0 for bid in range(LIAR)) - 1
MATCHES = total(
    (extra(die) == LAST_BID % FACES + 1) | (extra(die) == FACES) for die in range(2 * DICE)
)
LOOK = Look(
    [Dice(*(extra(side * DICE + die) for die in range(DICE)), side=side) for side in (0, 1)],
    Note(f"The bid is {pick(LAST_BID, CLAIMS)}.", when=extra(BIDS)),
    goal=f"Bid how many of all the dice show a face, or call the bid a lie. A {FACES} is wild.",
    sides={name: name.lower() for name in NAMES},
    captions={move_name(bid): claim for bid, claim in enumerate(CLAIMS)} | {"liar": "Liar!"},
    chance={str(face): "The dice are rolled" for face in range(1, FACES + 1)},
    won=f"the bid was {pick(LAST_BID, CLAIMS)}, and the dice had {MATCHES}",
)
