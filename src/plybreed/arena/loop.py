"""The one game loop, for any game and any two seats."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import NO_SCORE, Seat
from plybreed.games.rules import DRAW, MOVER, ONGOING, OpeningMoves, Rules, judge
from plybreed.games.secrets import Secrets, imagine
from plybreed.native import (
    Ints,
    Nothing,
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    is_raised,
    kernel,
    mix,
    random_below,
    shared,
)

# A row of the schedule is a run of games between two players, A and B. Game n takes its opening
# from n // 2 and gives A the side n % 2, so each opening is played from both sides.
SEED, FIRST_GAME, GAME_COUNT, OPENING_PLIES = range(4)
MAX_PLIES = 4  # at which a game is drawn, or 0 to leave that to the rules
PARAMETERS = 5  # by seat: where its player's parameters start and end
START = PARAMETERS + 4  # a longer row goes on with the state to start from

# A row of the results is one game.
POINTS = 0  # for A: 2 for a win, 1 for a draw, 0 for a loss, or one of the two values below
PLIES = 1
FINGERPRINT = 2  # a hash of the moves
WORK = 3  # by seat: the work that it reported
CANDIDATES = WORK + 2  # by seat: the moves that it was offered
FORFEIT = CANDIDATES + 2  # bit 0 if A broke a rule or ran out of time, and bit 1 if B did
RESULT_FIELDS = FORFEIT + 1  # a longer row goes on with the last state, and then with a trail
TRAIL_MOVE, TRAIL_SCORE, TRAIL_FIELDS = range(3)  # for each of the first plies
OVERRUN = -1  # the game went past its stated longest length
PAUSED = -2  # a seat returned this in place of a move, because Python chooses for it

PLAYED_OUT = 6  # one opening in so many is never resigned
AGREEING_MOVES = 2  # in a row, with scores beyond `resign` for the same side


class Table(NamedTuple):
    """Where one game at a time is played."""

    rules: Rules
    has_secrets: bool
    secrets: Secrets
    opening_moves: OpeningMoves
    max_plies: int
    resign: int
    """The score at which compiled seats give up, or 0."""
    seat_a: Seat
    seat_b: Seat
    parameters: Ints
    """Those of every player in the schedule, end to end."""
    state: Words
    guess: Words
    """What a seat is given in its place, where it holds secrets."""
    history: Words
    moves: Words
    played: Words
    """The game's moves so far."""
    cancelled: Words
    """A cancellation token's flag. Once it is raised, nobody will read the results."""


@kernel
def play_schedule(table: Table, schedule: WordGrid, results: WordGrid) -> None:
    """Play every game of the schedule, filling `results`, which start as zeros, in order."""
    row = 0
    for index in range(len(schedule)):
        entry = schedule[index]
        for number in range(entry[FIRST_GAME], entry[FIRST_GAME] + entry[GAME_COUNT]):
            if is_raised(table.cancelled):
                return
            open_game(table, entry, number, results[row])
            play_on(table, entry, number, results[row])
            row += 1


@kernel
def open_game(table: Table, entry: Words, number: int, result: Words) -> None:
    """Seat the players and play the random opening."""
    table.seat_a.begin(table.parameters[entry[PARAMETERS] : entry[PARAMETERS + 1]])
    table.seat_b.begin(table.parameters[entry[PARAMETERS + 2] : entry[PARAMETERS + 3]])
    seed = opening_seed(entry, number)
    table.rules.start(table.state, seed)
    copy_words(table.state, entry[START:])
    for ply in range(min(entry[OPENING_PLIES], table.max_plies)):
        count = table.opening_moves(table.state, table.moves)
        if count == 0 or judge(table.rules, table.state, table.history, count) != ONGOING:
            break
        _make_move(table, table.moves[random_below(mix(seed, ply), count)], NO_SCORE, result)


