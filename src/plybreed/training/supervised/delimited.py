"""Scored lines whose fields are parted by bars, tabs, semicolons or commas."""

import csv
import math
import re
from collections.abc import Sequence
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from plybreed.games.game import Game
from plybreed.support.errors import InputError, quote
from plybreed.training.supervised.examples import RawExample
from plybreed.training.supervised.labels import HUNDREDTHS, as_result, read_result, read_score

DELIMITERS = "|\t;,"  # in this order, since a position may hold the later ones
QUOTED = re.compile(r'"[^"]*"')
NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]?\.[0-9]{3}")
NAMES = {
    "position": ("fen", "position", "epd", "texts"),
    "score": ("score", "eval", "evaluation", "cp", "ce", "centipawns", "pawns", "scores"),
    "result": ("result", "wdl", "outcome", "gameresult", "results"),
    "move": ("move", "bestmove", "moves"),
    "mate": ("mate",),
}
DATA_SET = "texts"  # a header that has it is from one of ours, with their unit and view
ABSENT = -1  # the place of an empty field, which is added to each line's
OTHER_RESULTS = ({"-1", "0", "1"}, {"0", "1", "2"}, {"0", "50", "100"})
FEWEST_TO_JUDGE, FEW_PAWNS = 5, 5  # distinct scores, and their median size


class Columns(NamedTuple):
    """The place of each among a line's fields."""

    position: int = ABSENT
    score: int = ABSENT
    result: int = ABSENT
    move: int = ABSENT
    mate: int = ABSENT


class Dialect(NamedTuple):
    delimiter: str = "|"
    columns: Columns = Columns(0, 1, 2)
    width: int = 3
    header: Sequence[str] = ()
    unit: int = HUNDREDTHS
    by_first_side: bool = True
    position_has_delimiters: bool = False

    def fits(self, line: str) -> bool:
        return self.delimiter in (QUOTED.sub("", line) if '"' in line else line)

    def read(self, number: int, line: str) -> RawExample | None:
        """None for the header, which files that were joined have again."""
        if (fields := _split(line, self.delimiter)) == self.header:
            return None
        fields = fields if len(fields) == self.width else self._fitted(fields)
        fields.append("")
        position, score, result, move, mate = itemgetter(*self.columns)(fields)
        value = read_score(score) / self.unit
        if mate and math.isnan(value):
            value = read_score(mate) * math.inf
        view = self.by_first_side
        return RawExample(number, position, value, read_result(result), move, view, view)

    def _fitted(self, fields: list[str]) -> list[str]:
        if (surplus := len(fields) - self.width) > 0 and self.position_has_delimiters:
            at = slice(start := self.columns.position, start + surplus + 1)
            fields[at] = [self.delimiter.join(fields[at])]
        elif surplus < 0 or any(fields[self.width :]):
            raise InputError(
                f"It has {len(fields)} fields, not {self.width}, though a score or a result may be "
                "empty. For other columns, add a header such as fen,move,score,result."
            )
        return fields


def find_dialect(game: Game, lines: Sequence[str]) -> Dialect:
    """From a file's first lines."""
    delimiter = next((it for it in DELIMITERS if Dialect(it).fits(lines[0])), DELIMITERS[0])
    first, dialect = _split(lines[0], delimiter), Dialect(delimiter)
    names = [re.sub(r"\(.*\)|[\W_]", "", it).lower() for it in first]
    if "position" in (columns := _columns_named(names)):
        dialect = dialect._replace(
            header=first,
            unit=1 if DATA_SET in names or "pawns" in names else HUNDREDTHS,
            by_first_side=DATA_SET not in names,
            position_has_delimiters=delimiter in str(game.position()),
        )
        lines = lines[1:]
    rows = [_split(line, delimiter) for line in lines]
    if dialect.header and columns.keys() & {"score", "result", "mate"}:
        dialect = dialect._replace(columns=Columns(**columns), width=len(first))
    elif len(first) == 2:
        label = _kind_of_label({value for row in rows for value in row[1:2] if value})
        dialect = dialect._replace(columns=Columns(0, **{label: 1}), width=2)
    if dialect.unit == HUNDREDTHS and (at := dialect.columns.score) != ABSENT:
        _check_hundredths([row[at] for row in rows if len(row) == dialect.width])
    return dialect


def unread_columns(dialect: Dialect) -> list[str]:
    read = dialect.columns
    return [quote(name) for at, name in enumerate(dialect.header) if name and at not in read]


def _split(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return list(map(str.strip, line.split(delimiter)))
    try:
        [fields] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(f"Its fields cannot be told apart: {error}.") from None
    return list(map(str.strip, fields))


def _columns_named(names: Sequence[str]) -> dict[str, int]:
    columns = {}
    for column, known in NAMES.items():
        found = [at for at, name in enumerate(names) if name in known]
        if len(found) > 1:
            both = " and ".join(quote(names[at]) for at in found)
            raise InputError(f"Each of {both} could be the {column}. Rename all but one.")
        if found:
            columns[column] = found[0]
    return columns


def _kind_of_label(values: set[str]) -> str:
    if values and any(values <= it for it in OTHER_RESULTS):
        raise InputError(
            "The second field could be a score or a result. Add a header: fen,score or fen,result."
        )
    return "score" if None in map(as_result, values) else "result"


def _check_hundredths(scores: Sequence[str]) -> None:
    sizes = {it: abs(float(it)) for it in scores if NUMBER.fullmatch(it)}
    fractions = [it for it, size in sizes.items() if not size.is_integer()]
    if 2 * len(fractions) > len(sizes) >= FEWEST_TO_JUDGE and median(sizes.values()) < FEW_PAWNS:
        raise InputError(
            "The scores look like pawns, and are read as centipawns. Multiply them by 100, or "
            "call their column pawns in a header, such as fen,pawns,result."
        )
    pointed = [it for it in sizes if "." in it]
    if 0 < len(pointed) < len(sizes) and all(map(THOUSANDS.fullmatch, pointed)):
        raise InputError(f"The point in {quote(pointed[0])} seems to mark thousands. Remove those.")
