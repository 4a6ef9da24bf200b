"""Routes for a board: positions, players' moves, and game files."""

import math
import random
import tempfile
from itertools import islice
from pathlib import Path

from fastapi import APIRouter
from pydantic import Field

from plybreed.errors import InputError, known_name
from plybreed.files import MAX_TEXT_BYTES, names_python_file
from plybreed.games.catalogue import game_names
from plybreed.games.game import Position
from plybreed.native import MAX_SEED
from plybreed.records.game_files import FILE_TYPES, GameFile
from plybreed.records.replay import Record
from plybreed.records.transcript import Ending, Heading, PlayedGame
from plybreed.search.analysis import Analysis
from plybreed.search.levels import TOP_LEVEL
from plybreed.web.choices import Choice, players_for
from plybreed.web.lines import Body, Data, Line, Text, line_to, show_line
from plybreed.web.workshop import Shop, Workshop

MAX_UPLOADED_GAMES = 200
BAR_SCALE = 2.5  # the lead, in pawns or men, that fills about three quarters of the bar

routes = APIRouter()


class Look(Line):
    ply: int | None = Field(default=None, ge=0)


class Question(Line):
    player: Choice
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED)


class Upload(Body):
    name: Text
    text: str = Field(max_length=MAX_TEXT_BYTES)
    game: Text
    """The one on the board, which a file of a user's game needs."""


class Finished(Line):
    names: list[Text] = Field(min_length=2, max_length=2)
    resigned: int | None = Field(default=None, ge=0, le=1)
    """The side that did."""

    def played(self, shop: Workshop) -> PlayedGame:
        end = position_of(shop, self)
        if self.resigned is None or end.outcome:
            return PlayedGame.by_the_rules(end)
        return PlayedGame(end, 1 - self.resigned, Ending.NORMAL, "resignation")


def position_of(shop: Workshop, line: Line) -> Position:
    return shop.lines.replay(shop.game(line.game), line).end


@routes.get("/games")
def list_games(shop: Shop) -> Data:
    hiding = [title for title, game in shop.games.items() if game.hides_information]
    titles = list(dict.fromkeys([*shop.games, *game_names()]))  # an example loads once chosen
    return {"games": titles, "levels": TOP_LEVEL, "hiding": hiding}


@routes.get("/players")
def list_players(shop: Shop, game: Text) -> Data:
    return {"players": players_for(shop, shop.game(game))}


@routes.post("/position")
def show(shop: Shop, look: Look) -> Data:
    return show_line(shop.lines.replay(shop.game(look.game), look), look, look.ply)


@routes.post("/roll")
def roll_dice(shop: Shop, line: Line) -> Data:
    return {"moves": shop.lines.rolls(shop.game(line.game), line)}


@routes.post("/move")
def choose_move(shop: Shop, question: Question) -> Data:
    position = position_of(shop, question)
    if question.hides_roll(position):  # the player's own refusal would list the outcomes
        raise InputError("Chance is to move, and not a player.")
    player = question.player.player(shop, position.game)
    seed = random.randint(0, MAX_SEED) if question.seed is None else question.seed
    with shop.search_slot():
        found = player.analyse(position, seed=seed)
    move = {"move": found.best, "label": position.describe(found.best)}
    if question.hides_mover(position):
        return move
    bar = _evaluation_bar(found, 1 - 2 * position.mover)  # `outlook` is its older key
    return move | {"path": position.path(found.best), "evaluation": bar, "outlook": bar}


def _evaluation_bar(found: Analysis, sign: int) -> Data:
    """For the first side."""
    if found.samples or found.chances:
        share = 0.5 + sign * (found.score - 0.5)
        return {"text": f"{share:.0%}", "share": share}
    text = f"#{sign * found.mate}" if found.mate else f"{sign * found.score:+z.1f}"
    return {"text": text, "share": (1 + math.tanh(sign * found.score / (2 * BAR_SCALE))) / 2}


@routes.post("/read-games")
def read_games(shop: Shop, upload: Upload) -> Data:
    suffix = known_name(Path(upload.name).suffix, FILE_TYPES, "type of game file")
    own = shop.game(upload.game) if names_python_file(upload.game) else None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(upload.text.encode(errors="replace"))
        try:
            file = GameFile(path, own)
            transcripts = list(islice(file.transcripts(), MAX_UPLOADED_GAMES + 1))
        except InputError as error:
            raise InputError(str(error).replace(str(path), upload.name)) from None
    if len(transcripts) > MAX_UPLOADED_GAMES:
        raise InputError(f"The page takes files of up to {MAX_UPLOADED_GAMES} games.")
    return {"games": [_uploaded(file.read(*each)) for each in enumerate(transcripts, 1)]}


def _uploaded(record: Record) -> Data:
    facts = {"names": record.names, "result": record.result, "error": record.error, "line": None}
    try:
        return facts | {"line": record.position and line_to(record.position)}
    except InputError as error:
        return facts | {"error": f"Game {record.number}: {error}"}


@routes.post("/write-game")
def write_game(shop: Shop, finished: Finished) -> Data:
    played, (first, second) = finished.played(shop), finished.names
    if played.position.game.hides_information and played.ending is Ending.UNFINISHED:
        raise InputError("The file would show what is hidden. Finish the game, or resign.")
    heading, suffix = Heading("Casual game", "-", (first, second)), played.position.game.file_type
    return {"name": f"game{suffix}", "text": FILE_TYPES[suffix].write(played, heading)}
