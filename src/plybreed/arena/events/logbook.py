"""A tournament's games, each written as it is finished, so that it can resume."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from plybreed.games.game import Game
from plybreed.records.transcript import Ending, PlayedGame
from plybreed.support.writing import naming

log = logging.getLogger(__name__)


class LoggedGame(NamedTuple):
    """One game. Its first three fields say where in the schedule it belongs."""

    a: int
    b: int
    number: int
    points: int
    """For A, from 0 to 2."""
    forfeit: int
    """1 by A, 2 by B, 3 by both, or 0."""
    fingerprint: int
    ending: str = Ending.NORMAL.value
    reason: str = ""
    start: str = ""
    moves: list[str] | None = None
    hung: bool = False

    @property
    def players(self) -> tuple[int, ...]:
        return self.number % 2, 1 - self.number % 2

    def with_record(self, played: PlayedGame) -> Self:
        start, *rest = played.position.past()
        return self._replace(
            ending=played.ending.value,
            reason=played.reason,
            start=str(start),
            moves=[each.last_move_name for each in rest],
        )

    def played(self, game: Game) -> PlayedGame:
        position = game.position(self.start)
        for move in self.moves or ():
            position = position.played_on().play(move)
        if self.ending == Ending.NORMAL:
            return PlayedGame.by_the_rules(position)
        winner = {2: self.number % 2, 0: 1 - self.number % 2}.get(self.points)
        return PlayedGame(position, winner, Ending(self.ending), self.reason)


class Logbook:
    """Games are recalled in the order in which they were added. Then more may be added."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._recalling = file, True

    def recall(self, a: int, b: int, number: int) -> LoggedGame | None:
        """The next game, if it is whole and is this one. Otherwise it and the rest are replayed."""
        if not self._recalling:
            return None
        offset, line = self._file.tell(), self._file.readline()
        entry = _read_entry(line)
        if entry and entry[:3] == (a, b, number):
            return entry
        if line.endswith(b"\n"):
            log.warning(
                "Note: %s is damaged, so its later games are played again.", self._file.name
            )
        self._recalling = False
        self._file.truncate(offset)
        return None

    def add(self, entry: LoggedGame) -> None:
        self._file.write(f"{json.dumps(entry._asdict())}\n".encode())
        self._file.flush()


@contextmanager
def open_logbook(path: Path) -> Iterator[Logbook]:
    with naming(path), path.open("a+b") as file:
        file.seek(0)
        try:
            yield Logbook(file)
        finally:
            os.fsync(file.fileno())


def _read_entry(line: bytes) -> LoggedGame | None:
    try:
        entry = LoggedGame(**json.loads(line))
        Ending(entry.ending)
    except (ValueError, TypeError, RecursionError):
        return None
    numbers = all(type(each) is int for each in entry[:6])
    whole = line.endswith(b"\n") and numbers and 0 <= entry.points <= 2 and 0 <= entry.forfeit <= 3
    return entry if whole else None
