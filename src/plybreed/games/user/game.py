"""A user's file as a game."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from plybreed.games.board import Square, square_name
from plybreed.games.features import Evaluation, Feature
from plybreed.games.lookahead import lookahead_senses
from plybreed.games.observations import Observer, determinize, perfect_information
from plybreed.games.pieces import Pieces
from plybreed.games.planes import Planes
from plybreed.games.returns import won_or_lost
from plybreed.games.rules import CHANCE, MOVER, Rules, list_and_judge, no_chances
from plybreed.games.senses import Senses
from plybreed.games.user import adapter
from plybreed.games.user.definition import read_definition
from plybreed.games.user.fingerprints import fingerprints_of
from plybreed.games.user.guards import run_guarded
from plybreed.games.user.notation import UserNotation
from plybreed.games.user.planes import CellPlanes
from plybreed.games.user.randomness import check_seeded
from plybreed.games.user.state import EMPTY, no_features, start_empty
from plybreed.native import CompileError, Nothing, Words, bind, twins
from plybreed.support.errors import InputError
from plybreed.support.files import read_text
from plybreed.support.user_code import at_line, check_own_copy, find_python_file


class UserGame(UserNotation):
    sensors = adapter.SENSORS
    has_own_numbers = True

    def __init__(self, path: Path, source: str, compiled: bool = True) -> None:
        self.path_given, self.source, self.compiled = path, source, compiled
        self.module = run_guarded(path, source)
        self.definition = definition = read_definition(self.module, path, source)
        check_seeded(self.module, source, self._loads_alike)
        self.name, self.rules_version = path.name, definition.version
        self.side_names = definition.pieces[0], definition.pieces[1]
        self.hides_information = definition.hides_information
        self.has_chance, self.holds_counts = definition.has_chance, definition.holds_counts
        if definition.symmetries is not None:
            self.symmetries = list(definition.symmetries.values())
        cells = adapter.EXTRA + definition.extra
        self.extra_words = range(adapter.EXTRA, cells)
        self.cell_words = range(cells, cells + definition.width * definition.height)
        self.state_size = self.cell_words.stop + bool(definition.repetitions)
        self.max_moves, self.max_plies = definition.max_moves, definition.max_plies
        self.opening_plies = definition.opening_plies
        self.evaluations = self._evaluations()
        self.usual_features = "classic" if definition.weights else "squares"

    def __str__(self) -> str:
        return str(self.path_given)

    def __reduce__(self) -> tuple[Any, ...]:
        return _received_game, (self.path_given, self.source)

    @cached_property
    def fingerprints(self) -> Mapping[str, str]:
        return fingerprints_of(self.module, self.source, self.definition)

    @cached_property
    def rules(self) -> Rules:
        start = "deal" if self.hides_information else "start"
        names = start, "legal_moves", "play", "result", "is_drawn"
        bound: list[Any] = [*map(self._bind, names)]
        bound.append(self._bind("chances") if self.has_chance else no_chances())
        return Rules._make(
            [self.cell_words.stop, self.definition.repetitions, *bound, won_or_lost()]
        )

    @cached_property
    def list_and_judge(self) -> Callable[[Words, Words, Words], tuple[int, int]]:
        function = list_and_judge if self.compiled else twins.uncompiled(list_and_judge)
        return bind(function, self.rules)

    @cached_property
    def observer(self) -> Observer:
        if not self.hides_information:
            return perfect_information()
        return Observer(self._bind("observe"), self._bind("fill_in"))

    @cached_property
    def pieces(self) -> Pieces:
        squares = dict(
            enumerate(product(range(self.definition.width), range(self.definition.height)))
        )
        kinds = tuple(self.evaluations["material"].features)
        return Pieces(kinds, squares, None, partial(self._bind, "list_pieces"))

    @cached_property
    def board_planes(self) -> Planes:
        return CellPlanes(self.definition, self.cell_words, self.extra_words)

    @property
    def fewest_actions(self) -> int:
        return self.max_moves if "MAX_MOVES" in vars(self.module) else 1

    def new_senses(self) -> Senses:
        return lookahead_senses(self, self._bind("measure"))

    def path(self, state: Words, move: int) -> list[Square]:
        """The squares in the move's name, as in a1b2, if it changes them all.

        Otherwise it is those that it empties, and then those that it fills. Where cells hold
        counts, it is those that it takes from, or else those that it adds to.
        """
        if self.hides_information and state[MOVER] != CHANCE:  # what a move does may depend on them
            determinize(self.observer, state := state.copy(), 0)
        played = state.copy()
        self.rules.play(played, move)
        before, after = self._cells(state), self._cells(played)
        changed = {square_name((x, y)): (x, y) for x, y in np.argwhere(before != after).tolist()}
        named = re.findall("[a-z][0-9]+", self.write_moves(state, [move])[0])
        if named and changed.keys() >= set(named):
            return [changed[name] for name in named]
        if self.holds_counts:
            changes = [after < before if (after < before).any() else after > before]
        else:
            changes = [(after == EMPTY) & (before != EMPTY), (before == EMPTY) & (after != EMPTY)]
        return [(x, y) for change in changes for x, y in np.argwhere(change).tolist()]

    def paths(self, state: Words, move: int) -> list[list[Square]]:
        """Where pieces drop, any cell of the column will do."""
        path = self.path(state, move)
        if len(path) != 1 or not self._has_gravity:
            return [path]
        [(x, y)] = path
        return [path, *([(x, row)] for row in range(self.definition.height) if row != y)]

    @cached_property
    def _has_gravity(self) -> bool:
        """Whether the first moves are one to the foot of each column."""
        start = self.position().rolled(0)
        paths = sorted(self.path(start.state(), move) for move in start.move_codes().tolist())
        return not self.holds_counts and paths == [[(x, 0)] for x in range(self.definition.width)]

    def _loads_alike(self) -> bool:
        again = run_guarded(self.path_given, self.source)
        return fingerprints_of(again, self.source, self.definition) == self.fingerprints

    def _evaluations(self) -> dict[str, Evaluation]:
        pieces = self.definition.pieces
        kinds = {
            f"piece_{n // 2 + 1}": Feature(1, f"{pieces[n]} or {pieces[n + 1]} on the board")
            for n in range(0, len(pieces), 2)
        }
        material = Evaluation(kinds, partial(self._bind, "count_pieces"))
        own = {name: Feature(weight, "") for name, weight in self.definition.weights.items()}
        return {
            "material": material,
            "classic": Evaluation(own, partial(self._bind, "count_features")) if own else material,
        }

    @cached_property
    def _adapter(self) -> ModuleType:
        user = twins.twin_module(self.module, {})
        copy = twins.twin_module(adapter, self._constants(user))
        vars(user).setdefault("start", start_empty)
        vars(user).setdefault("features", no_features)
        if self.compiled:
            twins.compile_twins(copy, user, adapter.ENTRY_POINTS, str(self))
        return copy

    def _constants(self, user: ModuleType) -> dict[str, Any]:
        """The adapter's."""
        return {
            "user": user,
            "WIDTH": self.definition.width,
            "HEIGHT": self.definition.height,
            "CELLS": self.cell_words.start,
            "END": self.cell_words.stop,
            "HAS_CHANCE": self.has_chance,
            "REPEATS": bool(self.definition.repetitions),
            "HOLDS_COUNTS": self.holds_counts,
        }

    def _bind(self, name: str) -> Any:
        try:
            return bind(getattr(self._adapter, name), Nothing())
        except CompileError as error:
            line, problem = twins.read_complaint(error, self.path_given.name)
            raise InputError(
                at_line(self.path_given, line, f"cannot compile: {problem}.")
            ) from error


def load_user_game(text: str) -> UserGame:
    path = find_python_file(text)
    return UserGame(path, read_text(path))


@lru_cache(maxsize=4)
def _received_game(path: Path, source: str) -> UserGame:
    """Kept, so that a cluster's worker compiles it once."""
    check_own_copy(path, source)
    return UserGame(path, source)
