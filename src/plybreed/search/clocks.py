"""Game clocks, and how time controls are written."""

import re
from typing import NamedTuple

from plybreed.native import Floats, shared
from plybreed.support.errors import InputError, quote

MIN_SECONDS, MAX_SECONDS = 0.001, 1_000_000
TIME_CONTROL = re.compile(
    r"\s*((?P<moves>[0-9]{1,9})\s*/\s*)?((?P<minutes>[0-9]{1,9}):)?"
    r"(?P<seconds>.*?)((?<![eE])\+(?P<increment>.*))?",  # the plus of 1e+06 is no increment
    re.DOTALL,
)


class Clock(NamedTuple):
    """In seconds: the time for a game or a period, and what each move adds."""

    base: float
    increment: float
    moves_to_go: int = 0
    """Until more time is given, or 0 if none will be."""

    def __str__(self) -> str:
        period = f"{self.moves_to_go}/" if self.moves_to_go else ""
        return f"{period}{self.base:g}+{self.increment:g}"

    def after_move(self, seconds: float, control: "Clock") -> "Clock | None":
        """What is left after a move that took so long, or None if the flag has fallen.

        `control` is the clock that the game began with.
        """
        return None if seconds > self.base else after_move(self, seconds, control)


@shared
def after_move(clock: Clock, seconds: float, control: Clock) -> Clock:
    """As `Clock.after_move`, for a move that was in time."""
    left = clock.base - seconds + control.increment
    if clock.moves_to_go == 1:
        return Clock(left + control.base, clock.increment, control.moves_to_go)
    return Clock(left, clock.increment, max(clock.moves_to_go - 1, 0))


@shared
def clock_in(numbers: Floats) -> Clock:
    """A seat's."""
    return Clock(float(numbers[0]), float(numbers[1]), int(numbers[2]))


def read_clock(text: str) -> Clock:
    """`[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as cutechess and fastchess write it."""
    parts = TIME_CONTROL.fullmatch(text)
    assert parts  # `seconds` takes any text
    base = 60 * int(parts["minutes"] or 0) + read_seconds("clock", parts["seconds"], 0)
    increment = 0 if parts["increment"] is None else read_seconds("clock", parts["increment"], 0)
    # With an increment alone, the first move gets one too, as in fastchess.
    clock = (
        Clock(base, increment, int(parts["moves"] or 0)) if base else Clock(increment, increment)
    )
    if not MIN_SECONDS <= clock.base <= MAX_SECONDS:
        raise InputError(
            f"clock must give from {MIN_SECONDS} to {MAX_SECONDS:,} seconds, not {quote(text)}."
        )
    return clock


def read_seconds(key: str, text: str, least: float = MIN_SECONDS) -> float:
    try:
        seconds = float(text.strip().lower().removesuffix("s"))
    except ValueError:
        example = "clock=10+0.1, 1:30+1 or 40/60" if key == "clock" else f"{key}=0.5"
        raise InputError(f"{key} is in seconds, as in {example}, not {quote(text)}.") from None
    if not least <= seconds <= MAX_SECONDS:
        raise InputError(f"{key} must be from {least} to {MAX_SECONDS:,} seconds, not {text}.")
    return seconds
