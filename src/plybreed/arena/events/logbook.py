"""A tournament's games, each written as it is finished, so that it can resume."""

import json
import logging
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np

from plybreed.arena.events.tables import Entrants
from plybreed.games.courses import Course
from plybreed.games.game import Game
from plybreed.games.returns import leader
from plybreed.games.rules import DRAW
from plybreed.records.transcript import Ending, PlayedGame
from plybreed.support.writing import naming

log = logging.getLogger(__name__)


class LoggedGame(NamedTuple):
    """One game. Its first two fields say where in the schedule it belongs."""

    entrants: Entrants
    number: int
    points: int
    """For the first of them, from 0 to 2."""
    forfeit: int
    """1 by the first, 2 by the second, 4 by the third and so on, added up."""
    fingerprint: int
    players: Sequence[int]
    """By side: its index among the entrants."""
    returns: Sequence[float]
    ending: str = Ending.NORMAL.value
    reason: str = ""
    start: str = ""
    moves: list[str] | None = None
    hung: bool = False

    def with_record(self, played: PlayedGame) -> Self:
        return self._replace(
            ending=played.ending.value,
            reason=played.reason,
            start=played.game.write_state(played.course.start),
            moves=played.course.move_names(),
        )

    def played(self, game: Game) -> PlayedGame:
        position = game.position(self.start)
        for move in self.moves or ():
            position = position.played_on().play(move)
        course = Course.leading_to(position)
        if self.ending == Ending.NORMAL:
            return PlayedGame.by_the_rules(course)
        teams, returns = np.array(game.teams), np.array(self.returns)
        standing = np.where(self.forfeit >> np.array(self.players) & 1, returns.min() - 1, returns)
        winner = leader(teams, returns if game.is_plain_duel else standing)
        awarded = (
            None if game.is_plain_duel or self.ending == Ending.UNFINISHED else tuple(self.returns)
        )
        ending = Ending(self.ending)
        return PlayedGame(course, None if winner == DRAW else winner, ending, self.reason, awarded)


class Logbook:
    """Games are recalled in the order in which they were added. Then more may be added."""

    def __init__(self, file: BinaryIO, game: Game) -> None:
        self._file, self._game, self._recalling = file, game, True

    def recall(self, entrants: Entrants, number: int) -> LoggedGame | None:
        """The next game, if it is whole and is this one. Otherwise it and the rest are replayed."""
        if not self._recalling:
            return None
        offset, line = self._file.tell(), self._file.readline()
        entry = _read_entry(line, self._game)
        if entry and entry[:2] == (entrants, number):
            return entry
        if line.endswith(b"\n"):
            log.warning(
                "Note: %s is damaged, so its later games are played again.", self._file.name
            )
        self._recalling = False
        self._file.truncate(offset)
        return None

    def add(self, entry: LoggedGame) -> None:
        fields = _shortened(entry) if self._game.is_plain_duel else entry._asdict()
        self._file.write(f"{json.dumps(fields)}\n".encode())
        self._file.flush()


@contextmanager
def open_logbook(path: Path, game: Game) -> Iterator[Logbook]:
    with naming(path), path.open("a+b") as file:
        file.seek(0)
        try:
            yield Logbook(file, game)
        finally:
            os.fsync(file.fileno())


def _shortened(entry: LoggedGame) -> dict[str, Any]:
    """A plain duel's line leaves out what follows from its number and its points."""
    (a, b), fields = entry.entrants, entry._asdict()
    del fields["entrants"], fields["players"], fields["returns"]
    return {"a": a, "b": b, **fields}


def _lengthened(a: int, b: int, **fields: Any) -> dict[str, Any]:
    players, lead = [fields["number"] % 2, 1 - fields["number"] % 2], fields["points"] - 1
    returns = [float(-lead if player else lead) for player in players]
    return {"entrants": [a, b], "players": players, "returns": returns, **fields}


def _read_entry(line: bytes, game: Game) -> LoggedGame | None:
    try:
        fields = json.loads(line)
        entry = LoggedGame(**(_lengthened(**fields) if "a" in fields else fields))
        entry = entry._replace(entrants=tuple(entry.entrants))
        Ending(entry.ending)
        is_sound = (
            all(type(it) is int for it in (*entry.entrants, *entry[1:5], *entry.players))
            and len(entry.players) == len(entry.returns) == game.players
            and set(entry.players) == set(range(len(entry.entrants)))
            and all(map(math.isfinite, entry.returns))
            and 0 <= entry.points <= 2
            and 0 <= entry.forfeit < 1 << len(entry.entrants)
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None
    return entry if is_sound and line.endswith(b"\n") else None
