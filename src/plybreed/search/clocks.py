"""Game clocks, and how time controls are written."""

from typing import NamedTuple

from plybreed.errors import InputError, quote

MIN_SECONDS, MAX_SECONDS = 0.001, 1_000_000


class Clock(NamedTuple):
    """In seconds: the time for a game, and what each move adds."""

    base: float
    increment: float
    moves_to_go: int = 0
    """Until more time is given, or 0 if none will be."""

    def __str__(self) -> str:
        return f"{self.base:g}+{self.increment:g}"

    def after_move(self, seconds: float, control: "Clock") -> "Clock | None":
        """What is left after a move that took so long, or None if the flag has fallen.

        `control` is the clock that the game began with.
        """
        left = self.base - seconds
        return self._replace(base=left + control.increment) if left >= 0 else None


def read_clock(text: str) -> Clock:
    base, plus, increment = text.partition("+")
    return Clock(read_seconds("clock", base), read_seconds("clock", increment, 0) if plus else 0)


def read_seconds(key: str, text: str, least: float = MIN_SECONDS) -> float:
    try:
        seconds = float(text.lower().removesuffix("s"))
    except ValueError:
        example = "clock=10+0.1" if key == "clock" else f"{key}=0.5"
        raise InputError(f"{key} is in seconds, as in {example}, not {quote(text)}.") from None
    if not least <= seconds <= MAX_SECONDS:
        raise InputError(f"{key} must be from {least} to {MAX_SECONDS:,} seconds, not {text}.")
    return seconds
