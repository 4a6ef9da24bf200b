"""Which sensors tell anything in a game, as the positions of some random games show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.observations import determinize
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.senses import Senses, sensor_code
from plybreed.games.sensors.catalogue import PERCENT, REPLIES, probes_of
from plybreed.native import Floats, Grid, Words, bind, kernel

if TYPE_CHECKING:
    from plybreed.games.game import Game

POSITIONS, PLAIN_POSITIONS = 192, 48  # the second where the rules are plain Python
MOST_REPLIES, MOST_PLAIN_REPLIES = 10_000, 500  # to all the moves of a usual position together
WIDEST_SPREAD = 10_000  # beyond which a number is a hash or a set of bits, and no quantity
MOST_ARGUMENTS, MOST_CHOICES = 4, 64  # of one sensor


class Reading(NamedTuple):
    """A sensor with its arguments, for one side."""

    key: str
    arguments: tuple[int, ...]
    is_rivals: bool


class Finding(NamedTuple):
    spread: float
    """The usual deviation among a position's moves where they differ, or 0 if they never do."""
    size: float
    """The root mean square, where it is not 0."""
    cost: float
    """In terms for each move, once the moves have been played."""


@kept_for_each_game
def survey_sensors(game: Game, keys: tuple[str, ...] = ()) -> dict[Reading, Finding]:
    """Those that vary, without any that says the same as an earlier one.

    They are from among those keys, or else from all the named sensors that are not too slow.
    """
    positions = sample_positions(game)
    readings = [
        Reading(key, arguments, is_rivals)
        for key in keys or _affordable(game, positions)
        for is_rivals in (False, True)
        for arguments in _useful_arguments(game, key)
    ]
    if not positions or not readings:
        return {}
    values, work = _read_all(game, readings, positions)
    sizes = np.array([len(moves) for _, moves in positions])
    starts, findings, seen = np.cumsum(sizes) - sizes, dict[Reading, Finding](), set[bytes]()
    fractional = {
        it._replace(key=it.key.replace("_x100", ""))
        for it, row in zip(readings, values, strict=True)
        if "_x100" in it.key and (row % PERCENT).any()
    }
    for reading, row, cost in zip(readings, values, work / sizes.sum(), strict=True):
        if reading in fractional or row.min() == row.max() or row.std() > WIDEST_SPREAD:
            continue
        apart = row - np.repeat(np.add.reduceat(row, starts) / sizes, sizes)
        variances = np.add.reduceat(apart**2, starts) / sizes
        varies = bool(variances.any())
        if (pattern := _pattern(apart if varies else row - row.mean())) not in seen:
            seen.add(pattern)
            spread = float(np.sqrt(variances[variances > 0].mean())) if varies else 0.0
            size = float(np.sqrt(np.mean(row[row != 0] ** 2)))
            findings[reading] = Finding(spread, size, 1 + float(cost))
    return findings


def _pattern(deviations: Floats) -> bytes:
    """The same for readings that differ only by a factor."""
    first = deviations[np.flatnonzero(abs(deviations) > 1e-9)[0]]
    return (np.round(deviations / first, 5) + 0.0).tobytes()


def sample_positions(game: Game) -> list[tuple[Words, Words]]:
    """Choices as their movers would meet them. A quarter end their games, where wins are near."""
    last, earlier, moves = list[Words](), list[Words](), np.zeros(game.max_moves, np.int64)
    for each in random_games(game):
        states = [it for it in each.states[:-1] if it[MOVER] != CHANCE]
        last, earlier = last + states[-2:], earlier + states[:-2]
    count, random = PLAIN_POSITIONS if game.is_interpreted else POSITIONS, np.random.default_rng(0)
    drawn = [earlier[at] for at in random.permutation(len(earlier))[: 4 * count]]
    positions = list[tuple[Words, Words]]()
    for seed, true_state in enumerate([*last[: count // 4], *drawn, *last[count // 4 :]]):
        determinize(game.observer, state := true_state.copy(), seed)
        if len(positions) < count and (listed := game.rules.legal_moves(state, moves)) > 1:
            positions.append((state, moves[:listed].copy()))
    return positions


def _affordable(game: Game, positions: Sequence[tuple[Words, Words]]) -> Iterator[str]:
    replies = sum(len(moves) ** 2 for _, moves in positions) / max(len(positions), 1)
    most = MOST_PLAIN_REPLIES if game.is_interpreted else MOST_REPLIES
    for key, probe in probes_of(game).items():
        if probe.family not in REPLIES or replies * _usual_rolls(game) <= most:
            yield key


@kept_for_each_game
def _usual_rolls(game: Game) -> int:
    states = [it for it in random_games(game)[0].states[:-1] if it[MOVER] == CHANCE]
    moves = np.zeros(game.max_moves, np.int64)
    return int(np.median([game.rules.legal_moves(it, moves) for it in states] or [1]))


def _useful_arguments(game: Game, key: str) -> Sequence[tuple[int, ...]]:
    if len(key) > 1:
        return probes_of(game)[key].useful
    sensor = game.lettered_sensors[key]
    return [*islice(product(sensor.useful_numbers, repeat=len(sensor.parameters)), MOST_CHOICES)]


def _read_all(
    game: Game, readings: Sequence[Reading], positions: Sequence[tuple[Words, Words]]
) -> tuple[np.ndarray, Floats]:
    """By reading: its values for all the moves end to end, and the work that they took."""
    reader = SensorReader(game, readings)
    values, work = zip(*(reader.read(*each) for each in positions), strict=True)
    return np.hstack(values).astype(float), np.sum(work, axis=0)


class _Reader(NamedTuple):
    senses: Senses
    codes: Words
    is_rivals: Words
    arguments: Grid
    """So many rows for each reading as a sensor may take."""


class SensorReader:
    def __init__(self, game: Game, readings: Sequence[Reading]) -> None:
        lengths, self._count = {len(it.key) for it in readings}, len(readings)
        codes = np.array([sensor_code(it.key) for it in readings], np.int64)
        is_rivals = np.array([it.is_rivals for it in readings], np.int64)
        arguments = np.zeros((len(readings), MOST_ARGUMENTS, game.max_moves), np.int32)
        for given, reading in zip(arguments, readings, strict=True):
            given[: len(reading.arguments)] = np.array(reading.arguments, np.int32).reshape(-1, 1)
        senses, rows = game.new_senses(1 in lengths, lengths != {1}), (-1, game.max_moves)
        self._read = bind(_read, _Reader(senses, codes, is_rivals, arguments.reshape(rows)))

    def read(self, state: Words, moves: Words) -> tuple[Grid, Floats]:
        """By reading: its value for each of the moves, and the work that it took."""
        values, work = np.zeros((self._count, len(moves)), np.int32), np.zeros(self._count)
        self._read(state, moves, values, work)
        return values, work


@kernel
def _read(reader: _Reader, state: Words, moves: Words, values: Grid, work: Floats) -> None:
    senses, mover = reader.senses, state[MOVER]
    senses.reset(-1)
    senses.observe(state, moves)
    for index in range(len(reader.codes)):
        side, done = 1 - mover if reader.is_rivals[index] else mover, senses.work[0]
        arguments = reader.arguments[MOST_ARGUMENTS * index : MOST_ARGUMENTS * (index + 1)]
        senses.sense(reader.codes[index], side, moves, arguments, values[index])
        work[index] = senses.work[0] - done
