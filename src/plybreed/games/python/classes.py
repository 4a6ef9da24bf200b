"""A game that is written as a class."""

import inspect
import math
import operator
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from traceback import walk_tb
from typing import Any

import numpy as np

from plybreed.games.planes import Array
from plybreed.games.python import audits, watchdog
from plybreed.games.python.adapter import Adapter, Snapshot, Traits, word_of
from plybreed.games.python.arrays import DerivedArray
from plybreed.games.python.moves import Codes, Named, in_natural_order
from plybreed.games.python.snapshots import ATOMS, attributes, clone, contents
from plybreed.games.python.survey import FEWEST_MOVES, MOST_MOVES, Survey, survey, traits_of
from plybreed.games.rules import CHANCE, MAX_PLAYERS
from plybreed.games.user.randomness import Stack, first_draw
from plybreed.support.callbacks import shown
from plybreed.support.errors import InputError, RulesError, check_range, printable
from plybreed.support.user_code import LONGEST_MESSAGE, at_line

RULES = "legal_moves", "play", "is_over", "scores"
MOST_PLIES, MOST_FEATURES = 100_000, 4096
CANNOT_GUESS = (
    "A search needs positions that fit what its side sees, and {} has observation(side) but no "
    "guess(side, rng). Add that: it returns a copy in which all that the side cannot see is dealt "
    "anew."
)


DRAWS = (
    "the rules draw a random number, so a search or a replay would not see the same game. For dice "
    "or a card, set mover to CHANCE, list the outcomes in chances(), and let play take one."
)
OPEN_DEAL = (
    "this deals at random, and every player would see the whole deal, even the order of a pile. "
    "If it is secret, add observation(side) and guess(side, rng). If not, deal by chances()."
)
UNSEEDED_DEAL = (
    "the start cannot be repeated. Deal with the functions of the module random, which are seeded "
    "for each game, or take a parameter rng."
)
SAME_DEAL = "every game would have the same deal. Do not seed it yourself, or take a parameter rng."


