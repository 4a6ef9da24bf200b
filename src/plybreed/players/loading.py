"""Turning a player's text, `SOURCE[,option=value...]`, into a player."""

import logging
import os
from pathlib import Path

from plybreed.brains.brain import Brain
from plybreed.errors import InputError, known_name, printable, quote, suggest
from plybreed.files import find_path
from plybreed.games.catalogue import GAMES, load_game
from plybreed.games.game import Game
from plybreed.players.built_in import BUILT_IN
from plybreed.players.player import Player
from plybreed.players.storage import read_player
from plybreed.players.strategy import MoveScoring, Strategy

SEARCH_OPTIONS = ("depth", "nodes", "time", "clock", "search", "ordering")
OPTIONS = ("name", *SEARCH_OPTIONS)

log = logging.getLogger(__name__)


def load_player(source: str | os.PathLike[str], game: Game) -> Player:
    """A built-in player, a player file or a run folder's champion, ready to play `game`."""
    name, options = split_options(source) if isinstance(source, str) else (os.fspath(source), {})
    if isinstance(source, str) and name.strip().lower() in BUILT_IN:
        name = name.strip().lower()
        brain = built_in_brain(name, game)
    else:
        brain = _stored_brain(find_source(name), game)
    for option in options.keys() & SEARCH_OPTIONS:
        raise InputError(f"{name} scores moves without searching, so it takes no '{option}'.")
    return Player(printable(options.get("name") or name), game, brain, strategy_for(brain))


def strategy_for(brain: Brain) -> Strategy:
    return MoveScoring(brain)


def home_game(text: str) -> Game:
    """The game that a player was made for; for a built-in one, the first that it plays."""
    source, _ = split_options(text)
    name = source.strip().lower()
    if name in BUILT_IN:
        return next(game for game in map(load_game, GAMES) if name in built_in_for(game))
    return read_player(find_source(source)).game


def split_options(text: str) -> tuple[str, dict[str, str]]:
    """Peel known options off the right, so that the path on the left may hold commas."""
    options: dict[str, str] = {}
    while "," in text:
        rest, _, last = text.rpartition(",")
        key, equals, value = (part.strip() for part in last.partition("="))
        if not equals or key.lower() not in OPTIONS:
            break
        if key.lower() in options:
            raise InputError(f"The player option '{key}' is given twice.")
        text, options[key.lower()] = rest, value
    return text, options


def built_in_brain(name: str, game: Game) -> Brain:
    brain = BUILT_IN[known_name(name, BUILT_IN, "built-in player")].build(game)
    if brain is None:
        raise InputError(f"{name} does not play {game.name}. Try: {', '.join(built_in_for(game))}.")
    return brain


def built_in_for(game: Game) -> list[str]:
    return [name for name, entry in BUILT_IN.items() if entry.build(game) is not None]


def find_source(text: str) -> Path:
    """The file or folder that a player's text names once its options are gone."""
    if path := find_path(text):
        return path
    source, comma, option = text.rpartition(",")
    if comma and (source.strip().lower() in BUILT_IN or find_path(source)):
        key = known_name(option.partition("=")[0], OPTIONS, "player option")
        raise InputError(f"The player option '{key}' needs a value: {key}=...")
    raise InputError(
        f"{quote(text)} is no built-in player, file or folder. {suggest(text, BUILT_IN)}"
    )


def _stored_brain(path: Path, game: Game) -> Brain:
    stored = read_player(path)
    if stored.game.name != game.name:
        raise InputError(f"{path} is a player for {stored.game}, and cannot play {game}.")
    if stored.game != game:
        log.warning("Note: %s was made for %s, and is playing %s.", path, stored.game, game)
    return stored.brain
