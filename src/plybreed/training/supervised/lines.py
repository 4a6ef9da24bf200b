"""Text files with a scored position on each line. docs/data.md gives the forms."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from plybreed.brains.brain import NO_SCORE
from plybreed.errors import InputError, quote
from plybreed.files import read_lines
from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.rules import MOVER
from plybreed.records.epd import split_line
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.game_files import FileNotes
from plybreed.records.scanner import PLAIN
from plybreed.records.transcript import FIRST_SCORES
from plybreed.training.supervised.examples import CHUNK, Examples

HUNDREDTHS = 100
BRACKETED = re.compile(r"(.*?)\s*\[([^][]*)\]\s*(\S*)")
COMMENTS = [f"c{number}" for number in range(10)]
FORMS = "A line is POSITION | SCORE | RESULT, POSITION [RESULT], or EPD with ce or a result in c9."

Fields = tuple[str, float, float, bool]
"""The position, its score and result, and whether the score is the mover's."""


def read_scored_lines(path: Path, game: Game) -> Iterator[Examples]:
    lines = (it for it in enumerate(read_lines(path), 1) if not _is_blank(*it))
    notes = FileNotes(path)
    with expecting(path, Kind.POSITIONS):
        while chunk := list(islice(lines, CHUNK)):
            yield _read_chunk(game, chunk, notes)


def _is_blank(number: int, line: str) -> bool:
    is_header = number == 1 and line.partition("|")[0].strip().lower() in ("fen", "position")
    return is_header or line.lstrip()[:1] in "#%;"


def _read_chunk(game: Game, chunk: list[tuple[int, str]], notes: FileNotes) -> Examples:
    rows, number = [], 0
    try:
        for number, line in chunk:  # noqa: B007 - an error names it
            rows.append(_read_fields(game, line))
        texts, scores, results, for_mover = zip(*rows, strict=True)
        states, unread = game.read_plain_states(texts)
        for index in unread:
            number = chunk[index][0]
            with gathering_notes() as found:
                states[index] = game.position(texts[index]).state()
            notes.add(f"line {number:,}", found)
    except InputError as error:
        raise InputError(f"{notes.path}, line {number:,}: {error}") from None
    second = states[:, MOVER] == 1
    signs = np.where(second & ~np.array(for_mover), -1, 1)
    moves = np.full(len(states), NO_SCORE)
    return Examples(states, signs * scores / HUNDREDTHS, abs(second - np.array(results)), moves)


def _read_fields(game: Game, line: str) -> Fields:
    if "|" in line and '"' not in line:
        text, *labels = line.split("|")
        if len(labels) < 2:
            raise InputError(f"It needs a score and a result, though one may be empty. {FORMS}")
        if len(labels) > 2 and "".join(labels[2:]).strip():
            raise InputError(f"It has more than three fields. {FORMS}")
        fields = text.strip(), _score(labels[0]), _result(labels[1]), False
    elif found := BRACKETED.fullmatch(line.strip()):
        fields = found[1], _score(found[3]), _result(found[2]), False
    else:
        fields = _read_epd(game, line)
    if math.isnan(fields[1]) and math.isnan(fields[2]):
        raise InputError(f"It has no score and no result. {FORMS}")
    return fields


def _read_epd(game: Game, line: str) -> Fields:
    """Programs disagree on which comment holds the result."""
    text, operations = split_line(game, line)
    comments = ("".join(operations.get(it, [])).strip('"').translate(PLAIN) for it in COMMENTS)
    result = next((FIRST_SCORES[it] for it in comments if it in FIRST_SCORES), math.nan)
    return text, _score(" ".join(operations.get("ce", []))), result, True


def _score(text: str) -> float:
    try:
        return float(text.strip() or "nan")
    except ValueError:
        raise InputError(f"A score is a number, such as -35, not {quote(text.strip())}.") from None


def _result(text: str) -> float:
    text = text.strip()
    with suppress(ValueError):
        if 0 <= (result := float(text)) <= 1:
            return result
    if (plain := text.translate(PLAIN)) in FIRST_SCORES or plain in ("", "*"):
        return FIRST_SCORES.get(plain, math.nan)
    raise InputError(f"A result is from 0 to 1, or such as 1-0, not {quote(text)}.")
