"""Reading and checking what a game's file declares."""

from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from plybreed.errors import InputError, check_range
from plybreed.user_code import check_function

MAX_SIDE, MAX_EXTRA, MAX_MOVES, MAX_PLIES, MAX_FEATURES = 26, 64, 4096, 100_000, 256
MAX_WEIGHT = 1_000_000
REQUIRED = {"legal_moves": ("state",), "play": ("state", "move"), "winner": ("state",)}
OPTIONAL = {"start": ("state",), "move_name": ("move",), "features": ("state", "side")}
SECRETS = {"hide": ("state", "side"), "guess": ("state", "side", "seed")}


class Definition(NamedTuple):
    width: int
    height: int
    pieces: str
    extra: int
    max_moves: int
    max_plies: int
    opening_plies: int
    version: int
    weights: dict[str, float]
    move_name: Callable[[int], object]
    hides_information: bool


def read_definition(module: ModuleType, path: Path) -> Definition:
    names = vars(module)
    hides_information = _read_switch(names, "HIDDEN_INFORMATION", path)
    required = REQUIRED | SECRETS if hides_information else REQUIRED
    optional = OPTIONAL | {"start": ("state", "seed")} if hides_information else OPTIONAL
    for name, parameters in (required | optional).items():
        if name in names or name in required:
            check_function(names.get(name), name, parameters, path)

    def number(name: str, low: int, high: int, default: Any = None) -> int:
        if name not in names and default is None:
            raise InputError(f"{path} must set {name}.")
        return check_range(f"{path}: {name}", names.get(name, default), low, high)

    width, height = number("WIDTH", 1, MAX_SIDE), number("HEIGHT", 1, MAX_SIDE)
    return Definition(
        width,
        height,
        _read_pieces(names.get("PIECES", "XO"), path),
        number("EXTRA", 0, MAX_EXTRA, 0),
        number("MAX_MOVES", 1, MAX_MOVES, max(width * height + 1, 128)),
        number("MAX_PLIES", 1, MAX_PLIES, 1000),
        number("OPENING_PLIES", 0, 100, 4),
        number("VERSION", 1, 10**9, 1),
        _read_weights(names, path),
        names.get("move_name", str),
        hides_information,
    )


def _read_switch(names: dict[str, Any], name: str, path: Path) -> bool:
    if not isinstance(switch := names.get(name, False), bool):
        raise InputError(f"{path}: {name} is True or False.")
    return switch


def _read_pieces(pieces: object, path: Path) -> str:
    if not (
        isinstance(pieces, str)
        and len(pieces) % 2 == 0 < len(set(pieces)) == len(pieces)
        and all(each.isprintable() and each not in "0123456789./ " for each in pieces)
    ):
        raise InputError(
            f"{path}: PIECES is a different symbol for each piece, with the sides in turn, "
            'such as "XO" or "wbWB". A symbol is no digit, dot, slash or space.'
        )
    return pieces


def _read_weights(names: dict[str, Any], path: Path) -> dict[str, float]:
    weights = names.get("FEATURES", {})
    if bool(weights) != ("features" in names):
        raise InputError(f"{path} needs both FEATURES and features(state, side), or neither.")
    if not (
        isinstance(weights, dict)
        and len(weights) <= MAX_FEATURES
        and all(isinstance(name, str) for name in weights)
        and all(isinstance(it, int | float) and abs(it) <= MAX_WEIGHT for it in weights.values())
    ):
        raise InputError(
            f'{path}: FEATURES gives each name its weight, as in {{"corners": 5.0}}. '
            f"A weight is at most {MAX_WEIGHT:,}."
        )
    return weights
