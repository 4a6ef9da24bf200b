"""`plybreed replay`"""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from plybreed.cli.common import AsJson, Workers
from plybreed.support.errors import InputError, check_range, printable

if TYPE_CHECKING:
    from plybreed.records.game_files import GameFile
    from plybreed.records.replay import Record


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A .pgn, .pdn or .psq file.")],
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="The game, where the file does not say.")
    ] = None,
    encoding: Annotated[str, Option(metavar="NAME", help="Such as latin-1.")] = "utf-8-sig",
    step: Annotated[
        int | None, Option(metavar="N", help="Step through the Nth game on a board.")
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Check every game in a file, or step through one."""
    from plybreed.games.catalogue import load_game
    from plybreed.records.game_files import GameFile

    rules = load_game(game) if game else None
    games = GameFile(file.expanduser(), rules, encoding, workers)
    records: Iterable[Record] = games
    if step is not None:
        records = [record := _find(games, check_range("--step", step, 1, 10**9))]
        if not as_json:
            from plybreed.cli.stepping import step_through

            step_through(record)
    if (_print_json if as_json else _print_lines)(records):
        raise Exit(1)


def _find(games: GameFile, wanted: int) -> Record:
    number = 0
    for number, transcript in enumerate(games.transcripts(), 1):
        if number == wanted:
            return games.read(number, transcript)
    raise InputError(f"{games.path} has no game {wanted:,}: its last is game {number:,}.")


def _print_json(records: Iterable[Record]) -> int:
    """Each game is printed as it is read. Returns how many have an error."""
    errors, opening = 0, '{"games": ['
    for record in records:
        course = record.course
        facts = {
            "game": course and course.game.title,
            "plies": record.plies,
            "result": record.result,
            "returns": record.returns,
            "players": record.names,
            "position": course and course.game.write_state(course.last),
            "error": record.error,
            "tags": record.transcript.tags,
        }
        print(opening, json.dumps(facts), sep="", end="")
        errors, opening = errors + bool(record.error), ", "
    print(f'], "errors": {errors}}}')
    return errors


def _print_lines(records: Iterable[Record]) -> int:
    games = errors = 0
    for record in records:
        games, errors = games + 1, errors + bool(record.error)
        if record.error or not record.course:
            print(record.error)
        else:
            names = " - ".join(record.names)
            facts = f"{record.course.game}, {record.plies:,} plies, {record.result}"
            print(printable(f"Game {record.number:,}: {names} ({facts})"))
    print(f"{games:,} game{'s' * (games != 1)}, {errors:,} with an error.")
    return errors
