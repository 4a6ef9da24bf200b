"""What all brains share: read-only parameters, and working memory for each seat.

A brain offers a value for a position, a score for each move, or both. Ours are compiled: a
`ValueBrain` gives the search an evaluator, and a `MoveBrain` takes a seat in the game loop.
"""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from copy import copy
from enum import Flag, auto
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from plybreed.brains.ladders import Ladder
from plybreed.brains.seats import UNIT, Evaluator, Guide, Predictor, Seat
from plybreed.games.board import Square
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.tactics import Tactics
from plybreed.native import Floats, Ints
from plybreed.support.errors import InputError, printable, quote, suggest
from plybreed.support.plain_data import to_json


class Offer(Flag):
    """What a brain can give a searcher."""

    VALUE = auto()
    MOVE_SCORES = auto()
    COMPILED = auto()
    PRIORS = auto()
    PLAYOUTS = auto()
    GUIDANCE = auto()

    def __str__(self) -> str:
        names = {
            "VALUE": "a position's value",
            "MOVE_SCORES": "move scores",
            "COMPILED": "compiled code",
            "PRIORS": "move probabilities",
            "PLAYOUTS": "playouts",
            "GUIDANCE": "guidance for a tree search",
        }
        return " and ".join(names[str(it.name)] for it in self)


class Term(NamedTuple):
    """One feature's part in an evaluation."""

    feature: str
    lead: float
    weight: float
    score: float


class Explanation(NamedTuple):
    """What a brain has learned."""

    text: str
    """For people."""
    brief: list[str]
    """A few lines of it, for a progress display."""
    data: dict[str, Any]
    """The same, for programs."""
    bars: Mapping[str, float] = MappingProxyType({})
    """Figures of the text that are worth drawing."""
    maps: Mapping[str, Mapping[Square, float]] = MappingProxyType({})
    """By title: figures that belong on the board. They follow the text."""
    sketches: Sequence[str] = ()
    """Drawings in text, which come last."""


