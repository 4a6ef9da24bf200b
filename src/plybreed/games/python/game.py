"""Any Python game, by its adapter, as the rest of plybreed knows games."""

import json
import re
from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.board import Board, Square
from plybreed.games.features import (
    NO_FEATURE,
    SENSORS,
    CountOwnFeatures,
    Evaluation,
    Feature,
    leads,
)
from plybreed.games.game import Game
from plybreed.games.looks.fitting import FittedLook, Frame
from plybreed.games.looks.look import Look
from plybreed.games.observations import Observer, perfect_information
from plybreed.games.pieces import ORDINALS, Pieces
from plybreed.games.planes import Array, Planes
from plybreed.games.python import trails
from plybreed.games.python.adapter import Adapter
from plybreed.games.python.referee import Referee
from plybreed.games.python.trails import DEAL, KEY, PLIES, VIEWER
from plybreed.games.random_play import Rush
from plybreed.games.returns import won_or_lost
from plybreed.games.rules import MOVER, Rules, Stakes
from plybreed.native import MAX_SEED, Floats, Nothing, Singles, WordGrid, Words, bind, kernel
from plybreed.support.errors import IllegalMoveError, InputError, printable, quote

START, GUESS = "start", "guess"
WORDS = re.compile(r'"(?:[^"\\]|\\.)*"|\S+')
GUESSES_KEPT = 256
NAMES_KEPT = 4096
MOVES_SHOWN = 40


class PythonGame(Game):
    """A position is `start`, or `start=SEED` after a deal, and then the moves that lead to it."""

    is_interpreted = can_rush = True
    rules_version = 1
    symmetries = ()
    longest_text = 1_000_000

    def __init__(self, name: str, adapter: Adapter) -> None:
        self.name, self.adapter, self.traits = name, adapter, adapter.traits()
        self.referee, traits = Referee(adapter, self.traits), self.traits
        self.teams, self.has_chance = adapter.teams, adapter.has_chance
        self.hides_information, self.cannot_guess = adapter.hides_information, adapter.cannot_guess
        self.observations_recall = adapter.observations_recall
        self.limits_cure, self.most_samples = adapter.limits_cure, traits.most_samples
        self.side_names = ORDINALS[: self.players]
        self.has_scores, self.alternates = traits.has_scores, traits.alternates
        self.state_size = trails.state_size(traits.trail_bits)
        self.max_moves, self.max_plies = traits.max_moves, traits.max_plies
        self.opening_plies, self.array_shape = traits.opening_plies, traits.array_shape
        self.has_own_numbers = not traits.actions
        self.evaluations = {"classic": self._classic()}
        self._guesses = OrderedDict[str, Words]()

    @cached_property
    def is_duel(self) -> bool:
        return self.traits.is_duel

    @cached_property
    def rules(self) -> Rules:
        referee, stakes = self.referee, won_or_lost(self.teams)
        return Rules(
            identity_words=KEY + 1,
            repeats=0,
            start=referee.start,
            legal_moves=referee.legal_moves,
            play=referee.play,
            result=referee.result,
            is_drawn=bind(_is_too_long, _Limit(self.adapter.ends_at)),
            chances=referee.chances,
            stakes=Stakes(stakes.teams, True, referee.scores) if self.has_scores else stakes,
        )

    @cached_property
    def observer(self) -> Observer:
        if not self.hides_information:
            return perfect_information()
        return Observer(self.referee.observe, self.referee.fill_in)

    @cached_property
    def pieces(self) -> Pieces:
        """It has none that we know of."""
        return Pieces(("piece",), {0: (0, 0)}, None, _no_pieces, teams=self.teams)

    @property
    def own_features(self) -> Evaluation | None:
        return self.evaluations["classic"] if self.traits.features else None

    @cached_property
    def feature_sets(self) -> Mapping[str, Evaluation]:
        return {**self.evaluations, SENSORS: self.sensor_features}

    @cached_property
    def board_planes(self) -> Planes:
        if not self.array_shape:
            raise InputError(
                f"{self} has no array for a network to read. "
                "Give its class to_array(side) or features(side)."
            )
        return _ArrayPlanes(self.array_shape, self.new_array_reader())

    def new_array_reader(self) -> Callable[[Words, int, Singles], None]:
        return self.referee.fill_array

    def new_rush(self) -> Rush:
        return self.referee.rush

    def pack(self, state: Words) -> Any:
        return self.referee.pack(state)

    def unpack(self, packed: Any) -> Words:
        return self.referee.unpack(*packed)

    @property
    def position_words(self) -> int:
        """The rest are the way to the position."""
        return PLIES + 1

    @property
    def fewest_actions(self) -> int:
        return len(self.traits.actions) or 1

    def actions_of(self, moves: Words, sides: Words | int) -> Words:
        return np.array([self._actions.get(it, it) for it in moves.tolist()], np.int64)

    @cached_property
    def _actions(self) -> dict[int, int]:
        return {code: action for action, code in enumerate(self.traits.actions)}

    def read_state(self, text: str) -> Words:
        if text.strip() in self._guesses:
            return self._guesses[text.strip()].copy()
        words = WORDS.findall(text)
        start = re.fullmatch(START + r"(?:=([0-9]{1,19}))?", words[0]) if words else None
        if not words or (start and int(start[1] or 0) > MAX_SEED):
            raise InputError(f"A position is '{START}', and then the moves that lead to it.")
        position = self.position(seed=int(start[1] or 0) if start else 0)
        if len(words) > self.max_plies + 1:
            raise InputError(f"A game of {self} has at most {self.max_plies:,} moves.")
        for number, word in enumerate(words[bool(start) :], 1):
            try:
                position = position.play(_unquoted(word))
            except IllegalMoveError as error:
                raise InputError(
                    f"A position is the moves that lead to it. At move {number}, {error}"
                ) from None
        return position.state()

    def write_state(self, state: Words) -> str:
        """The moves behind an observation or a guess would give the true position away."""
        if state[VIEWER]:
            return self.write_observation(state, state.item(VIEWER) - 1)
        if (names := self.referee.past(state)) is None:
            text = f"{GUESS}={state.item(KEY) % (1 << 64):016x}"
            self._guesses[text] = state.copy()
            self._guesses.move_to_end(text)
            if len(self._guesses) > GUESSES_KEPT:
                self._guesses.popitem(last=False)
            return text
        start = f"{START}={state[DEAL]}" if self.adapter.deals else START
        return " ".join([start, *map(_quoted, names)])

    def write_observation(self, state: Words, viewer: int) -> str:
        if not self.hides_information:
            return self.write_state(state)
        return printable(" ".join(self.referee.observation(state, viewer).split()))

    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        names = self.write_moves(state, moves)
        for fold in (str, str.strip, _plain):
            if (folded := list(map(fold, names))).count(fold(text)) == 1:
                return moves[folded.index(fold(text))]
        shown = " ".join(map(_quoted, names[:MOVES_SHOWN])) + " ..." * (len(names) > MOVES_SHOWN)
        raise IllegalMoveError(f"{quote(text)} is not legal here. The moves are: {shown}.")

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        return list(map(self.referee.names(state).__getitem__, moves)) if moves else []

    def write_played(self, states: WordGrid, moves: Words) -> list[str]:
        return [
            self.referee.names(it)[move] for it, move in zip(states, moves.tolist(), strict=True)
        ]

    def explain_result(self, state: Words, can_move: bool) -> str:
        if can_move:
            return f"the limit of {self.adapter.ends_at:,} plies"
        return self.look_at(state).describe_ending(state, self.rules.result(state))

    def board(self, state: Words) -> Board:
        viewer = state.item(VIEWER) - 1
        text = self.referee.observation(state, viewer) if viewer >= 0 else ""
        text = text or (viewer < 0 and self.referee.picture(state)) or fill(self.write_state(state))
        lines = map(printable, text.expandtabs().strip("\r\n").splitlines())
        return Board(1, 1, {}, picture="\n".join(lines) or " ")

    def fit_look(self, frame: Frame) -> FittedLook:
        return self._fit(
            self.position().seen_by(0), frame._replace(reads_words=False, has_text=True)
        )

    def look_at(self, state: Words) -> FittedLook:
        return self._fit(state, self.look.frame)

    def _fit(self, state: Words, frame: Frame) -> FittedLook:
        return FittedLook(self.referee.look(state) or Look(), frame)

    def own_svg(self, state: Words) -> str:
        return self.referee.svg(state)

    def path(self, state: Words, move: int) -> list[Square]:
        return []

    def _classic(self) -> Evaluation:
        """Without features it tells only a win from a loss."""
        names, weights = self.traits.features or [NO_FEATURE], self.adapter.weights
        features = {name: Feature(weights.get(name, 0), "") for name in names}
        if not self.traits.features:
            return Evaluation(
                features,
                lambda: bind(_count_nothing, Nothing()),
                lambda: bind(_count_nothing_for, Nothing()),
            )
        return Evaluation(features, lambda: self._count_lead, self._own_counter)

    def _own_counter(self) -> CountOwnFeatures:
        def count(state: Words, side: int, counts: Floats) -> None:
            counts[:] = self.referee.features(state, side)

        return count

    def _count_lead(self, state: Words, counts: Floats) -> None:
        """Of an observation, only its own side's features are known."""
        mover, count = max(state.item(MOVER), 0), self.referee.features
        if state.item(VIEWER):
            counts[:] = count(state, mover)
        else:
            counts[:] = self._leads[mover] @ [count(state, it) for it in range(self.players)]

    @cached_property
    def _leads(self) -> np.ndarray:
        return leads(self.teams)


