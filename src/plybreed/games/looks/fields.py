"""Checking what an author gives to a look, as it is given, so that an error has its line."""

import math
import re
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

from plybreed.games.looks.readings import Json, Reading, as_data
from plybreed.games.rules import MAX_PLAYERS
from plybreed.support.errors import InputError, known_name

FURTHEST = 1000
CODE = "(#[0-9a-fA-F]{6})?"
PALETTE = {
    "black": "#26231f",
    "white": "#fbfaf5",
    "red": "#c9372c",
    "yellow": "#f2c831",
    "blue": "#2a5db0",
    "green": "#2e8555",
    "purple": "#7445a8",
    "orange": "#ee8a2f",
    "pink": "#e88bb4",
    "grey": "#8c8c8c",
    "brown": "#5c4630",
    "wood": "#e3c086",
    "dark-wood": "#b58a60",
    "cream": "#f0dcb8",
    "felt": "#1f6b4a",
}

Point = tuple[float, float]
Text = str | Reading
Number = int | Reading
Colour = str | int | Reading
"""A name, `#rrggbb`, or a side's number for its colour. No text is no colour."""


def point(value: Any, what: str) -> list[float]:
    pair = listed(value, what)
    if len(pair) != 2 or not all(
        isinstance(it, Real) and abs(float(it)) <= FURTHEST for it in pair
    ):
        raise InputError(f"{what} is an x and a y in cells, as in (2, 0.5), not {value!r}.")
    return [round(float(it), 3) for it in pair]


def length(value: Any, what: str) -> float:
    if not (isinstance(value, Real) and math.isfinite(value) and 0 < float(value) <= FURTHEST):
        raise InputError(f"{what} is a number above 0, counted in cells, not {value!r}.")
    return round(float(value), 3)


def size(value: Any, what: str) -> list[float]:
    """A width and a height, or one number for both."""
    return [
        length(it, what) for it in ([value] * 2 if isinstance(value, Real) else point(value, what))
    ]


def listed(value: Any, what: str) -> list[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"{what} is a list or a tuple, not {value!r}.")
    return list(value)


def plain_text(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise InputError(f"{what} is one line of text that is the same in every position.")
    return value


def choice(value: object, choices: Collection[str], what: str) -> str:
    return known_name(str(value), choices, what)


def side(value: object) -> int | None:
    if value is not None and not (isinstance(value, Integral) and 0 <= int(value) < MAX_PLAYERS):
        raise InputError(f"A side is its number, from 0, not {value!r}.")
    return None if value is None else int(value)


def colour(value: object) -> Json:
    data = as_data(value) if isinstance(value, Reading | str | Integral) else repr(value)
    for each in _possible(data):
        if isinstance(each, str) and not (each in PALETTE or re.fullmatch(CODE, each)):
            raise InputError(
                f"{each!r} is no colour. Give a side's number, a code such as '#c9372c', or "
                f"one of: {', '.join(PALETTE)}."
            )
    return data


def _possible(data: Json) -> list[Json]:
    """The constants that a reading may choose from."""
    match data:
        case {"when": [_, *options]} | {"pick": [_, *options]}:
            return [each for it in options for each in _possible(it)]
    return [data]