class Brain(ABC):
    """An immutable brain. Equal fields mean equal play."""

    kind: ClassVar[str]
    """Its name in player files and recipes."""
    offers: ClassVar[Offer]
    searcher = ""
    """What it plays under unless it is told otherwise, with any options: `mcts,rave=false`."""
    started_from: tuple[str, ...] = ()
    """The players and data that its training did not make itself, oldest first."""
    ladder: Ladder | None = None
    """Its levels, if they have been measured."""

    @classmethod
    @abstractmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        """Read what `fields` wrote. Raises InputError unless the brain can play `game`."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The brain as plain data."""

    def value_function(self, game: Game) -> Callable[[Position], float]:
        """With Offer.VALUE: a function from an unfinished position to its value for the mover."""
        raise NotImplementedError

    def policy(self, game: Game) -> Callable[[Position], Sequence[float]]:
        """With Offer.MOVE_SCORES: a function from a position to a score for each legal move."""
        raise NotImplementedError

    def guide(self, game: Game, candidates: int) -> Guide:
        """With Offer.GUIDANCE: a new one, whose playouts weigh so many moves at each ply."""
        raise NotImplementedError

    def parameters(self) -> Ints:
        """The brain as its kernels read it."""
        return np.zeros(0, np.int32)

    def size(self) -> int:
        """How much there is to read: terms, weights or the like."""
        return len(self.fields())

    def explain(self, game: Game) -> Explanation:
        lines = [f"  {key} = {value}" for key, value in self.fields().items()]
        return Explanation("\n".join(lines), lines, {})

    def brief(self, game: Game) -> list[str]:
        """That part of its explanation."""
        return self.explain(game).brief

    def terms(self, position: Position) -> list[Term]:
        """What the position's value is made of, if it has parts."""
        return []

    def vitals(self) -> dict[str, float]:
        """A few weights that are worth following from generation to generation."""
        return {}

    def editable(self) -> Mapping[str, str | float]:
        """The scripts or weights that a person can change, by name."""
        return {}

    def edited(self, changes: Mapping[str, str | float], game: Game) -> Brain:
        """A copy with some of `editable` replaced. Raises InputError for a bad change."""
        current = self.editable()
        for name, value in changes.items():
            if name not in current:
                raise InputError(f"It has no {quote(name)} to change. {suggest(name, current)}")
            if isinstance(value, str) != isinstance(current[name], str):
                raise InputError(
                    f"{name} takes {'a number' if isinstance(value, str) else 'text'}."
                )
        brain = self.from_fields(self._fields_with(changes), game) if changes else self
        return brain.descended_from(self.started_from)

    def _fields_with(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        return {**self.fields(), **changes}

    def keeping(self, rules: Collection[int]) -> Brain:
        """A copy with only the rules of those numbers."""
        raise InputError(f"Only a script has rules to keep, and this is a {self.kind} brain.")

    def flat_weights(self) -> Floats:
        """A copy of all its weights, end to end."""
        raise InputError(f"A {self.kind} brain has no weights. Try classic, or a trained player.")

    def flat_names(self) -> list[str] | None:
        return None

    def with_flat_weights(self, weights: Floats, game: Game) -> Self:
        """There are as many as `flat_weights` gives. Raises InputError if one is too large."""
        raise NotImplementedError

    def under(self, searcher: str) -> Self:
        """A copy that usually plays under that searcher."""
        vars(brain := copy(self))["searcher"] = searcher
        return brain

    def with_ladder(self, ladder: Ladder | None) -> Self:
        if ladder == self.ladder:
            return self
        vars(brain := copy(self))["ladder"] = ladder
        return brain

    def descended_from(self, sources: Sequence[str]) -> Self:
        if tuple(sources) == self.started_from:
            return self
        vars(brain := copy(self))["started_from"] = tuple(sources)
        return brain

    def seating(self) -> Hashable:
        """Equal for brains whose kernels differ only in their parameters."""
        return self.kind

    def identity(self) -> str:
        """A hash of the brain alone."""
        text = to_json([self.kind, self.fields()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


class VectorBrain(Brain):
    """A brain that is a vector of weights, in a shape that breeding leaves alone."""

    @abstractmethod
    def vector(self) -> Floats: ...

    @abstractmethod
    def with_vector(self, vector: Floats) -> Self: ...

    def flat_weights(self) -> Floats:
        return self.vector().astype(np.float64)

    def with_flat_weights(self, weights: Floats, game: Game) -> Self:
        return self.from_fields(self.with_vector(weights).fields(), game)

    def vitals(self) -> dict[str, float]:
        return {"typical": float(abs(self.vector()).mean())}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, VectorBrain) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def _key(self) -> Hashable:
        return self.seating(), hashlib.sha256(self.vector().tobytes()).digest()


class MoveBrain(Brain):
    offers = Offer.MOVE_SCORES | Offer.COMPILED
    remembers: ClassVar[bool] = False
    """Whether its choice depends on the positions that it has moved from in this game."""
    mixes: ClassVar[bool] = False
    """Whether it draws its move by lot. Its scores are the probabilities, or else all 0."""

    @property
    def recalls(self) -> bool:
        """Whether its seat has `recall`."""
        return False

    @abstractmethod
    def seat(self, game: Game, capacity: int) -> Seat:
        """A new seat for any brain of this kind with up to `capacity` parameters."""

    def policy(self, game: Game) -> Callable[[Position], Sequence[float]]:
        seat = self.seat(game, len(parameters := self.parameters()))

        def score_moves(position: Position) -> list[float]:
            seat.begin(parameters)
            for turn in position.past() if self.remembers else [position]:
                if turn.mover == position.mover:
                    choose_in(seat, turn, 0)
            return seat.scores[: len(position.move_codes())].tolist()

        return score_moves


class ValueBrain(Brain):
    offers = Offer.VALUE | Offer.COMPILED
    in_log_odds = False
    """Whether its values were fitted to results, so that their unit is alike in every game."""

    @abstractmethod
    def evaluator(self, game: Game) -> Evaluator:
        """A new one, for any brain with this `seating`."""

    def evaluator_and_order(self, game: Game) -> tuple[Evaluator, Tactics | None]:
        """With the game's tactics, if it has learned an order for them to give moves in."""
        return self.evaluator(game), None

    def value_function(self, game: Game) -> Callable[[Position], float]:
        evaluator = self.evaluator(game)
        evaluator.begin(self.parameters())

        def evaluate(position: Position) -> float:
            evaluator.focus(state := position.state())
            return evaluator.evaluate(state) / UNIT

        return evaluate


class PriorBrain(ValueBrain):
    offers = ValueBrain.offers | Offer.PRIORS

    @abstractmethod
    def predictor(self, game: Game) -> Predictor: ...


def choose_in(seat: Seat, position: Position, seed: int) -> int:
    """The index of the move that the seat plays."""
    if len(seat.recall):
        seat.recall[0] = position.information_key()
    return seat.choose(position.state(), position.history(), position.move_codes(), seed)


def describe_sources(sources: Sequence[str]) -> str:
    return printable(f"It started from {', and from '.join(sources)}.")
