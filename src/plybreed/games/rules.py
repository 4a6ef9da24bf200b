"""What compiled code knows of a game's rules.

A *state* is a small array of words. Its first says who is to move; one side may move twice in a
row, and dice are the mover CHANCE. Where positions can repeat, its last counts the plies since a
move that cannot be undone, or all of them in a game that cannot tell. A *history* holds the key of
each position since then at the index of its count, going round once it is full. A *move* is one
word that only its game can read.
"""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.native import (
    Floats,
    Nothing,
    Words,
    bind,
    folded_product,
    kernel,
    random_below,
    shared,
    unsigned,
    wrapping_product,
)

MAX_PLAYERS = 8
MOVER = 0  # a side, from 0, or CHANCE
CHANCE = -2  # not -1, which a game with signs for sides would give
REVERSIBLE = -1
HISTORY_LENGTH = 1024  # a position that is further back is forgotten

DRAW = MAX_PLAYERS  # a result; each of the others is a side that has won
ONGOING = -1
REPETITIONS = 3  # in chess and draughts, a position's third occurrence is a draw

KEY_SALT, KEY_MULTIPLIER = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D  # any odd, well-mixed words


class Stakes(NamedTuple):
    """Who plays, and for what. `returns` turns a result into a number for each side."""

    teams: Words
    """Each side's. Without partners it is the side's own number."""

    has_scores: bool
    """Whether the scores are the returns. If not they are at most a hint."""

    scores: Callable[[Words, Floats], None]
    """(state, scores): fill in each side's points so far, which are 0 in a game that has none."""


class Rules(NamedTuple):
    identity_words: int
    """How many leading words of a state tell positions apart. Counters follow them."""

    repeats: int
    """Which occurrence of a position is a draw. With 0 none is, and no history is kept."""

    start: Callable[[Words, int], None]
    """(state, seed): fill `state` with a new game. The seed settles any deal."""

    legal_moves: Callable[[Words, Words], int]
    """(state, moves): fill `moves` and return their count. It knows nothing of `is_drawn`.

    Where CHANCE is to move, these are the outcomes.
    """

    play: Callable[[Words, int], None]
    """(state, move): make a legal move in place. To keep a state, copy it first."""

    result: Callable[[Words], int]
    """(state): a winning side or DRAW, where there is no legal move. Scores give their `leader`."""

    is_drawn: Callable[[Words], bool]
    """(state): whether a counter or a lack of material ends the game, though moves are left."""

    chances: Callable[[Words, Words, Words], int]
    """(state, moves, weights): as `legal_moves` where CHANCE is to move, with whole weights."""

    stakes: Stakes

    may_be_drawn: bool = True
    """False spares the calls of an `is_drawn` that never says so."""


OpeningMoves = Callable[[Words, Words], int]
"""As `Rules.legal_moves`, but only those fit for a random opening. There may be none."""


@kernel
def never(_: Nothing, state: Words) -> bool:
    """For a question about a state that does not arise in some game."""
    return False


def no_chances() -> Callable[[Words, Words, Words], int]:
    """For a game without dice."""
    return bind(_no_outcomes, Nothing())


@kernel
def _no_outcomes(_: Nothing, state: Words, moves: Words, weights: Words) -> int:
    return 0


@shared
def roll(weights: Words, seed: int) -> int:
    """The index of an outcome, drawn by its weight. The weights sum to less than 2**31."""
    total = union = 0
    for weight in weights:
        total, union = total + int(weight), union | int(weight)
    left, index = random_below(seed, total), 0
    if union == 1 and total == len(weights):
        return left
    for weight in weights:  # to the end, since the processor could not guess where it would stop
        left -= int(weight)
        index += left >= 0
    return index


@shared
def position_key(rules: Rules, state: Words) -> int:
    """A 64-bit hash of the position, without its counters."""
    key, salt = 0, KEY_SALT
    for index in range(rules.identity_words):  # no word waits for the last one's product
        salt = wrapping_product(salt, KEY_MULTIPLIER)
        key ^= folded_product(state[index] ^ salt, salt ^ KEY_SALT)
    return key


@shared
def judge(rules: Rules, state: Words, history: Words, move_count: int) -> int:
    """The result, or ONGOING. Call it on each state of a game in turn: it keeps the history."""
    if move_count == 0:
        return rules.result(state)
    if rules.may_be_drawn and rules.is_drawn(state):
        return DRAW
    if not rules.repeats:
        return ONGOING
    plies, key = state[REVERSIBLE], position_key(rules, state)
    history[unsigned(plies % HISTORY_LENGTH)] = key
    occurrences = 0
    for earlier in range(min(plies + 1, HISTORY_LENGTH)):
        occurrences += history[earlier] == key
    return DRAW if occurrences >= rules.repeats else ONGOING
