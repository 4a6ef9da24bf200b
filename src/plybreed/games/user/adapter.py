"""The game interface in terms of a user's functions.

This module is a template. Each game gets a copy of it, compiled or not, in which `user` is that
game's module and its sizes are constants. A state is the mover, the extra words, and then a word
for each cell. Where repetition is a draw, the last word counts the plies.

Sides that choose at once are asked in turn, in a *round*. After the cells come how many have been
asked, the mover included, then each side's choice, and then which side is asked first in a round.
That is the first side, except in a determinization. There its owner is asked last, with a guess at
every other choice, so that a player faces the same problem in any seat.
"""

from typing import Any

import numpy as np

from plybreed.games.returns import leader
from plybreed.games.rules import CHANCE, DRAW, MOVER, ONGOING, REVERSIBLE
from plybreed.games.senses import Sensor, sensor_code
from plybreed.games.user.state import EMPTY, EVERYONE, HIDDEN, UNSEEN, HiddenError, State
from plybreed.native import Floats, Nothing, WordGrid, Words, bit, mix, random_below, view
from plybreed.support.errors import InputError

user: Any = None
WIDTH = HEIGHT = PLAYERS = MAX_MOVES = 0
TEAMS: Any = None
LEADS: Any = None
CELLS = END = 0  # where the cells begin and end in a state
ASKED = CHOICES = FIRST_ASKED = 0
HAS_CHANCE = HAS_SCORES = HAS_SECRETS = HOLDS_COUNTS = REPEATS = False
IS_SOLO = IS_SIMULTANEOUS = NAMES_FIRST_MOVER = HAS_PLAY = HAS_LISTER = False

EXTRA = MOVER + 1
MAX_TOTAL_WEIGHT = 2**31 - 1
BAD_MOVER = (
    "play must return the side to move next: a number from 0 that is below PLAYERS, which is 2 "
    "unless it is set, or CHANCE in a game with chances(state), or EVERYONE in one with play_all."
)
BAD_WINNER = (
    "winner must return DRAW, ONGOING or a side: a number from 0 that is below PLAYERS, which is "
    "2 unless it is set."
)
BAD_MOVE = "Moves are whole numbers. Give them names with move_name."
TOO_MANY_MOVES = "A position has more moves than MAX_MOVES. Set it higher."
BAD_SCORES = "scores must return one number for each of the PLAYERS."
BAD_CELL = (
    "A cell holds EMPTY, or the number of one of the PIECES, from 1. "
    "For cells that hold numbers, set COUNTS = True."
)
SENSORS = {
    "C": Sensor("x", (), "the column of the first square that the move fills"),
    "D": Sensor("y", (), "the row of that square"),
    "W": Sensor("result", (), "1 if the move wins for the side, -1 if it loses, else 0"),
    "P": Sensor("pieces", (), "the side's pieces after the move"),
    "N": Sensor("mobility", (), "the moves that the side would then have, were it to move"),
    "E": Sensor("feature", ("n",), "the side's feature number n after the move, or 0", range(4)),
}
ENTRY_POINTS = (
    *("start", "observe", "fill_in", "legal_moves", "chances", "play", "result", "ends"),
    *("count_pieces", "list_pieces", "count_features", "measure"),
    *("scores", "count_own_pieces", "count_own_features", "count_score", "count_own_score"),
)
C, D, W, P, N, E = map(sensor_code, SENSORS)


def as_state(state: Words, side: int) -> State:
    return State(view(state, CELLS, (WIDTH, HEIGHT)), side, view(state, EXTRA, (CELLS - EXTRA,)))


def as_whole(state: Words) -> State:
    """For what asks about the game, and not about one of the sides that are choosing at once."""
    return as_state(state, EVERYONE if is_at_once(state) else int(state[MOVER]))


def is_at_once(state: Words) -> bool:
    return IS_SIMULTANEOUS and bool(state[ASKED])


def has_chosen(state: Words, side: int) -> bool:
    return bool(0 < (state[MOVER] - side) % PLAYERS < state[ASKED])


def start(unused: Nothing, state: Words, seed: int) -> None:
    state[:] = 0
    if HAS_SECRETS:
        mover = user.start(as_state(state, int(state[MOVER])), seed)
    else:
        mover = user.start(as_state(state, int(state[MOVER])))
    if NAMES_FIRST_MOVER:
        set_first_mover(state, mover)


