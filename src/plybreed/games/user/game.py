"""A user's file as a game."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial
from itertools import compress, product
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from plybreed.games.board import Square, square_name
from plybreed.games.features import Evaluation, Feature, leads
from plybreed.games.lookahead import lookahead_senses
from plybreed.games.observations import Observer, determinize, perfect_information
from plybreed.games.pieces import Pieces
from plybreed.games.planes import Planes
from plybreed.games.returns import won_or_lost
from plybreed.games.rounds import Round, reopen_round
from plybreed.games.rules import CHANCE, MOVER, Rules, Stakes, never, no_chances
from plybreed.games.senses import Senses
from plybreed.games.stepping import Stepper
from plybreed.games.tactics import Facts, Tactics
from plybreed.games.titles import read_game_text, write_title
from plybreed.games.user import adapter
from plybreed.games.user.binding import Binder
from plybreed.games.user.definition import read_definition
from plybreed.games.user.fingerprints import fingerprints_of
from plybreed.games.user.guards import run_guarded
from plybreed.games.user.notation import UserNotation
from plybreed.games.user.options import OptionValues
from plybreed.games.user.planes import CellPlanes
from plybreed.games.user.randomness import check_seeded
from plybreed.games.user.state import EMPTY
from plybreed.native import Nothing, Words, bind, twins
from plybreed.support.files import read_text
from plybreed.support.neighbours import Sources, read_neighbours
from plybreed.support.options import TypedOptions
from plybreed.support.user_code import check_own_copy, find_python_file

RULES = "start", "legal_moves", "play", "result", "chances", "scores"
Pairs = tuple[tuple[str, str], ...]


class UserGame(UserNotation):
    facts = Facts(tells_end=True)
    lettered_sensors = adapter.SENSORS
    has_own_numbers = True

    def __init__(
        self,
        path: Path,
        source: str,
        compiled: bool = True,
        options: TypedOptions | None = None,
        name: str = "",
        neighbours: Sources | None = None,
    ) -> None:
        """Without `neighbours`, they are read from beside the file."""
        self.neighbours = read_neighbours(path, source) if neighbours is None else neighbours
        self.sources = {path.name: source, **self.neighbours}
        self.path_given, self.source, self.compiled = path, source, compiled
        self.name, self.options = name or path.name, OptionValues(options or TypedOptions())
        self.modules = self._run()
        self.module = self.modules[0]
        self._variant = self.options.changed(self.name)
        self.definition = definition = read_definition(self.module, path, self.sources.values())
        for module in self.modules:
            check_seeded(module, self.texts.get(vars(module)["__file__"], ""), self._loads_alike)
        self.rules_version, self.teams = definition.version, definition.teams
        self.side_names = tuple(definition.pieces[: self.players])
        self.has_scores, self.is_simultaneous = definition.has_scores, definition.is_simultaneous
        self.hints_scores = "scores" in definition.functions and not self.has_scores
        self.hides_information = definition.has_secrets or self.is_simultaneous
        self.hides_only_choices = self.is_simultaneous and not definition.has_secrets
        self.has_chance, self.holds_counts = definition.has_chance, definition.holds_counts
        if definition.symmetries is not None:
            self.symmetries = list(definition.symmetries.values())
        cells = adapter.EXTRA + definition.extra
        self.extra_words = range(adapter.EXTRA, cells)
        self.cell_words = range(cells, cells + definition.width * definition.height)
        end = self.cell_words.stop
        self.round_words = range(end, end + (1 + self.players) * self.is_simultaneous)
        self.state_size = (
            self.round_words.stop + self.is_simultaneous + bool(definition.repetitions)
        )
        self.max_moves, self.max_plies = definition.max_moves, definition.max_plies
        self.opening_plies = definition.opening_plies
        self.evaluations = self._evaluations()
        self.usual_features = (
            "classic" if definition.weights or not definition.has_board else "squares"
        )
        if definition.look:
            _ = self.look  # so that one that does not fit is refused now, and not as a game ends

    @cached_property
    def title(self) -> str:
        return write_title(self.name, self._variant)

    def __str__(self) -> str:
        return write_title(str(self.path_given), self._variant)

    def __reduce__(self) -> tuple[Any, ...]:
        options, neighbours = tuple(self.options.given.items()), tuple(self.neighbours.items())
        return _received_game, (self.path_given, self.source, options, neighbours)

    @property
    def builder(self) -> "partial[UserGame]":
        """It makes the game afresh from the same texts, whatever has become of its files."""
        parts: Any = {
            "options": self.options.given,
            "name": self.name,
            "neighbours": self.neighbours,
        }
        return partial(UserGame, self.path_given, self.source, **parts)

    @cached_property
    def fingerprints(self) -> Mapping[str, str]:
        return fingerprints_of(self.module, self.texts, self.definition)

    @property
    def texts(self) -> dict[str, str]:
        """Of its files, by their paths."""
        return {str(self.path_given.parent / name): it for name, it in self.sources.items()}

    @cached_property
    def rules(self) -> Rules:
        bound: list[Any] = [*map(self._bind, ("start", "legal_moves", "play", "result"))]
        bound.append(bind(never if self.compiled else twins.uncompiled(never), Nothing()))
        bound.append(self._bind("chances") if self.has_chance else no_chances())
        words, repeats = self.round_words.stop, self.definition.repetitions
        return Rules._make([words, repeats, *bound, self._stakes(), False])

    def new_tactics(self) -> Tactics:
        return super().new_tactics()._replace(is_forced=self._bind("ends"))

    def _stakes(self) -> Stakes:
        if "scores" not in self.definition.functions:
            return won_or_lost(self.teams)
        return Stakes(np.array(self.teams, np.int64), self.has_scores, self._bind("scores"))

    @cached_property
    def stepper(self) -> Stepper:
        sizes = self.state_size, self.max_moves
        return Stepper(self.rules, *sizes, self.text_template(), self.compiled)

    @cached_property
    def observer(self) -> Observer:
        if not self.hides_information:
            return perfect_information()
        return Observer(self._bind("observe"), self._bind("fill_in"))

    def new_round_opener(self) -> Callable[[Words], None]:
        return bind(reopen_round, Round(self.round_words.start * self.is_simultaneous))

    @cached_property
    def pieces(self) -> Pieces:
        squares = dict(
            enumerate(product(range(self.definition.width), range(self.definition.height)))
        )
        kinds = tuple(self.evaluations["material"].features)
        lister = partial(self._bind, "list_pieces")
        neutral = tuple(compress(kinds, map(self.definition.is_neutral, self.definition.kinds)))
        return Pieces(kinds, squares, None, lister, teams=self.teams, neutral=neutral)

    @cached_property
    def board_planes(self) -> Planes:
        return CellPlanes(self.definition, self.cell_words, self.extra_words)

    @property
    def fewest_actions(self) -> int:
        return self.max_moves if "MAX_MOVES" in vars(self.module) else 1

    @property
    def own_features(self) -> Evaluation | None:
        return self.evaluations["classic"] if self.definition.weights else None

    @cached_property
    def further_features(self) -> Mapping[str, Evaluation]:  # type: ignore[override]
        from plybreed.games.sensors.weighing import further_sets

        return further_sets(self)

    def new_lettered_senses(self) -> Senses:
        return lookahead_senses(self, self._bind("measure"))

    def path(self, state: Words, move: int) -> list[Square]:
        """The squares in the move's name, as in a1b2, if it changes them all.

        Otherwise it is those that it empties, and then those that it fills. Where cells hold
        counts, it is those that it takes from, or else those that it adds to.
        """
        if self.chooses_at_once(state):
            return []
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

    def _run(self) -> list[ModuleType]:
        with self.options.offered():
            return run_guarded(self.path_given, self.sources)

    def _loads_alike(self) -> bool:
        return fingerprints_of(self._run()[0], self.texts, self.definition) == self.fingerprints

    def _evaluations(self) -> dict[str, Evaluation]:
        kinds = {
            f"piece_{number}": Feature(
                int(not self.definition.is_neutral(symbols)),
                f"{' or '.join(symbols.split('/'))} on the board",
            )
            for number, symbols in enumerate(self.definition.kinds, 1)
        }
        material = classic = self._evaluation(kinds, "pieces")
        if weights := self.definition.weights:
            own = {name: Feature(weight, "") for name, weight in weights.items()}
            classic = self._evaluation(own, "features")
        elif self.has_scores:  # which a search counts itself, so this is of what is still to come
            unweighed = {name: it._replace(weight=0) for name, it in kinds.items()}
            classic = material._replace(features=unweighed)
        elif self.hints_scores and not (self.players == 2 and self.definition.has_board):
            classic = self._evaluation({"score": Feature(1, "the points so far")}, "score")
        return {"material": material, "classic": classic}

    def _evaluation(self, features: dict[str, Feature], counted: str) -> Evaluation:
        names = f"count_{counted}", f"count_own_{counted}"
        return Evaluation(features, partial(self._bind, names[0]), partial(self._bind, names[1]))

    @cached_property
    def binder(self) -> Binder:
        return Binder(self, self._constants())

    @cached_property
    def is_interpreted(self) -> bool:  # type: ignore[override]
        """Whether any of its rules are, whatever its features may be."""
        _ = self.rules
        return not (self.compiled and self.binder.failures.keys().isdisjoint(RULES))

    def _constants(self) -> dict[str, Any]:
        """The adapter's."""
        return {
            "WIDTH": self.definition.width,
            "HEIGHT": self.definition.height,
            "CELLS": self.cell_words.start,
            "END": self.cell_words.stop,
            "ASKED": self.round_words.start,
            "CHOICES": self.round_words.start + 1,
            "FIRST_ASKED": self.round_words.stop,
            "PLAYERS": self.players,
            "TEAMS": np.array(self.teams, np.int64),
            "LEADS": leads(self.teams),
            "MAX_MOVES": self.max_moves,
            "HAS_CHANCE": self.has_chance,
            "HAS_SCORES": self.has_scores,
            "HAS_SECRETS": self.definition.has_secrets,
            "HAS_PLAY": "play" in self.definition.functions,
            "IS_SOLO": self.players == 1,
            "IS_SIMULTANEOUS": self.is_simultaneous,
            "NAMES_FIRST_MOVER": self.players != 2
            or any((self.has_chance, self.has_scores, self.is_simultaneous)),
            "REPEATS": bool(self.definition.repetitions),
            "HOLDS_COUNTS": self.holds_counts,
        }

    def _bind(self, name: str) -> Any:
        return self.binder.bind(name)


def load_user_game(text: str) -> UserGame:
    name, _, options = read_game_text(text)
    path = find_python_file(name)
    return UserGame(path, read_text(path), options=options)


@lru_cache(maxsize=4)
def _received_game(path: Path, source: str, options: Pairs, neighbours: Pairs) -> UserGame:
    """Kept, so that a cluster's worker compiles it once."""
    for name, text in ((path.name, source), *neighbours):
        check_own_copy(path.parent / name, text)
    return UserGame(path, source, options=TypedOptions(options), neighbours=dict(neighbours))
