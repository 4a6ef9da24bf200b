"""A game that is written as a class."""

import inspect
import logging
import math
import operator
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from plybreed.games.looks.look import Look
from plybreed.games.planes import Array
from plybreed.games.python import code, watchdog
from plybreed.games.python.adapter import Adapter, Snapshot, Traits, chained, word_of
from plybreed.games.python.arrays import DerivedArray
from plybreed.games.python.auditor import Auditor
from plybreed.games.python.faults import Faults
from plybreed.games.python.moves import Codes, Named, in_natural_order
from plybreed.games.python.remembering import remembering
from plybreed.games.python.shuffling import BlindRandom
from plybreed.games.python.snapshots import (
    attributes,
    changeable_parts,
    clone,
    contents,
    is_plain_data,
    plain_contents,
    written,
)
from plybreed.games.python.survey import FEWEST_MOVES, MOST_MOVES, Survey, survey, traits_of
from plybreed.games.rules import CHANCE, MAX_PLAYERS
from plybreed.support.callbacks import shown
from plybreed.support.errors import InputError, check_range, quote

RULES = "legal_moves", "play", "is_over", "scores"
MOST_PLIES, MOST_FEATURES = 100_000, 4096
MOST_BYTES, MOST_PLAIN_BYTES = 2000, 8000  # of contents that are worth hashing at every move
SAMPLES_SIZED = 16
CANNOT_GUESS = (
    "A search needs positions that fit what its side sees, and {} has observation(side) but no "
    "guess(side, rng). Add that: it returns a copy in which all that the side cannot see is dealt "
    "anew."
)

log = logging.getLogger(__name__)


