"""Turning a player's text, `SOURCE[,option=value...]`, into a player."""

import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from plybreed.brains.brain import Brain, MoveBrain, ValueBrain
from plybreed.errors import InputError, known_name, printable, quote, suggest
from plybreed.files import find_path, names_python_file, read_text
from plybreed.games.catalogue import GAMES, load_game
from plybreed.games.game import Game
from plybreed.players.booked import Booked
from plybreed.players.built_in import BUILT_IN, built_in_brain, built_in_for
from plybreed.players.options import (
    ENGINE_OPTIONS,
    OPTIONS,
    TEACHING_OPTIONS,
    TIME_OPTIONS,
    Options,
    split_options,
)
from plybreed.players.outside import OutsideEngine, names_outside_engine
from plybreed.players.player import Player
from plybreed.players.python.file import PythonChoice, PythonFile
from plybreed.players.sampling import SampledSearch
from plybreed.players.searching import EngineSearch
from plybreed.players.storage import read_player
from plybreed.players.strategy import MoveScoring, Strategy, UnloadableError
from plybreed.players.teaching import BrainEvaluation, Evaluate, TeachingSearch
from plybreed.records.books import open_book
from plybreed.search.limits import DEFAULT_DEPTH, Limits
from plybreed.user_code import find_python_file

PYTHON_DEPTH = 2
TEACHING_LIMITS = "The teaching search goes to a depth, if time allows, and does no more"
USUAL_LIMITS = Limits(depth=DEFAULT_DEPTH)

log = logging.getLogger(__name__)


def load_player(source: str | os.PathLike[str], game: Game) -> Player:
    """The player that `SOURCE[,option=value...]` or a path names, ready to play `game`."""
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
    if isinstance(source, str) and names_outside_engine(name):
        strategy = OutsideEngine(name, options, game)
    elif _is_python_file(name):
        files.append(find_python_file(name))
        strategy = _python_strategy(files[0], options, game)
    else:
        if isinstance(source, str) and name.strip().lower() in BUILT_IN:
            name = name.strip().lower()
            brain = built_in_brain(name, game)
            if name == "champion":
                options.default_to_top_level()
        else:
            brain = _stored_brain(find_source(name), game)
        strategy = brain_strategy(name, brain, options, game)
    if "book" in options:
        strategy = Booked(open_book(options["book"], game), strategy)
        files += filter(None, [find_path(options["book"])])
    shown = printable(options.get("name") or ",".join([name, *options.typed]))
    text = ",".join(
        [name, *options.typed, *(f"[{key}={it}]" for key, it in options.defaults.items())]
    )
    return Player(shown, game, brain, strategy, text, tuple(files))


def strategy_for(brain: Brain, game: Game, limits: Limits = USUAL_LIMITS) -> Strategy:
    """How a brain plays: under these limits if it searches."""
    if isinstance(brain, ValueBrain):
        return (SampledSearch if game.has_secrets else EngineSearch)(brain, limits)
    return MoveScoring(cast(MoveBrain, brain))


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
    games = [game for game in map(load_game, GAMES) if name in built_in_for(game)]
    if len({built_in_brain(name, game).identity() for game in games}) > 1:
        names = ", ".join(game.name for game in games)
        raise InputError(f"{name} differs from game to game. Add --game with one of: {names}.")
    return games[0]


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


def brain_strategy(name: str, brain: Brain, options: Options, game: Game) -> Strategy:
    if not isinstance(brain, ValueBrain):
        options.allow_only((), f"{name} scores moves without searching")
        return strategy_for(brain, game)
    if options.search("engine") == "engine":
        if game.has_secrets:
            options.default_to_top_level()
        elif "samples" in options:
            raise InputError(f"{game} hides nothing, so there are no samples to take.")
        options = options.allow_only((*ENGINE_OPTIONS, "samples"), f"{name} is no outside engine")
        return strategy_for(brain, game, options.limits())
    options.defaults = {key: it for key, it in options.defaults.items() if key == "search"}
    options = options.allow_only((*TEACHING_OPTIONS, "time", "clock"), TEACHING_LIMITS)
    return _teaching(BrainEvaluation(brain, game), options, DEFAULT_DEPTH)


def _python_strategy(path: Path, options: Options, game: Game) -> Strategy:
    from plybreed.players.python.player import PythonPlayer, TimeLimits, playing_function

    options.defaults = {k: it for k, it in options.defaults.items() if k in ("search", "clock")}
    given = options.allow_only((*TEACHING_OPTIONS, *TIME_OPTIONS), TEACHING_LIMITS)
    limits = TimeLimits(given.limits().seconds, given.limits().clock, given.timeout())
    try:
        file = PythonFile(path, read_text(path))
    except InputError as error:
        raise UnloadableError(str(error)) from None
    if playing_function(file, game, limits) == "choose":
        options.allow_only(TIME_OPTIONS, f"{path} chooses its own moves")
        return PythonPlayer(file, PythonChoice(file), limits, game)
    if options.search("alphabeta") == "engine":
        raise InputError(
            f"The compiled engine cannot call {path}. Use search=alphabeta or minimax."
        )
    return PythonPlayer(file, _teaching(file.new_evaluate, given, PYTHON_DEPTH), limits, game)


def _teaching(new_evaluate: Callable[[int], Evaluate], options: Options, depth: int) -> Strategy:
    pruning, limits = options.search("alphabeta") == "alphabeta", options.limits()
    ordering = options.switch("ordering", False)
    return TeachingSearch(
        new_evaluate, options.depth(depth), pruning, ordering, limits.seconds, limits.clock
    )
