"""Turning a player's text, `SOURCE[,option=value...]`, into a player."""

import logging
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from plybreed.brains.brain import Brain
from plybreed.brains.weights import WeightsBrain
from plybreed.games.catalogue import GAMES, load_game
from plybreed.games.game import Game
from plybreed.players.booked import Booked
from plybreed.players.built_in import BUILT_IN, built_in_brain, built_in_for
from plybreed.players.casts import Style, list_cast
from plybreed.players.options import (
    OPTIONS,
    Options,
    split_options,
)
from plybreed.players.player import Player
from plybreed.players.searchers import brain_strategy
from plybreed.players.storage import read_player
from plybreed.players.strategy import Strategy, UnloadableError
from plybreed.records.books import Book, open_book
from plybreed.support.errors import InputError, known_name, printable, quote, suggest
from plybreed.support.files import Location, find_path, names_python_file
from plybreed.support.user_code import find_python_file

PROTOCOLS = "uci", "hub", "gomocup", "json"
OUTSIDE_ENGINE = "plybreed.engines.player:OutsideEngine"  # by name, as its package builds on this

log = logging.getLogger(__name__)


def load_player(source: Location, game: Game) -> Player:
    if isinstance(source, str):
        return load_with_defaults(source, game, {})
    return build_player(Path(source), Options(), game)


def load_with_defaults(text: str, game: Game, defaults: Mapping[str, str]) -> Player:
    """Each default applies if the player can take it, and has no such option of its own."""
    source, options = split_options(text)
    options.defaults = defaults
    return build_player(source, options, game)


def build_player(source: str | Path, options: Options, game: Game) -> Player:
    name, brain, files = str(source), None, list[Path]()
    strategy: Strategy
    extras: dict[str, object] = {}
    cast: tuple[Style, ...] = ()
    if isinstance(source, str) and names_outside_engine(name):
        strategy = resolve_name(OUTSIDE_ENGINE)(name, options, game)
        files, extras = strategy.files(), {"the arguments": strategy.arguments()}
    elif _is_python_file(name):
        from plybreed.players.python.player import load_python_player

        files.append(find_python_file(name))
        strategy = load_python_player(files[0], options, game)
    else:
        if isinstance(source, str) and name.strip().lower() in BUILT_IN:
            name = name.strip().lower()
            brain = built_in_brain(name, game)
            if name == "champion":
                options.default_to_top_level()
        else:
            brain = _stored_brain(path := find_source(name), game)
            cast = tuple(it.style(game) for it in list_cast(path))
        if "keep" in options:
            brain = brain.keeping(options.rules_kept())
            del options["keep"]
        strategy = brain_strategy(name, brain, options, game, _implied(brain, options, game))
    book = open_book(options["book"], game) if "book" in options else None
    if book is not None:
        strategy = Booked(book, strategy)
        files += filter(None, [find_path(options["book"])])
    shown = printable(options.get("name") or ",".join([name, *options.typed]))
    text = ",".join(
        [name, *options.typed, *(f"[{key}={it}]" for key, it in options.defaults.items())]
    )
    strategy_of = partial(_strategy_of, name, options, game, book)
    return Player(shown, game, brain, strategy, text, tuple(files), strategy_of, extras, cast)


def _strategy_of(
    name: str, options: Options, game: Game, book: Book | None, brain: Brain
) -> Strategy:
    strategy = brain_strategy(name, brain, options, game, _implied(brain, options, game))
    return strategy if book is None else Booked(book, strategy)


def _implied(brain: Brain, options: Options, game: Game) -> Mapping[str, str]:
    """Weights that are all 0 tell nothing, so a tree search had better play its leaves out."""
    is_blank = isinstance(brain, WeightsBrain) and not brain.vector().any()
    return {"playouts": "1"} if is_blank and not game.is_duel and "depth" not in options else {}


def home_game(text: str) -> Game:
    """The game that a player was made for."""
    source, _ = split_options(text)
    name = source.strip().lower()
    if names_outside_engine(source):
        raise InputError(f"{quote(source)} is another program, so it has nothing to show.")
    if _is_python_file(source):  # it plays any game
        return load_game(next(iter(GAMES)))
    if name not in BUILT_IN:
        return read_player(find_source(source), None).game
    games = [game for game in map(load_game, GAMES.built_in) if name in built_in_for(game)]
    if len({built_in_brain(name, game).identity() for game in games}) > 1:
        names = ", ".join(game.name for game in games)
        raise InputError(f"{name} differs from game to game. Add --game with one of: {names}.")
    return games[0]


def names_outside_engine(source: str) -> bool:
    protocol, colon, _ = source.partition(":")
    return bool(colon) and protocol.strip().lower() in PROTOCOLS


def find_source(text: str) -> Path:
    """The file or folder that a player's text names once its options are gone."""
    if path := find_path(text):
        return path
    source, comma, option = text.rpartition(",")
    source, _ = split_options(source)
    if comma and (source.strip().lower() in BUILT_IN or find_path(source)):
        key = known_name(option.partition("=")[0], OPTIONS, "player option")
        raise InputError(f"The player option '{key}' needs a value: {key}=...")
    raise InputError(
        f"{quote(text)} is no built-in player, file or folder. {suggest(text, BUILT_IN)}"
    )


def _is_python_file(text: str) -> bool:
    return names_python_file(text) and not os.path.isdir(text)  # noqa: PTH112 - any text will do


def _stored_brain(path: Path, game: Game) -> Brain:
    try:
        stored = read_player(path, game)
    except InputError as error:
        raise UnloadableError(str(error)) from None
    if stored.game != game:
        log.warning("Note: %s was made for %s, and is playing %s.", path, stored.game, game)
    return stored.brain
