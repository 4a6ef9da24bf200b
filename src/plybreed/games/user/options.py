"""The options that a game's file asks for as it loads."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar, cast

from plybreed.games.titles import Value, changed_options, read_options
from plybreed.support.errors import InputError, quote
from plybreed.support.files import read_text
from plybreed.support.options import TypedOptions
from plybreed.support.user_code import run_file

Default = TypeVar("Default", bool, int, float, str)


class _BadValueError(InputError):
    pass


class OptionValues:
    """Of one load of a file."""

    def __init__(self, given: TypedOptions) -> None:
        self.given, self.defaults = given, dict[str, Value]()

    @contextmanager
    def offered(self) -> Iterator[None]:
        token = _loading.set(self)
        try:
            yield
        except InputError as error:  # a bad value is no fault of the line that asked for it
            if isinstance(error.__cause__, _BadValueError):
                raise InputError(str(error.__cause__)) from None
            raise
        finally:
            _loading.reset(token)

    def changed(self, game: str) -> dict[str, Value]:
        """Raises InputError if one was given that the file never asked for."""
        return changed_options(read_options(game, self.defaults, self.given), self.defaults)


_loading = ContextVar[OptionValues | None]("loading", default=None)


def option(name: str, default: Default, choices: Collection[Default] | None = None) -> Default:
    """The value that follows the game's name, as in `rules.py,size=7`, or else the default.

    It has the default's type: a whole number, a float, True or False, or text. Any value that is
    not among `choices`, such as `range(4, 20)`, is refused.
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
    if typed is None:
        return default
    try:
        value = cast(Default, TypedOptions({name: typed}).like(name, default))
    except InputError as error:
        raise _BadValueError(str(error)) from None
    if choices is not None and value not in choices:
        raise _BadValueError(f"{name} must be {_one_of(choices)}, not {quote(typed)}.")
    return value


def option_defaults(path: Path) -> dict[str, Value]:
    """Of a game that comes in a package. This runs its file."""
    with (options := OptionValues(TypedOptions())).offered():
        run_file(path, read_text(path), {})
    return options.defaults


def _one_of(choices: Collection[Value]) -> str:
    if isinstance(choices, range) and len(choices) > 2:
        return f"from {choices[0]} to {choices[-1]}" + f" in steps of {choices.step}" * (
            choices.step != 1
        )
    return " or ".join(map(str, choices))
