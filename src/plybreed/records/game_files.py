"""Reading and writing game files of any type. A file's extension gives its type."""

import glob
import logging
import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import accumulate, chain, count, takewhile
from pathlib import Path
from typing import NamedTuple

from plybreed.games.courses import Course
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import available_cores
from plybreed.records import pdn, pgn, psq, scanner
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.following import follow_ahead
from plybreed.records.replay import Record, first_score, stated_result
from plybreed.records.transcript import Headed, Heading, PlayedGame, Transcript
from plybreed.support.errors import InputError
from plybreed.support.files import read_blocks
from plybreed.support.threads import Helper
from plybreed.support.writing import check_new_file, naming, remove, sole_writer

NOTES_SHOWN = 5
FEWEST_AHEAD, MOST_AHEAD, MOST_PLIES_AHEAD = 16, 512, 50_000  # in one batch of games that are read

log = logging.getLogger(__name__)


class FileType(NamedTuple):
    scan: Callable[[Iterable[str], Helper], Iterator[Transcript | int]]
    """From blocks of whole lines: each game, or the line on which some other text starts."""
    read: Callable[[int, Transcript, Game | None], Record]
    """(number, transcript, the game to assume). Raises InputError for a game that we lack."""
    write: Callable[[Sequence[Headed]], list[str]]
    holds_many: bool = True


FILE_TYPES = {
    ".pgn": FileType(partial(scanner.scan, results=pgn.RESULTS), pgn.read, pgn.write),
    ".pdn": FileType(partial(scanner.scan, results=pdn.RESULTS), pdn.read, pdn.write),
    ".psq": FileType(psq.scan, psq.read, psq.write, holds_many=False),
}

Save = Callable[[Sequence[Headed]], None]
"""Adds one game or more to a file."""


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


class _Entry(NamedTuple):
    number: int
    whole: Transcript
    wanted: Transcript
    """As much of it as is to be played."""


class GameFile:
    """`game`, if given, is the one that every game in the file must be."""

    def __init__(
        self,
        path: Path,
        game: Game | None = None,
        encoding: str = "utf-8-sig",
        workers: int | None = None,
    ) -> None:
        suffix = path.suffix.lower()
        if suffix not in FILE_TYPES and not game:
            with expecting(path, Kind.GAMES):
                raise InputError(
                    f"{path} is not named {', '.join(FILE_TYPES)}. Rename it, or give its --game."
                )
        self.path, self.game, self.encoding = path, game, encoding
        self._workers = available_cores() if workers is None else workers
        self._notes = FileNotes(path)
        self._type = FILE_TYPES[game.file_type if game and suffix not in FILE_TYPES else suffix]

    def __iter__(self) -> Iterator[Record]:
        return self._records(None)

    def openings(self, plies: int) -> Iterator[Record]:
        """Games with a known result are played no further than `plies`, which is much quicker.

        Rolls do not count, so a game with dice is played to its end, as is any but a plain duel.
        """
        in_full = self.game and (self.game.has_chance or not self.game.is_plain_duel)
        return self._records(None if in_full else 2 * plies)

    def transcripts(self) -> Iterator[Transcript]:
        with Helper(self._workers) as helper:
            for item in self._scan(helper):
                if isinstance(item, Transcript):
                    yield item
                else:
                    self._note_prose(item)

    def read(self, number: int, transcript: Transcript) -> Record:
        try:
            if transcript.fault and not (transcript.tags or transcript.moves):
                raise InputError(transcript.fault)
            record = self._type.read(number, transcript, self.game)
            if self.game and (game := record.game) and game is not self.game and game != self.game:
                raise InputError(f"It is a game of {game}, not {self.game}.")
        except InputError as error:
            record = Record(number, transcript, None, str(error))
        if record.notes or record.transcript.notes:
            self._notes.add(f"game {number:,}", [*record.transcript.notes, *record.notes])
        if record.error:
            where = f"Game {number:,} (line {transcript.line:,})"
            return record._replace(error=f"{where}: {record.error}")
        return record

    def _records(self, most_moves: int | None) -> Iterator[Record]:
        """While one batch is given, the next is played ahead, as games like the last one."""
        likely = self.game
        with Helper(self._workers) as helper:
            waiting, finish = list[_Entry | int](), follow_ahead(None, [], helper)
            for batch in chain(_in_batches(self._scan(helper), most_moves), [[]]):
                finish()
                wanted = [it.wanted for it in batch if isinstance(it, _Entry)]
                finish = follow_ahead(likely, wanted, helper)
                for entry in waiting:
                    if isinstance(entry, int):
                        self._note_prose(entry)
                        continue
                    number, whole, transcript = entry
                    record = self.read(number, transcript)
                    if record.error and transcript is not whole:
                        record = self.read(number, whole)
                    likely = record.game or likely
                    yield record
                waiting = batch

    def _scan(self, helper: Helper) -> Iterator[Transcript | int]:
        """A fault in the file itself, once games have been given, is the last game's error."""
        last = None
        with expecting(self.path, Kind.GAMES):
            try:
                for item in self._type.scan(read_blocks(self.path, self.encoding), helper):
                    last = item if isinstance(item, Transcript) else last
                    if last is None and isinstance(item, int):  # before the file can be refused
                        self._note_prose(item)
                    else:
                        yield item
            except InputError as error:
                if last is None:
                    raise
                yield Transcript(last.line, fault=f"The rest of the file is unread. {error}")
            if last is None:
                raise InputError(f"{self.path} holds no game.")

    def _note_prose(self, line: int) -> None:
        self._notes.add(f"line {line:,}", ["The text from here is not a game."])


