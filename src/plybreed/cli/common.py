"""Arguments and output that commands share."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Collection, Mapping, Sequence
from itertools import starmap, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.support.errors import InputError
from plybreed.support.files import find_path, read_text

if TYPE_CHECKING:
    from plybreed.games.game import Game
    from plybreed.games.position import Position

PLAYER_HELP = "A built-in name, a file, a run folder or uci:COMMAND, then any ,option=value."

GameName = Annotated[str, Argument(metavar="GAME", help="Such as tictactoe or gomoku,size=10.")]
PlayerName = Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)]
PositionText = Annotated[
    str | None, Option("--position", metavar="TEXT|FILE", help="Start from this position.")
]
Moves = Annotated[
    str, Option(metavar='"M1 M2"', help="Play these moves first.", show_default=False)
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Workers = Annotated[int | None, Option(metavar="N", help="Threads to use.  [default: all cores]")]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Play on this Dask cluster, such as tcp://host:8786."),
]
AnySeed = Annotated[
    int | None,
    Option("--seed", metavar="N", help="Settles ties, and any deal or dice.  [default: any]"),
]
Force = Annotated[bool, Option("--force", help="Replace a file that exists.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def report(as_json: bool, data: Mapping[str, object], text: str) -> None:
    print(json.dumps(data, allow_nan=False) if as_json else text)


def columns(rows: Sequence[Sequence[str]], left: Collection[int] = ()) -> str:
    """A table whose columns are set to the right, but for those in `left`."""
    from rich.cells import cell_len

    lines = [
        line
        for row in rows
        for line in zip_longest(*(it.expandtabs().split("\n") for it in row), fillvalue="")
    ]
    widths = [max(map(cell_len, it)) for it in zip_longest(*lines, fillvalue="")]

    def padded(at: int, cell: str) -> str:
        padding = " " * (widths[at] - cell_len(cell))
        return cell + padding if at in left else padding + cell

    return "\n".join("  ".join(starmap(padded, enumerate(it))).rstrip() for it in lines)


def tell(message: str) -> None:
    """Say something that is no result, on standard error."""
    print(message, file=sys.stderr)


def read_position(game: Game, text: str | None, moves: str = "") -> Position:
    """The position in a text or file, or else the start, with `moves` played on it."""
    from plybreed.games.move_lists import play_listed

    path = find_path(text) if text else None
    try:
        position = game.position(read_text(path) if path else text)
    except InputError as error:
        if path is None and text and Path(text).suffix.lower() in (".txt", ".fen"):
            raise InputError(f"{error} If you meant a file, there is none at {text}.") from None
        raise
    positions = [position]
    try:
        positions.extend(play_listed(position, moves))
    except InputError as error:
        raise InputError(f"Move {len(positions)} of --moves: {error}") from None
    return positions[-1]


def command_line(*words: object) -> str:
    """A plybreed command that can be pasted into the user's shell."""
    texts = [_program(), *map(str, words)]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def path_argument(path: os.PathLike[str]) -> str:
    """A path as a command must spell it, so that it is taken for no name or option."""
    text = os.fspath(path)
    return f".{os.sep}{text}" if os.sep not in text or text.startswith("-") else text


def _program() -> str:
    """`plybreed` if that is on the PATH, or else the path that this process was started by."""
    started_as = sys.argv[0]
    return (
        started_as
        if Path(started_as).stem == "plybreed" and not shutil.which("plybreed")
        else "plybreed"
    )
