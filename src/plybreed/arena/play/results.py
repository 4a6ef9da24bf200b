"""Results of games. The loop packs each game into a row of words, and others read it by name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.arena.play.rotations import Rotation
from plybreed.games.game import Game
from plybreed.games.returns import shares_of_lead
from plybreed.native import Floats, WordGrid, Words, shared

POINTS, PLIES, FINGERPRINT, FORFEIT, AGREED, CUT_SHORT = range(6)
# Then come so many fields for each side.
PLAYER, RETURN, ROLLS, WORK, CANDIDATES = range(CUT_SHORT + 1, CUT_SHORT + 6)
SIDE_FIELDS = CANDIDATES - CUT_SHORT
# The last state follows, if it is kept, and then the move list, with these fields for each ply.
MOVE, SCORE, TEACHER_MOVE, PLY_FIELDS = range(4)

FloatGrid = NDArray[np.float64]


@shared
def column(field: int, index: int) -> int:
    """Where a row has that field of a side."""
    return field + SIDE_FIELDS * index


@shared
def last_state_column(sides: int) -> int:
    return PLAYER + SIDE_FIELDS * sides


class Forfeit(IntFlag):
    """Who broke a rule or ran out of time. Any further players have the next bits."""

    A = 1
    B = 2
    BOTH = 3
    """A rating counts that as a draw, and a tournament's table as a loss for each."""


class Lineup(NamedTuple):
    """What it takes to read a matchup's results. The defaults are those of a plain duel."""

    teams: tuple[int, ...] = (0, 1)
    players: int = 2
    rotation: int = 2
    """How many games share a deal."""
    has_scores: bool = False
    has_elo: bool = True
    """Whether two players meet, and either one's win is the other's loss."""
    are_partners: bool = False
    """Whether the players sit together in the only team."""

    @classmethod
    def of(cls, game: Game, rotation: Rotation) -> "Lineup":
        is_opposed = len(set(game.teams)) == 2 and (not game.has_scores or game.is_duel)
        has_elo = is_opposed and rotation.games == 2
        are_partners = len(set(game.teams)) == 1 and bool(rotation.parties.any())
        sizes = rotation.players, rotation.games
        return cls(game.teams, *sizes, game.has_scores, has_elo, are_partners)

    @property
    def has_rivals(self) -> bool:
        return len(set(self.teams)) > 1


PLAIN_DUEL = Lineup()


class GameResult(NamedTuple):
    """One game's. `Results` says what the fields mean."""

    points: int
    plies: int
    last_state: Words
    moves: Words
    scores: Words
    """By ply: the mover's search score, or NO_SCORE."""
    teacher_moves: Words
    """By ply: the index of the move that the mover's teacher chose, or NO_SCORE."""
    returns: Floats
    players: Words


