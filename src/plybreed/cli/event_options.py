"""The options that `match` and `tournament` share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

Openings = Annotated[
    str,
    Option(
        metavar="FILE|balanced|random|none",
        help="A file of games, moves or positions; or random moves, which a search balances.",
    ),
]
ClockText = Annotated[
    str | None,
    Option(
        "--clock",
        metavar="10+0.1",
        help="For each player that searches and has no time of its own.",
    ),
]
Resign = Annotated[
    float | None, Option(metavar="SCORE", help="End a game that both players score so far one way.")
]
Draw = Annotated[
    float | None,
    Option(metavar="SCORE", help="Draw a long game that both players score within this."),
]
MaxPlies = Annotated[
    int | None,
    Option(metavar="N", help="End a game at this length, as a draw or with its scores so far."),
]
SaveFile = Annotated[
    Path | None, Option("--save", metavar="FILE", help="Write the games as .pgn, .pdn or .psq.")
]


def defaults(clock: str | None) -> dict[str, str]:
    """The options that an event gives each player that can take them."""
    from plybreed.search.clocks import read_clock

    return {} if clock is None else {"clock": str(read_clock(clock))}


def describe_interval(low: float | None, high: float | None, form: str = "+.1f") -> str:
    if low is None:
        return "unbounded" if high is None else f"{high:{form}} or less"
    return f"{low:{form}} or more" if high is None else f"{low:{form}} to {high:{form}}"
