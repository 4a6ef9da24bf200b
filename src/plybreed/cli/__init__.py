"""The command line: a thin front end with no rules, statistics or training logic.

Each command imports what it needs when it runs, so that `--help` never waits for Numba.
"""

import io
import logging
import sys
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Annotated

import typer

from plybreed.cli.common import tell
from plybreed.support.errors import InputError, describe_failure
from plybreed.support.version import VERSION

COMMANDS = {
    "train": "train:train",
    "sweep": "sweep:sweep",
    "report": "report:report",
    "match": "match:match",
    "tournament": "tournament:tournament",
    "tune": "tune:tune",
    "suite": "suite:suite",
    "review": "review:review",
    "balance": "balance:balance",
    "exploitability": "exploitability:exploitability",
    "solve": "solve:solve",
    "play": "play:play",
    "analyse": "analyse:analyse",
    "show": "show:show",
    "serve": "serve:serve",
    "engine": "engine:engine",
    "launcher": "engine:launcher",
    "replay": "replay:replay",
    "book": "book:book",
    "dataset": "dataset:dataset",
    "export": "export:export",
    "perft": "perft:perft",
    "new-game": "new_game:new_game",
    "check-game": "check_game:check_game",
    "list": "listing:list_names",
    "bench": "bench:bench",
}


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Breed, rate and play board-game players. Start with: plybreed train gomoku-scripts",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"token_normalize_func": str.lower, "help_option_names": ["-h", "--help"]},
    )
    for name in commands:
        app.command(name)(resolve_name(f"{__package__}.{COMMANDS[name]}"))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"plybreed {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Those that come before any command."""


def run() -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    try:
        # Only the command that is named is imported and built, which takes a moment for each.
        build_app(COMMANDS.keys() & sys.argv[1:2] or COMMANDS)(prog_name="plybreed")
    except (InputError, OSError) as error:
        tell(f"Error: {describe_failure(error)}")
        sys.exit(2 if isinstance(error, InputError) else 1)
