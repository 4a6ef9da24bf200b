"""The sensors that describe a position, as features that weights can be given to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.games.features import (
    TERRITORY,
    CountFeatures,
    CountOwnFeatures,
    Evaluation,
    Feature,
    Shares,
    for_the_mover,
    leads,
)
from plybreed.games.pieces import ORDINALS
from plybreed.games.sensors import numbers
from plybreed.games.sensors.boards import read_board
from plybreed.games.sensors.catalogue import (
    BOARD,
    MOST_EXTRAS,
    MOST_INPUTS,
    TERRITORIES,
    may_have_walls,
    position_probes,
)
from plybreed.games.sensors.chains import Chains, new_chains
from plybreed.games.sensors.numbers import Numbers, new_numbers, read_number
from plybreed.games.sensors.terrain import fill_cells, fill_owners, new_row, new_terrain
from plybreed.native import Floats, Shorts, WordGrid, Words, bind, copy_words, kernel

if TYPE_CHECKING:
    from plybreed.games.game import Game

TURN = "moves_next"
EVERY_SIDE = -1


class _Part(NamedTuple):
    """How one feature is read."""

    is_of_board: int
    what: int
    first: int = 0
    second: int = 0
    side: int = EVERY_SIDE
    """The only one that it counts for."""


IS_OF_BOARD, WHAT, FIRST, SECOND, SIDE = range(len(_Part._fields))


def sensor_evaluation(game: Game) -> Evaluation:
    """The game's own features, and then the sensors. A player weighs any few of them."""
    own = game.own_features.features if game.own_features else {}
    parts = {name: (own[name], _Part(False, numbers.FEATURE, at)) for at, name in enumerate(own)}
    for name, meaning, part in _general(game):
        while name in parts:
            name = f"general_{name}"
        parts[name] = Feature(0, meaning), part
    return _evaluation(game, parts, [*parts])


def further_sets(game: Game) -> dict[str, Evaluation]:
    """Sensors that see across the board, as the tables of a learned evaluation cannot."""
    parts = {
        name: (Feature(0, meaning), _Part(False, numbers.TERRITORY, way))
        for name, (way, meaning) in TERRITORIES.items()
    }
    return (
        {TERRITORY: _evaluation(game, parts, [*parts])._replace(part=None)}
        if may_have_walls(game)
        else {}
    )


def _general(game: Game) -> Iterator[tuple[str, str, _Part]]:
    """Nothing says whose a game's other numbers are, so each side weighs them in its own way."""
    yield TURN, "1 if the side is to move", _Part(False, numbers.TO_MOVE)
    for probe in position_probes(game):
        meaning = probe.meaning.removesuffix(" after the move").removesuffix(",")
        for arguments in probe.useful:
            given = ", ".join(map("{} = {}".format, probe.parameters, arguments))
            part = _Part(probe.family == BOARD, probe.what, *(arguments or [max(probe.fixed, 0)]))
            name = "_".join([probe.name, *map(str, arguments)])
            yield name, f"{meaning}, for {given}" if given else meaning, part
    yield "moves", "how many moves the side has, if it is to move", _Part(False, numbers.MOVES)
    for word, what, count in (
        ("extra", numbers.EXTRA, min(len(game.extra_words), MOST_EXTRAS)),
        ("input", numbers.ARRAY, min(game.array_size, MOST_INPUTS)),
    ):
        for index in range(count):
            for side, ordinal in enumerate(ORDINALS[: game.players]):
                meaning = f"{word}[{index}], counted for the {ordinal} side"
                yield f"{word}_{index}_for_{ordinal}", meaning, _Part(False, what, index, 0, side)


def _evaluation(
    game: Game, parts: Mapping[str, tuple[Feature, _Part]], names: Sequence[str]
) -> Evaluation:
    table = np.array([parts[name][1] for name in names], np.int64)
    uses_own = ((table[:, WHAT] == numbers.FEATURE) & (table[:, IS_OF_BOARD] == 0)).any()
    own = game.own_features if uses_own else None

    def record(shares: Shares) -> _Counter:
        terrain = new_terrain(game)
        known = new_numbers(game, terrain, own)
        is_array = (table[:, WHAT] == numbers.ARRAY) & (table[:, IS_OF_BOARD] == 0)
        needs = (
            bool(table[:, IS_OF_BOARD].any()),
            bool(is_array.any()),
            bool(own and own.own_counter),
        )
        memory = new_row(terrain), terrain.bare.copy()
        return _Counter(known, new_chains(terrain), table, shares, *needs, *memory)

    def counter() -> CountFeatures:
        return for_the_mover(bind(_count_for, record(leads(game.teams))))

    def own_counter() -> CountOwnFeatures:
        return bind(_count_for, record(np.eye(game.players)))

    features = {name: parts[name][0] for name in names}
    return Evaluation(features, counter, own_counter, partial(_evaluation, game, parts))


class _Counter(NamedTuple):
    numbers: Numbers
    chains: Chains
    parts: WordGrid
    shares: Shares
    """By viewer and side, what that side's total counts for."""
    needs_owners: bool
    needs_array: bool
    counts_each_side: bool
    """Whether the game's own features do. If not they are a lead already."""
    row: Words
    owners: Shorts


@kernel
def _count_for(counter: _Counter, state: Words, viewer: int, counts: Floats) -> None:
    known, row = counter.numbers, counter.row
    copy_words(row, state)
    fill_cells(known.terrain, row)
    if counter.needs_owners:
        fill_owners(known.terrain, row, counter.owners)
    counts.fill(0)
    for side in range(len(counter.shares)):
        share = counter.shares[viewer, side]
        if not share:
            continue
        own_share = share if counter.counts_each_side else 1.0 * (side == viewer)
        if own_share:
            known.count_features(state, side, known.features)
        if counter.needs_array:
            known.read_array(state, side, known.array)
        for index in range(len(counts)):
            part = counter.parts[index]
            what, first, second = part[WHAT], part[FIRST], part[SECOND]
            if part[SIDE] != EVERY_SIDE and part[SIDE] != side:
                continue
            if part[IS_OF_BOARD]:
                total = read_board(counter.chains, counter.owners, what, side, first, second)
                counts[index] += share * total
            elif what == numbers.FEATURE:
                counts[index] += own_share * known.features[first]
            elif what == numbers.ARRAY:
                counts[index] += share * known.array[first]
            else:
                counts[index] += share * read_number(known, row, what, side, first, second)
