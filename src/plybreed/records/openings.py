"""Files of openings: games, or a line for each, with its moves, its position or Gomocup's pairs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

from plybreed.games.board import square_name
from plybreed.games.courses import position_after
from plybreed.games.game import Game
from plybreed.games.move_lists import QUOTED, play_listed
from plybreed.games.notes import gathering_notes
from plybreed.games.position import Position
from plybreed.native import Words
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.game_files import FILE_TYPES, FileNotes, GameFile
from plybreed.records.replay import Record
from plybreed.support.errors import InputError, quote
from plybreed.support.files import read_lines

OFFSETS = re.compile(r"-?[0-9]{1,2}(?:(?:\s*,\s*|\s+)-?[0-9]{1,2})+,?")
COMMENT = re.compile(rf"{QUOTED.pattern}|(?P<comment>^\s*#|\s#|;)")

Item = TypeVar("Item")


class PackedLine(NamedTuple):
    """An opening, in little memory."""

    start: Words
    moves: tuple[int, ...]
    source: str = ""
    """The text that its start was read from."""

    @classmethod
    def leading_to(cls, position: Position) -> "PackedLine":
        start, *rest = position.past()
        moves = tuple(each.last_move for each in rest if each.last_move is not None)
        if len(moves) < len(rest):
            raise InputError("An opening cannot skip a turn, or jump to another position.")
        if outcome := position.outcome:
            raise InputError(f"The game is over after this opening ({outcome.reason}).")
        return cls(start.state(), moves, start.source)

    def end(self, game: Game) -> Position:
        return position_after(Position(game, self.start.copy(), source=self.source), self.moves)


def read_openings(path: Path, game: Game, wanted: int, seed: int) -> list[PackedLine]:
    """Up to `wanted` of the file's openings, in a random order. Only those are played through."""
    if path.suffix.lower() in FILE_TYPES:
        file = GameFile(path, game)
        games = _sample(enumerate(file.transcripts(), 1), wanted, seed)
        return [_from_game(path, file.read(*each)) for each in games]
    with expecting(path, Kind.POSITIONS):
        numbered = enumerate(read_lines(path), 1)
        lines = _sample((each for each in numbered if _without_comment(each[1])), wanted, seed)
        if not lines:
            raise InputError(f"{path} holds no opening.")
        notes = FileNotes(path)
        return [_from_line(notes, game, *each) for each in lines]


def _without_comment(line: str) -> str:
    starts = (it.start() for it in COMMENT.finditer(line) if it["comment"])
    return line[: next(starts, None)].strip()


def _sample(items: Iterable[Item], size: int, seed: int) -> list[Item]:
    """A reservoir, so that memory does not grow with the file."""
    random, chosen = Random(seed), list[Item]()
    for index, item in enumerate(items):
        if index < size:
            chosen.append(item)
        elif (place := random.randrange(index + 1)) < size:
            chosen[place] = item
    random.shuffle(chosen)
    return chosen


def _from_game(path: Path, record: Record) -> PackedLine:
    if record.error or record.position is None:
        raise InputError(f"{path}: {record.error}")
    try:
        return PackedLine.leading_to(record.position)
    except InputError as error:
        raise InputError(f"{path}: Game {record.number:,}: {error}") from None


def _from_line(notes: FileNotes, game: Game, number: int, line: str) -> PackedLine:
    try:
        with gathering_notes() as found:
            opening = PackedLine.leading_to(_read_line(game, line))
    except InputError as error:
        raise InputError(f"{notes.path}, line {number:,}: {error}") from None
    notes.add(f"line {number:,}", found)
    return opening


def _read_line(game: Game, line: str) -> Position:
    text = _without_comment(line)
    position = game.position()
    if game.protocol == "gomocup" and OFFSETS.fullmatch(text):
        text = " ".join(_moves_from_centre(position.board().width, text))
    if game.protocol == "json":  # a move may have a slash, and a position may have none
        with suppress(InputError):
            return _after(position, text) if "/" in text else game.position(text)
    if "/" in text or re.match(r"\W*(FEN\W+)?[WB?]:", text, re.IGNORECASE):
        is_epd = game.protocol == "uci" and text[0].isalnum()  # where ; ends an operation
        return game.position(line if is_epd else text)
    return _after(position, text)


def _after(start: Position, moves: str) -> Position:
    return [start, *play_listed(start, moves, numbered=True)][-1]


def _moves_from_centre(size: int, text: str) -> list[str]:
    numbers = [size // 2 + int(offset) for offset in re.findall("-?[0-9]+", text)]
    if len(numbers) % 2 or not all(0 <= number < size for number in numbers):
        raise InputError(f"{quote(text)} is not pairs of offsets that fit a board of {size}.")
    return [square_name(square) for square in zip(numbers[::2], numbers[1::2], strict=True)]
