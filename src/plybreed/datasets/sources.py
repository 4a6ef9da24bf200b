"""Where a data set's games come from: a player against itself, or game files."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from plybreed.arena.batches import Encounter
from plybreed.arena.events import Event
from plybreed.arena.hosting import Conditions, GameReport
from plybreed.arena.results import GameResult
from plybreed.brains.brain import NO_SCORE, UNIT
from plybreed.cancellation import Cancellation
from plybreed.datasets.rows import ScoredGame
from plybreed.errors import InputError
from plybreed.games.game import Game, Position
from plybreed.games.rules import CHANCE
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.players.strategy import Host, Turn
from plybreed.records.game_files import GameFile
from plybreed.records.transcript import FIRST_SCORES
from plybreed.search.requests import Request

PLIES_AT_ONCE = 2_000_000  # room for the games that are under way
ERRORS_SHOWN = 5

log = logging.getLogger(__name__)


def self_play(event: Event, player: Player, games: int) -> Iterator[ScoredGame]:
    """Each game has a random opening of its own, whose moves are left out."""
    game, strategy, seed = event.game, player.strategy, derive_seed(event.seed, "dataset")
    stride = min(max(PLIES_AT_ONCE // game.max_plies, 2), 1000)
    conditions = Conditions(recorded=True, last_states=True, plies_kept=game.max_plies)
    with event.arena(conditions, [player]) as arena:
        arena.warm_up(strategy)
        for first in range(0, games, stride):
            numbers = range(first, min(first + stride, games))
            encounters = [
                Encounter(strategy, strategy, 1, seed, game.opening_plies, 2 * it) for it in numbers
            ]
            for results, reports in arena.stream(encounters):
                for row in np.flatnonzero(results.forfeits).tolist():
                    raise InputError(f"{player.name} forfeited a game. {reports[row].reason}")
                for result, report in zip(results, reports.values(), strict=True):
                    yield _after_opening(game, result, report)


def _after_opening(game: Game, result: GameResult, report: GameReport) -> ScoredGame:
    played = report.played(game)
    positions = played.position.past()
    turns = [ply for ply, position in enumerate(positions) if position.mover != CHANCE]
    first = next(iter(turns[game.opening_plies :]), len(positions))
    scores = np.where(result.scores == NO_SCORE, np.nan, result.scores / UNIT)
    return ScoredGame(
        positions[first:], first, scores[first:].tolist(), FIRST_SCORES[played.result]
    )


class Reader:
    """The games of some files. One with an error is left out whole."""

    def __init__(self, game: Game, paths: Sequence[Path]) -> None:
        self.files, self.files_read, self.skipped = [GameFile(it, game) for it in paths], 0, 0

    def __iter__(self) -> Iterator[ScoredGame]:
        for file in self.files:
            for record in file:
                if not record.error:
                    positions = record.positions()
                    yield ScoredGame(positions, 0, [math.nan] * len(positions), record.first_score)
                    continue
                self.skipped += 1
                if self.skipped <= ERRORS_SHOWN:
                    log.warning("Left out of %s: %s", file.path, record.error)
            self.files_read += 1


def scored_by(player: Player, games: Iterator[ScoredGame], seed: int) -> Iterator[ScoredGame]:
    with closing(player.strategy.host(player.game, Cancellation())) as host:
        for game in games:
            host.begin()
            yield game._replace(scores=[_score(host, it, seed) for it in game.positions[:-1]])


def _score(host: Host, position: Position, seed: int) -> float:
    if position.mover == CHANCE or (position := position.played_on()).outcome:
        return math.nan
    score = host.choose(Turn(position.determinized(seed), seed, Request(host.clock))).score
    return math.nan if score is None else score
