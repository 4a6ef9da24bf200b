"""The options that are tuned, and the players that their values make."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.native import Floats
from plybreed.players.loading import load_with_defaults, names_outside_engine
from plybreed.players.options import (
    ENGINES_OWN,
    MARGIN_OPTIONS,
    TREE_NUMBERS,
    split_options,
)
from plybreed.players.player import Player
from plybreed.search.limits import Margins
from plybreed.support.errors import InputError, known_name, quote

MAX_PARAMETERS = 100
DIGITS = 4
WHOLE = ("depth", "nodes", "level", "hash", "samples")
FRACTIONAL = ("time", *TREE_NUMBERS, *MARGIN_OPTIONS)
USUAL = dict(zip(MARGIN_OPTIONS, Margins(), strict=True))
NUMBER = r"[-+]?(?:[0-9]{1,12}(?:\.[0-9]{1,20})?|\.[0-9]{1,20})"
RANGE = re.compile(rf"(.+?)\s*=\s*({NUMBER})\s*\.\.\s*({NUMBER})")


class Parameter(NamedTuple):
    option: str
    low: float
    high: float
    whole: bool

    def value(self, share: float, rounding: float) -> float:
        """A fraction keeps DIGITS of the range's width, and more where it is small beside that."""
        width = self.high - self.low
        exact = self.low + share * width
        if self.whole:
            return min(math.floor(exact + rounding), int(self.high))
        size = min(max(abs(exact), width / 1000), width)
        rounded = round(exact, DIGITS - 1 - math.floor(math.log10(size)))
        return min(max(rounded, self.low), self.high) + 0.0  # which is never -0.0


class Parameters:
    """A *setting* has an entry for each parameter, from 0 at its low end to 1 at its high."""

    def __init__(
        self, game: Game, text: str, ranges: Sequence[str], defaults: Mapping[str, str]
    ) -> None:
        self.game, self._defaults, (self._source, self._given) = game, defaults, split_options(text)
        self.each = [_read_parameter(it, names_outside_engine(self._source)) for it in ranges]
        names = [it.option.lower() for it in self.each]
        if not 0 < len(names) == len(set(names)) <= MAX_PARAMETERS:
            raise InputError(
                f"Give --vary OPTION=LOW..HIGH once for each of 1 to {MAX_PARAMETERS} options."
            )
        self.start = np.array(list(map(self._start_of, self.each)))
        for end in (0, 1):  # a range that the player refuses shows before any game
            self.player(self.values(np.full(len(names), end)))

    def values(self, setting: Floats, rounding: Floats | float = 0.5) -> dict[str, float]:
        """`rounding` is added to a whole number's fraction. At random, it leaves the mean alone."""
        shares, shifts = setting.clip(0, 1).tolist(), np.broadcast_to(rounding, len(setting))
        return {
            parameter.option: parameter.value(share, shift)
            for parameter, share, shift in zip(self.each, shares, shifts, strict=True)
        }

    def text(self, values: Mapping[str, float]) -> str:
        replaced = {option.lower() for option in values}
        kept = {key: it for key, it in self._given.items() if key.lower() not in replaced}
        plain = {key: format(Decimal(str(it)), "f") for key, it in values.items()}  # no 1e-05
        return ",".join([self._source, *(f"{key}={it}" for key, it in (kept | plain).items())])

    def player(self, values: Mapping[str, float]) -> Player:
        return load_with_defaults(self.text(values), self.game, self._defaults)

    def _start_of(self, parameter: Parameter) -> float:
        """Where the player has it, or else the middle."""
        given = {key.lower(): it for key, it in self._given.items()}.get(parameter.option.lower())
        if given is not None and not re.fullmatch(NUMBER, given):
            raise InputError(
                f"{parameter.option} starts from {quote(given)}, which is no plain number."
            )
        value = (
            USUAL.get(parameter.option, (parameter.low + parameter.high) / 2)
            if given is None
            else float(given)
        )
        return min(max((value - parameter.low) / (parameter.high - parameter.low), 0), 1)


def _read_parameter(text: str, is_engine: bool) -> Parameter:
    if not (found := RANGE.fullmatch(text.strip())):
        raise InputError(
            f"--vary is OPTION=LOW..HIGH, as in futility_margin=0..3, not {quote(text)}."
        )
    name, low, high = found[1], float(found[2]), float(found[3])
    folded = name.lower()
    if folded.startswith(ENGINES_OWN) or (is_engine and folded not in ("depth", "nodes", "time")):
        option = ENGINES_OWN + re.sub(r"(?i)^option\.", "", name)
        whole = "." not in found[2] + found[3]
    else:
        option = known_name(folded, (*WHOLE, *FRACTIONAL), "numeric option")
        whole = option in WHOLE
    if low >= high or (whole and (low % 1 or high % 1)):
        kind = "whole numbers" if whole else "numbers"
        raise InputError(f"The range of {quote(name)} needs two {kind}, with the lower first.")
    return Parameter(option, low, high, whole)
