"""Levels of play. A weak one looks less far and overlooks moves, as a person does.

It never picks a move at random: it plays the best that it sees. What it overlooks is settled
afresh for each turn, and holds for both sides throughout that search.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from plybreed.games.tactics import FORCING, FORCING_MOVES, Tactics
from plybreed.native import Words, bind, kernel, mix, random_below

CHANCES = 10_000


class Level(NamedTuple):
    nodes: int
    oversight: float
    """The chance of overlooking a quiet move. A capture or a threat has the square of it."""


LEVELS = (
    Level(60, 0.75),
    Level(100, 0.6),
    Level(200, 0.47),
    Level(400, 0.35),
    Level(900, 0.24),
    Level(2200, 0.14),
    Level(6000, 0.07),
    Level(18_000, 0.02),
    Level(55_000, 0),
    Level(200_000, 0),
)
TOP_LEVEL = len(LEVELS)
TREE_LEVELS = tuple(Level(nodes, 0) for nodes in (4, 10, 25, 60, 150, 350, 800, 2000, 4500, 10_000))
"""Tree search needs no oversights: with few simulations it overlooks moves by itself."""
ELO_PER_LEVEL = 200  # a convention: benchmarks.strength.levels measures the steps


def level_at(number: float, levels: Sequence[Level]) -> Level:
    """Between two levels the nodes grow geometrically, as strength goes by their logarithm."""
    low, high, part = levels[math.floor(number) - 1], levels[math.ceil(number) - 1], number % 1
    nodes = round(low.nodes * (high.nodes / low.nodes) ** part)
    return Level(nodes, low.oversight + part * (high.oversight - low.oversight))


class _Sight(NamedTuple):
    tactics: Tactics
    quiet_chances: int
    forcing_chances: int
    seed: Words


def with_oversights(tactics: Tactics, oversight: float, seed: Words) -> Tactics:
    """`seed` is one word, which the search changes with each turn."""
    sight = _Sight(tactics, round(CHANCES * oversight), round(CHANCES * oversight**2), seed)
    return tactics._replace(candidates=bind(_seen_moves, sight))


@kernel
def _seen_moves(sight: _Sight, state: Words, moves: Words, scores: Words, flags: int) -> int:
    """A side that must move always sees one way to."""
    count, kept = sight.tactics.candidates(state, moves, scores, flags), 0
    for index in range(count):
        chances = sight.forcing_chances if scores[index] >= FORCING else sight.quiet_chances
        if random_below(mix(~sight.seed[0], moves[index]), CHANCES) >= chances:
            moves[kept], scores[kept] = moves[index], scores[index]
            kept += 1
    return kept if flags & FORCING_MOVES else max(kept, min(count, 1))
