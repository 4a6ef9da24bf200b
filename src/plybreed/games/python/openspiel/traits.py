"""A game's traits, from what OpenSpiel declares and what random games show."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyspiel

from plybreed.games.python.adapter import Adapter, Traits
from plybreed.games.python.survey import Survey, traits_of
from plybreed.games.python.trails import WORD_BITS

Kind = pyspiel.GameType
FEWEST_GAMES = 8  # that show who are partners
FEWEST_MOVES, WIDER = 2048, 8  # room for so many, or for so many times the most that were met
FEWEST_PLIES, LONGER = 2000, 4  # the same for a trail
SPARE_WORDS = 20  # in a trail, for guesses
STATE_BYTES, PLY_BYTES = 8000, 20


def find_teams(game: Any, returns: Sequence[Sequence[float]]) -> tuple[int, ...]:
    """OpenSpiel names none. Partners always get the same return, and sometimes lead together."""
    sides = range(game.num_players())
    if game.get_type().utility == Kind.Utility.IDENTICAL:
        return (0,) * len(sides)
    if len(sides) <= 2 or len(returns) < FEWEST_GAMES:
        return tuple(sides)
    table = np.array(returns)
    leads = ((table == table.max(axis=1, keepdims=True)).T & (np.ptp(table, axis=1) > 0)).any(
        axis=1
    )
    firsts = [
        next(it for it in sides if np.array_equal(table[:, it], table[:, side]))
        if leads[side]
        else side
        for side in sides
    ]
    return tuple(map(sorted(set(firsts)).index, firsts))


def find_traits(adapter: Adapter, game: Any, found: Survey) -> Traits:
    """The limits that games declare are loose, and some do not hold, so play has its say too."""
    kind, sides, surveyed = game.get_type(), game.num_players(), traits_of(adapter, found, {})
    plies = [ply for each in found.games for ply in each]
    widest, longest = max(len(it.codes) for it in plies), max(map(len, found.games))
    most_moves = max(game.num_distinct_actions(), game.max_chance_outcomes(), widest)
    per_turn = (sides if kind.dynamics == Kind.Dynamics.SIMULTANEOUS else 1) + adapter.has_chance
    max_plies = max(per_turn * game.max_game_length() + longest, surveyed.max_plies)
    is_solo = sides == 1  # and then a good player may last far longer
    trail_plies = min(max_plies, max(LONGER * longest, FEWEST_PLIES * (1 + LONGER * is_solo)))
    bits = 1.2 * np.mean([len(it.codes).bit_length() for it in plies]) + 1
    is_duel = sides == 2 and kind.utility in (Kind.Utility.ZERO_SUM, Kind.Utility.CONSTANT_SUM)
    is_won_or_lost = (
        is_duel
        and (game.min_utility(), game.max_utility()) == (-1, 1)
        and kind.reward_model == Kind.RewardModel.TERMINAL
        and all(it[0] in (-1, 0, 1) for it in found.returns)
    )
    return surveyed._replace(
        max_moves=min(most_moves, max(WIDER * widest, FEWEST_MOVES)),
        max_plies=max_plies,
        trail_bits=math.ceil(trail_plies * bits) + SPARE_WORDS * WORD_BITS,
        has_scores=not is_won_or_lost,
        is_duel=is_duel,
        snapshot_bytes=STATE_BYTES + PLY_BYTES * longest,
        actions=(),
    )
