"""The one game loop, for any game and any seats.

It rolls any dice itself. Each side has a stream of dice, which serves the rolls that follow its
moves, and all the games of a rotation have the same streams. With one stream for all sides, a
single extra roll would hand one side's luck to another, and the rotation would cancel none of it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena.play.adjudication import Adjudicator, agreed_result, hear, start_hearing
from plybreed.arena.play.results import (
    AGREED,
    CANDIDATES,
    CUT_SHORT,
    FINGERPRINT,
    MOVE,
    PLAYER,
    PLIES,
    PLY_FIELDS,
    POINTS,
    RETURN,
    ROLLS,
    SCORE,
    TEACHER_MOVE,
    WORK,
    column,
    last_state_column,
)
from plybreed.arena.play.rotations import Rotation, assign_seats, player_in
from plybreed.brains.seats import NO_SCORE, OUT_OF_TIME, Seat
from plybreed.games.information import Look, note_move
from plybreed.games.observations import Observer, determinize
from plybreed.games.returns import fill_returns, team_return
from plybreed.games.rules import (
    CHANCE,
    DRAW,
    MAX_PLAYERS,
    MOVER,
    ONGOING,
    OpeningMoves,
    Rules,
    judge,
    roll,
)
from plybreed.native import (
    Floats,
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
    unsigned,
)

# A row of the schedule is a run of games among the players A, B and so on. With r games in a
# rotation, game n takes its deal and its opening from n // r, and gives A the party n % r.
SEED, FIRST_GAME, GAME_COUNT, OPENING_PLIES = range(4)  # the last counts no rolls
MAX_PLIES = 4  # at which a game is cut short, or 0 to leave that to the rules
PARAMETERS = 5  # by player: where its parameters start, and the last one's end
START = PARAMETERS + MAX_PLAYERS + 1  # a longer row goes on with the state to start from

# How `play_on` ends. The last is past the game's longest length.
FINISHED, PAUSED, FLAGGED, OVERRUN = range(4)

# Addresses under an opening's seed, which no seat is given. From 0 up are its random moves.
CANDIDATE_STRIDE = 1 << 16  # between those of one candidate for the opening and the next
SEATS, DICE = -1, -3  # the first for the games of a rotation, and the first for the sides

VACANT = -1  # in place of a side's seat, once it has forfeited: the loop pauses for its moves


class Row(NamedTuple):
    """Of seats. A record holds no list, so the first two lead on to the rest."""

    first: Seat
    second: Seat
    rest: Callable[[int], Seat]


class Loop(NamedTuple):
    """All that it takes to play one game at a time."""

    rules: Rules
    hides_information: bool
    observer: Observer
    look: Look
    opening_moves: OpeningMoves
    choose_opening: Callable[[Words, int], int]
    """(entry, game number): which of the rotation's candidate openings to play."""
    max_plies: int
    adjudicator: Adjudicator
    rotation: Rotation
    row: Row
    seats: Words
    """By side: the number of its seat in this game."""
    parameters: Ints
    """Those of every player in the schedule, end to end."""
    state: Words
    determinization: Words
    """What a seat is given in its place, where information is hidden."""
    history: Words
    memory: Words
    """What each side has seen and played. It is empty unless a seat has `recall`."""
    moves: Words
    weights: Words
    last_mover: Words
    """The side whose stream the next roll is from."""
    played: Words
    """The game's moves so far."""
    returns: Floats
    return_words: Words
    """The same memory, as a row of results holds it."""
    cancelled: Words
    """A cancellation token's flag. Once it is raised, nobody will read the results."""


def in_a_row(seats: Sequence[Seat]) -> Row:
    first, second = seats[0], seats[min(len(seats), 2) - 1]
    rest = bind(_later_seat, in_a_row(seats[2:])) if seats[2:] else bind(_last_seat, second)
    return Row(first, second, rest)


@inline_kernel
def _seat_in(row: Row, number: int) -> Seat:
    return row.rest(number - 2) if number > 1 else row.second if number else row.first


@kernel
def _later_seat(row: Row, number: int) -> Seat:
    return _seat_in(row, number)


@kernel
def _last_seat(seat: Seat, number: int) -> Seat:
    return seat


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
    rotation, turn = loop.rotation, _turn(loop, number)
    assign_seats(rotation, _deal(loop, entry, number), turn, loop.seats)
    for side in range(len(loop.seats)):
        player = player_in(rotation, loop.seats[side])
        result[column(PLAYER, side)] = player
        first, end = entry[PARAMETERS + player], entry[PARAMETERS + player + 1]
        _seat_in(loop.row, loop.seats[side]).begin(loop.parameters[first:end])
    start_hearing(loop.adjudicator)
    play_opening(loop, entry, number, loop.choose_opening(entry, number), result)


@kernel
def first_candidate(_: Nothing, entry: Words, number: int) -> int:
    return 0


