"""Reading and writing game files of any type. A file's extension gives its type."""

import glob
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.records import pdn, pgn, psq, scanner
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.replay import Record
from plybreed.records.transcript import Heading, PlayedGame, Transcript
from plybreed.support.errors import InputError
from plybreed.support.files import read_lines
from plybreed.support.writing import check_new_file, naming, remove, sole_writer, write_safely

NOTES_SHOWN = 5

log = logging.getLogger(__name__)


class FileType(NamedTuple):
    scan: Callable[[Iterable[str]], Iterator[Transcript | int]]
    """Each game, or the line on which some other text starts."""
    read: Callable[[int, Transcript, Game | None], Record]
    """(number, transcript, the game to assume). Raises InputError for a game that we lack."""
    write: Callable[[PlayedGame, Heading], str]
    holds_many: bool = True


FILE_TYPES = {
    ".pgn": FileType(partial(scanner.scan, results=pgn.RESULTS), pgn.read, pgn.write),
    ".pdn": FileType(partial(scanner.scan, results=pdn.RESULTS), pdn.read, pdn.write),
    ".psq": FileType(psq.scan, psq.read, psq.write, holds_many=False),
}

Save = Callable[[PlayedGame, Heading], None]


class FileNotes:
    """Logs the first few notes on a file, each with its place."""

    def __init__(self, path: Path) -> None:
        self.path, self._count = path, 0

    def add(self, place: str, notes: Iterable[str]) -> None:
        for note in notes:
            self._count += 1
            if self._count <= NOTES_SHOWN:
                log.warning("Note: %s of %s: %s", place, self.path, note)
            elif self._count == NOTES_SHOWN + 1:
                log.warning("Note: %s has more such notes, which are not shown.", self.path)


class GameFile:
    """`game`, if given, is the one that every game in the file must be."""

    def __init__(self, path: Path, game: Game | None = None, encoding: str = "utf-8-sig") -> None:
        suffix = path.suffix.lower()
        if suffix not in FILE_TYPES and not game:
            with expecting(path, Kind.GAMES):
                raise InputError(
                    f"{path} is not named {', '.join(FILE_TYPES)}. Rename it, or give its --game."
                )
        self.path, self.game, self.encoding = path, game, encoding
        self._notes = FileNotes(path)
        self._type = FILE_TYPES[game.file_type if game and suffix not in FILE_TYPES else suffix]

    def __iter__(self) -> Iterator[Record]:
        return (self.read(*each) for each in enumerate(self.transcripts(), 1))

    def openings(self, plies: int) -> Iterator[Record]:
        """Games with a known result are played no further than `plies`, which is much quicker.

        Rolls do not count, so a game with dice is played to its end, as is any but a plain duel.
        """
        if self.game and (self.game.has_chance or not self.game.is_plain_duel):
            yield from self
            return
        for number, transcript in enumerate(self.transcripts(), 1):
            if Record(number, transcript, None).first_score is not None and not transcript.fault:
                record = self.read(number, replace(transcript, moves=transcript.moves[: 2 * plies]))
                if not record.error:
                    yield record
                    continue
            yield self.read(number, transcript)

    def transcripts(self) -> Iterator[Transcript]:
        found = False
        with expecting(self.path, Kind.GAMES):
            for item in self._scan():
                if isinstance(item, Transcript):
                    found = True
                    yield item
                else:
                    self._notes.add(f"line {item:,}", ["The text from here is not a game."])
            if not found:
                raise InputError(f"{self.path} holds no game.")

    def _scan(self) -> Iterator[Transcript | int]:
        """A fault in the file itself, once games have been given, is the last game's error."""
        last = None
        try:
            for item in self._type.scan(read_lines(self.path, self.encoding)):
                last = item if isinstance(item, Transcript) else last
                yield item
        except InputError as error:
            if last is None:
                raise
            yield Transcript(last.line, fault=f"The rest of the file is unread. {error}")

    def read(self, number: int, transcript: Transcript) -> Record:
        try:
            if transcript.fault and not (transcript.tags or transcript.moves):
                raise InputError(transcript.fault)
            record = self._type.read(number, transcript, self.game)
            if self.game and record.position and record.position.game != self.game:
                raise InputError(f"It is a game of {record.position.game}, not {self.game}.")
        except InputError as error:
            record = Record(number, transcript, None, str(error))
        self._notes.add(f"game {number:,}", [*record.transcript.notes, *record.notes])
        if record.error:
            where = f"Game {number:,} (line {transcript.line:,})"
            return record._replace(error=f"{where}: {record.error}")
        return record


def game_saver(path: Path, game: Game, force: bool, single: bool = False) -> Save:
    """A function that adds a game to the file. Nothing is replaced before the first.

    Where the type holds one game and there may be more, each gets a numbered file beside `path`.
    """
    suffix, suitable = path.suffix.lower(), dict.fromkeys([game.file_type, ".pgn"])
    if suffix not in suitable:
        raise InputError(
            f"Games of {game} are saved as {' or '.join(suitable)}, not as {path.name}."
        )
    file_type, numbers = FILE_TYPES[suffix], count(1)
    numbered = not (file_type.holds_many or single)
    check_new_file(numbered_path(path, 1) if numbered else path, force)
    earlier = _numbered_files(path) if numbered else []
    for each in earlier:
        check_new_file(each, force)

    def save(played: PlayedGame, heading: Heading) -> None:
        text, number = file_type.write(played, heading), next(numbers)
        if not numbered:
            _add_whole(path, text, afresh=number == 1)
            return
        check_new_file(target := numbered_path(path, number), force)
        write_safely(target, text)
        for stale in set(earlier) - {target} if number == 1 else ():
            remove(stale)

    return save


@contextmanager
def saving_games(
    path: Path | None, game: Game, force: bool, single: bool = False
) -> Iterator[Save | None]:
    """As `game_saver`, if there is a path, but a failed write does not stop the games.

    No later game is written, and the OSError is raised when the block ends.
    """
    if path is None:
        yield None
        return
    write, failures, saved = game_saver(path, game, force, single), list[OSError](), 0

    def save(played: PlayedGame, heading: Heading) -> None:
        nonlocal saved
        try:
            if not failures:
                write(played, heading)
                saved += 1
        except OSError as error:
            log.warning("Note: %s cannot be written, so no more games are saved.", error.filename)
            error.add_note(f"Games saved before that: {saved:,}.")
            failures.append(error)

    with sole_writer(path, force=True):  # `game_saver` has refused any file that it would replace
        yield save
    if failures:
        raise failures[0]


def _add_whole(path: Path, text: str, afresh: bool) -> None:
    """A write that fails leaves no part of its game."""
    size = 0 if afresh else path.stat().st_size
    file = path.open("wb" if afresh else "ab")
    try:
        with naming(path), file:
            file.write(text.encode())
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise


def _numbered_files(path: Path) -> list[Path]:
    """An earlier event's. From 1000 on they must be unbroken, since NAME-2024 may be a year's."""
    padded = path.parent.glob(f"{glob.escape(path.stem)}-0[0-9][0-9][0-9]{path.suffix}")
    later = takewhile(Path.exists, (numbered_path(path, number) for number in count(1000)))
    return [*sorted(padded), *(later if numbered_path(path, 999).exists() else ())]


def check_can_start(path: Path, position: Position) -> None:
    """Refuse now a start that the file could not hold once the game has been played."""
    FILE_TYPES[path.suffix.lower()].write(
        PlayedGame.by_the_rules(position), Heading("", "", [""] * position.game.players)
    )


def numbered_path(path: Path, number: int) -> Path:
    return path.with_stem(f"{path.stem}-{number:04}")