class ClassAdapter(Adapter):
    """A class may keep *notes*: answers that it stores in a position when it is asked about it.

    Such a class is asked about copies, so that a position's contents depend on its moves alone.
    """

    DEALERS = "rng", "seed"
    listing, playing = RULES[:2]
    rules: tuple[str, ...] = (*RULES, "chances", "mover")
    limits_cure = "Set max_moves or max_plies in the class."

    def __init__(self, kind: type, options: Mapping[str, Any], path: Path) -> None:
        self.kind, self._options, self.path = kind, options, path
        self._codes, self._notes, self._plays_from_notes = Codes(), set[str](), False
        self._sorts = audits.uses_sets(audits.reached(kind, ("__init__", *self.rules)))
        self._guess_draws = bool(first_draw(audits.reached(kind, ["guess"])))
        self._dealers = {*self.DEALERS} & inspect.signature(kind).parameters.keys() - {*options}
        self._derived: DerivedArray | None = None
        self._is_loaded = False
        watchdog.watch_calls_from(__file__)
        self._features: Sequence[str] = ()
        self._shape: tuple[int, ...] = ()
        self._copies_itself = self.has("copy")
        self.has_chance, self.hides_information = self.has("chances"), self.has("observation")
        if self.hides_information and not self.has("guess"):
            self.cannot_guess = CANNOT_GUESS.format(kind.__name__)

    def has(self, method: str) -> bool:
        return callable(getattr(self.kind, method, None))

    def traits(self) -> Traits:
        try:
            declared = self._read_declarations(self._first())
            found = survey(self)
            self._learn_inputs(found)
            self._is_loaded = True
            size = 1000 + 8 * max(len(contents(it)) for it in found.samples)
        except BaseException as error:
            raise self.fault(error)  # noqa: B904 - it is the error, or has it as its cause
        inputs = {"features": self._features, "array_shape": self._shape}
        return traits_of(self, found, {**declared, **inputs, "snapshot_bytes": size})

    def start(self, seed: int) -> Snapshot:
        if not self.deals:
            return self._new(0)
        with _seeded(seed):
            return self._new(seed)

    def copy(self, snapshot: Snapshot) -> Snapshot:
        return snapshot.copy() if self._copies_itself else clone(snapshot, {})

    def mover(self, snapshot: Snapshot) -> int:
        mover = snapshot.mover
        if type(mover) is int and 0 <= mover < len(self.teams):
            return mover
        mover = mover() if callable(mover) else mover
        if mover in range(len(self.teams)) or (mover == CHANCE and self.has_chance):
            return int(mover)
        if clone(snapshot, {}).is_over():
            return 0
        cure = "CHANCE needs chances()" if mover == CHANCE else "Sides are counted from 0"
        raise self.complaint(
            "play", f"the mover is {shown(mover)}, in a game for {len(self.teams)}. {cure}."
        )

    def legal_moves(self, snapshot: Snapshot) -> tuple[Sequence[Any], list[int]]:
        snapshot = clone(snapshot, {}) if self._notes else snapshot
        if snapshot.is_over():
            return (), []
        moves, codes = self._codes.of(self._listed(snapshot))
        if not codes:
            raise self.complaint(
                self.listing,
                "there is no legal move, and is_over() is false. A side that cannot move needs a "
                'move such as "pass".',
            )
        if len(set(codes)) < len(codes):  # as when a hand has two cards alike
            once = dict(zip(codes, moves, strict=True))
            if len({(code, it) for code, it in zip(codes, moves, strict=True)}) > len(once):
                raise self.complaint(self.listing, "two different moves have the same name.")
            return list(once.values()), list(once)
        return moves, codes

    def chances(self, snapshot: Snapshot) -> Sequence[float]:
        return list(self._outcomes(self._asked(snapshot)).values())

    def play(self, snapshot: Snapshot, move: Any) -> None:
        if self._plays_from_notes:
            snapshot.is_over()
        if self._plays_from_notes or type(move) is Named:
            listed = self._listed(snapshot)
            move = next(it for it in listed if str(it) == move) if type(move) is Named else move
        self._make(snapshot, move)

    def scores(self, snapshot: Snapshot, is_over: bool) -> Sequence[float]:
        if is_over:
            return self._checked_scores(self._own_scores(self._asked(snapshot)))
        with suppress(Exception):  # a class need not have any before the end
            return self._checked_scores(self._own_scores(self._asked(snapshot)))
        return [0.0] * len(self.teams)

    def key(self, snapshot: Snapshot) -> int:
        return word_of(contents(snapshot))

    def picture(self, snapshot: Snapshot) -> str:
        text = str(snapshot := self._asked(snapshot))
        return "" if text == object.__repr__(snapshot) else text

    def observation(self, snapshot: Snapshot, side: int) -> str:
        seen = self._asked(snapshot).observation(side)
        return str(seen.tolist() if isinstance(seen, np.ndarray) else seen)

    def guess(self, snapshot: Snapshot, side: int, seed: int) -> Snapshot:
        """The class may return a new object, or change its own."""
        twin = self.copy(snapshot)
        with _seeded(seed) if self._guess_draws else nullcontext():
            guess = twin.guess(side, random.Random(seed))
        if not (guess is None or isinstance(guess, self.kind)):
            raise self.complaint("guess", f"guess must return a position, not {shown(guess)}.")
        return twin if guess is None else guess

    def features(self, snapshot: Snapshot, side: int) -> Mapping[str, float]:
        counts = self._asked(snapshot).features(side)
        with suppress(TypeError, AttributeError):
            if math.isfinite(sum(counts.values())):
                return {str(name): count for name, count in counts.items()}
        raise self.complaint(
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
        own = self._own_array(snapshot, side)
        if own.size != len(array):
            raise self.complaint("to_array", "to_array must always return the same shape.")
        array[:] = own.reshape(-1)

    def audit(self, snapshot: Snapshot) -> None:
        asked = clone(snapshot, {})
        for name, question in self._questions(asked):
            self._check_question(asked, name, question)
        self._check_copies(clone(snapshot, {}))

    def fault(self, error: BaseException) -> BaseException:
        if isinstance(error, RulesError | KeyboardInterrupt):
            return error
        stack = [(it.f_code.co_filename, line) for it, line in walk_tb(error.__traceback__)][::-1]
        if not self._own_lines(stack):
            return error
        said = printable(str(error)[:LONGEST_MESSAGE].partition("\n")[0])
        kind = "" if isinstance(error, watchdog.Endless) else f"{type(error).__name__}: "
        fault = self._at(stack, self.playing, f"{kind}{said}".removesuffix(": "))
        fault.__cause__ = error
        return fault

    def complaint(self, method: str, problem: str) -> RulesError:
        code = getattr(getattr(self.kind, method, None), "__code__", None)
        path = Path(code.co_filename) if code else self.path
        return RulesError(at_line(path, code and code.co_firstlineno, problem))

    def _at(self, stack: Stack, method: str, problem: str) -> RulesError:
        """At the innermost of the user's own lines, or else at the method."""
        for file, line in self._own_lines(stack):
            return RulesError(at_line(Path(file), line, problem))
        return self.complaint(method, problem)

    def _own_lines(self, stack: Stack) -> Stack:
        files = {it.__code__.co_filename for it in audits.reached(self.kind, vars(self.kind))}
        folder = self.path.absolute().parent
        return [
            (file, line)
            for file, line in dict.fromkeys(stack)
            if file in files or (file.endswith(".py") and Path(file).absolute().parent == folder)
        ]

    def _new(self, seed: int) -> Snapshot:
        dealers = {"rng": random.Random(seed), "seed": seed % 2**32} if self._dealers else {}
        return self.kind(**self._options, **{it: dealers[it] for it in self._dealers})

    def _own_moves(self, snapshot: Snapshot) -> Any:
        return snapshot.legal_moves()

    def _make(self, snapshot: Snapshot, move: Any) -> None:
        snapshot.play(move)

    def _own_scores(self, snapshot: Snapshot) -> Any:
        return snapshot.scores()

    def _asked(self, snapshot: Snapshot) -> Snapshot:
        """One that may be asked anything."""
        if self._notes:
            (snapshot := clone(snapshot, {})).is_over()
        return snapshot

    def _first(self) -> Snapshot:
        """A start, once it is clear what the class does with random numbers."""
        self.deals = True
        first, again, *others = map(self.start, (0, 0, 1, 2, 3, 4, 5, 6))
        if stack := audits.draw_in(audits.reached(self.kind, self.rules), first):
            raise self._at(stack, self.playing, DRAWS)
        try:
            keys = list(map(self.key, (first, again, *others)))
        except TypeError as error:
            problem = f"a position must be plain data, that can be copied ({error})."
            raise self.complaint("__init__", problem) from error
        self.deals = len(set(keys)) > 1
        stack = audits.draw_in(audits.reached(self.kind, ["__init__"]), first) or []
        if keys[0] != keys[1]:
            raise self._at(stack, "__init__", UNSEEDED_DEAL)
        if self.deals and not self.hides_information:
            raise self._at(stack, "__init__", OPEN_DEAL)
        if stack and self.hides_information and not self.deals:
            raise self._at(stack, "__init__", SAME_DEAL)
        return first

    def _questions(self, asked: Snapshot) -> Iterator[tuple[str, Callable[[], object]]]:
        yield "is_over", asked.is_over
        if asked.is_over():
            yield "scores", partial(self._own_scores, asked)
        else:
            yield self.listing, partial(self._listed, asked)
            yield "scores", partial(_attempt, self._own_scores, asked)
        for name in filter(self.has, ("features", "to_array", "observation")):
            for side in range(len(self.teams)):
                yield name, partial(getattr(asked, name), side)
        yield "__str__", asked.__str__

    def _check_question(self, asked: Snapshot, method: str, question: Callable[[], object]) -> None:
        saved, before = clone(attributes(asked), {}), audits.each_attribute(asked)
        question()
        if not (names := audits.changed(before, after := audits.each_attribute(asked))):
            return
        question()
        unsettled = audits.changed(after, audits.each_attribute(asked))
        for name in names:
            is_verdict = method in ("is_over", "scores") and type(saved.get(name)) in ATOMS
            is_note = audits.looks_like_note(name, saved.get(name)) or name in self._notes
            if not (is_note or (is_verdict and name not in unsettled)):
                for key, value in saved.items():
                    object.__setattr__(asked, key, value)
                stack = audits.line_that_changes(lambda: contents(getattr(asked, name)), question)  # noqa: B023
                raise self._at(
                    stack,
                    method,
                    f"{method} changes {name}, in a position that it was only asked about. Undo "
                    "the change, or work on a copy. A cache may have 'cache' in its name.",
                )
        self._notes.update(names)
        self._plays_from_notes |= not self._is_loaded

    def _check_copies(self, snapshot: Snapshot) -> None:
        """That playing on from a copy leaves the snapshot as it was."""
        if self._copies_itself:
            if not isinstance(twin := snapshot.copy(), self.kind) or twin is snapshot:
                raise self.complaint("copy", "copy must return a new position.")
            self._copies_itself = contents(twin) == contents(snapshot)
        kept = clone(snapshot, {})

        def watched() -> object:
            return {**audits.each_attribute(snapshot), **audits.class_data(self.kind)}

        moves, codes = self.legal_moves(snapshot)
        for move in moves[:: max(len(moves) // 3, 1)]:
            before, outside = watched(), audits.outside_data(self.kind)
            self.play(self.copy(snapshot), move)
            if names := audits.changed(before, watched()):
                is_own = names[0] in attributes(snapshot)
                cure = "Let copy() copy it too." if is_own else "Make it in __init__."
                snapshot = kept
            elif names := self._outside_changes(outside, snapshot, codes):
                watched, cure = partial(audits.outside_data, self.kind), "Keep it in self."
            else:
                continue
            for each in (move, *moves):
                action = partial(_attempt, self.play, self.copy(snapshot), each)
                if stack := audits.line_that_changes(watched, action):
                    break
            problem = f"this changes {names[0]}, which the copies of a position share. {cure}"
            raise self._at(stack, self.playing, problem)

    def _outside_changes(
        self, before: dict[str, bytes], snapshot: Snapshot, codes: list[int]
    ) -> list[str]:
        """The globals that have changed, unless only a memo has grown or the rules never ask."""
        names = audits.changed(before, audits.outside_data(self.kind))
        questions = audits.reached(self.kind, {*self.rules} - {self.playing})
        read = [it for it in names if audits.mentions(questions, it)]
        if read and self.legal_moves(snapshot)[1] == codes:
            read = [it for it in read if not audits.is_memo(self.kind, it)]
        return read

    def _read_declarations(self, first: Snapshot) -> dict[str, Any]:
        name = self.kind.__name__
        if not hasattr(first, "mover"):
            raise self.complaint("__init__", f"{name} must set self.mover, the side to move.")
        players = getattr(first, "players", 2)
        players = len(players) if isinstance(players, list | tuple) else players
        players = check_range(f"{name}.players", players, 1, MAX_PLAYERS)
        teams = getattr(first, "teams", None) or range(players)
        if not (isinstance(teams, Sequence) and len(teams) == players) or not all(
            isinstance(it, int | str) for it in teams
        ):
            raise InputError(f"{name}.teams gives each side's team, as in (0, 1, 0, 1).")
        self.teams = tuple(map(list(dict.fromkeys(teams)).index, teams))
        if hasattr(first, "max_plies"):
            self.ends_at = check_range(f"{name}.max_plies", first.max_plies, 1, MOST_PLIES)
        declared = {"has_scores": True} if getattr(first, "has_scores", None) is True else {}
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
            self._features = list(names)[:MOST_FEATURES]
            self._shape = (len(self._features), 1, 1) if names else ()
        if self.has("to_array"):
            shape = self._own_array(*views[0]).shape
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

    def _listed(self, snapshot: Snapshot) -> Sequence[Any]:
        if self.has_chance and self.mover(snapshot) == CHANCE:
            return list(self._outcomes(snapshot))
        moves = self._own_moves(snapshot)
        if self._sorts or isinstance(moves, set | frozenset):
            return sorted(moves, key=in_natural_order)
        try:
            return list(moves)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            problem = f"{self.listing} must return a list, not {shown(moves)}."
            raise self.complaint(self.listing, problem) from None

    def _outcomes(self, snapshot: Snapshot) -> dict[Any, float]:
        given, weights = snapshot.chances(), dict[Any, float]()
        given = list(given) if isinstance(given, Iterator) else given
        with suppress(TypeError, ValueError):
            for outcome, weight in given.items() if isinstance(given, Mapping) else given:
                weights[outcome] = weights.get(outcome, 0) + float(weight)
            if min(weights.values()) >= 0 and 0 < sum(weights.values()) < math.inf:
                order = sorted(weights, key=in_natural_order) if self._sorts else weights
                return {it: weights[it] for it in order if weights[it]}
        raise self.complaint(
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
        raise self.complaint(
            "scores",
            f"scores must return a number for each of the {len(self.teams)} sides, "
            f"not {shown(scores)}.",
        )

    def _own_array(self, snapshot: Snapshot, side: int) -> Array:
        given = self._asked(snapshot).to_array(side)
        with suppress(TypeError, ValueError):
            if (array := np.asarray(given, np.float32)).size and np.isfinite(array).all():
                return array
        problem = f"to_array must return an array of finite numbers, not {shown(given)}."
        raise self.complaint("to_array", problem)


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


def _attempt(function: Callable[..., object], *arguments: object) -> None:
    with suppress(Exception):
        function(*arguments)