@kernel
def play_on(table: Table, entry: Words, number: int, result: Words) -> None:
    """Play until the game ends or a seat pauses it, and leave the reason in POINTS."""
    side_of_a, streak = number % 2, 0
    may_resign = table.resign > 0 and opening_seed(entry, number) % PLAYED_OUT != 0
    while True:
        count = table.rules.legal_moves(table.state, table.moves)
        winner = judge(table.rules, table.state, table.history, count)
        if winner == ONGOING and may_resign and abs(streak) >= AGREEING_MOVES:
            winner = int(streak < 0)
        if winner == ONGOING and 0 < entry[MAX_PLIES] <= result[PLIES]:
            winner = DRAW
        if winner != ONGOING:
            copy_words(result[RESULT_FIELDS:], table.state[: len(result) - RESULT_FIELDS])
            result[POINTS] = 1 if winner == DRAW else 2 if winner == side_of_a else 0
            return
        if result[PLIES] >= table.max_plies:
            result[POINTS] = OVERRUN
            return
        seed = move_seed(entry, number, result[PLIES])
        index = table.state[MOVER] ^ side_of_a
        choice = _ask(table, index, count, seed, result)
        if choice == PAUSED:
            result[POINTS] = PAUSED
            return
        score = (table.seat_b if index else table.seat_a).verdict[0] if count > 1 else NO_SCORE
        if may_resign and score != NO_SCORE:
            streak = _lengthened(streak, -score if table.state[MOVER] else score, table.resign)
        _make_move(table, table.moves[choice], score, result)


@kernel
def follow_move(table: Table, move: int, result: Words) -> None:
    """Play a legal move that Python chose."""
    judge(table.rules, table.state, table.history, 1)  # which enters the position in the history
    _make_move(table, move, NO_SCORE, result)


@shared
def opening_seed(entry: Words, number: int) -> int:
    return mix(entry[SEED], number // 2)


@shared
def move_seed(entry: Words, number: int, ply: int) -> int:
    return mix(mix(opening_seed(entry, number), -1 - number % 2), ply)


def move_seeds(entry: Words, plies: int) -> Words:
    """Those of the entry's game 0, by ply."""
    seeds = np.zeros(plies, np.int64)
    bind(_fill_move_seeds, Nothing())(entry, seeds)
    return seeds


def trail_of(result: Words, state_size: int) -> WordGrid:
    """A row for each ply."""
    return result[RESULT_FIELDS + state_size :].reshape(-1, TRAIL_FIELDS)[: result[PLIES]]


@kernel
def _fill_move_seeds(_: Nothing, entry: Words, seeds: Words) -> None:
    for ply in range(len(seeds)):
        seeds[ply] = move_seed(entry, 0, ply)


@inline_kernel
def _lengthened(streak: int, score: int, resign: int) -> int:
    """Both are the first side's. A streak counts moves after which the game looked won, or lost."""
    if abs(score) < resign:
        return 0
    return max(streak, 0) + 1 if score > 0 else min(streak, 0) - 1


@inline_kernel
def _make_move(table: Table, move: int, score: int, result: Words) -> None:
    trail = RESULT_FIELDS + len(table.state) + TRAIL_FIELDS * result[PLIES]
    if trail < len(result):
        result[trail + TRAIL_MOVE], result[trail + TRAIL_SCORE] = move, score
    table.rules.play(table.state, move)
    table.played[result[PLIES]] = move
    result[PLIES] += 1
    result[FINGERPRINT] = mix(result[FINGERPRINT], move)


@inline_kernel
def _ask(table: Table, index: int, count: int, seed: int, result: Words) -> int:
    seat = table.seat_b if index else table.seat_a
    seat.work[0], state = 0, table.state
    if table.has_secrets:
        state = table.guess
        copy_words(state, table.state)
        imagine(table.secrets, state, seed)
    choice = seat.choose(state, table.history, table.moves[:count], seed)
    result[WORK + index] += seat.work[0]
    result[CANDIDATES + index] += count
    return choice