def set_first_mover(state: Words, mover: Any) -> None:
    if mover is not None:
        if not is_mover(mover):
            raise InputError("start returns who moves first, as play does, or else nothing.")
        set_mover(state, mover)


def is_mover(mover: Any) -> bool:
    if (HAS_CHANCE and mover == CHANCE) or (IS_SIMULTANEOUS and mover == EVERYONE):
        return True
    return is_side(mover)


def is_side(number: Any) -> bool:
    for side in range(PLAYERS):  # noqa: SIM110 - it may be anything, None included
        if number == side:
            return True
    return False


def set_mover(state: Words, mover: Any) -> None:
    state[MOVER] = mover
    if IS_SIMULTANEOUS:
        state[ASKED] = mover == EVERYONE
        if mover == EVERYONE:
            state[MOVER] = state[FIRST_ASKED]


def observe(unused: Nothing, state: Words, side: int) -> None:
    if HAS_SECRETS:
        erase_secrets(state, side)
    if IS_SIMULTANEOUS:
        erase_choices(state, side)


def erase_choices(state: Words, side: int) -> None:
    """The sides are put back in their true order, in which a view of the game has them."""
    state[FIRST_ASKED] = 0
    if is_at_once(state):
        own = state[CHOICES + side] if has_chosen(state, side) else UNSEEN
        for other in range(PLAYERS):
            unsealed = other >= state[MOVER]
            state[CHOICES + other] = 0 if unsealed else own if other == side else UNSEEN
        state[ASKED] = state[MOVER] + 1


def erase_secrets(state: Words, side: int) -> None:
    whole, was_in_doubt = state.copy(), False
    hide(state, side)
    for word in range(EXTRA, END):  # with no branch, which would often be mispredicted
        is_hidden, is_a_number = state[word] == HIDDEN, (word < CELLS) | HOLDS_COUNTS
        in_doubt = is_hidden & is_a_number & (whole[word] == HIDDEN)
        state[word] = UNSEEN if is_hidden ^ in_doubt else state[word]
        was_in_doubt |= in_doubt
    for word in range(EXTRA, END if was_in_doubt else 0):
        if state[word] == HIDDEN and is_secret(whole, word, side):
            state[word] = UNSEEN


def hide(state: Words, side: int) -> None:
    user.hide(as_whole(state), int(side))


def is_secret(state: Words, word: int, side: int) -> bool:
    """For a word that is -1 already: whether another number there would be hidden."""
    trial = state.copy()
    trial[word] = 1
    hide(trial, side)
    return bool(trial[word] == HIDDEN)


def fill_in(unused: Nothing, state: Words, side: int, seed: int) -> bool:
    in_doubt = False
    if HAS_SECRETS:
        in_doubt = guess_secrets(state, side, seed)
    if IS_SIMULTANEOUS:
        in_doubt |= guess_choices(state, side, seed)
    return in_doubt


def guess_choices(state: Words, viewer: int, seed: int) -> bool:
    """Each becomes any of that side's legal moves."""
    in_doubt, state[FIRST_ASKED] = False, (viewer + 1) % PLAYERS
    if not is_at_once(state) or is_over(state):
        return False
    if viewer == state[MOVER]:
        state[ASKED] = PLAYERS
    for side in range(PLAYERS):
        if has_chosen(state, side) and (side != viewer or state[CHOICES + side] == UNSEEN):
            moves = np.empty(MAX_MOVES, np.int64)
            count = list_moves(as_state(state, side), moves)
            state[CHOICES + side] = moves[random_below(mix(~seed, side), count)]
            in_doubt |= count > 1
    return in_doubt


def guess_secrets(state: Words, side: int, seed: int) -> bool:
    seen, in_doubt = state.copy(), False
    for word in range(EXTRA, END):
        state[word] = HIDDEN if seen[word] == UNSEEN else seen[word]
        in_doubt |= bool(seen[word] == UNSEEN)
    user.guess(as_whole(state), int(side), seed)
    for word in range(EXTRA, END):
        if (state[word] == HIDDEN) != (seen[word] == HIDDEN):
            raise HiddenError(word - EXTRA, CELLS - EXTRA, HEIGHT, seen[word] == HIDDEN)
    return in_doubt


def is_whole(number: Any) -> bool:
    return isinstance(number, (int, np.int8, np.int16, np.int32, np.int64))


