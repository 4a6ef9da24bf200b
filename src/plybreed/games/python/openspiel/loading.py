"""From a text such as `openspiel:go(board_size=9)`, or from a `pyspiel.Game`, to a game of ours."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel

from plybreed.games.position import Position
from plybreed.games.python.game import PythonGame
from plybreed.games.python.openspiel.adapters import (
    Kind,
    SimultaneousAdapter,
    SpielAdapter,
    adapter_for,
    summary_of,
)
from plybreed.games.python.trails import VIEWER
from plybreed.games.rules import MAX_PLAYERS
from plybreed.games.titles import OPENSPIEL
from plybreed.native import Words
from plybreed.support.errors import InputError, known_name, quote, suggest
from plybreed.support.options import TypedOptions

TRIAL_SECONDS = 30
LONGEST_TEXT = 20_000


class SpielGame(PythonGame):
    adapter: SpielAdapter

    def __init__(self, game: Any, text: str, is_registered: bool = True) -> None:
        """`text` is its name in OpenSpiel, by which any process loads one that `is_registered`."""
        self._text, self._is_registered, title = text, is_registered, OPENSPIEL + text
        _check_kind(game, title)
        try:
            super().__init__(title, adapter_for(game, title))
        except pyspiel.SpielError as error:
            raise InputError(f"{title} cannot be played: {summary_of(error)}") from None
        self.score_bounds = game.min_utility(), game.max_utility()
        self.is_simultaneous = isinstance(self.adapter, SimultaneousAdapter) and self.players > 1
        self.hides_only_choices = self.is_simultaneous and not self.adapter.has_secrets

    def __reduce__(self) -> tuple[Any, ...]:
        if self._is_registered:
            return _load, (self._text,)
        return _received, (self._text, self._pickled)

    @property
    def fewest_actions(self) -> int:
        return int(self.adapter.game.num_distinct_actions())

    def has_state(self, state: Any) -> bool:
        """Whether a state of OpenSpiel's is one of this game, whatever its seed."""
        return _identity(state.get_game()) == _identity(self.adapter.game)

    def adopted(self, state: Any, side: int) -> Position:
        """A state of OpenSpiel's, in which that side is to move, as a position with no past."""
        self.referee.adopt(
            words := np.zeros(self.state_size, np.int64), self.adapter.adopt(state, side)
        )
        return Position(self, words)

    def new_round_opener(self) -> Callable[[Words], None]:
        return self.referee.reopen_round if self.is_simultaneous else super().new_round_opener()

    def sealed_moves(self, state: Words) -> int:
        if not self.is_simultaneous or state[VIEWER]:
            return 0
        return len(self.referee.snapshot(state).choices)

    @cached_property
    def _pickled(self) -> bytes:
        import cloudpickle

        game = self.adapter.game
        if isinstance(game, pyspiel.MatrixGame | pyspiel.TensorGame):
            return bytes(
                cloudpickle.dumps((pyspiel.load_nfg_game, pyspiel.game_to_nfg_string(game)))
            )
        if type(game).__module__.startswith("pyspiel"):
            raise InputError(
                f"OpenSpiel cannot load {self} by its name, so no other process can play it. "
                "Use one worker."
            )
        return bytes(cloudpickle.dumps((type(game), game.get_parameters())))


