"""The one game loop, for any game and any two brains."""

from typing import NamedTuple

from plybreed.brains.brain import Choose, Mind
from plybreed.games.rules import DRAW, MOVER, Rules
from plybreed.native import WordGrid, Words, inline_kernel, kernel, mix, random_below

# A row of the schedule is a run of games between two brains, A and B. Game n takes its opening
# from n // 2 and gives A the side n % 2, so each opening is played from both sides.
SEED, FIRST_GAME, GAME_COUNT, OPENING_PLIES = range(4)
PARAMETERS = 4  # by seat: where its brain's parameters start and end
SCHEDULE_FIELDS = PARAMETERS + 4

# A row of the results is one game.
POINTS = 0  # for A: 2 for a win, 1 for a draw, 0 for a loss, or OVERRUN
PLIES = 1
FINGERPRINT = 2  # a hash of the moves
WORK = 3  # by seat: the work that its brain reported
CANDIDATES = WORK + 2  # by seat: the moves that it was offered
RESULT_FIELDS = CANDIDATES + 2
OVERRUN = -1  # the game went past its stated longest length


class Seat(NamedTuple):
    choose: Choose
    mind: Mind
    """Its parameters are those of every brain that sits here in this batch, end to end."""


class Table(NamedTuple):
    """Where one game at a time is played."""

    state: Words
    moves: Words
    max_plies: int


@kernel
def play_schedule(
    rules: Rules, seats: tuple[Seat, Seat], table: Table, schedule: WordGrid, results: WordGrid
) -> None:
    """Play every game of the schedule, filling `results`, which start as zeros, in order."""
    row = 0
    for index in range(len(schedule)):
        entry = schedule[index]
        seated = (_sit_down(seats[0], entry, 0), _sit_down(seats[1], entry, 1))
        for number in range(entry[FIRST_GAME], entry[FIRST_GAME] + entry[GAME_COUNT]):
            pair_seed = mix(entry[SEED], number // 2)
            _open_game(rules, table, pair_seed, entry[OPENING_PLIES], results[row])
            _play_out(
                rules, seated, table, number % 2, mix(pair_seed, -1 - number % 2), results[row]
            )
            row += 1


@inline_kernel
def _sit_down(seat: Seat, entry: Words, index: int) -> Seat:
    start, end = entry[PARAMETERS + 2 * index], entry[PARAMETERS + 2 * index + 1]
    mind = seat.mind
    return Seat(seat.choose, Mind(mind.parameters[start:end], mind.scratch, mind.scores))


@inline_kernel
def _open_game(rules: Rules, table: Table, seed: int, plies: int, result: Words) -> None:
    rules.start(rules.tables, table.state, seed)
    result[FINGERPRINT] = 0
    for ply in range(plies):
        count = rules.opening_moves(rules.tables, table.state, table.moves)
        if count == 0:
            break
        _make_move(rules, table, random_below(mix(seed, ply), count), result)


@inline_kernel
def _play_out(
    rules: Rules, seats: tuple[Seat, Seat], table: Table, side_of_a: int, seed: int, result: Words
) -> None:
    _forget(seats[0].mind)
    _forget(seats[1].mind)
    while True:
        count = rules.legal_moves(rules.tables, table.state, table.moves)
        if count == 0:
            winner = rules.result(rules.tables, table.state)
            result[POINTS] = 1 if winner == DRAW else 2 if winner == side_of_a else 0
            return
        if result[PLIES] >= table.max_plies:
            result[POINTS] = OVERRUN
            return
        index = table.state[MOVER] ^ side_of_a
        choose, mind = seats[0] if index == 0 else seats[1]
        choice, work = choose(
            rules, table.state, table.moves[:count], mind, mix(seed, result[PLIES])
        )
        result[WORK + index] += work
        result[CANDIDATES + index] += count
        _make_move(rules, table, choice, result)


@inline_kernel
def _make_move(rules: Rules, table: Table, choice: int, result: Words) -> None:
    rules.play(rules.tables, table.state, table.moves[choice])
    result[PLIES] += 1
    result[FINGERPRINT] = mix(result[FINGERPRINT], table.moves[choice])


@inline_kernel
def _forget(mind: Mind) -> None:
    for row in range(len(mind.scratch)):
        numbers = mind.scratch[row]
        for lane in range(len(numbers)):
            numbers[lane] = 0