@dataclass(frozen=True)
class Results:
    """Games among the players A, B and so on, in order. Each property has an entry for each."""

    rows: WordGrid
    state_size: int = 0
    """0 unless last states are kept."""
    table: Lineup = PLAIN_DUEL

    @classmethod
    def blank(
        cls, games: int, state_size: int = 0, plies_kept: int = 0, table: Lineup = PLAIN_DUEL
    ) -> "Results":
        width = last_state_column(len(table.teams)) + state_size + PLY_FIELDS * plies_kept
        return cls(np.zeros((games, width), np.int64), state_size, table)

    @classmethod
    def joined(cls, parts: Iterable["Results"]) -> "Results":
        parts = list(parts)
        return replace(parts[0], rows=np.concatenate([part.rows for part in parts]))

    @property
    def points(self) -> Words:
        """For A: 2 for a win, 1 for a draw or a shared lead, and 0 for a loss."""
        return self.rows[:, POINTS]

    @property
    def players(self) -> WordGrid:
        """By side: who played it, with 0 for A."""
        return self._field(PLAYER)

    @property
    def returns(self) -> FloatGrid:
        """By side. A game that is cut short has its scores so far, or is a draw."""
        return self._field(RETURN).view(np.float64)

    @property
    def returns_by_player(self) -> FloatGrid:
        """The mean over the sides that each played, or NaN if it sat out."""
        return self._by_player(self.returns)

    @property
    def win_shares(self) -> FloatGrid:
        """By side: 1 if its team is alone ahead. Teams that tie for the lead share that.

        A side that forfeits has no share. A team without rivals has 1 if it wins by the rules.
        """
        teams = np.array(self.table.teams)
        partners = teams[:, None] == teams
        if partners.all():
            return np.repeat(self.points[:, None] // 2, len(teams), axis=1).astype(float)
        if self.table.has_elo:
            score = self.points[:, None] / 2
            return np.where(partners[self.players.argmin(axis=1)], score, 1 - score)
        forfeited = (self.forfeits[:, None] >> self.players & 1) @ partners
        return shares_of_lead(teams, self.returns, forfeited > 0)

    @property
    def win_shares_by_player(self) -> FloatGrid:
        return self._by_player(self.win_shares)

    @property
    def plies(self) -> Words:
        """With any rolls of dice."""
        return self.rows[:, PLIES]

    @property
    def rolls(self) -> Words:
        return self._field(ROLLS).sum(axis=1)

    @property
    def fingerprints(self) -> Words:
        """A hash of the moves, and of the seeds of any dice."""
        return self.rows[:, FINGERPRINT]

    @property
    def forfeits(self) -> Words:
        """A `Forfeit`, or 0."""
        return self.rows[:, FORFEIT]

    @property
    def cut_short(self) -> Words:
        """1 where the matchup's limit on plies ended the game."""
        return self.rows[:, CUT_SHORT]

    @property
    def work(self) -> WordGrid:
        """By player: the work that it reported, in its own unit."""
        return self._summed_by_player(WORK)

    @property
    def candidates(self) -> WordGrid:
        """By player: how many moves it was offered in all."""
        return self._summed_by_player(CANDIDATES)

    @property
    def last_states(self) -> WordGrid:
        first = last_state_column(len(self.table.teams))
        return self.rows[:, first : first + self.state_size]

    @property
    def moves(self) -> WordGrid:
        """By ply, for as many as are kept. Those past a game's end are 0."""
        first = last_state_column(len(self.table.teams)) + self.state_size
        return self.rows[:, first + MOVE :: PLY_FIELDS]

    @property
    def scores(self) -> WordGrid:
        """Likewise, as a `GameResult` has them."""
        first = last_state_column(len(self.table.teams)) + self.state_size
        return self.rows[:, first + SCORE :: PLY_FIELDS]

    @property
    def score(self) -> float:
        """A's share of the wins. Between two, a draw counts as a half."""
        if self.table.has_elo:
            return float(self.points.mean()) / 2
        return float(np.nanmean(self.win_shares_by_player[:, 0]))

    def forfeits_by_player(self) -> list[int]:
        return [int(np.count_nonzero(self.forfeits >> it & 1)) for it in range(self.table.players)]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, games: slice | NDArray[np.bool_] | Words) -> "Results":
        return replace(self, rows=self.rows[games])

    def __iter__(self) -> Iterator[GameResult]:
        move_list = last_state_column(len(self.table.teams)) + self.state_size
        games = zip(self.rows, self.last_states, self.returns, self.players, strict=True)
        for row, last_state, returns, players in games:
            moves, scores, taught = row[move_list:].reshape(-1, PLY_FIELDS)[: row[PLIES]].T.copy()
            totals = int(row[POINTS]), int(row[PLIES])
            yield GameResult(*totals, last_state, moves, scores, taught, returns.copy(), players)

    def _field(self, field: int) -> WordGrid:
        return self.rows[:, field : last_state_column(len(self.table.teams)) : SIDE_FIELDS]

    def _summed_by_player(self, field: int) -> WordGrid:
        own = self.players[:, :, None] == np.arange(self.table.players)
        return (self._field(field)[:, None] @ own)[:, 0]

    def _by_player(self, by_side: FloatGrid) -> FloatGrid:
        own = (self.players == player for player in range(self.table.players))
        with np.errstate(invalid="ignore"):
            return np.stack([(by_side * it).sum(axis=1) / it.sum(axis=1) for it in own], axis=1)