class ClassAdapter(Adapter):
    """A class may keep *notes*: answers that it stores in a position when it is asked about it.

    Such a class is asked about copies, so that a position's contents depend on its moves alone.
    """

    DEALERS = "rng", "seed"
    listing, playing = RULES[:2]
    rules: tuple[str, ...] = (*RULES, "chances", "mover")
    views: tuple[str, ...] = "features", "to_array", "observation"
    limits_cure = (
        "For more moves in a position, set max_moves in the class. For longer games, or ones that "
        "go round in circles, set max_plies: a game then ends at that length."
    )

    def __init__(self, kind: type, options: Mapping[str, Any], path: Path) -> None:
        self.kind, self._options, self.faults = kind, options, Faults(kind, path)
        self._codes, self._auditor, self._made_as = Codes(), Auditor(self), kind
        self.notes, self._plays_from_notes, self._is_loaded = set[str](), False, False
        self._sorts = code.uses_sets(code.reached(kind, ("__init__", *self.rules)))
        self._guess_draws = bool(code.draw_in(code.reached(kind, ["guess"]), None))
        self._dealers = {*self.DEALERS} & inspect.signature(kind).parameters.keys() - {*options}
        self._contents: Callable[[Snapshot], bytes] = contents
        self._outside = changeable_parts(code.outside_data(kind))
        self._derived: DerivedArray | None = None
        self._features: Sequence[str] = ()
        self._known_features, self._has_strays, self._chains_keys = set[str](), False, False
        self._shape: tuple[int, ...] = ()
        self.copies_itself = self.has("copy")
        self.has_chance, self.hides_information = self.has("chances"), self.has("observation")
        if self.hides_information and not self.has("guess"):
            self.cannot_guess = CANNOT_GUESS.format(kind.__name__)
        for module in (__name__, type(self).__module__, Auditor.__module__, remembering.__module__):
            watchdog.watch_calls_from(module)

    def has(self, method: str) -> bool:
        return callable(getattr(self.kind, method, None))

    def traits(self) -> Traits:
        try:
            self.deals = self._auditor.check_randomness()
            declared = self._read_declarations(self.start(0))
            found = survey(self)
            if self.hides_information:
                self._auditor.check_secrecy(found.samples)
            self._learn_inputs(found)
            self._is_loaded = True
            size = self._choose_keys(found.samples)
            if not (self.notes or self._chains_keys):
                self._made_as = remembering(self.kind, self._asked_twice(), found.samples)
        except BaseException as error:
            raise self.fault(error)  # noqa: B904 - it is the error, or has it as its cause
        inputs = {"features": self._features, "array_shape": self._shape}
        return traits_of(self, found, {**declared, **inputs, "snapshot_bytes": size})

    def start(self, seed: int) -> Snapshot:
        return self.dealt(seed) if self.deals else self._new(0)

    def dealt(self, seed: int) -> Snapshot:
        with _seeded(seed):
            return self._new(seed)

    def copy(self, snapshot: Snapshot) -> Snapshot:
        return snapshot.copy() if self.copies_itself else self.clone(snapshot)

    def clone(self, value: Any) -> Any:
        """A global stays itself, so that `card is JOKER` holds in a copy."""
        return clone(value, self._outside)

    def mover(self, snapshot: Snapshot) -> int:
        mover = snapshot.mover
        if type(mover) is int and 0 <= mover < len(self.teams):
            return mover
        mover = mover() if callable(mover) else mover
        if mover in range(len(self.teams)) or (mover == CHANCE and self.has_chance):
            return int(mover)
        if self.clone(snapshot).is_over():
            return 0
        cure = "CHANCE needs chances()" if mover == CHANCE else "Sides are counted from 0"
        raise self.faults.in_method(
            "play", f"the mover is {shown(mover)}, in a game for {len(self.teams)}. {cure}."
        )

    def legal_moves(self, snapshot: Snapshot) -> tuple[Sequence[Any], list[int]]:
        snapshot = self.clone(snapshot) if self.notes else snapshot
        if snapshot.is_over():
            return (), []
        moves, codes = self._codes.of(listed := self.listed(snapshot))
        if not codes:
            raise self.faults.in_method(
                self.listing,
                "there is no legal move, and is_over() is false. A side that cannot move needs a "
                'move such as "pass".',
            )
        if len(set(codes)) < len(codes):  # as when a hand has two cards alike
            once = dict(zip(codes, moves, strict=True))
            if len({*zip(codes, map(contents, listed), strict=True)}) > len(once):
                raise self.faults.in_method(self.listing, "two different moves have the same name.")
            return list(once.values()), list(once)
        return moves, codes

    def chances(self, snapshot: Snapshot) -> Sequence[float]:
        return list(self._outcomes(self._asked(snapshot)).values())

    def play(self, snapshot: Snapshot, move: Any) -> None:
        if self._plays_from_notes:
            snapshot.is_over()
        if self._plays_from_notes or type(move) is Named:
            listed = self.listed(snapshot)
            move = next(it for it in listed if str(it) == move) if type(move) is Named else move
        self._make(snapshot, move)

    def scores(self, snapshot: Snapshot, is_over: bool) -> Sequence[float]:
        if is_over:
            return self._checked_scores(self.own_scores(self._asked(snapshot)))
        with suppress(Exception):  # a class need not have any before the end
            return self._checked_scores(self.own_scores(self._asked(snapshot)))
        return [0.0] * len(self.teams)

    def key(self, snapshot: Snapshot) -> int:
        return word_of(self._contents(snapshot))

    def key_after(self, snapshot: Snapshot, key: int, code: int) -> int:
        return chained(key, code) if self._chains_keys else word_of(self._contents(snapshot))

    def picture(self, snapshot: Snapshot) -> str:
        text = str(snapshot := self._asked(snapshot))
        return _lines(attributes(snapshot)) if text == object.__repr__(snapshot) else text

    def look(self, snapshot: Snapshot, side: int | None) -> Look | None:
        """A class that never names Look has that method for its own ends."""
        own = getattr(self.kind, "look", None)
        if isinstance(own, Look):
            return own
        if not (inspect.isfunction(own) and "Look" in {*own.__globals__, *own.__code__.co_names}):
            return None
        if not isinstance(look := self._drawn(snapshot, "look", side), Look | None):
            raise self.faults.in_method("look", f"look must return a Look, not {shown(look)}.")
        return look

    def svg(self, snapshot: Snapshot, side: int | None) -> str:
        name = "svg" if self.has("svg") else "_repr_svg_"
        if (text := self._drawn(snapshot, name, side)) is None:
            return ""
        from plybreed.games.looks.pictures import harmless_svg

        try:
            return harmless_svg(text)
        except ValueError as error:
            raise self.faults.in_method(name, f"{name} must return SVG, but {error}.") from None

    def _drawn(self, snapshot: Snapshot, method: str, side: int | None) -> object:
        """What a method that takes the viewer gives. One that takes none might show secrets."""
        if not self.has(method):
            return None
        draw = getattr(self.clone(self._asked(snapshot)), method)
        parameters = list(inspect.signature(draw).parameters)
        if parameters in (["side"], ["viewer"]):
            return draw(side)
        return draw() if side is None and not parameters else None

    def observation(self, snapshot: Snapshot, side: int) -> str:
        seen = self._asked(snapshot).observation(side)
        if isinstance(seen, dict):
            return _lines(seen)
        return seen if isinstance(seen, str) else written(seen)

    def guess(self, snapshot: Snapshot, side: int, seed: int) -> Snapshot:
        """The class may return a new object, or change its own."""
        twin = self.copy(snapshot)
        with _seeded(seed) if self._guess_draws else nullcontext():
            guess = twin.guess(side, BlindRandom(seed))
        if not (guess is None or isinstance(guess, self.kind)):
            raise self.faults.in_method(
                "guess", f"guess must return a position, not {shown(guess)}."
            )
        return twin if guess is None else guess

    def features(self, snapshot: Snapshot, side: int) -> Mapping[str, float]:
        counts = self._asked(snapshot).features(side)
        with suppress(TypeError, AttributeError):
            if math.isfinite(sum(counts.values())):
                named = {str(name): count for name, count in counts.items()}
                if self._is_loaded and not named.keys() <= self._known_features:
                    self._note_strays(named)
                return named
        raise self.faults.in_method(
            "features", f"features must return a dict of finite numbers, not {shown(counts)}."
        )

    def fill_array(self, snapshot: Snapshot, side: int, array: Array) -> None:
        if self._derived:
            self._derived.fill(self._data(snapshot, side), side, array)
            return
        if not self.has("to_array"):
            counts = self.features(snapshot, side)
            array[:] = [counts.get(name, 0) for name in self._features]
            return
        own = self.own_array(snapshot, side)
        if own.size != len(array):
            raise self.faults.in_method("to_array", "to_array must always return the same shape.")
        array[:] = own.reshape(-1)

    def audit(self, snapshot: Snapshot) -> None:
        self.notes = self._auditor.notes_kept(snapshot)
        self._plays_from_notes |= bool(self.notes) and not self._is_loaded
        if self.copies_itself:
            if not isinstance(twin := snapshot.copy(), self.kind) or twin is snapshot:
                raise self.faults.in_method("copy", "copy must return a new position.")
            self.copies_itself = contents(twin) == contents(snapshot)  # or else ours is right
        self._auditor.check_copies(snapshot)
        if self.hides_information and not self.cannot_guess:
            self._auditor.check_guess(snapshot)

    def fault(self, error: BaseException) -> BaseException:
        return self.faults.in_place_of(error)

    def _choose_keys(self, samples: Sequence[Snapshot]) -> int:
        """Large positions are told apart by their moves. Returns the memory that one may take."""
        is_plain = all(map(is_plain_data, samples))
        self._contents = plain_contents if is_plain else contents
        sizes = [len(contents(it)) for it in samples[:: len(samples) // SAMPLES_SIZED + 1]]
        self._chains_keys = fmean(sizes) > (MOST_PLAIN_BYTES if is_plain else MOST_BYTES)
        return 1000 + 8 * max(sizes)

    def _note_strays(self, names: Iterable[str]) -> None:
        if not self._has_strays:
            self._has_strays, stray = True, min({*names} - self._known_features)
            log.warning(
                "Note: random games never met the feature %s, so it is left out. Let features() "
                "always list every name, with 0 for those that do not apply.",
                quote(stray),
            )

    def _asked_twice(self) -> set[str]:
        """The methods that `is_over` calls, and that another question calls too."""
        others = code.reached(self.kind, (self.listing, "scoring", *self.views))
        shared = [it for it in code.reached(self.kind, ["is_over"]) if it in others]
        return {it.__name__ for it in shared}

    def _new(self, seed: int) -> Snapshot:
        dealers = {"rng": random.Random(seed), "seed": seed % 2**32} if self._dealers else {}
        return self._made_as(**self._options, **{it: dealers[it] for it in self._dealers})

    def _own_moves(self, snapshot: Snapshot) -> Any:
        return snapshot.legal_moves()

    def _make(self, snapshot: Snapshot, move: Any) -> None:
        snapshot.play(move)

    def own_scores(self, snapshot: Snapshot) -> Any:
        return snapshot.scores()

    def _asked(self, snapshot: Snapshot) -> Snapshot:
        """One that may be asked anything."""
        if self.notes:
            (snapshot := self.clone(snapshot)).is_over()
        return snapshot

    def _read_declarations(self, first: Snapshot) -> dict[str, Any]:
        name = self.kind.__name__
        if not hasattr(first, "mover"):
            raise self.faults.in_method(
                "__init__", f"{name} must set self.mover, the side to move."
            )
        players = getattr(first, "players", 2)
        players = len(players) if isinstance(players, list | tuple) else players
        players = check_range(f"{name}.players", players, 1, MAX_PLAYERS)
        teams = getattr(first, "teams", None) or range(players)
        if not (isinstance(teams, Sequence) and len(teams) == players) or not all(
            isinstance(it, int | str) for it in teams
        ):
            raise InputError(f"{name}.teams gives each side's team, as in (0, 1, 0, 1).")
        self.teams = tuple(map(list(dict.fromkeys(teams)).index, teams))
        declared: dict[str, Any] = {}
        if getattr(first, "has_scores", None) is True:
            declared["has_scores"] = True
        if getattr(first, "max_plies", None) is not None:
            most = check_range(f"{name}.max_plies", first.max_plies, 1, MOST_PLIES)
            is_own_affair = code.mentions(code.reached(self.kind, self.rules), "max_plies")
            self.ends_at = 0 if is_own_affair else most
        return declared | self._declared_width(first)

    def _declared_width(self, first: Snapshot) -> dict[str, int]:
        """A class may use the name for the length of a game, so it only ever adds room."""
        most = getattr(first, "max_moves", 0)
        is_wide = isinstance(most, int) and most > FEWEST_MOVES
        return {"max_moves": min(most, MOST_MOVES)} if is_wide else {}

    def _learn_inputs(self, found: Survey) -> None:
        views = [(it, side) for it in found.samples for side in range(len(self.teams))]
        if self.has("features"):
            names = {name: None for view in views for name in self.features(*view)}
            if len(names) > MOST_FEATURES:
                problem = f"there are over {MOST_FEATURES:,} features. Use to_array for so many."
                raise self.faults.in_method("features", problem)
            self._features, self._known_features = list(names), set(names)
            self._shape = (len(self._features), 1, 1) if names else ()
        if self.has("to_array"):
            shape = self.own_array(*views[0]).shape
            grid = (1, 1) if len(shape) < 2 else shape[-2:]
            self._shape = math.prod(shape) // math.prod(grid), *grid
        if not self._shape:
            self._derive_array(found)

    def _derive_array(self, found: Survey) -> None:
        sides = range(len(self.teams) if self.hides_information else 1)
        data = [self._data(it, side) for it in found.samples for side in sides]
        self._derived = DerivedArray(data, len(self.teams))
        self._shape = self._derived.shape

    def _data(self, snapshot: Snapshot, side: int) -> object:
        """All that the side may know."""
        return self._asked(snapshot).observation(side) if self.hides_information else snapshot

    def listed(self, snapshot: Snapshot) -> Sequence[Any]:
        if self.has_chance and self.mover(snapshot) == CHANCE:
            return list(self._outcomes(snapshot))
        moves = self._own_moves(snapshot)
        if self._sorts or isinstance(moves, set | frozenset):
            return in_natural_order(moves)
        try:
            return list(moves)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            problem = f"{self.listing} must return a list, not {shown(moves)}."
            raise self.faults.in_method(self.listing, problem) from None

    def _outcomes(self, snapshot: Snapshot) -> Mapping[Any, float]:
        given = snapshot.chances()
        given = list(given) if isinstance(given, Iterator) else given
        with suppress(TypeError, ValueError):
            weights = given if isinstance(given, Mapping) else _summed(given)
            if (least := min(weights.values())) >= 0 and 0 < sum(weights.values()) < math.inf:
                if least > 0 and not self._sorts:
                    return weights
                order = in_natural_order(weights) if self._sorts else weights
                return {it: weights[it] for it in order if weights[it]}
        raise self.faults.in_method(
            "chances",
            "chances must give each outcome its probability or weight, as in {1: 0.5, 2: 0.5}, "
            f"and not {shown(given)}.",
        )

    def _checked_scores(self, scores: Any) -> list[float]:
        with suppress(TypeError, ValueError, KeyError):
            if isinstance(scores, Mapping):
                scores = operator.itemgetter(*range(len(self.teams)))(scores)
            numbers = list(map(float, scores if np.iterable(scores) else [scores]))
            if len(numbers) == len(self.teams) and math.isfinite(sum(numbers)):
                return numbers
        raise self.faults.in_method(
            "scores",
            f"scores must return a number for each of the {len(self.teams)} sides, "
            f"not {shown(scores)}.",
        )

    def own_array(self, snapshot: Snapshot, side: int) -> Array:
        given = self._asked(snapshot).to_array(side)
        with suppress(TypeError, ValueError):
            if (array := np.asarray(given, np.float32)).size and np.isfinite(array).all():
                return array
        problem = f"to_array must return an array of finite numbers, not {shown(given)}."
        raise self.faults.in_method("to_array", problem)


def _lines(named: Mapping[Any, object]) -> str:
    return "\n".join(f"{name}: {written(it)}" for name, it in named.items())


def _summed(outcomes: Iterable[tuple[Any, float]]) -> dict[Any, float]:
    weights: dict[Any, float] = {}
    for outcome, weight in outcomes:
        weights[outcome] = weights.get(outcome, 0) + weight
    return weights


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Meanwhile the modules `random` and `np.random` follow from the seed."""
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
