"""Scores and results as text files write them. One that is missing is NaN."""

import math
import re

from plybreed.records.scanner import PLAIN
from plybreed.records.transcript import FIRST_SCORES, UNKNOWN_RESULT
from plybreed.support.errors import InputError, quote

HUNDREDTHS = 100
MISSING = ("", "nan", "na", "n/a", "null", "none")
MATE = re.compile(r"([-+]?)[#m]([-+]?)[1-9][0-9]*|([-+]?)#([-+])0")


def read_score(text: str) -> float:
    """A mate, such as #-3 or +M3, is infinite."""
    try:
        return float(text)
    except ValueError:
        plain = text.translate(PLAIN).strip().lower()
    if plain in MISSING:
        return math.nan
    if MATE.fullmatch(plain):
        return -math.inf if "-" in plain else math.inf
    if re.fullmatch(r"-[0-9]+(\.[0-9]+)?", plain):  # with a typographer's minus
        return float(plain)
    raise InputError(f"A score is a number, such as -35, not {quote(text.strip())}.")


def read_result(text: str) -> float:
    if (result := as_result(text)) is None:
        raise InputError(f"A result is from 0 to 1, or such as 1-0, not {quote(text.strip())}.")
    return result


def as_result(text: str) -> float | None:
    """None if it is no result."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        plain = text.translate(PLAIN).strip().lower()
        return math.nan if plain in (*MISSING, UNKNOWN_RESULT) else FIRST_SCORES.get(plain)
    return None if number < 0 or number > 1 else number
