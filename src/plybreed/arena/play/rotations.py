"""Who sits where. In a *rotation* every player has each side in turn, over one deal.

A *party* is a team, or a single side where partners are different players. There is a *place* for
each party: A has the first, B the second, and the last player that is named has all that are left.
With two parties, a rotation is a pair of games.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.native import Words, mix, random_below, shared

ORDER = -100  # an address under a deal's seed, below those of the game loop


class Rotation(NamedTuple):
    games: int
    """As many as there are parties."""
    players: int
    parties: Words
    ranks: Words
    """By side: its party, and how many of that party's sides come before it."""
    widest: int
    """The most sides that a party has. Each place has so many seats."""
    order: Words
    """The places, as they sit round the table for the latest deal."""

    @classmethod
    def of(cls, teams: Sequence[int], players: int, splits_teams: bool = False) -> "Rotation":
        known = list(dict.fromkeys(teams))
        parties = list(range(len(teams)) if splits_teams else map(known.index, teams))
        ranks = [parties[:side].count(party) for side, party in enumerate(parties)]
        games = max(parties) + 1
        by_side = np.array([parties, ranks], np.int64)
        return cls(games, min(players, games), *by_side, max(ranks) + 1, np.zeros(games, np.int64))

    def players_by_seat(self) -> list[int]:
        """No seat serves two sides of a game, so none can carry what one has seen to another."""
        return [player_in(self, seat) for seat in range(self.games * self.widest)]


def rotation_length(teams: Sequence[int]) -> int:
    """How many games share a deal, unless teams are split."""
    return len(set(teams))


@shared
def assign_seats(rotation: Rotation, deal: int, turn: int, seats: Words) -> None:
    """Fill in each side's seat, for that game of the rotation. `deal` is the deal's seed.

    Moving everyone on by one never changes who sits after whom, so each deal draws its own order.
    """
    order = rotation.order
    for place in range(rotation.games):
        other = place
        if rotation.players > 2 and place > 1:
            other = 1 + random_below(mix(deal, ORDER - place), place)
        order[place] = order[other]
        order[other] = place
    for side in range(len(seats)):
        ahead = rotation.parties[side] - turn
        place = order[ahead + rotation.games if ahead < 0 else ahead]
        seats[side] = place * rotation.widest + rotation.ranks[side]


@shared
def player_in(rotation: Rotation, seat: int) -> int:
    return min(seat // rotation.widest, rotation.players - 1)