class _ArrayPlanes(Planes):
    def __init__(self, shape: tuple[int, ...], read: Callable[[Words, int, Singles], None]) -> None:
        planes, height, width = shape
        super().__init__((), [f"plane {it}" for it in range(planes)], height, width)
        self._read = read

    def of(self, state: Words, side: int) -> Array:
        array = np.zeros(self.shape, np.float32)
        self._read(state, side, array.reshape(-1))
        return array


@lru_cache(maxsize=NAMES_KEPT)
def _quoted(name: str) -> str:
    is_word = name.split() == [name] and not name.startswith('"')
    return name if is_word else json.dumps(name, ensure_ascii=False)


def _unquoted(word: str) -> str:
    try:
        return str(json.loads(word)) if word.startswith('"') else word
    except ValueError:
        return word


def _plain(name: str) -> str:
    """So that `a 1` will do for `('A', 1)`."""
    return " ".join(re.sub(r"[][(),'\"]", " ", name).lower().split())


def _no_pieces() -> Callable[[Words, WordGrid], None]:
    return bind(_list_nothing, Nothing())


class _Limit(NamedTuple):
    plies: int


@kernel
def _is_too_long(limit: _Limit, state: Words) -> bool:
    return bool(0 < limit.plies <= state[PLIES])


@kernel
def _list_nothing(_: Nothing, state: Words, sets: WordGrid) -> None:
    sets.fill(0)


@kernel
def _count_nothing(_: Nothing, state: Words, counts: Floats) -> None:
    counts.fill(0)


@kernel
def _count_nothing_for(_: Nothing, state: Words, side: int, counts: Floats) -> None:
    counts.fill(0)
