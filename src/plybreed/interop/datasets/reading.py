"""A data set's games from game files, which a player may score."""

import logging
import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from plybreed.arena.events.event import Event
from plybreed.games.courses import in_groups
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.interop.datasets.repeats import Seen
from plybreed.interop.datasets.rows import NewGames, Rows, ScoredGame, rows_in_chunk
from plybreed.players.player import Player
from plybreed.players.strategy import Host, Turn
from plybreed.records.game_files import GameFile
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError

ERRORS_SHOWN = 5

log = logging.getLogger(__name__)


class GameFileReader:
    """A game with an error is left out whole."""

    def __init__(self, event: Event, paths: Sequence[Path], seen: Seen) -> None:
        for path in paths:
            if not path.exists():
                raise InputError(f"There is no file {path}.")
        self._game, self._seen = event.game, seen
        self._files = [GameFile(it, event.game, workers=event.workers) for it in paths]
        self.files_read = self.skipped = 0

    def games(
        self, most: int | None, player: Player | None, seed: int
    ) -> Generator[NewGames, None, None]:
        """It reads no game that could be one too many. Those that a player scores come singly."""
        with closing(_scored_by(player, self._read(), seed) if player else self._read()) as games:
            size = 1 if player else rows_in_chunk(self._game)
            while most is None or self._seen.games < most:
                wanted = islice(games, most and most - self._seen.games)
                if not (group := next(in_groups(wanted, lambda it: len(it.scores), size), None)):
                    return
                if new := self._seen.add(Rows(group)):
                    yield new

    def _read(self) -> Generator[ScoredGame, None, None]:
        for file in self._files:
            for record in file:
                if (course := record.course) and not record.error:
                    yield ScoredGame(course, record.returns, np.full(len(course.moves), np.nan))
                    continue
                self.skipped += 1
                if self.skipped <= ERRORS_SHOWN:
                    log.warning("Left out of %s: %s", file.path, record.error)
            self.files_read += 1


def _scored_by(
    player: Player, games: Iterator[ScoredGame], seed: int
) -> Generator[ScoredGame, None, None]:
    with closing(player.strategy.host(player.game, Cancellation())) as host:
        for game in games:
            host.begin()
            scores = [_score(host, it, seed) for it in game.course.position.past()[:-1]]
            yield game._replace(scores=np.array(scores, float))


def _score(host: Host, position: Position, seed: int) -> float:
    if position.mover == CHANCE or (position := position.played_on()).outcome:
        return math.nan
    score = host.choose(Turn(position.determinized(seed), seed, Request(host.clock))).score
    return math.nan if score is None else score
