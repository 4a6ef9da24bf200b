"""Reading and checking what a game's file declares."""

import ast
import re
from collections.abc import Callable, Collection
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from plybreed.games.rules import CHANCE
from plybreed.games.symmetries import SYMMETRIES, Symmetry
from plybreed.games.user.randomness import check_no_draws
from plybreed.games.user.state import State
from plybreed.support.errors import InputError, check_range, known_name
from plybreed.support.user_code import check_function

MAX_SIDE, MAX_EXTRA, MAX_MOVES, MAX_PLIES, MAX_FEATURES = 26, 64, 4096, 100_000, 256
MAX_WEIGHT, MAX_REPETITIONS = 1_000_000, 100
REQUIRED = {"legal_moves": ("state",), "play": ("state", "move"), "winner": ("state",)}
OPTIONAL = {
    "start": ("state",),
    "move_name": ("move",),
    "features": ("state", "side"),
    "chances": ("state",),
    "describe": ("state",),
}
TWO_SIDES = "plybreed plays only games of two players, whose sides are 0 and 1."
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
    has_chance: bool
    alternates: bool
    holds_counts: bool
    hexagonal: bool
    describe: Callable[[State], object] | None
    symmetries: dict[str, Symmetry] | None
    repetitions: int
    """0 if no repetition is a draw."""


def read_definition(module: ModuleType, path: Path, source: str) -> Definition:
    names = _declarations(vars(module), tree := ast.parse(source), path)
    if isinstance(players := names.get("PLAYERS"), int) and players != 2:
        raise InputError(f"{path} sets PLAYERS to another number than 2. {TWO_SIDES}")
    hides_information = _read_switch(names, "HIDDEN_INFORMATION", path)
    required = REQUIRED | SECRETS if hides_information else REQUIRED
    optional = OPTIONAL | {"start": ("state", "seed")} if hides_information else OPTIONAL
    for name, parameters in (required | optional).items():
        if name in names or name in required:
            check_function(names.get(name), name, parameters, path)
    check_no_draws(path, (names.get(it) for it in required | optional if it != "describe"))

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
        "chances" in names,
        "chances" not in names and _always_hands_over(tree),
        _read_switch(names, "COUNTS", path),
        _read_choice(names.get("GRID", "square"), ("square", "hex"), "GRID", path) == "hex",
        names.get("describe"),
        _read_symmetries(names, width, height, path),
        number("REPETITIONS", 2, MAX_REPETITIONS) if "REPETITIONS" in names else 0,
    )


def _always_hands_over(tree: ast.Module) -> bool:
    """Whether each `return` in `play` plainly names the other side."""
    match [it for it in tree.body if getattr(it, "name", "") == "play"]:
        case [ast.FunctionDef(args=ast.arguments(args=[state, _]), decorator_list=[]) as written]:
            other = f"return 1 - {state.arg}.side", f"return {state.arg}.side ^ 1"
            returns = (it for it in ast.walk(written) if isinstance(it, ast.Return))
            return all(ast.unparse(it) in other for it in returns)
    return False


def _declarations(names: dict[str, Any], tree: ast.Module, path: Path) -> dict[str, Any]:
    """A file may use some of the kit's names for its own ends, as in `GRID = 8`.

    Such a name is one that the file itself reads, and that is not of the kit's form.
    """
    read = {
        node.id if isinstance(node, ast.Name) else node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    }
    symmetries, describe = names.get("SYMMETRIES"), names.get("describe")
    has_form = {
        "chances": "CHANCE" in read,
        "describe": isinstance(describe, FunctionType) and "state" in _parameters(describe),
        "COUNTS": isinstance(names.get("COUNTS"), bool),
        "GRID": isinstance(grid := names.get("GRID"), str) and grid.lower() in ("square", "hex"),
        "REPETITIONS": False,  # a file that reads it does its own counting
        "SYMMETRIES": isinstance(symmetries, list) and all(type(it) is str for it in symmetries),
    }
    if "CHANCE" in read and names.get("CHANCE") is CHANCE and "chances" not in names:
        raise InputError(f"{path} uses CHANCE, and so must define chances(state).")
    return {key: it for key, it in names.items() if key not in read or has_form.get(key, True)}


def _parameters(function: FunctionType) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def _read_choice(value: object, choices: Collection[str], what: str, path: Path) -> str:
    try:
        return known_name(re.sub("[_ ]", "-", str(value).strip()), choices, what)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_symmetries(
    names: dict[str, Any], width: int, height: int, path: Path
) -> dict[str, Symmetry] | None:
    if (given := names.get("SYMMETRIES")) is None:
        return None
    listed = given if isinstance(given, list | tuple) else [given]
    chosen = [_read_choice(each, SYMMETRIES, "symmetry", path) for each in listed]
    for name in chosen:
        if not SYMMETRIES[name].fits(width, height):
            raise InputError(f"{path}: the symmetry {name} needs a board as wide as it is high.")
    return {name: SYMMETRIES[name] for name in chosen}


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
            'such as "XO" or "wbWB". A symbol is no digit, dot, slash or space. ' + TWO_SIDES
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
