"""The command line: a thin front end with no rules, statistics or training logic.

Each command imports what it needs when it runs, so that `--help` never waits for Numba.
"""

import io
import logging
import sys
from typing import Annotated

import typer

from plybreed.cli import (
    analyse,
    balance,
    bench,
    book,
    check_game,
    dataset,
    engine,
    export,
    listing,
    match,
    new_game,
    perft,
    play,
    replay,
    report,
    review,
    serve,
    show,
    suite,
    sweep,
    tournament,
    train,
    tune,
)
from plybreed.cli.common import tell
from plybreed.support.errors import InputError, describe_failure

app = typer.Typer(
    help="Breed, rate and play board-game players. Start with: plybreed train gomoku-scripts",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"token_normalize_func": str.lower, "help_option_names": ["-h", "--help"]},
)
app.command()(train.train)
app.command()(sweep.sweep)
app.command()(report.report)
app.command()(match.match)
app.command()(tournament.tournament)
app.command()(tune.tune)
app.command()(suite.suite)
app.command()(review.review)
app.command()(balance.balance)
app.command()(play.play)
app.command()(analyse.analyse)
app.command()(show.show)
app.command()(serve.serve)
app.command()(engine.engine)
app.command()(engine.launcher)
app.command()(replay.replay)
app.command()(book.book)
app.command()(dataset.dataset)
app.command()(export.export)
app.command()(perft.perft)
app.command("new-game")(new_game.new_game)
app.command("check-game")(check_game.check_game)
app.command("list")(listing.list_names)
app.command()(bench.bench)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"plybreed {version('plybreed')}")
        raise typer.Exit


@app.callback()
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
        app(prog_name="plybreed")
    except (InputError, OSError) as error:
        tell(f"Error: {describe_failure(error)}")
        sys.exit(2 if isinstance(error, InputError) else 1)