def legal_moves(unused: Nothing, state: Words, moves: Words) -> int:
    if HAS_CHANCE:  # noqa: SIM102 - the compiler drops what a constant alone rules out
        if state[MOVER] == CHANCE:
            return chances(unused, state, moves, moves)
    return 0 if is_over(state) else list_moves(as_state(state, int(state[MOVER])), moves)


def ends(unused: Nothing, state: Words) -> bool:
    return is_over(state)


def is_over(state: Words) -> bool:
    if HAS_SCORES:
        return bool(user.is_over(as_whole(state)))
    return bool(user.winner(as_whole(state)) != ONGOING)


def list_moves(seen: State, moves: Words) -> int:
    if HAS_LISTER:
        count = user._guard_list_moves(seen, moves)
        if count > len(moves):
            raise InputError(TOO_MANY_MOVES)
    else:
        listed, count = user.legal_moves(seen), 0
        if listed is None:
            raise InputError("legal_moves must yield the moves, or return a list of them.")
        for move in listed:
            add_move(moves, count, move)
            count += 1
    if count == 0:
        raise InputError("legal_moves gave no move, but the game goes on. End it or add a pass.")
    return count


def chances(unused: Nothing, state: Words, moves: Words, weights: Words) -> int:
    """A move is written after its weight, so `moves` may stand for `weights` too."""
    seen, count, total = as_state(state, int(state[MOVER])), 0, 0
    if is_over(state):
        return 0
    listed = user.chances(seen)
    if listed is None:
        raise InputError("chances must yield (move, weight) for each outcome, or return a list.")
    for outcome in listed:
        if is_whole(outcome) or len(outcome) != 2:
            raise InputError("chances must yield pairs: (move, weight).")
        move, weight = outcome
        if not is_whole(weight) or weight < 0:
            raise InputError("Weights in chances are whole numbers from 0, such as 1 for a face.")
        if weight > MAX_TOTAL_WEIGHT - total:
            raise InputError("The weights in chances must add up to less than 2**31.")
        if weight > 0:
            if count < len(weights):
                weights[count] = weight
            add_move(moves, count, move)
            count, total = count + 1, total + int(weight)
    if count == 0:
        raise InputError("chances gave no outcome with a weight, but the game goes on.")
    return count


def add_move(moves: Words, count: int, move: Any) -> None:
    if not is_whole(move):
        raise InputError(BAD_MOVE)
    if count >= len(moves):
        raise InputError(TOO_MANY_MOVES)
    moves[count] = move


def play(unused: Nothing, state: Words, move: int) -> None:
    if IS_SIMULTANEOUS:  # noqa: SIM102
        if is_at_once(state):
            choose(state, move)
            return
    if HAS_PLAY:
        hand_over(state, user.play(as_state(state, int(state[MOVER])), int(move)))
    else:
        raise InputError("A side is to move alone, and so the file must define play(state, move).")


def choose(state: Words, move: int) -> None:
    state[CHOICES + state[MOVER]] = move
    if state[ASKED] < PLAYERS:
        state[ASKED], state[MOVER] = state[ASKED] + 1, (state[MOVER] + 1) % PLAYERS
        if REPEATS:
            state[REVERSIBLE] += 1
        return
    moves = np.empty(PLAYERS, np.int64)
    for side in range(PLAYERS):
        moves[side], state[CHOICES + side] = state[CHOICES + side], 0
    hand_over(state, user.play_all(as_whole(state), moves))


def hand_over(state: Words, mover: Any) -> None:
    if mover == 1 - CHANCE and state[MOVER] == CHANCE and PLAYERS <= 1 - CHANCE:
        raise InputError(
            "play returned 1 - state.side, but state.side is CHANCE while dice roll. "
            "Keep whose turn it is in state.extra."
        )
    if not is_mover(mover):
        raise InputError(BAD_MOVER)
    set_mover(state, mover)
    if REPEATS:
        state[REVERSIBLE] += 1


def result(unused: Nothing, state: Words) -> int:
    if HAS_SCORES:
        points = np.empty(PLAYERS)
        scores(unused, state, points)
        return leader(TEAMS, points)
    winner = user.winner(as_whole(state))
    if winner == DRAW or (winner == 2 and PLAYERS == 2):  # as DRAW once was
        return DRAW
    if not is_side(winner):
        raise InputError(BAD_WINNER)
    return winner