def _in_batches(
    items: Iterable[Transcript | int], most_moves: int | None
) -> Iterator[list[_Entry | int]]:
    """They start small, since what the first games are of may be unknown."""
    batch, size, plies, number = list[_Entry | int](), FEWEST_AHEAD, 0, 0
    for item in items:
        if isinstance(item, Transcript):
            wanted, number = item, number + 1
            if most_moves and not item.fault and first_score(stated_result(item)) is not None:
                wanted = item.shortened(most_moves)
            plies += len(item.moves)
            batch.append(_Entry(number, item, wanted))
        else:
            batch.append(item)
        if len(batch) >= size or plies >= MOST_PLIES_AHEAD:
            yield batch
            batch, size, plies = [], min(2 * size, MOST_AHEAD), 0
    yield batch


class GameSaver:
    """A `Save`. Nothing is replaced before the first game, and a failed write tears none.

    Where the type holds one game and there may be more, each gets a numbered file beside `path`.
    """

    def __init__(self, path: Path, game: Game, force: bool, single: bool = False) -> None:
        suffix, suitable = path.suffix.lower(), dict.fromkeys([game.file_type, ".pgn"])
        if suffix not in suitable:
            raise InputError(
                f"Games of {game} are saved as {' or '.join(suitable)}, not as {path.name}."
            )
        self.path, self.saved, self._force, self._type = path, 0, force, FILE_TYPES[suffix]
        self._is_numbered = not (self._type.holds_many or single)
        check_new_file(numbered_path(path, 1) if self._is_numbered else path, force)
        self._earlier = _numbered_files(path) if self._is_numbered else []
        for each in self._earlier:
            check_new_file(each, force)

    def __call__(self, games: Sequence[Headed]) -> None:
        texts = [it.encode() for it in self._type.write(games)]
        if not self._is_numbered:
            self._add(self.path, texts, afresh=not self.saved)
            return
        for text in texts:
            check_new_file(target := numbered_path(self.path, self.saved + 1), self._force)
            self._add(target, [text], afresh=True)
            for stale in set(self._earlier) - {target} if self.saved == 1 else ():
                remove(stale)

    def _add(self, path: Path, texts: list[bytes], afresh: bool) -> None:
        size = 0 if afresh else path.stat().st_size
        file = path.open("wb" if afresh else "ab")
        try:
            with naming(path), file:
                file.write(b"".join(texts))
        except OSError:
            with suppress(OSError):
                ends = list(accumulate(map(len, texts), initial=size))
                whole = bisect_right(ends, path.stat().st_size) - 1
                os.truncate(path, ends[whole])
                self.saved += whole
                if self._is_numbered and not whole:
                    remove(path)
            raise
        self.saved += len(texts)


@contextmanager
def saving_games(
    path: Path | None, game: Game, force: bool, single: bool = False
) -> Iterator[Save | None]:
    """A `GameSaver`, if there is a path, but a failed write does not stop the games.

    No later game is written, and the OSError is raised when the block ends.
    """
    if path is None:
        yield None
        return
    saver, failures = GameSaver(path, game, force, single), list[OSError]()

    def save(games: Sequence[Headed]) -> None:
        try:
            if not failures:
                saver(games)
        except OSError as error:
            log.warning("Note: %s cannot be written, so no more games are saved.", error.filename)
            error.add_note(f"Games saved before that: {saver.saved:,}.")
            failures.append(error)

    with sole_writer(path, force=True):  # the saver has refused any file that it would replace
        yield save
    if failures:
        raise failures[0]


def _numbered_files(path: Path) -> list[Path]:
    """An earlier event's. From 1000 on they must be unbroken, since NAME-2024 may be a year's."""
    padded = path.parent.glob(f"{glob.escape(path.stem)}-0[0-9][0-9][0-9]{path.suffix}")
    later = takewhile(Path.exists, (numbered_path(path, number) for number in count(1000)))
    return [*sorted(padded), *(later if numbered_path(path, 999).exists() else ())]


def check_can_start(path: Path, position: Position) -> None:
    """Refuse now a start that the file could not hold once the game has been played."""
    played = PlayedGame.by_the_rules(Course.leading_to(position))
    FILE_TYPES[path.suffix.lower()].write([(played, Heading("", "", [""] * played.game.players))])


def numbered_path(path: Path, number: int) -> Path:
    return path.with_stem(f"{path.stem}-{number:04}")
