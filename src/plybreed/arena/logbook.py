"""A tournament's folder: its settings, and each game as it is finished, so that it can resume."""

import json
import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from plybreed.errors import InputError
from plybreed.files import (
    check_format,
    holds_other_files,
    locked_folder,
    naming,
    read_text,
    write_safely,
)
from plybreed.games.game import Game
from plybreed.records.transcript import Ending, PlayedGame

FORMAT = 2
SETTINGS_FILE, GAMES_FILE = "tournament.json", "games.jsonl"
PYTHON_CLOCK = re.compile(r"(\.py\b.*),\[clock=.*\]", re.IGNORECASE)

log = logging.getLogger(__name__)


class Entry(NamedTuple):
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

    def recall(self, a: int, b: int, number: int) -> Entry | None:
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

    def add(self, entry: Entry) -> None:
        self._file.write(f"{json.dumps(entry._asdict())}\n".encode())
        self._file.flush()


@contextmanager
def open_logbook(folder: Path, settings: Mapping[str, Any]) -> Iterator[Logbook]:
    """Start a tournament in `folder`, or go on with the one there if its settings are these."""
    path = folder / SETTINGS_FILE
    if folder.is_file() or holds_other_files(folder, SETTINGS_FILE):
        raise InputError(f"{folder} holds other files and no tournament. Choose another --out.")
    with locked_folder(folder, "playing"):
        if path.exists():
            _check_settings(path, json.loads(json.dumps(settings)))
        else:
            write_safely(path, json.dumps({"format": FORMAT, **settings}, indent=2) + "\n")
        with naming(folder / GAMES_FILE), (folder / GAMES_FILE).open("a+b") as file:
            file.seek(0)
            try:
                yield Logbook(file)
            finally:
                os.fsync(file.fileno())


def stored_settings(folder: Path | None) -> dict[str, Any]:
    """Those of the tournament in the folder, if there is one."""
    if folder and (folder / SETTINGS_FILE).is_file():
        return read_stored(folder / SETTINGS_FILE, FORMAT)
    return {}


def read_stored(path: Path, newest_format: int) -> dict[str, Any]:
    try:
        stored = dict(json.loads(read_text(path)))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. Choose another --out.") from None
    check_format(stored.get("format"), newest_format, path)
    return stored


def _check_settings(path: Path, asked: dict[str, Any]) -> None:
    stored, files = read_stored(path, FORMAT), asked.pop("files")
    if stored["format"] == 1:  # which gave a Python file no clock, and kept no digests
        asked["players"] = [PYTHON_CLOCK.sub(r"\1", text) for text in asked["players"]]
    digests = stored["files"] if isinstance(stored.get("files"), dict) else {}
    if edited := [name for name, digest in files.items() if digests.get(name, digest) != digest]:
        raise InputError(
            f"{', '.join(edited)} changed after the tournament in {path.parent} began, so its "
            "games would mix two versions. Undo the edit, or start afresh with another --out."
        )
    check_unchanged(f"The tournament in {path.parent}", stored, asked)


def check_unchanged(subject: str, stored: Mapping[str, Any], asked: Mapping[str, Any]) -> None:
    for key, value in asked.items():
        if stored.get(key) != value:
            raise InputError(
                f"{subject} has {key} = {json.dumps(stored.get(key))}, and "
                f"cannot go on with {json.dumps(value)}. Repeat its command, or change --out."
            )


def _read_entry(line: bytes) -> Entry | None:
    try:
        entry = Entry(**json.loads(line))
        Ending(entry.ending)
    except (ValueError, TypeError, RecursionError):
        return None
    numbers = all(type(each) is int for each in entry[:6])
    whole = line.endswith(b"\n") and numbers and 0 <= entry.points <= 2 and 0 <= entry.forfeit <= 3
    return entry if whole else None
