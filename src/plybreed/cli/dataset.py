"""`plybreed dataset`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plybreed.cli.common import AsJson, Force, GameName, Seed, Workers, report


def dataset(
    game: GameName,
    out: Annotated[Path, Argument(metavar="OUT", help="A new .npz or .parquet file.")],
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE]...", help="Game files, in place of self-play.")
    ] = None,
    player: Annotated[
        str | None,
        Option(
            "--player", metavar="PLAYER", help="It plays itself, or scores the files' positions."
        ),
    ] = None,
    games: Annotated[
        int | None,
        Option(metavar="N", help="Distinct ones to play or read.  [default: 1,000, or all]"),
    ] = None,
    seed: Seed = 1,
    workers: Workers = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write positions, moves, scores and results for machine learning."""
    from plybreed.arena.events.event import Event
    from plybreed.cli.progress import Display
    from plybreed.games.catalogue import load_game
    from plybreed.interop.datasets.writing import Source, write_dataset
    from plybreed.players.loading import load_player

    event = Event(rules := load_game(game), seed, workers)
    source = Source(files or [], None if player is None else load_player(player, rules), games)
    with Display() as display:
        done = write_dataset(
            out, event, source, force, lambda share, line: display.update(share, lambda: line)
        )
    left_out = f" {done.skipped:,} more had errors and were left out." * bool(done.skipped)
    if files and done.repeats:
        left_out += f" {done.repeats:,} repeated an earlier game and were left out."
    report(
        as_json,
        asdict(done) | {"file": str(out)},
        f"{out} has {done.positions:,} positions, from {done.games:,} games.{left_out}",
    )
