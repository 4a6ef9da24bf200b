"""Routes for games that come as text or go as files, and for reviewing one."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date
from itertools import islice, product
from pathlib import Path

from fastapi import APIRouter
from pydantic import Field

from plybreed.arena.events.reviews.games import Judge, JudgedMove
from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.titles import names_own_game
from plybreed.records.game_files import FILE_TYPES, GameFile
from plybreed.records.replay import Record
from plybreed.records.transcript import Ending, Heading, PlayedGame, Transcript
from plybreed.support.errors import InputError, known_name
from plybreed.support.files import MAX_TEXT_BYTES
from plybreed.web.lines import Body, Data, Text, line_to
from plybreed.web.playing import Finished
from plybreed.web.workspace import Served, Workspace

MAX_UPLOADED_GAMES, MAX_REVIEWED_PLIES = 200, 600
SIGN_OF_A_GAME = re.compile(
    r'\[\s*(?!FEN)\w+\s+"|(^|[\s\]])[0-9]+\.(\.\.)?\s*[A-Za-z0-9]+[-x0-9]|^\s*Piskvorky'
)

routes = APIRouter()


class Pasted(Body):
    text: str = Field(max_length=MAX_TEXT_BYTES)
    game: Text
    """The one on the board, which a file of a user's game needs."""


class Upload(Pasted):
    name: Text


class Download(Finished):
    suffix: Text | None = None


@routes.post("/read-games")
def read_games(workspace: Served, upload: Upload) -> Data:
    suffix = known_name(Path(upload.name).suffix, FILE_TYPES, "type of game file")
    own = workspace.game(upload.game) if names_own_game(upload.game) else None
    return {"games": _read(upload.text, suffix, own, upload.name)}


@routes.post("/read-pasted")
def read_pasted(workspace: Served, pasted: Pasted) -> Data:
    """A position of the game on the board, or else the games of a file of any type."""
    game, text, fault = workspace.game(pasted.game), pasted.text.strip(), None
    if not SIGN_OF_A_GAME.search(text):
        try:
            with gathering_notes():
                game.position(text)
            return {"start": text}
        except InputError as error:
            fault = error
    readings = list(_readings(text, game))
    best = max(readings, key=_promise, default=None)
    if best is None or (fault and best[0]["error"]):
        raise fault or InputError("The text holds no game.")
    return {"games": best}


def _readings(text: str, game: Game) -> Iterator[list[Data]]:
    """Pasted text has no name to tell its type by."""
    types = [".psq"] if "Piskvorky" in text else [".pdn", ".pgn"]
    for suffix, assumed in sorted(
        product(types, (game, None)), key=lambda it: it[0] != game.file_type
    ):
        with suppress(InputError):
            yield _read(f"{text}\n", suffix, assumed, "The text")


def _promise(games: list[Data]) -> tuple[int, bool]:
    return len(games[0]["line"]["moves"]) if games[0]["line"] else -1, not games[0]["error"]


def _read(text: str, suffix: str, game: Game | None, name: str) -> list[Data]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(text.encode(errors="replace"))
        try:
            file = GameFile(path, game)
            transcripts = list(islice(file.transcripts(), MAX_UPLOADED_GAMES + 1))
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    if len(transcripts) > MAX_UPLOADED_GAMES:
        raise InputError(f"The page takes files of up to {MAX_UPLOADED_GAMES} games.")
    return [_uploaded(file.read(*each)) for each in enumerate(transcripts, 1)]


def _uploaded(record: Record) -> Data:
    facts: Data = {
        "names": record.names,
        "result": record.result,
        "error": record.error,
        "line": None,
    }
    facts |= {"score": None if record.error else record.first_score, "date": _date_of(record)}
    facts["returns"] = None if record.error else record.returns
    try:
        return facts | {"line": record.position and line_to(record.position)}
    except InputError as error:
        return facts | {"error": f"Game {record.number}: {error}"}


def _date_of(record: Record) -> str | None:
    with suppress(ValueError):
        return date.fromisoformat(record.transcript.tag("Date").replace(".", "-")).isoformat()
    return None


@routes.post("/write-game")
def write_game(workspace: Served, wanted: Download) -> Data:
    played = _fit_to_show(workspace, wanted, "The file")
    usual = played.game.file_type
    suffix = known_name(wanted.suffix or usual, {usual, ".pgn"}, "type of file for this game")
    heading = Heading("Casual game", "-", wanted.names, day=wanted.date)
    [text] = FILE_TYPES[suffix].write([(played, heading)])
    return {"name": f"game{suffix}", "text": text}


@routes.post("/review")
def review_game(workspace: Served, finished: Finished) -> Data:
    course = _fit_to_show(workspace, finished, "A review").course
    if len(finished.moves) > MAX_REVIEWED_PLIES:
        raise InputError(f"The page reviews games of up to {MAX_REVIEWED_PLIES} plies.")
    has_hands = course.game.hides_information and not course.game.hides_only_choices
    side = finished.viewer if has_hands else None  # another's best move would tell of its hand
    judge = Judge(None, course.game, seed=1, side=side)
    with (
        workspace.search_slot(),
        closing(judge.reviews([Record(1, Transcript(1), course)], 1)) as reviews,
    ):
        moves = list(map(_judged, next(reviews).moves))
    return {"judge": judge.player.name, "side": side, "moves": moves}


def _judged(move: JudgedMove) -> Data:
    """In a plain duel the chances are the first side's. Any other game has the mover's returns."""
    side, figures = move.position.mover, [move.before, move.after]
    before, after = figures if move.span else [abs(side - it) for it in figures]
    return {
        "ply": move.ply,
        "side": side,
        "before": before,
        "after": after,
        "judgement": move.judgement,
        "comment": move.note and move.note.comment,
        "best": move.best,
    }


def _fit_to_show(workspace: Workspace, finished: Finished, subject: str) -> PlayedGame:
    played = finished.played(workspace)
    goes_on = played.ending is Ending.UNFINISHED and finished.resigned is None
    if played.game.hides_information and goes_on:
        raise InputError(f"{subject} would show what is hidden. Finish the game, or resign.")
    return played
