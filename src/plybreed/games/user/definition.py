"""Reading and checking what a game's file declares."""

import ast
import re
from collections.abc import Callable, Collection, Iterable
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from plybreed.games.looks.look import Look
from plybreed.games.rules import MAX_PLAYERS
from plybreed.games.symmetries import SYMMETRIES, Symmetry
from plybreed.games.user.own_names import declarations
from plybreed.games.user.randomness import check_no_draws
from plybreed.games.user.state import State
from plybreed.support.errors import InputError, check_range, known_name
from plybreed.support.user_code import check_function

MAX_SIDE, MAX_EXTRA, MAX_MOVES, MAX_PLIES, MAX_FEATURES = 26, 1024, 4096, 100_000, 256
MAX_WEIGHT, MAX_REPETITIONS = 1_000_000, 100
PARAMETERS = {
    "legal_moves": ("state",),
    "play": ("state", "move"),
    "winner": ("state",),
    "is_over": ("state",),
    "scores": ("state",),
    "play_all": ("state", "moves"),
    "hide": ("state", "side"),
    "guess": ("state", "side", "seed"),
    "start": ("state",),
    "chances": ("state",),
    "move_name": ("move",),
    "features": ("state", "side"),
    "describe": ("state",),
}
ALWAYS_OPTIONAL = ("start", "chances", "move_name", "features", "describe")


class Definition(NamedTuple):
    functions: tuple[str, ...]
    """Those of the kit's that the file defines."""
    teams: tuple[int, ...]
    has_board: bool
    """Without one there is a single cell, which stays empty."""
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
    alternates: bool
    holds_counts: bool
    hexagonal: bool
    describe: Callable[[State], object] | None
    symmetries: dict[str, Symmetry] | None
    repetitions: int
    """0 if no repetition is a draw."""
    look: Look | None

    @property
    def players(self) -> int:
        return len(self.teams)

    @property
    def kinds(self) -> list[str]:
        """Each kind of piece, by its symbols for the sides in turn, or by the one they share."""
        return ["/".join(dict.fromkeys(it)) for it in re.findall("." * self.players, self.pieces)]

    def is_neutral(self, symbols: str) -> bool:
        """Whether a piece, or a kind of piece, is nobody's."""
        return self.pieces.count(symbols) > 1

    @property
    def has_chance(self) -> bool:
        return "chances" in self.functions

    @property
    def has_secrets(self) -> bool:
        """Beyond what the sides are choosing at once."""
        return "hide" in self.functions

    @property
    def has_scores(self) -> bool:
        return "is_over" in self.functions

    @property
    def is_simultaneous(self) -> bool:
        return "play_all" in self.functions


def read_definition(module: ModuleType, path: Path, sources: Iterable[str]) -> Definition:
    """`sources` are its own text, and then its neighbours'."""
    trees = list(map(ast.parse, sources))
    tree = ast.Module([statement for it in trees for statement in it.body], [])
    names = declarations(vars(module), tree, path)
    functions = _read_functions(names, path)
    check_no_draws(path, (names[it] for it in functions if it != "describe"))

    def number(name: str, low: int, high: int, default: Any = None) -> int:
        if name not in names and default is None:
            raise InputError(f"{path} must set {name}.")
        return check_range(f"{path}: {name}", names.get(name, default), low, high)

    players = number("PLAYERS", 1, MAX_PLAYERS, 2)
    has_board = "WIDTH" in names or "HEIGHT" in names or "board" in _attributes(tree)
    width, height = (number(it, 1, MAX_SIDE) if has_board else 1 for it in ("WIDTH", "HEIGHT"))
    if not has_board and not names.get("EXTRA"):
        raise InputError(f"{path} must set WIDTH and HEIGHT for a board, or EXTRA, or all three.")
    return Definition(
        functions,
        _read_teams(names, players, "is_over" in functions, path),
        has_board,
        width,
        height,
        _read_pieces(
            names.get("PIECES", "XO"[:players] if players < 3 else "ABCDEFGH"[:players]),
            players,
            path,
        ),
        number("EXTRA", 0, MAX_EXTRA, 0),
        number("MAX_MOVES", 1, MAX_MOVES, max(width * height + 1, 128)),
        number("MAX_PLIES", 1, MAX_PLIES, 1000),
        number("OPENING_PLIES", 0, 100, _usual_opening_plies(players, {*functions})),
        number("VERSION", 1, 10**9, 1),
        _read_weights(names, path),
        names.get("move_name", str),
        players == 2
        and not {"chances", "play_all"} & {*functions}
        and _always_hands_over(trees[0]),
        _read_switch(names, "COUNTS", path) and has_board,
        _read_choice(names.get("GRID", "square"), ("square", "hex"), "GRID", path) == "hex",
        names.get("describe"),
        _read_symmetries(names, width, height, path),
        number("REPETITIONS", 2, MAX_REPETITIONS) if "REPETITIONS" in names else 0,
        look if isinstance(look := names.get("LOOK"), Look) else None,
    )