def scores(unused: Nothing, state: Words, points: Floats) -> None:
    may_be_its_own = PLAYERS == 2 and not HAS_SCORES  # and then might change the state
    given = user.scores(as_whole(state.copy() if may_be_its_own else state))
    if IS_SOLO:  # whose score need not be in a tuple
        try:
            points[:1] = given
        except Exception:
            raise InputError(BAD_SCORES)  # noqa: B904 - compiled code has no `from`
    else:
        if is_whole(given) or isinstance(given, float) or len(given) != PLAYERS:
            raise InputError(BAD_SCORES)
        for side in range(PLAYERS):
            points[side] = given[side]
    for side in range(PLAYERS):
        if not abs(points[side]) < 1e15:
            raise InputError("scores must return finite numbers.")


def viewer(state: Words) -> int:
    """Whose lead an evaluation counts: the mover's, or the first side's while dice roll."""
    return max(int(state[MOVER]), 0)


def count_pieces(unused: Nothing, state: Words, counts: Floats) -> None:
    counts[:] = 0
    if HOLDS_COUNTS:
        return
    for cell in state[CELLS:END]:
        if not EMPTY <= cell <= PLAYERS * len(counts):
            raise InputError(BAD_CELL)
        if cell != EMPTY:
            counts[(cell - 1) // PLAYERS] += LEADS[viewer(state), (cell - 1) % PLAYERS]


def count_own_pieces(unused: Nothing, state: Words, side: int, counts: Floats) -> None:
    counts[:] = 0
    if HOLDS_COUNTS:
        return
    for cell in state[CELLS:END]:
        if not EMPTY <= cell <= PLAYERS * len(counts):
            raise InputError(BAD_CELL)
        if cell != EMPTY and (cell - 1) % PLAYERS == side:
            counts[(cell - 1) // PLAYERS] += 1


def list_pieces(unused: Nothing, state: Words, sets: WordGrid) -> None:
    sets[:] = 0
    if HOLDS_COUNTS:
        return
    for square, cell in enumerate(state[CELLS:END]):
        if not EMPTY <= cell <= len(sets):
            raise InputError(BAD_CELL)
        if cell != EMPTY:
            kind, side = divmod(cell - 1, PLAYERS)
            sets[side * (len(sets) // PLAYERS) + kind, square >> 6] |= bit(square & 63)


def count_features(unused: Nothing, state: Words, counts: Floats) -> None:
    counts[:] = 0
    for side in range(PLAYERS):
        add_features(state, side, LEADS[viewer(state), side], counts)


def count_own_features(unused: Nothing, state: Words, side: int, counts: Floats) -> None:
    counts[:] = 0
    add_features(state, int(side), 1.0, counts)


def add_features(state: Words, side: int, share: float, counts: Floats) -> None:
    own = user.features(as_state(state, int(state[MOVER])), side)
    if len(own) != len(counts):
        raise InputError("features must return one number for each name in FEATURES.")
    for index in range(len(counts)):
        counts[index] += share * own[index]
        if not abs(counts[index]) < 1e15:
            raise InputError("features must return finite numbers.")


def count_score(unused: Nothing, state: Words, counts: Floats) -> None:
    points = np.empty(PLAYERS)
    scores(unused, state, points)
    counts[0] = 0
    for side in range(PLAYERS):
        counts[0] += LEADS[viewer(state), side] * points[side]


def count_own_score(unused: Nothing, state: Words, side: int, counts: Floats) -> None:
    points = np.empty(PLAYERS)
    scores(unused, state, points)
    counts[0] = points[side]


def measure(
    unused: Nothing, before: Words, move: int, after: Words, sensor: int, side: int, argument: int
) -> int:
    seen, total = as_state(after, side), 0
    if sensor == W:
        winner = result(unused, after) if is_over(after) else DRAW
        return 0 if winner == DRAW else 1 if TEAMS[winner] == TEAMS[side] else -1
    if sensor == E:
        features = user.features(seen, side)
        return int(features[argument]) if 0 <= argument < len(features) else 0
    if sensor == N:
        if after[MOVER] != CHANCE:
            for _ in user.legal_moves(seen):
                total += 1
        return total
    for cell in range(WIDTH * HEIGHT):
        piece = after[CELLS + cell]
        if sensor != P and piece != EMPTY and piece != before[CELLS + cell]:
            return cell // HEIGHT if sensor == C else cell % HEIGHT
        total += not HOLDS_COUNTS and piece != EMPTY and (piece - 1) % PLAYERS == side
    return total if sensor == P else 0
