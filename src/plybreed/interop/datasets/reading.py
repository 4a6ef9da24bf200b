"""A data set's games from game files, which a player may score."""

import logging
import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.interop.datasets.repeats import Seen
from plybreed.interop.datasets.rows import Row, ScoredGame, rows_of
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

    def __init__(self, game: Game, paths: Sequence[Path], seen: Seen) -> None:
        for path in paths:
            if not path.exists():
                raise InputError(f"There is no file {path}.")
        self._files, self._seen = [GameFile(it, game) for it in paths], seen
        self.files_read = self.skipped = 0

    def games(
        self, most: int | None, player: Player | None, seed: int
    ) -> Generator[list[Row], None, None]:
        with closing(_scored_by(player, self._read(), seed) if player else self._read()) as games:
            new = (rows for it in games if (rows := rows_of(it)) and self._seen.add(it, rows))
            yield from islice(new, most)

    def _read(self) -> Generator[ScoredGame, None, None]:
        for file in self._files:
            for record in file:
                if not record.error:
                    positions = record.positions()
                    yield ScoredGame(positions, 0, [math.nan] * len(positions), record.returns)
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
            yield game._replace(scores=[_score(host, it, seed) for it in game.positions[:-1]])


def _score(host: Host, position: Position, seed: int) -> float:
    if position.mover == CHANCE or (position := position.played_on()).outcome:
        return math.nan
    score = host.choose(Turn(position.determinized(seed), seed, Request(host.clock))).score
    return math.nan if score is None else score
