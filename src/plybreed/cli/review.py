"""`plybreed review`"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from plybreed.cli.common import AsJson, Force, Seed, Workers, report
from plybreed.support.errors import InputError, check_range, printable

if TYPE_CHECKING:
    from plybreed.arena.events.reviews.games import Review
    from plybreed.games.game import Game
    from plybreed.records.game_files import Save
    from plybreed.records.replay import Record

MARKS = {"blunder": "??", "mistake": "?", "inaccuracy": "?!"}


def review(
    file: Annotated[Path, Argument(metavar="FILE", help="A .pgn, .pdn or .psq file.")],
    player: Annotated[
        str | None,
        Option("--player", metavar="PLAYER", help="The judge.  [default: champion, or else mcts]"),
    ] = None,
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="The game, where the file does not say.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write an annotated copy, as .pgn or .pdn.")
    ] = None,
    encoding: Annotated[str, Option(metavar="NAME", help="Such as latin-1.")] = "utf-8-sig",
    seed: Seed = 1,
    workers: Workers = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Mark each game's inaccuracies, mistakes and blunders."""
    from plybreed.arena.events.reviews.games import Judge
    from plybreed.cli.progress import Display
    from plybreed.games.catalogue import load_game
    from plybreed.native import MAX_SEED
    from plybreed.records.game_files import GameFile, saving_games

    if out and (
        out.suffix.lower() == ".psq" or (out.exists() and file.exists() and out.samefile(file))
    ):
        raise InputError("--out must be another file than the games', and a .pgn or a .pdn.")
    rules, records = _game_of(
        iter(GameFile(file.expanduser(), load_game(game) if game else None, encoding))
    )
    judge, games, errors = Judge(player, rules, check_range("The seed", seed, 0, MAX_SEED)), [], 0
    with (
        saving_games(out, rules, force) as save,
        Display() as display,
        closing(judge.reviews(records, workers)) as reviews,
    ):
        for each in reviews:
            errors += bool(each.error)
            if save and not each.error:
                _save(each, save)
            if as_json:
                games.append(_as_data(each))
                display.update(None, lambda: f"{len(games):,} games reviewed")
            else:
                print(_describe(each), flush=True)
    left_out = " but for those with an error" * bool(errors)
    ending = f"Judged by {judge.player.name}." + f" {out} has the games{left_out}." * bool(out)
    if rules.is_simultaneous:
        ending += " Choices that sides make at once are not judged, since good play mixes them."
    report(as_json, {"games": games, "judge": judge.player.name, "errors": errors}, ending)
    if errors:
        raise Exit(1)


def _game_of(records: Iterator[Record]) -> tuple[Game, Iterator[Record]]:
    """That of the first record that has one, and all the records again."""
    read = []
    for record in records:
        read.append(record)
        if record.position:
            return record.position.game, chain(read, records)
    raise InputError(str(read[0].error))


def _save(review: Review, save: Save) -> None:
    from plybreed.records.transcript import Heading, PlayedGame

    record, notes = review.record, {it.ply: note for it in review.moves if (note := it.note)}
    heading = Heading("?", "?", record.names, record.transcript.tags, notes)
    if record.course:
        save([(PlayedGame.as_recorded(record.course, record.returns), heading)])


def _as_data(review: Review) -> dict[str, Any]:
    moves = [
        {
            "ply": it.ply,
            "side": it.position.mover,
            "move": it.move,
            "best": it.best,
            "before": round(it.before, 4),
            "loss": round(it.loss, 4),
            "judgement": it.judgement,
        }
        for it in review.moves
    ]
    return {
        "names": review.record.names,
        "result": review.record.result,
        "moves": moves,
        "error": review.error,
    }


def _describe(review: Review) -> str:
    from plybreed.records.replay import move_numbers, numbering

    record = review.record
    lines = [printable(f"Game {record.number:,}: {' - '.join(record.names)}, {record.result}")]
    numbers = list(move_numbers(record.positions())) if review.moves else []
    for it in review.moves:
        if it.judgement and it.note:
            move = it.position.describe(it.move) + MARKS[it.judgement]
            place, game = numbering(numbers[it.ply], it.position.mover), it.position.game
            if game.players > 2:
                place = f"{numbers[it.ply]}. {game.side_names[it.position.mover]}"
            lines.append(f"  {place:>6} {move:10} {it.note.comment}")
    for side, name in enumerate(record.names):
        if own := [it for it in review.moves if it.position.mover == side]:
            counts = (
                f"{sum(it.judgement == kind for it in own)} {mark}" for kind, mark in MARKS.items()
            )
            sides = own[0].position.game.side_names
            named = f"{sides[side]} ({name})" if len(sides) > 2 else name
            who = sides[side] if name == "?" else named
            loss = fmean(it.loss for it in own)
            lines.append(
                printable(f"  {who}: {', '.join(counts)}; a mean loss of {own[0].write(loss, 1)}")
            )
    return "\n".join([*lines, *filter(None, [review.error]), ""])
