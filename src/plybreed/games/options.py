"""The options in a game's name, such as `size=10` in `gomoku,size=10`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from plybreed.errors import InputError, known_name, quote
from plybreed.games.game import Game


class GameKind(NamedTuple):
    """An entry in the catalogue."""

    summary: str
    defaults: Mapping[str, int | bool]
    build: Callable[..., Game]
    """Takes every option by name, and checks their ranges."""


def read_options(name: str, kind: GameKind, settings: list[str]) -> dict[str, int | bool]:
    """Every option of a game, from `key=value` texts and the defaults."""
    given: dict[str, int | bool] = {}
    for setting in settings:
        key, _, text = setting.partition("=")
        key = known_name(key, kind.defaults, f"{name} option")
        if key in given:
            raise InputError(f"The {name} option '{key}' is given twice.")
        given[key] = _read_value(key, text.strip().lower(), kind.defaults[key])
    return {**kind.defaults, **given}


def _read_value(key: str, text: str, default: int | bool) -> int | bool:
    if isinstance(default, bool):
        if text in ("true", "false"):
            return text == "true"
        raise InputError(f"Write {key}=true or {key}=false, not {quote(f'{key}={text}')}.")
    try:
        return int(text)
    except ValueError:
        raise InputError(
            f"{key} needs a whole number, as in {key}={default}, not {quote(text)}."
        ) from None
