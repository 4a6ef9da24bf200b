"""The options that a game's file asks for as it loads."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar, cast

from plybreed.games.titles import Value, changed_options, read_options
from plybreed.support.errors import InputError
from plybreed.support.options import TypedOptions

Default = TypeVar("Default", bool, int, float, str)


class Options:
    """Of one load of a file."""

    def __init__(self, given: TypedOptions) -> None:
        self.given, self.defaults = given, dict[str, Value]()

    @contextmanager
    def offered(self) -> Iterator[None]:
        token = _loading.set(self)
        try:
            yield
        finally:
            _loading.reset(token)

    def changed(self, game: str) -> dict[str, Value]:
        """Raises InputError if one was given that the file never asked for."""
        return changed_options(read_options(game, self.defaults, self.given), self.defaults)


_loading = ContextVar[Options | None]("loading", default=None)


def option(name: str, default: Default) -> Default:
    """The value that follows the game's name, as in `rules.py,size=7`, or else the default.

    It has the default's type: a whole number, a float, True or False, or text.
    """
    if not (isinstance(name, str) and name.replace("-", "_").isidentifier()):
        raise InputError('An option\'s name is one word, as in option("size", 9).')
    if type(default) not in (bool, int, float, str):
        raise InputError(f"The default of {name} must be a number, True or False, or text.")
    if (options := _loading.get()) is None:  # the file was imported, and not loaded as a game
        return default
    if options.defaults.setdefault(name, default) != default:
        raise InputError(f"The option {name} has two different defaults.")
    typed = {key.lower(): text for key, text in options.given.items()}.get(name.lower())
    return (
        default if typed is None else cast(Default, TypedOptions({name: typed}).like(name, default))
    )
