"""`plybreed book`"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.cli.common import (
    AsJson,
    Force,
    GameName,
    Moves,
    PositionText,
    Seed,
    Workers,
    columns,
    read_position,
    report,
    tell,
)
from plybreed.support.errors import InputError, check_range
from plybreed.support.interrupts import uninterrupted
from plybreed.support.writing import sole_writer

if TYPE_CHECKING:
    from plybreed.arena.events.event import Event
    from plybreed.games.position import Position
    from plybreed.records.books import BookBuilder

MAX_PLIES, MAX_MIN_GAMES = 200, 1_000_000
ERRORS_SHOWN = 5


def book(
    game: GameName,
    path: Annotated[Path, Argument(metavar="BOOK", help="The book to build, or else to look in.")],
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE]...", help="Game files to build it from.")
    ] = None,
    player: Annotated[
        str | None,
        Option("--player", metavar="PLAYER", help="Build it from this player's self-play."),
    ] = None,
    games: Annotated[int, Option(metavar="N", help="Distinct ones, of self-play.")] = 200,
    margin: Annotated[
        float, Option(metavar="SCORE", help="Self-play tries moves this near to its best.")
    ] = 0.3,
    plies: Annotated[int, Option(metavar="N", help="How deep the book goes.")] = 12,
    min_games: Annotated[int, Option(metavar="N", help="Leave out rarer moves.")] = 1,
    position: PositionText = None,
    moves: Moves = "",
    seed: Seed = 1,
    workers: Workers = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Build an opening book, or look up a position in one."""
    from plybreed.games.catalogue import load_game
    from plybreed.records.books import BookBuilder, check_book_name

    rules = load_game(game)
    if not files and not player:
        _look_up(path, read_position(rules, position, moves), as_json)
        return
    check_book_name(path)
    check_range("--min-games", min_games, 1, MAX_MIN_GAMES)
    builder = BookBuilder(rules, check_range("--plies", plies, 1, MAX_PLIES))
    with sole_writer(path, force):
        try:
            skipped = _add_files(builder, files or [], workers)
            if player:
                from plybreed.arena.events.event import MAX_GAMES, Event

                games = check_range("The number of games", games, 1, MAX_GAMES)
                _add_self_play(builder, Event(rules, seed, workers), player, games, margin)
        except KeyboardInterrupt:
            with suppress(InputError):  # it is still empty
                builder.write(path, min_games)
                tell(f"Note: {path} is built from the {builder.games:,} games so far.")
            raise
        with uninterrupted():
            positions, entries = builder.write(path, min_games)
    facts = {"games": builder.games, "skipped": skipped, "positions": positions, "moves": entries}
    left_out = f" {skipped:,} more had errors and were left out." if skipped else ""
    report(
        as_json,
        {"book": str(path), **facts},
        f"{path} has {entries:,} moves in {positions:,} positions, from {builder.games:,} games."
        f"{left_out}\nA player uses it with ,book={path}",
    )


def _add_files(builder: BookBuilder, files: Sequence[Path], workers: int | None) -> int:
    """Returns how many games had an error in the plies that the book takes."""
    from plybreed.cli.progress import Display
    from plybreed.records.game_files import GameFile

    skipped = 0
    with Display() as display:
        for index, path in enumerate(files):
            for record in GameFile(path, builder.game, workers=workers).openings(builder.plies):
                if record.course and not record.error:
                    builder.add(record.course, record.returns)
                elif (skipped := skipped + 1) <= ERRORS_SHOWN:
                    tell(f"{path}: {record.error}")
                display.update(index / len(files), lambda: f"{builder.games:,} games read")
    return skipped


def _add_self_play(
    builder: BookBuilder, event: Event, text: str, games: int, margin: float
) -> None:
    from plybreed.arena.events.self_play_book import self_play
    from plybreed.cli.progress import games_progress
    from plybreed.players.loading import load_player

    if not margin >= 0:
        raise InputError(f"--margin must be 0 or more, not {margin}.")
    with games_progress(games) as advance:
        for played in self_play(event, load_player(text, event.game), games, builder.plies, margin):
            builder.add(played.course, played.returns)
            advance(1)


def _look_up(path: Path, position: Position, as_json: bool) -> None:
    from plybreed.records.books import open_book

    if not path.exists():
        raise InputError(f"There is no book at {path}. To build it, add game files or --player.")
    found = open_book(str(path), position.game).moves(position)
    weights = dict(sorted(found.items(), key=lambda entry: -entry[1]))
    rows = [
        [position.describe(move), f"{weight:,}", f"{weight / sum(weights.values()):.1%}"]
        for move, weight in weights.items()
    ]
    text = columns([["Move", "Weight", "Share"], *rows], left={0})
    report(as_json, {"moves": weights}, text if rows else "The book has no move in this position.")
