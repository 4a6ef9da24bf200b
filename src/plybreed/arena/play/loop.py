"""The one game loop, for any game and any two seats.

It rolls any dice itself. Each side has a stream of dice, which serves the rolls that follow its
moves, and both games of a pair have the same two streams. With one stream for both sides, a single
extra roll would hand one side's luck to the other, and the pair would cancel none of it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.arena.play.adjudication import Adjudicator, agreed_result, hear, start_hearing
from plybreed.arena.play.results import (
    AGREED,
    CANDIDATES,
    FINGERPRINT,
    LAST_STATE,
    MOVE,
    PLIES,
    PLY_FIELDS,
    POINTS,
    ROLLS,
    SCORE,
    TEACHER_MOVE,
    WORK,
)
from plybreed.brains.seats import NO_SCORE, OUT_OF_TIME, Seat
from plybreed.games.observations import Observer, determinize
from plybreed.games.rules import CHANCE, DRAW, MOVER, ONGOING, OpeningMoves, Rules, judge, roll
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
SEED, FIRST_GAME, GAME_COUNT, OPENING_PLIES = range(4)  # the last counts no rolls
MAX_PLIES = 4  # at which a game is drawn, or 0 to leave that to the rules
PARAMETERS = 5  # by seat: where its player's parameters start and end
START = PARAMETERS + 4  # a longer row goes on with the state to start from

# How `play_on` ends. The last is past the game's longest length.
FINISHED, PAUSED, FLAGGED, OVERRUN = range(4)

# Addresses under an opening's seed, which no seat is given. From 0 up are its random moves.
CANDIDATE_STRIDE = 1 << 16  # between those of one candidate for the opening and the next
SEATS, DICE = -1, -3  # less the game's place in its pair, and less the side


class Loop(NamedTuple):
    """All that it takes to play one game at a time."""

    rules: Rules
    hides_information: bool
    observer: Observer
    opening_moves: OpeningMoves
    choose_opening: Callable[[Words, int], int]
    """(entry, game number): which of the pair's candidate openings to play."""
    max_plies: int
    adjudicator: Adjudicator
    seat_a: Seat
    seat_b: Seat
    parameters: Ints
    """Those of every player in the schedule, end to end."""
    state: Words
    determinization: Words
    """What a seat is given in its place, where information is hidden."""
    history: Words
    moves: Words
    weights: Words
    last_mover: Words
    """The side whose stream the next roll is from."""
    played: Words
    """The game's moves so far."""
    cancelled: Words
    """A cancellation token's flag. Once it is raised, nobody will read the results."""


@kernel
def play_schedule(loop: Loop, schedule: WordGrid, results: WordGrid) -> int:
    """Play every game, filling `results`, which start as zeros. Returns FINISHED or OVERRUN.

    No seat may pause or keep a game clock, since that takes a referee.
    """
    row = 0
    for index in range(len(schedule)):
        entry = schedule[index]
        for number in range(entry[FIRST_GAME], entry[FIRST_GAME] + entry[GAME_COUNT]):
            if is_raised(loop.cancelled):
                return FINISHED
            open_game(loop, entry, number, results[row])
            if play_on(loop, entry, number, results[row]) == OVERRUN:
                return OVERRUN
            row += 1
    return FINISHED


@kernel
def open_game(loop: Loop, entry: Words, number: int, result: Words) -> None:
    """Seat the players and play the opening."""
    loop.seat_a.begin(loop.parameters[entry[PARAMETERS] : entry[PARAMETERS + 1]])
    loop.seat_b.begin(loop.parameters[entry[PARAMETERS + 2] : entry[PARAMETERS + 3]])
    start_hearing(loop.adjudicator)
    play_opening(loop, entry, number, loop.choose_opening(entry, number), result)


@kernel
def first_candidate(_: Nothing, entry: Words, number: int) -> int:
    return 0


@kernel
def play_opening(loop: Loop, entry: Words, number: int, candidate: int, result: Words) -> None:
    """Set up the start, and make random moves."""
    seed = opening_seed(entry[SEED], number)
    loop.rules.start(loop.state, seed)
    if len(entry) > START:
        copy_words(loop.state, entry[START:])
        loop.history[:] = 0  # or the last game's positions would pass for its past
    loop.last_mover[0] = moves_made = 0
    longest = min(entry[MAX_PLIES] or loop.max_plies, loop.max_plies)
    while moves_made < entry[OPENING_PLIES] and result[PLIES] < longest:
        count = loop.opening_moves(loop.state, loop.moves)
        if count == 0 or judge(loop.rules, loop.state, loop.history, count) != ONGOING:
            break
        if loop.state[MOVER] == CHANCE:
            _roll_dice(loop, seed, result)
            continue
        move = loop.moves[random_below(mix(seed, candidate * CANDIDATE_STRIDE + moves_made), count)]
        _make_move(loop, move, NO_SCORE, NO_SCORE, result)
        moves_made += 1


