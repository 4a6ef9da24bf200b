"""A player's options, from `SOURCE[,option=value...]`."""

import re
from collections.abc import Collection

from plybreed.errors import InputError, check_range, known_name, quote
from plybreed.games.tactics import Device
from plybreed.search.limits import (
    DEFAULT_DEPTH,
    MAX_DEPTH,
    MAX_NODES,
    MAX_TABLE_MEGABYTES,
    Clock,
    Limits,
)

TEACHING_OPTIONS = ("depth", "search", "ordering")
ENGINE_OPTIONS = (*TEACHING_OPTIONS, "nodes", "time", "clock", "table", "selective", "without")
OPTIONS = ("name", *ENGINE_OPTIONS)
SEARCHES = ("engine", "alphabeta", "minimax")
DEVICES = {str(device.name).lower(): device for device in Device}
MIN_SECONDS, MAX_SECONDS = 0.001, 1_000_000


def split_options(text: str) -> tuple[str, "Options"]:
    """Peel known options off the right, so that the path on the left may hold commas."""
    options = Options()
    while "," in text:
        rest, _, last = text.rpartition(",")
        key, equals, value = (part.strip() for part in last.partition("="))
        if not equals or key.lower() not in OPTIONS:
            break
        if key.lower() in options:
            raise InputError(f"The player option '{key}' is given twice.")
        text, options[key.lower()] = rest, value
    return text, options


class Options(dict[str, str]):
    """Options as typed, with a reader for each kind of value."""

    def allow_only(self, allowed: Collection[str], reason: str) -> None:
        for key in self:
            if key not in (*allowed, "name"):
                raise InputError(f"{reason}, so it takes no '{key}'.")

    def search(self, default: str) -> str:
        return known_name(self.get("search", default), SEARCHES, "search")

    def depth(self, default: int) -> int:
        return self._whole_number("depth", MAX_DEPTH, default)

    def switch(self, key: str, default: bool) -> bool:
        return (
            known_name(self.get(key, str(default)), ("true", "false"), f"value of {key}") == "true"
        )

    def limits(self) -> Limits:
        bounded = self.keys() & {"nodes", "time", "clock"}
        devices = ~Device(0) if self.switch("selective", True) else Device(0)
        for name in filter(None, self.get("without", "").split("+")):
            devices &= ~DEVICES[known_name(name, DEVICES, "device")]
        return Limits(
            depth=self.depth(MAX_DEPTH if bounded else DEFAULT_DEPTH),
            nodes=self._whole_number("nodes", MAX_NODES, MAX_NODES),
            seconds=_seconds("time", self["time"], MIN_SECONDS) if "time" in self else None,
            clock=self._clock() if "clock" in self else None,
            table_megabytes=self._whole_number(
                "table", MAX_TABLE_MEGABYTES, Limits().table_megabytes
            ),
            ordering=self.switch("ordering", True),
            devices=devices,
        )

    def _whole_number(self, key: str, most: int, default: int) -> int:
        text = self.get(key, str(default))
        if not re.fullmatch(r"[0-9][0-9_]{0,24}(?<!_)", text) or "__" in text:
            raise InputError(f"{key} needs a whole number, not {quote(text)}.")
        return check_range(key, int(text), 1, most)

    def _clock(self) -> Clock:
        base, plus, increment = self["clock"].partition("+")
        return Clock(
            _seconds("clock", base, MIN_SECONDS), _seconds("clock", increment, 0) if plus else 0
        )


def _seconds(key: str, text: str, least: float) -> float:
    try:
        seconds = float(text.lower().removesuffix("s"))
    except ValueError:
        example = "clock=10+0.1" if key == "clock" else "time=0.5"
        raise InputError(f"{key} is in seconds, as in {example}, not {quote(text)}.") from None
    if not least <= seconds <= MAX_SECONDS:
        raise InputError(f"{key} must be from {least} to {MAX_SECONDS:,} seconds, not {text}.")
    return seconds
