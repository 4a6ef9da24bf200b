"""Telling the kit's names from those that a file uses for its own ends, as in `GRID = 8`.

The kit gains names, and a file that had one already must go on working.
"""

import ast
from numbers import Integral, Real
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from plybreed.games.rules import CHANCE
from plybreed.games.user.state import EVERYONE, State
from plybreed.support.errors import InputError

NEVER_COMPILED = ("describe", "move_name")


def declarations(names: dict[str, Any], tree: ast.Module, path: Path) -> dict[str, Any]:
    """The file's names, but for its own."""
    read = _names_read(tree)
    if "CHANCE" in read and names.get("CHANCE") is CHANCE and "chances" not in names:
        raise InputError(f"{path} uses CHANCE, and so must define chances(state).")
    own = _of_other_forms(names, read) & read | _of_a_plain_duel(names, read, tree)
    if not _chooses_at_once(names, read, tree):
        own.add("play_all")
    elif "play_all" not in names:
        raise InputError(f"{path} uses EVERYONE, and so must define play_all(state, moves).")
    return {key: it for key, it in names.items() if key not in own}


def _of_other_forms(names: dict[str, Any], read: set[str]) -> set[str]:
    symmetries, describe = names.get("SYMMETRIES"), names.get("describe")
    has_form = {
        "chances": "CHANCE" in read,
        "describe": isinstance(describe, FunctionType) and "state" in _parameters(describe),
        "COUNTS": isinstance(names.get("COUNTS"), bool),
        "GRID": isinstance(grid := names.get("GRID"), str) and grid.lower() in ("square", "hex"),
        "REPETITIONS": False,  # a file that reads it does its own counting
        "SYMMETRIES": isinstance(symmetries, list) and all(type(it) is str for it in symmetries),
    }
    return {key for key, is_ours in has_form.items() if not is_ours}


def _of_a_plain_duel(names: dict[str, Any], read: set[str], tree: ast.Module) -> set[str]:
    """The names for sides and scores that mean nothing beside `winner`, or in a game of two."""
    if not _takes_state(names.get("winner")):
        return set()
    if isinstance(players := names.get("PLAYERS"), Integral) and players != 2:
        return {"is_over"} if _takes_state(names.get("scores")) else {"is_over", "scores"}
    own = {"PLAYERS", "is_over"}
    if "TEAMS" in read or repr(names.get("TEAMS")) not in ("(0, 0)", "[0, 0]"):
        own.add("TEAMS")
    compiled = [it for it in tree.body if getattr(it, "name", "") not in NEVER_COMPILED]
    is_only_shown = "scores" in read - _names_read(ast.Module(compiled, []))
    if is_only_shown or not _scores_two_sides(names):
        own.add("scores")
    return own


def _scores_two_sides(names: dict[str, Any]) -> bool:
    """Whether `scores` gives a number for each at the start."""
    if not _takes_state(names.get("scores")):
        return False
    try:
        board = np.zeros((names.get("WIDTH", 1), names.get("HEIGHT", 1)), np.int64)
        state = State(board, 0, np.zeros(names.get("EXTRA", 0), np.int64))
        if "start" in names:
            names["start"](state, *[0] * (names.get("HIDDEN_INFORMATION") is True))
        scores = names["scores"](state)
    except Exception:  # a fault of `start` is reported when the game is played
        return False
    scores = scores.tolist() if isinstance(scores, np.ndarray) else scores
    is_pair = isinstance(scores, tuple | list) and len(scores) == 2
    return is_pair and all(isinstance(it, Real) for it in scores)


def _chooses_at_once(names: dict[str, Any], read: set[str], tree: ast.Module) -> bool:
    """Whether it reads EVERYONE, which it never sets itself."""
    stored = (it for it in ast.walk(tree) if isinstance(it, ast.Name) and type(it.ctx) is ast.Store)
    is_the_kits = names.get("EVERYONE", EVERYONE) is EVERYONE
    return "EVERYONE" in read and is_the_kits and all(it.id != "EVERYONE" for it in stored)


def _names_read(tree: ast.Module) -> set[str]:
    return {
        node.id if isinstance(node, ast.Name) else node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    }


def _takes_state(function: object) -> bool:
    """Whether it may be called with a state alone."""
    if not isinstance(function, FunctionType):
        return False
    count = len(_parameters(function))
    return count - len(function.__defaults__ or ()) <= 1 <= count


def _parameters(function: FunctionType) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]