@kernel
def play_on(loop: Loop, entry: Words, number: int, result: Words) -> int:
    """Play until the game is FINISHED, a seat has PAUSED it or FLAGGED, or it has OVERRUN."""
    side_of_a, opening = number % 2, opening_seed(entry[SEED], number)
    while True:
        count = loop.rules.legal_moves(loop.state, loop.moves)
        winner = judge(loop.rules, loop.state, loop.history, count)
        if winner == ONGOING:
            winner = agreed_result(loop.adjudicator, opening)
            result[AGREED] = winner != ONGOING
        if winner == ONGOING and 0 < entry[MAX_PLIES] <= result[PLIES]:
            winner = DRAW
        if winner != ONGOING:
            copy_words(result[LAST_STATE:], loop.state[: len(result) - LAST_STATE])
            result[POINTS] = 1 if winner == DRAW else 2 if winner == side_of_a else 0
            return FINISHED
        if result[PLIES] >= loop.max_plies:
            return OVERRUN
        if loop.state[MOVER] == CHANCE:
            _roll_dice(loop, opening, result)
            continue
        index = loop.state[MOVER] ^ side_of_a
        choice = _ask(loop, index, count, move_seed(entry[SEED], number, result[PLIES]), result)
        if choice < 0:
            return FLAGGED if choice == OUT_OF_TIME else PAUSED
        seat = loop.seat_b if index else loop.seat_a
        score, taught = (
            (seat.search_score[0], seat.teacher_move[0]) if count > 1 else (NO_SCORE, NO_SCORE)
        )
        if score != NO_SCORE:
            hear(loop.adjudicator, loop.state[MOVER], score, result[PLIES] + 1)
        _make_move(loop, loop.moves[choice], score, taught, result)


@kernel
def follow_move(loop: Loop, move: int, score: int, result: Words) -> None:
    """Play a legal move that Python chose. Its score is in thousandths, or is NO_SCORE."""
    judge(loop.rules, loop.state, loop.history, 1)  # which enters the position in the history
    if score != NO_SCORE:
        hear(loop.adjudicator, loop.state[MOVER], score, result[PLIES] + 1)
    _make_move(loop, move, score, NO_SCORE, result)


@shared
def opening_seed(seed: int, number: int) -> int:
    return mix(seed, number // 2)


@shared
def move_seed(seed: int, number: int, ply: int) -> int:
    return mix(mix(opening_seed(seed, number), SEATS - number % 2), ply)


def move_seeds(seed: int, plies: int) -> Words:
    """Those of game 0, by ply."""
    bind(_fill_move_seeds, Nothing())(seed, seeds := np.zeros(plies, np.int64))
    return seeds


@kernel
def _fill_move_seeds(_: Nothing, seed: int, seeds: Words) -> None:
    for ply in range(len(seeds)):
        seeds[ply] = move_seed(seed, 0, ply)


@inline_kernel
def _roll_dice(loop: Loop, opening: int, result: Words) -> None:
    side = loop.last_mover[0]
    seed = mix(mix(opening, DICE - side), result[ROLLS + side])
    count = loop.rules.chances(loop.state, loop.moves, loop.weights)
    _make_move(loop, loop.moves[roll(loop.weights[:count], seed)], NO_SCORE, NO_SCORE, result)
    if count > 1:  # a game that fresh dice happen to repeat is still a fresh sample
        result[FINGERPRINT] = mix(result[FINGERPRINT], seed)


@inline_kernel
def _make_move(loop: Loop, move: int, score: int, taught: int, result: Words) -> None:
    at = LAST_STATE + len(loop.state) + PLY_FIELDS * result[PLIES]
    if at < len(result):
        result[at + MOVE], result[at + SCORE], result[at + TEACHER_MOVE] = move, score, taught
    if loop.state[MOVER] == CHANCE:
        result[ROLLS + loop.last_mover[0]] += 1
    else:
        loop.last_mover[0] = loop.state[MOVER]
    loop.rules.play(loop.state, move)
    loop.played[result[PLIES]] = move
    result[PLIES] += 1
    result[FINGERPRINT] = mix(result[FINGERPRINT], move)


@inline_kernel
def _ask(loop: Loop, index: int, count: int, seed: int, result: Words) -> int:
    seat = loop.seat_b if index else loop.seat_a
    seat.work[0], state = 0, loop.state
    if loop.hides_information:
        state = loop.determinization
        copy_words(state, loop.state)
        determinize(loop.observer, state, seed)
    choice = seat.choose(state, loop.history, loop.moves[:count], seed)
    result[WORK + index] += seat.work[0]
    result[CANDIDATES + index] += count
    return choice