@kernel
def play_opening(loop: Loop, entry: Words, number: int, candidate: int, result: Words) -> None:
    """Set up the start, and make random moves."""
    seed = _deal(loop, entry, number)
    loop.rules.start(loop.state, seed)
    if len(entry) > START:
        copy_words(loop.state, entry[START:])
        loop.history[:] = 0  # or the last game's positions would pass for its past
    loop.memory.fill(0)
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
    opening, turn = _deal(loop, entry, number), _turn(loop, number)
    while True:
        count = loop.rules.legal_moves(loop.state, loop.moves)
        winner = judge(loop.rules, loop.state, loop.history, count)
        if winner == ONGOING:
            winner = agreed_result(loop.adjudicator, opening)
            result[AGREED] = winner != ONGOING
        if winner == ONGOING and 0 < entry[MAX_PLIES] <= result[PLIES]:
            winner, result[CUT_SHORT] = DRAW, 1
        if winner != ONGOING:
            _finish(loop, winner, result)
            return FINISHED
        if result[PLIES] >= loop.max_plies:
            return OVERRUN
        if loop.state[MOVER] == CHANCE:
            _roll_dice(loop, opening, result)
            continue
        place = loop.seats[unsigned(loop.state[MOVER])]
        if place == VACANT:
            return PAUSED
        seat = _seat_in(loop.row, place)
        choice = _ask(loop, seat, count, move_seed(opening, turn, result[PLIES]), result)
        if choice < 0:
            return FLAGGED if choice == OUT_OF_TIME else PAUSED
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
def opening_seed(seed: int, number: int, rotation_length: int) -> int:
    """It settles the deal, the opening and the dice of a whole rotation."""
    return mix(seed, _rotation_of(number, rotation_length))


@shared
def move_seed(opening: int, turn: int, ply: int) -> int:
    """`turn` is the game's place in its rotation."""
    return mix(mix(opening, _address(SEATS, turn)), ply)


@shared
def _address(first: int, index: int) -> int:
    """Those of seats and those of dice alternate in twos."""
    return first - index - (index & ~1)


@shared
def _rotation_of(number: int, length: int) -> int:
    """A division would cost a game of tic-tac-toe several percent."""
    return number >> 1 if length == 2 else number // length


@inline_kernel
def _turn(loop: Loop, number: int) -> int:
    return number - loop.rotation.games * _rotation_of(number, loop.rotation.games)


@inline_kernel
def _deal(loop: Loop, entry: Words, number: int) -> int:
    return opening_seed(entry[SEED], number, loop.rotation.games)


def move_seeds(seed: int, plies: int) -> Words:
    """Those of game 0, by ply."""
    bind(_fill_move_seeds, Nothing())(seed, seeds := np.zeros(plies, np.int64))
    return seeds


@kernel
def _fill_move_seeds(_: Nothing, seed: int, seeds: Words) -> None:
    for ply in range(len(seeds)):
        seeds[ply] = move_seed(opening_seed(seed, 0, 1), 0, ply)


@inline_kernel
def _finish(loop: Loop, winner: int, result: Words) -> None:
    teams, sides = loop.rules.stakes.teams, len(loop.seats)
    fill_returns(loop.rules.stakes, loop.state, winner, loop.returns)
    side_of_a = 0
    for side in range(sides - 1, -1, -1):
        result[column(RETURN, side)] = loop.return_words[side]
        side_of_a = side if result[column(PLAYER, side)] == 0 else side_of_a
    result[POINTS] = points_of(teams, loop.returns, side_of_a, winner)
    first = last_state_column(sides)
    copy_words(result[first:], loop.state[: len(result) - first])


@shared
def points_of(teams: Words, returns: Floats, side: int, winner: int) -> int:
    """2 if its team is alone ahead, 1 if it shares the lead, or else 0. A lone team must win."""
    points, has_rival = 2, False
    for other in range(len(teams)):
        if teams[other] != teams[side]:
            lead = team_return(teams, returns, side) - team_return(teams, returns, other)
            points, has_rival = min(points, 2 if lead > 0 else 1 if lead == 0 else 0), True
    return points if has_rival or winner != DRAW else 1


@inline_kernel
def _roll_dice(loop: Loop, opening: int, result: Words) -> None:
    side = loop.last_mover[0]
    seed = mix(mix(opening, _address(DICE, side)), result[column(ROLLS, side)])
    count = loop.rules.chances(loop.state, loop.moves, loop.weights)
    _make_move(loop, loop.moves[roll(loop.weights[:count], seed)], NO_SCORE, NO_SCORE, result)
    if count > 1:  # a game that fresh dice happen to repeat is still a fresh sample
        result[FINGERPRINT] = mix(result[FINGERPRINT], seed)


@inline_kernel
def _make_move(loop: Loop, move: int, score: int, taught: int, result: Words) -> None:
    at = last_state_column(len(loop.seats)) + len(loop.state) + PLY_FIELDS * result[PLIES]
    if at < len(result):
        result[at + MOVE], result[at + SCORE], result[at + TEACHER_MOVE] = move, score, taught
    if loop.state[MOVER] == CHANCE:
        result[column(ROLLS, loop.last_mover[0])] += 1
    else:
        loop.last_mover[0] = loop.state[MOVER]
    if len(loop.memory):
        loop.look(loop.memory, loop.state)
        note_move(loop.memory, loop.state[MOVER], move)
    loop.rules.play(loop.state, move)
    loop.played[result[PLIES]] = move
    result[PLIES] += 1
    result[FINGERPRINT] = mix(result[FINGERPRINT], move)


@inline_kernel
def _ask(loop: Loop, seat: Seat, count: int, seed: int, result: Words) -> int:
    side = loop.state[MOVER]
    seat.work[0], state = 0, loop.state
    if len(seat.recall):
        seat.recall[0] = loop.look(loop.memory, loop.state)
    if loop.hides_information:
        state = loop.determinization
        copy_words(state, loop.state)
        determinize(loop.observer, state, seed)
    choice = seat.choose(state, loop.history, loop.moves[:count], seed)
    result[unsigned(column(WORK, side))] += seat.work[0]
    result[unsigned(column(CANDIDATES, side))] += count
    return choice
