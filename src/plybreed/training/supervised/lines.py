"""Text files of scored positions. docs/guides/training.md gives the forms."""

import logging
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from plybreed.games.game import Game
from plybreed.records.epd import split_line
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.scanner import PLAIN
from plybreed.records.transcript import FIRST_SCORES
from plybreed.support.errors import InputError
from plybreed.support.files import read_lines
from plybreed.training.supervised.delimited import Dialect, find_dialect, unread_columns
from plybreed.training.supervised.examples import Examples, Line, RawExample, error_at, in_examples
from plybreed.training.supervised.labels import HUNDREDTHS, as_result, read_result, read_score
from plybreed.training.supervised.plain import is_plain, read_plain

FIRST_LINES = 1000  # from which a file's form is told
BLANK = re.compile(r'\s*[#%;]|[\s,|"\x1a]*$')
BRACKETED = re.compile(r"(.*?)\s*\[([^][]*)\]\s*(\S*)")
COMMENTS = [f"c{number}" for number in range(9, -1, -1)]
FORMS = (
    "A line is POSITION | SCORE | RESULT, POSITION [RESULT], or EPD with ce or a result in c9. "
    "A title or any other text needs a # before it."
)

log = logging.getLogger(__name__)


def read_scored_lines(path: Path, game: Game) -> Iterator[Examples]:
    numbered = enumerate((it.lstrip("\ufeff") for it in read_lines(path)), 1)
    lines = (it for it in numbered if not BLANK.match(it[1]))
    with expecting(path, Kind.POSITIONS):
        if not (first := list(islice(lines, FIRST_LINES))):
            raise InputError(f"{path} holds no position.")
        if is_plain(first):
            entries = read_plain(path, chain(first, lines))
        else:
            entries = _read_entries(path, game, first, lines)
        yield from in_examples(path, "line", game, entries)


def _read_entries(
    path: Path, game: Game, first: Sequence[Line], rest: Iterable[Line]
) -> Iterator[RawExample]:
    number, sample = first[0][0], [line for _, line in first]
    try:
        is_marked = not Dialect().fits(sample[0]) and _has_marked_labels(game, sample[0])
        dialect = Dialect() if is_marked else find_dialect(game, sample)
    except InputError as error:
        raise error_at(path, "line", number, error) from None
    if unread := unread_columns(dialect):
        log.warning("Note: these columns of %s are not read: %s.", path, ", ".join(unread))
    result_comment = _comment_with_results(game, sample) if is_marked else COMMENTS[0]
    for number, line in chain(first, rest):
        try:
            if dialect.fits(line):
                entry = dialect.read(number, line)
            else:
                entry = _read_marked(game, number, line, result_comment)
            if entry and math.isnan(entry.score) and math.isnan(entry.result):
                raise InputError(f"It has no score and no result. {FORMS}")
        except InputError as error:
            raise error_at(path, "line", number, error) from None
        if entry:
            yield entry


def _has_marked_labels(game: Game, line: str) -> bool:
    """Whether brackets or EPD's opcodes mark them, and not their place."""
    opcodes = split_line(game, line)[1].keys()
    return bool(BRACKETED.fullmatch(line.strip()) or opcodes & {"ce", *COMMENTS})


def _read_marked(game: Game, number: int, line: str, result_comment: str) -> RawExample:
    if found := BRACKETED.fullmatch(line.strip()):
        score, result = read_score(found[3]) / HUNDREDTHS, read_result(found[2])
        return RawExample(number, found[1], score, result, "", True, True)
    text, operations = split_line(game, line)
    score = read_score(" ".join(operations.get("ce", []))) / HUNDREDTHS
    return RawExample(number, text, score, _epd_result(operations, result_comment), "", False, True)


def _epd_result(operations: dict[str, list[str]], result_comment: str) -> float:
    """Programs disagree on which comment holds it. In any other, a number may mean anything."""
    results = set()
    for opcode in COMMENTS:
        for operand in operations.get(opcode, ()):
            if (text := operand.strip('" ').translate(PLAIN)) in FIRST_SCORES or (
                opcode == result_comment and re.fullmatch(r"[-+]?[0-9.]+", text)
            ):
                results.add(read_result(text))
    if len(results) > 1:
        raise InputError("Its comments give two results.")
    return next(iter(results), math.nan)


def _comment_with_results(game: Game, lines: Sequence[str]) -> str:
    """The one in which every line has a decimal 1, 0.5 or 0, or else the usual one."""
    parsed = [split_line(game, line)[1] for line in lines]
    for opcode in COMMENTS:
        texts = {"".join(operations.get(opcode, ())).strip('"') for operations in parsed}
        if all("." in it and as_result(it) in (0, 0.5, 1) for it in texts):
            return opcode
    return COMMENTS[0]
