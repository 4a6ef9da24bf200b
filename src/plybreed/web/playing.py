"""Routes for a board: positions, and players' moves."""

import datetime
import random
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, FiniteFloat

from plybreed.brains.chances import chance_of
from plybreed.brains.ladders import TOP_LEVEL
from plybreed.games.catalogue import game_names
from plybreed.games.courses import Course
from plybreed.games.position import Position
from plybreed.games.rules import MAX_PLAYERS
from plybreed.games.secret_moves import SECRET, is_secret
from plybreed.native import MAX_SEED
from plybreed.records.transcript import Ending, PlayedGame
from plybreed.search.analysis import Analysis, plies_to_mate
from plybreed.support.errors import InputError
from plybreed.web.choices import PlayerChoice, players_for
from plybreed.web.lines import Data, GameLine, Side, Text, show_line
from plybreed.web.workspace import Served, Workspace

BAR_SCALE = 2.5  # the lead, in pawns or men, that fills about three quarters of the bar

routes = APIRouter()


class Look(GameLine):
    ply: int | None = Field(default=None, ge=0)


class Question(GameLine):
    player: PlayerChoice
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED)


class Finished(GameLine):
    names: list[Text] = Field(min_length=1, max_length=MAX_PLAYERS)
    resigned: Side | None = None
    """The side that did."""
    score: float | None = Field(default=None, ge=0, le=1)
    """The first side's, where a file or an event gave a result that the board does not show."""
    returns: list[FiniteFloat] | None = None
    """Likewise each side's, in any game but a plain duel."""
    date: Annotated[datetime.date | None, Field(strict=False)] = None

    def played(self, workspace: Workspace) -> PlayedGame:
        end = position_of(workspace, self)
        game, course = end.game, Course.leading_to(end)
        if {len(self.names), len(self.returns or self.names)} != {game.players} or (
            self.resigned or 0
        ) >= game.players:
            raise InputError(f"{game} has {game.players} sides, each with one name and return.")
        if self.resigned is not None and not end.outcome:
            if game.is_plain_duel:
                return PlayedGame(course, 1 - self.resigned, Ending.NORMAL, "resignation")
            return PlayedGame(course, None, Ending.UNFINISHED, "given up")
        if self.returns and not end.outcome:
            return PlayedGame.as_recorded(course, tuple(self.returns))
        if self.score is not None and game.is_plain_duel and not end.outcome:
            return PlayedGame(
                course, {1.0: 0, 0.0: 1}.get(self.score), Ending.NORMAL, "as recorded"
            )
        return PlayedGame.by_the_rules(course)


def position_of(workspace: Workspace, line: GameLine) -> Position:
    return workspace.lines.replay(workspace.game(line.game), line).end


@routes.get("/games")
def list_games(workspace: Served) -> Data:
    titles = list(dict.fromkeys([*workspace.games, *game_names()]))  # an example loads once chosen
    return {"games": titles, "levels": TOP_LEVEL}


@routes.get("/game")
def describe_game(workspace: Served, game: Text) -> Data:
    rules = workspace.game(game)
    return {
        "sides": rules.look.names,
        "teams": rules.teams,
        "hides": rules.hides_information,
        "plain": rules.is_plain_duel,
    }


@routes.get("/players")
def list_players(workspace: Served, game: Text) -> Data:
    return {
        "players": players_for(workspace, rules := workspace.game(game)),
        "file_type": rules.file_type,
    }


@routes.post("/position")
def show(workspace: Served, look: Look) -> Data:
    return show_line(workspace.lines, workspace.game(look.game), look, look.ply)


@routes.post("/roll")
def roll_dice(workspace: Served, line: GameLine) -> Data:
    return {"moves": workspace.lines.rolls(workspace.game(line.game), line)}


@routes.post("/move")
def choose_move(workspace: Served, question: Question) -> Data:
    position = position_of(workspace, question)
    if question.hides_roll(position):  # the player's own refusal would list the outcomes
        raise InputError("Chance is to move, and not a player.")
    player = question.player.player(workspace, position.game)
    seed = random.randint(0, MAX_SEED) if question.seed is None else question.seed
    with workspace.search_slot():
        found = player.analyse(position, seed=seed)
    move = {"move": found.best, "label": position.describe(found.best)}
    if question.hides_mover(position):
        if is_secret([position, position.play(found.best)], 0, question.viewer):
            seal = workspace.lines.seal(question, len(question.moves), found.best)
            return {"move": seal, "label": SECRET}
        return move
    bar = _evaluation_bar(found, 1 - 2 * position.mover) if position.game.is_plain_duel else None
    return move | {"evaluation": bar}


def _evaluation_bar(found: Analysis, sign: int) -> Data:
    """For the first side."""
    if found.samples or found.chances:
        share = 0.5 + sign * (found.score - 0.5)
        return {"text": f"{share:.0%}", "share": share}
    text = f"#{sign * found.mate}" if found.mate else f"{sign * found.score:+z.1f}"
    if not found.mate and found.depth > 1 and plies_to_mate(found.score):
        text = "+#" if sign * found.score > 0 else "-#"  # in an unknown number of moves
    return {"text": text, "share": chance_of(sign * found.score / BAR_SCALE)}
