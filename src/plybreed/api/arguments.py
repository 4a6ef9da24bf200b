"""Games and players, from whatever a caller has for them."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from plybreed.games import catalogue
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.titles import with_options
from plybreed.players import loading
from plybreed.players.objects import method_of, name_of, object_player
from plybreed.players.options import OPTIONS, Options
from plybreed.players.player import Player
from plybreed.support.callbacks import shown
from plybreed.support.errors import InputError, known_name
from plybreed.support.files import Location
from plybreed.support.options import TypedOptions


class Chooses(Protocol):
    def choose(self, position: Position, /) -> str: ...


class Evaluates(Protocol):
    def evaluate(self, position: Position, /) -> Any: ...


class EvaluatesMany(Protocol):
    def evaluate_many(self, positions: list[Position], /) -> Any: ...


class OpenSpielGame(Protocol):
    def new_initial_state(self) -> Any: ...


AnyGame = Game | Location | type | OpenSpielGame
OwnPlayer = Chooses | Evaluates | EvaluatesMany | Callable[[Position], str]
AnyPlayer = Player | Location | OwnPlayer


def load_game(text: AnyGame, **options: bool | float | str) -> Game:
    """The game that `text` names, such as `gomoku,size=10`, or that a `.py` file defines.

    It may also be a class, a `pyspiel.Game`, or a text such as `openspiel:go(board_size=9)`.
    A text's or a class's options may be given as keywords.
    """
    if options and not isinstance(text, str | os.PathLike | type):
        raise InputError(f"{shown(text)} has its options already. Give them with a name or class.")
    if isinstance(text, Game):
        return text
    if isinstance(text, type):
        from plybreed.games.python.loading import load_class

        return load_class(text, TypedOptions({key: str(it) for key, it in options.items()}))
    if (pyspiel := sys.modules.get("pyspiel")) and isinstance(text, pyspiel.Game):
        from plybreed.games.python.openspiel.loading import load_object

        return load_object(text)
    if not isinstance(text, str | os.PathLike):
        raise InputError(
            f"{shown(text)} is not a game. Give a name such as 'checkers', a file or a class."
        )
    return catalogue.load_game(with_options(text, options) if options else text)


def load_player(source: AnyPlayer, game: AnyGame) -> Player:
    """The player that `SOURCE[,option=value...]`, a path or an object is, ready to play `game`."""
    game = load_game(game)
    if isinstance(source, Player):
        source.check_game(game)
        return source
    if isinstance(source, str | os.PathLike):
        return loading.load_player(source, game)
    if isinstance(champion := getattr(source, "champion", None), os.PathLike):  # a run
        return loading.load_player(champion, game)
    return make_player(game, source)


def make_player(
    game: AnyGame,
    player: OwnPlayer | None = None,
    *,
    choose: Callable[[Position], str] | None = None,
    evaluate: Callable[[Position], Any] | None = None,
    evaluate_many: Callable[[list[Position]], Any] | None = None,
    name: str | None = None,
    **options: str | float | bool,
) -> Player:
    """A player from your own object, or from one function.

    `choose` returns a move. `evaluate` returns a position's worth to its mover, and `evaluate_many`
    does so for a list of positions. `options` are a player's, such as `depth=3` or `search="mcts"`.
    """
    functions = {"choose": choose, "evaluate": evaluate, "evaluate_many": evaluate_many}
    given: list[tuple[str, Any]] = [it for it in functions.items() if it[1] is not None]
    given += [] if player is None and given else [method_of(player)]
    if len(given) > 1:
        raise InputError("Give just one of an object, choose, evaluate and evaluate_many.")
    [(method, function)] = given
    typed = Options(
        {known_name(key, OPTIONS, "player option"): str(it) for key, it in options.items()}
    )
    name = str(name or name_of(function if player is None else player))
    return object_player(load_game(game), method, function, name, typed)


def listed(given: Any, expected: str) -> Sequence[Any]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{expected}, not {shown(given)}.")
    return list(given)


def player_loader(game: Game) -> Callable[[AnyPlayer], Player]:
    """As `load_player`, but each text or object is loaded once."""
    loaded: dict[object, tuple[AnyPlayer, Player]] = {}  # an object that is kept keeps its id

    def load(source: AnyPlayer) -> Player:
        key = source if isinstance(source, str | os.PathLike) else id(source)
        if key not in loaded:
            loaded[key] = source, load_player(source, game)
        return loaded[key][1]

    return load