def load_named(text: str, options: TypedOptions) -> SpielGame:
    """`text` is in OpenSpiel's spelling, and `options` are further parameters in ours."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A game of OpenSpiel is named in at most {LONGEST_TEXT:,} characters.")
    name = _known_game(text.partition("(")[0])
    given = _read_parameters(text) | _read_parameters(
        f"{name}({','.join(map('='.join, options.items()))})"
    )
    parameters = _checked(name, given)
    if parameters:
        _try_out(_written(name, parameters))
    return _load(_written(name, _without_defaults(name, parameters)))


def load_object(game: Any) -> SpielGame:
    name, text = game.get_type().short_name, str(game)
    if type(game).__module__.startswith("pyspiel") and name in pyspiel.registered_names():
        with suppress(InputError):
            named = load_named(text, TypedOptions())
            if _identity(named.adapter.game) == _identity(game):
                return named
    return SpielGame(game, text.removesuffix("()"), is_registered=False)


@lru_cache(maxsize=32)
def _load(text: str) -> SpielGame:
    _known_game(text.partition("(")[0])
    with _quietly():
        try:
            game = pyspiel.load_game(text)
        except (pyspiel.SpielError, LookupError) as error:
            raise InputError(f"OpenSpiel cannot load {quote(text)}: {summary_of(error)}") from None
        return SpielGame(game, text)


@lru_cache(maxsize=4)
def _received(text: str, pickled: bytes) -> SpielGame:
    make, argument = pickle.loads(pickled)
    return SpielGame(make(argument), text, is_registered=False)


def _identity(game: Any) -> tuple[str, dict[str, Any]]:
    """Some games note a default only once they have read it."""
    kind, parameters = game.get_type(), game.get_parameters()
    defaults = kind.parameter_specification | {"rng_seed": parameters.get("rng_seed")}
    return kind.short_name, {key: it for key, it in parameters.items() if it != defaults.get(key)}


def _known_game(name: str) -> str:
    if name.startswith("python_"):
        with suppress(ImportError):
            import_module("open_spiel.python.games")  # which registers those written in Python
    return known_name(name, sorted(pyspiel.registered_names()), "OpenSpiel game")


def _read_parameters(text: str) -> dict[str, Any]:
    with _quietly():
        try:
            parameters = pyspiel.game_parameters_from_string(text)
        except (pyspiel.SpielError, ValueError, LookupError) as error:
            raise InputError(f"OpenSpiel cannot read {quote(text)}: {summary_of(error)}") from None
    return {key.strip(): it for key, it in parameters.items() if key != "name"}


def _checked(name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Each with the type that OpenSpiel wants."""
    defaults, parameters = _defaults(name), {}
    for key, value in sorted(given.items()):
        if key not in defaults:
            raise InputError(f"Unknown {name} parameter {quote(key)}. {suggest(key, defaults)}")
        wanted = type(defaults[key])
        if (wanted, type(value)) in ((float, int), (str, int), (str, float)):
            value = wanted(value)
        parameters[key] = value
    return parameters


def _without_defaults(name: str, parameters: Mapping[str, Any]) -> Mapping[str, Any]:
    """So each variant has one title. But a default may depend on the other parameters."""
    defaults = _defaults(name)
    changed = {key: it for key, it in parameters.items() if it != defaults[key]}
    if changed != parameters:
        with _quietly(), suppress(pyspiel.SpielError):
            short, full = (
                pyspiel.load_game(name, it).get_parameters() for it in (changed, parameters)
            )
            if short == full:
                return changed
    return parameters


def _defaults(name: str) -> dict[str, Any]:
    [kind] = (it for it in pyspiel.registered_games() if it.short_name == name)
    return dict(kind.parameter_specification)


def _written(name: str, parameters: Mapping[str, Any]) -> str:
    return str(pyspiel.game_parameters_to_string({**parameters, "name": name})).removesuffix("()")


@lru_cache(maxsize=32)
def _try_out(text: str) -> None:
    if text.startswith("python_"):  # whose errors are Python's own
        return
    command = [sys.executable, "-P", "-Xutf8", str(Path(__file__).with_name("trial.py")), text]
    try:
        trial = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TRIAL_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        cause = f"it was still at work after {TRIAL_SECONDS} seconds"
    else:
        if not trial.returncode:
            return
        said, last = (
            summary_of(it.decode(errors="replace")) for it in (trial.stdout, trial.stderr)
        )
        cause = said or "it crashed" + f", saying: {last}" * bool(last)
    raise InputError(
        f"OpenSpiel cannot play {quote(text)}: {cause.rstrip('.')}. Check the parameters."
    )


def _check_kind(game: Any, title: str) -> None:
    if game.get_type().dynamics == Kind.Dynamics.MEAN_FIELD:
        raise InputError(f"{title} is a mean-field game, which a population plays and no sides.")
    if not 1 <= game.num_players() <= MAX_PLAYERS:
        raise InputError(
            f"A game has 1 to {MAX_PLAYERS} sides, and {title} has {game.num_players():,}."
        )
    if game.num_distinct_actions() < 1:
        raise InputError(
            f"{title} has no list of actions: its moves are structures, made up freely."
        )


@contextmanager
def _quietly() -> Iterator[None]:
    """OpenSpiel prints each error before it raises it."""
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
