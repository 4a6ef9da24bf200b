"""Reading a game's named sensors for some of a position's moves.

Nothing is kept from one position to the next. With hidden information the position is a
determinization, so what a move or a reply leads to tells nothing that the mover cannot know.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.games.rules import MOVER
from plybreed.games.senses import LETTERS, Senses, sensor_code
from plybreed.games.sensors import catalogue, outcomes
from plybreed.games.sensors.boards import CROSSING, GROUPS, SAFE_CROSSING, read_board
from plybreed.games.sensors.catalogue import GIVEN, probes_of
from plybreed.games.sensors.chains import Chains, find_crossings, new_chains, read_group
from plybreed.games.sensors.numbers import TERRITORY, new_numbers, read_number
from plybreed.games.sensors.outcomes import STEP_COST, Outcomes, best_reply, new_outcomes, reach
from plybreed.games.sensors.shapes import read_shape
from plybreed.games.sensors.terrain import NOWHERE, new_terrain, place
from plybreed.native import (
    Grid,
    Ints,
    Nothing,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    unsigned,
    wrap32,
)

if TYPE_CHECKING:
    from plybreed.games.game import Game

CODE, FAMILY, WHAT, FIXED, SCALE, ARITY = range(6)  # of a probe
MEMO_ROWS = 48
LONGEST_DETOUR = 6
LARGEST_READING = 2**31 - 1
SHAPE_COST = 2  # in terms
# Over the board. A detour is one crossing, with none like it before to train the branches.
TERRITORY_PASSES, CROSSING_PASSES, DETOUR_PASSES = 5, 13, 30


class _Reader(NamedTuple):
    lettered: Senses
    probes: WordGrid
    """A hash table by code, at most half full."""
    rivals: Words
    """By side: the next side of another team, or else itself."""
    sees_only_mover: bool
    outcomes: Outcomes
    chains: Chains
    has_letters: Words
    """One word: whether the lettered sensors have observed this position."""
    remembered: Words
    """One word: how many readings of this position the memo holds."""
    questions: WordGrid
    answers: Grid


def named_senses(game: Game, lettered: Senses | None) -> Senses:
    """With any `lettered` ones, to which it passes their calls on."""
    probes = probes_of(game)
    table = np.zeros((2 << len(probes).bit_length(), ARITY + 1), np.int64)
    for key, it in probes.items():
        slot = code = sensor_code(key)
        while table[slot % len(table), CODE]:
            slot += 1
        table[slot % len(table)] = code, it.family, it.what, it.fixed, it.scale, len(it.parameters)
    terrain = new_terrain(game)
    found = new_outcomes(new_numbers(game, terrain, game.own_features))
    reader = _Reader(
        lettered or Senses(*bind_all(Nothing(), _keep_nothing, _see_nothing, _sense_nothing)),
        table,
        np.array([_rival(game.teams, side) for side in range(game.players)], np.int64),
        bool(game.cannot_guess),
        found,
        new_chains(terrain),
        np.zeros(1, np.int64),
        np.zeros(1, np.int64),
        np.zeros((MEMO_ROWS, 4), np.int64),
        np.zeros((MEMO_ROWS, game.max_moves), np.int32),
    )
    reset, observe, sense = bind_all(reader, _reset, _observe, _sense)
    return Senses(reset, observe, sense, found.work)


def _rival(teams: tuple[int, ...], side: int) -> int:
    later = [(side + step) % len(teams) for step in range(1, len(teams))]
    return next((it for it in later if teams[it] != teams[side]), side)


@kernel
def _keep_nothing(_: Nothing, wanted: int) -> None:
    pass


@kernel
def _see_nothing(_: Nothing, state: Words, moves: Words) -> None:
    pass


@kernel
def _sense_nothing(
    _: Nothing, sensor: int, side: int, moves: Words, arguments: Grid, values: Ints
) -> None:
    values[: len(moves)].fill(0)


@kernel
def _reset(reader: _Reader, wanted: int) -> None:
    reader.lettered.reset(wanted)


@kernel
def _observe(reader: _Reader, state: Words, moves: Words) -> None:
    outcomes.observe(reader.outcomes, state)
    reader.has_letters[0] = reader.remembered[0] = 0


@kernel
def _sense(
    reader: _Reader, sensor: int, side: int, moves: Words, arguments: Grid, values: Ints
) -> None:
    state = reader.outcomes.before[: reader.chains.terrain.state_size]
    if sensor < LETTERS:
        if not reader.has_letters[0]:
            reader.lettered.observe(state, moves)
            reader.has_letters[0] = 1
        reader.lettered.sense(sensor, side, moves, arguments, values)
        return
    slot, mask = sensor, len(reader.probes) - 1
    while reader.probes[slot & mask, CODE] and reader.probes[slot & mask, CODE] != sensor:
        slot += 1
    probe, mover = reader.probes[slot & mask], state[MOVER]
    side = mover if side == mover or reader.sees_only_mover else reader.rivals[mover]
    first, second = _arguments(probe, arguments, 0)
    for lane in range(len(moves) * (probe[ARITY] > 0)):
        if _arguments(probe, arguments, lane) != (first, second):
            for each in range(len(moves)):
                first, second = _arguments(probe, arguments, each)
                _read(reader, probe, side, moves, first, second, each, each + 1, values)
            return
    _read_once(reader, probe, side, moves, first, second, values)


@inline_kernel
def _arguments(probe: Words, arguments: Grid, lane: int) -> tuple[int, int]:
    first = int(arguments[0, lane]) if probe[ARITY] else max(probe[FIXED], GIVEN + 1)
    return first, int(arguments[1, lane]) if probe[ARITY] > 1 else 0


@inline_kernel
def _read_once(
    reader: _Reader, probe: Words, side: int, moves: Words, first: int, second: int, values: Ints
) -> None:
    """A script may ask the same of all the moves in several lines."""
    count = reader.remembered[0]
    for index in range(count):
        asked = reader.questions[index]
        if (asked[0], asked[1], asked[2], asked[3]) == (probe[CODE], side, first, second):
            copy_words(values, reader.answers[index][: len(moves)])
            return
    _read(reader, probe, side, moves, first, second, 0, len(moves), values)
    if count < MEMO_ROWS:
        asked = reader.questions[count]
        asked[0], asked[1], asked[2], asked[3] = probe[CODE], side, first, second
        copy_words(reader.answers[count], values[: len(moves)])
        reader.remembered[0] += 1


@kernel
def _read(
    reader: _Reader,
    probe: Words,
    side: int,
    moves: Words,
    first: int,
    second: int,
    start: int,
    end: int,
    values: Ints,
) -> None:
    """For the lanes from `start` up to `end`."""
    found, family, what = reader.outcomes, probe[FAMILY], probe[WHAT]
    if family <= catalogue.IS_MOVE:
        _read_moves(found, family, what, moves[start:end], values[start:end])
    elif family <= catalogue.BOARD:
        reach(found, outcomes.COMPARED, moves)
        _read_cells(found, reader.chains, family, what, side, first, second, start, end, values)
    else:
        reach(found, outcomes.HAS_CELLS if family == catalogue.BEFORE else outcomes.PLAYED, moves)
        _read_numbers(found, probe, side, first, second, start, end, values)


@inline_kernel
def _read_moves(found: Outcomes, family: int, code: int, moves: Words, values: Ints) -> None:
    known, count = found.numbers, 0
    if family == catalogue.MOVE_RANK:
        count = known.rules.legal_moves(found.before[: known.terrain.state_size], known.moves)
    for lane in range(len(moves)):
        lower = 0
        for other in known.moves[:count]:
            lower += other < moves[lane]
        if family == catalogue.MOVE_NUMBER:
            values[lane] = wrap32(moves[lane])
        else:
            values[lane] = lower if family == catalogue.MOVE_RANK else int(moves[lane] == code)


@inline_kernel
def _read_cells(
    found: Outcomes,
    chains: Chains,
    family: int,
    what: int,
    side: int,
    first: int,
    second: int,
    start: int,
    end: int,
    values: Ints,
) -> None:
    terrain, shortest = chains.terrain, 0
    if family == catalogue.DETOUR:
        shortest = find_crossings(chains, found.owners_before, side, first, what)
        found.work[0] += STEP_COST * DETOUR_PASSES
    for lane in range(start, end):
        owners, origin, spot = found.owners[lane], found.starts[lane], found.ends[lane]
        if family == catalogue.BOARD:
            value = read_board(chains, owners, what, side, first, second)
        elif spot == NOWHERE:
            value = 0
        elif family == catalogue.SHAPE:
            value = read_shape(terrain, owners, what, side, spot, first, second)
        elif family == catalogue.GROUP:
            value = read_group(chains, owners, what, side, spot)
        elif family == catalogue.DETOUR:
            value = min(chains.lengths[unsigned(spot)] - shortest, LONGEST_DETOUR)
        elif family == catalogue.STRIDE:
            value = place(terrain, what, side, spot) - place(terrain, what, side, origin)
            value *= origin != NOWHERE
        else:
            value = place(terrain, what, side, spot if family == catalogue.PLACE else origin)
        values[lane] = value
    found.work[0] += (end - start) * _cost_at_cells(family, what)


@inline_kernel
def _cost_at_cells(family: int, what: int) -> int:
    if family == catalogue.BOARD:
        passes = CROSSING_PASSES if what in (CROSSING, SAFE_CROSSING) else 1 + (what >= GROUPS)
        return STEP_COST * passes
    return STEP_COST if family == catalogue.GROUP else SHAPE_COST * (family == catalogue.SHAPE)


@inline_kernel
def _read_numbers(
    found: Outcomes,
    probe: Words,
    side: int,
    first: int,
    second: int,
    start: int,
    end: int,
    values: Ints,
) -> None:
    known, family, what, before = found.numbers, probe[FAMILY], probe[WHAT], 0.0
    if family in (catalogue.BEFORE, catalogue.CHANGE):
        before = read_number(known, found.before, what, side, first, second)
    for lane in range(start, end):
        if family == catalogue.BEFORE:
            value = before
        elif family in (catalogue.AFTER, catalogue.CHANGE):
            value = read_number(known, found.after[lane], what, side, first, second) - before
            found.work[0] += STEP_COST * (TERRITORY_PASSES if what == TERRITORY else 1)
        else:
            is_change = family == catalogue.BEST_REPLY_CHANGE
            value = best_reply(found, lane, what, side, first, second, is_change)
        value *= probe[SCALE]
        values[lane] = int(np.floor(value + 0.5)) if abs(value) < LARGEST_READING - 1 else 0
