"""Scoring: the payoff of a game to each of its players."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from plybreed.arena.play.results import Results
from plybreed.games.game import Game
from plybreed.games.score_survey import scaled_returns
from plybreed.native import Floats, Words
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings, operators

Amount = Annotated[float, Field(ge=0, le=1e6)]
Payoff = Annotated[float, Field(ge=-1e6, le=1e6)]


class Scoring(Settings):
    needs_last_states: ClassVar[bool] = False

    @abstractmethod
    def payoffs(self, game: Game, results: Results, sides_of_a: Words) -> tuple[Floats, Floats]:
        """Of each game, to A and to B, on a scale from -1 to 1, which high scores may exceed.

        `sides_of_a` has A's first side in each. B's payoff counts only where there are two teams.
        """

    def payoffs_by_player(self, game: Game, results: Results) -> Floats:
        """By game and player, where each team has a player of its own."""
        if results.table.players > 2:
            raise InputError('Tables of three or more need scoring.kind = "result".')
        return np.transpose(self.payoffs(game, results, results.players.argmin(axis=1)))

    def check(self, game: Game) -> None:
        """Raise InputError if these settings cannot score `game`."""


class ByResult(Scoring):
    """A fixed payoff for each result. In a game with scores, the payoff is the score."""

    kind: Literal["result"] = "result"
    win: Payoff = 1.0
    """The payoff for a win."""
    draw: Payoff = 0.0
    """The payoff for a draw."""
    loss: Payoff = -1.0
    """The payoff for a loss."""

    def payoffs(self, game: Game, results: Results, sides_of_a: Words) -> tuple[Floats, Floats]:
        if game.has_scores:
            payoffs = scaled_returns(game, results.returns_by_player)
            return payoffs[:, 0], payoffs[:, -1]
        return self._by_points(results.points), self._by_points(2 - results.points)

    def payoffs_by_player(self, game: Game, results: Results) -> Floats:
        if game.has_scores:
            return scaled_returns(game, results.returns_by_player)
        shares = results.win_shares_by_player
        return self._by_points(np.add(shares > 0, shares == 1, dtype=np.int64))

    def _by_points(self, points: Words) -> Floats:
        return np.array([-1, 2 * (self.draw - self.loss) / (self.win - self.loss) - 1, 1])[points]

    def check(self, game: Game) -> None:
        if not self.loss <= self.draw <= self.win or self.loss == self.win:
            raise InputError("scoring needs loss below win, and draw between them.")
        if game.has_scores and self != ByResult():
            raise InputError(f"{game} pays its scores, so scoring takes no win, draw or loss.")


class ByMargin(Scoring):
    """A win pays by its margin and speed (Makarov, 2024). The loser pays as much, and a draw 0."""

    needs_last_states = True

    kind: Literal["margin"] = "margin"
    win: float = Field(default=250, ge=1, le=1e6)
    """The payoff for a win, before pieces and plies count. A win always pays at least 1."""
    pieces: list[Amount] = Field(default=[3.0, 7.0])
    """What each of the winner's remaining pieces adds, by kind."""
    ply: Amount = 1.0
    """What each ply of the game takes off."""

    def payoffs(self, game: Game, results: Results, sides_of_a: Words) -> tuple[Floats, Floats]:
        sign, kinds = results.points - 1, len(self.pieces)
        counts = game.pieces.counts(results.last_states).reshape(-1, 2, kinds)
        kept = counts[np.arange(len(results)), sides_of_a ^ (sign < 0)] @ self.pieces
        prize = np.maximum(self.win + kept - self.ply * results.plies, 1)
        payoff = sign * prize / (self.win + max(self.pieces) * len(game.pieces.squares))
        return payoff, -payoff

    def check(self, game: Game) -> None:
        instead = 'Use scoring.kind = "result".'
        game.require_duel("Scoring by margin", instead)
        if game.has_scores:
            raise InputError(f"The scores of {game} are its margin. {instead}")
        if len(self.pieces) != len(game.pieces.kinds):
            raise InputError(
                f"scoring.pieces needs a number for each of: {', '.join(game.pieces.kinds)}."
            )


SCORINGS = operators("scoring", Scoring, ByResult, ByMargin)
