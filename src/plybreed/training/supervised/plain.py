"""The plain format of Stockfish's tools: lines of `fen`, `move`, `score`, `ply`, `result` and `e`.

Both score and result are the mover's, as in its `PackedSfenValue`.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from plybreed.support.errors import InputError, quote
from plybreed.training.supervised.examples import Line, RawExample, error_at
from plybreed.training.supervised.labels import read_score

PAWN = 208  # in Stockfish's own unit: PawnValueEg, by which its tools convert scores
LEFT_OUT = 32002  # VALUE_NONE, the score of a position that is not to be learned from
KEYS = ("fen", "move", "score", "ply", "result")
RESULTS = {-1.0: 0.0, 0.0: 0.5, 1.0: 1.0}
NO_MOVES = ("0000", "a1a1", "(none)")
OPENING = re.compile(r"\s*fen\s.*\n\s*(move|score|ply|result)\s")


def is_plain(first_lines: Sequence[Line]) -> bool:
    return bool(OPENING.match("".join(line for _, line in first_lines[:2])))


def read_plain(path: Path, lines: Iterable[Line]) -> Iterator[RawExample]:
    entry, given = RawExample(0, ""), set[str]()
    for number, line in lines:
        key, *words = line.split()
        try:
            if key == "e" and given:
                given.clear()
                if math.isnan(entry.score) and math.isnan(entry.result):
                    raise InputError("The position that ends here has no score and no result.")
                if entry.score != LEFT_OUT / PAWN:
                    yield entry
            elif key not in KEYS or key in given or not (given or key == "fen"):
                raise InputError(
                    f"{quote(key)} is out of place. A position has {', '.join(KEYS)} and then e."
                )
            else:
                entry = _with_value(
                    entry if given else RawExample(number, ""), key, " ".join(words)
                )
                given.add(key)
        except InputError as error:
            raise error_at(path, "line", number, error) from None
    if given:
        raise error_at(path, "line", entry.number, "This position is cut short, before its e.")


def _with_value(entry: RawExample, key: str, value: str) -> RawExample:
    match key:
        case "fen":
            return entry._replace(position=value)
        case "move" if value not in NO_MOVES:
            return entry._replace(move=value)
        case "score":
            return entry._replace(score=read_score(value) / PAWN)
        case "result":
            return entry._replace(result=_read_result(value))
    return entry


def _read_result(text: str) -> float:
    try:
        return RESULTS[float(text)] if text else math.nan
    except (KeyError, ValueError):
        raise InputError(f"A result is 1, 0 or -1 in this format, not {quote(text)}.") from None