def _read_functions(names: dict[str, Any], path: Path) -> tuple[str, ...]:
    wanted, parameters = ["legal_moves"], PARAMETERS
    wanted += ["play"] * ("play" in names or "play_all" not in names or "chances" in names)
    is_scored = "is_over" in names or ("scores" in names and "winner" not in names)
    wanted += ["is_over", "scores"] if is_scored else ["winner"]
    if _read_switch(names, "HIDDEN_INFORMATION", path):
        wanted, parameters = [*wanted, "hide", "guess"], PARAMETERS | {"start": ("state", "seed")}
    wanted += [it for it in ("scores", "play_all", *ALWAYS_OPTIONAL) if it in names]
    for name in wanted:
        check_function(names.get(name), name, parameters[name], path)
    return tuple(dict.fromkeys(wanted))


def _usual_opening_plies(players: int, functions: set[str]) -> int:
    """Random moves make games differ, and are not needed where luck does that already."""
    if players == 2 and not functions & {"is_over", "play_all"}:
        return 4
    return 0 if players == 1 or functions & {"chances", "hide", "play_all"} else players


def _read_teams(
    names: dict[str, Any], players: int, has_scores: bool, path: Path
) -> tuple[int, ...]:
    """They are numbered in the order of their first sides."""
    teams = names.get("TEAMS", tuple(range(players)))
    if not _lists_teams(teams, players):
        raise InputError(
            f"{path}: TEAMS gives a team's number for each of the {players} PLAYERS, "
            "as in (0, 1, 0, 1) for two pairs."
        )
    order = list(dict.fromkeys(teams))
    if len(order) == 1 < players and not has_scores:
        raise InputError(
            f"{path}: with all sides in one team, nobody is left to beat. "
            "Define is_over(state) and scores(state) in place of winner."
        )
    return tuple(map(order.index, teams))


def _lists_teams(teams: object, players: int) -> bool:
    return (
        isinstance(teams, tuple | list | range)
        and len(teams) == players
        and all(isinstance(it, Integral) for it in teams)
    )


def _attributes(tree: ast.Module) -> set[str]:
    return {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}


def _always_hands_over(tree: ast.Module) -> bool:
    """Whether each `return` in `play` plainly names the other side."""
    match [it for it in tree.body if getattr(it, "name", "") == "play"]:
        case [ast.FunctionDef(args=ast.arguments(args=[state, _]), decorator_list=[]) as written]:
            other = f"return 1 - {state.arg}.side", f"return {state.arg}.side ^ 1"
            returns = (it for it in ast.walk(written) if isinstance(it, ast.Return))
            return all(ast.unparse(it) in other for it in returns)
    return False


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


def _read_pieces(pieces: object, players: int, path: Path) -> str:
    if not (
        isinstance(pieces, str)
        and _tells_pieces_apart(pieces, players)
        and all(each.isprintable() and each not in "0123456789./ " for each in pieces)
    ):
        raise InputError(
            f"{path}: PIECES is a different symbol for each piece, with the {players} PLAYERS in "
            'turn, such as "XO" or "wbWB" for two. A further piece that is nobody\'s has one '
            'symbol for them all, as in "XO##". A symbol is no digit, dot, slash or space.'
        )
    return pieces


def _tells_pieces_apart(pieces: str, players: int) -> bool:
    if not pieces or len(pieces) % players:
        return False
    names, *others = (pieces[at : at + players] for at in range(0, len(pieces), players))
    symbols = names + "".join(it[0] if len(set(it)) == 1 else it for it in others)
    return len(set(symbols)) == len(symbols)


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
