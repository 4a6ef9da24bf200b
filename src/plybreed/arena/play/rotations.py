"""Who sits where. In a *rotation* every player has each side in turn, over one deal.

A *party* is a team, or a single side where partners are different players. There is a *place* for
each party: A has the first, B the second, and the last player that is named has all that are left.
With two parties, a rotation is a pair of games. Where players outnumber the parties, as in a solo
game, there is a place for each player, and the others sit out while it plays.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.rules import MAX_PLAYERS
from plybreed.native import Words, mix, random_below, shared
from plybreed.support.errors import InputError

ORDER = -100  # an address under a deal's seed, below those of the game loop


Holder = tuple[int, int]
"""A player, and which of its seats is meant."""


class Seating(Enum):
    BY_TEAM = auto()
    BY_SIDE = auto()
    ONE_AT_A_TIME = auto()
    """Each player fills the only team in turn."""

    @classmethod
    def of(cls, game: Game, players: int) -> "Seating":
        """For so many players that are named. Any other number is refused."""
        teams = rotation_length(game.teams)
        if players == teams or 2 == players < teams:
            return cls.BY_TEAM
        if players == game.players or (players == 2 and teams == 1 < game.players):
            return cls.BY_SIDE
        if game.players == 1 and 1 < players <= MAX_PLAYERS:
            return cls.ONE_AT_A_TIME
        *some, last = sorted({2, teams, game.players})
        counts = f"{', '.join(map(str, some))} or {last}" if some else last
        counts = counts if game.players > 1 else f"1 to {MAX_PLAYERS}"
        other = (
            "balance plays one against itself" if players < 2 else "a tournament takes any number"
        )
        raise InputError(f"A match of {game} takes {counts} players, not {players}, and {other}.")


class Rotation(NamedTuple):
    games: int
    """As many as there are places."""
    players: int
    parties: Words
    ranks: Words
    """By side: its party, and how many of that party's sides come before it."""
    widest: int
    """The most sides that a party has. Each place has so many seats."""
    order: Words
    """The places, as they sit round the table for the latest deal."""

    @classmethod
    def of(
        cls, teams: Sequence[int], players: int, seating: Seating = Seating.BY_TEAM
    ) -> "Rotation":
        known = list(dict.fromkeys(teams))
        parties = list(range(len(teams)) if seating is Seating.BY_SIDE else map(known.index, teams))
        ranks = [parties[:side].count(party) for side, party in enumerate(parties)]
        games = players if seating is Seating.ONE_AT_A_TIME else max(parties) + 1
        return cls(
            games,
            min(players, games),
            np.array(parties, np.int64),
            np.array(ranks, np.int64),
            max(ranks) + 1,
            np.zeros(games, np.int64),
        )

    def holders(self) -> list[Holder]:
        """By seat. None serves two sides of a game, to carry what one has seen to another."""
        players = [player_in(self, seat) for seat in range(self.games * self.widest)]
        return [(player, seat - player * self.widest) for seat, player in enumerate(players)]


def rotation_length(teams: Sequence[int]) -> int:
    """How many games share a deal, where players are seated by team."""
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
    return min(seat if rotation.widest == 1 else seat // rotation.widest, rotation.players - 1)
