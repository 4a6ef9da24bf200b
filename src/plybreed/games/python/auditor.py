"""Finding the mistakes in a class that would give false results, each with its line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, islice
from typing import TYPE_CHECKING, Any

from plybreed.games.python import code
from plybreed.games.python.adapter import Snapshot
from plybreed.games.python.snapshots import ATOMS, attributes, contents
from plybreed.games.rules import CHANCE
from plybreed.support.errors import RulesError

if TYPE_CHECKING:
    from plybreed.games.python.classes import ClassAdapter

MOVES_TRIED, DEALS_TRIED, PAIRS_TRIED = 3, 7, 32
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
SAME_DEAL = "every game would have the same deal. Do not seed it, or take a parameter rng."
TELLING_GUESS = "every guess is the true position, so a search would see all. Deal the rest anew."


class Auditor:
    def __init__(self, adapter: ClassAdapter) -> None:
        self._adapter, self._kind, self._fault = adapter, adapter.kind, adapter.faults.in_method

    def check_randomness(self) -> bool:
        """Returns whether the start depends on its seed."""
        adapter = self._adapter
        first, *others = map(adapter.dealt, (0, *range(DEALS_TRIED)))
        if stack := code.draw_in(code.reached(self._kind, adapter.rules), first):
            raise self._fault(adapter.playing, DRAWS, stack)
        try:
            starts = list(map(contents, (first, *others)))
        except TypeError as error:
            problem = f"a position must be plain data, that can be copied ({error})."
            raise self._fault("__init__", problem) from error
        deals = len(set(starts)) > 1
        stack = code.draw_in(code.reached(self._kind, ["__init__"]), first)
        if starts[0] != starts[1]:
            raise self._fault("__init__", UNSEEDED_DEAL, stack)
        if deals and not adapter.hides_information:
            raise self._fault("__init__", OPEN_DEAL, stack)
        if stack and adapter.hides_information and not deals:
            raise self._fault("__init__", SAME_DEAL, stack)
        return deals

    def notes_kept(self, snapshot: Snapshot) -> set[str]:
        """The attributes in which it stores answers. No question may change any other.

        `is_over` may note who has won, and a defaultdict grows as it is read.
        """
        asked, notes = self._adapter.clone(snapshot), set(self._adapter.notes)
        for method, question in self._questions(asked):
            saved, before = self._adapter.clone(attributes(asked)), _each_attribute(asked)
            question()
            if names := _changed(before, after := _each_attribute(asked)):
                question()
                is_settled = after == _each_attribute(asked)
                harmless = {defaultdict, *(ATOMS if method in ("is_over", "scores") else ())}
                for name in {*names} - notes:
                    was = saved.get(name)
                    if not (code.is_cache(name, was) or (is_settled and type(was) in harmless)):
                        raise self._changes(asked, saved, name, method, question)
                notes.update(names)
        return notes

    def check_copies(self, snapshot: Snapshot) -> None:
        """That playing on from a copy leaves the snapshot as it was."""
        adapter, snapshot = self._adapter, self._adapter.clone(snapshot)
        kept, moves = self._adapter.clone(snapshot), adapter.legal_moves(snapshot)[0]

        def watched() -> dict[str, bytes]:
            return {**_each_attribute(snapshot), **code.shared_data(self._kind, adapter.rules)}

        for move in moves[:: len(moves) // MOVES_TRIED + 1]:
            before = watched()
            adapter.play(adapter.copy(snapshot), move)
            if names := _changed(before, watched()):
                snapshot, stack = kept, None
                for each in (move, *moves):
                    action = partial(_attempt, adapter.play, adapter.copy(snapshot), each)
                    stack = stack or code.line_that_changes(watched, action)
                is_own = names[0] in attributes(snapshot) and adapter.copies_itself
                cure = "Let copy() copy it too." if is_own else "Let __init__ make each its own."
                problem = f"this changes {names[0]}, which the copies of a position share. {cure}"
                raise self._fault(adapter.playing, problem, stack)

    def check_guess(self, snapshot: Snapshot) -> None:
        """That the mover can tell it from the truth in no way."""
        adapter = self._adapter
        if (side := adapter.mover(snapshot)) == CHANCE or not adapter.legal_moves(snapshot)[1]:
            return
        guess = adapter.guess(snapshot, side, 0)
        if contents(guess) != contents(adapter.guess(snapshot, side, 0)):
            raise self._fault("guess", "one rng gave two different guesses. Draw only from that.")
        if adapter.observation(guess, side) != (seen := adapter.observation(snapshot, side)):
            problem = f"guess changes what the side sees, which was {seen}."
            raise self._fault("guess", f"{problem} It is now {adapter.observation(guess, side)}.")
        self._check_alike(snapshot, guess, side)

    def check_secrecy(self, samples: Sequence[Snapshot]) -> None:
        """That nothing which a side is given tells apart two positions that it cannot."""
        adapter, alike = self._adapter, dict[tuple[int, str], dict[bytes, Snapshot]]()
        turns = [it for it in samples if adapter.mover(it) != CHANCE and adapter.legal_moves(it)[1]]
        for sample in turns:
            view = (side := adapter.mover(sample)), adapter.observation(sample, side)
            alike.setdefault(view, {})[contents(sample)] = sample
        pairs = [pair for it in alike.values() for pair in islice(combinations(it.values(), 2), 1)]
        for one, other in pairs[:: len(pairs) // PAIRS_TRIED + 1]:
            self._check_alike(one, other, adapter.mover(one))
        if not adapter.cannot_guess and (pairs or adapter.deals):
            guesses = (adapter.guess(it, adapter.mover(it), at) for at, it in enumerate(turns))
            if all(map(bytes.__eq__, map(contents, guesses), map(contents, turns))):
                raise self._fault("guess", TELLING_GUESS)

    def _check_alike(self, one: Snapshot, other: Snapshot, side: int) -> None:
        adapter = self._adapter
        answers: dict[str, Callable[[Snapshot], Any]] = {
            "legal_moves": lambda it: (adapter.mover(it), sorted(adapter.legal_moves(it)[1])),
            "features": lambda it: adapter.features(it, side),
            "to_array": lambda it: adapter.own_array(it, side).tolist(),
        }
        for method in filter(adapter.has, answers):
            if answers[method](one) != answers[method](other):
                raise self._fault(
                    method,
                    f"{method} depends on what the side cannot see. It differs in two positions "
                    f"that have the observation {adapter.observation(one, side)}.",
                )

    def _questions(self, asked: Snapshot) -> Iterator[tuple[str, Callable[[], object]]]:
        adapter = self._adapter
        yield "is_over", asked.is_over
        if asked.is_over():
            yield "scores", partial(adapter.own_scores, asked)
        else:
            yield adapter.listing, partial(adapter.listed, asked)
            yield "scores", partial(_attempt, adapter.own_scores, asked)
        for method in filter(adapter.has, adapter.views):
            for side in range(len(adapter.teams)):
                yield method, partial(getattr(asked, method), side)
        yield "__str__", asked.__str__

    def _changes(
        self, asked: Snapshot, saved: dict[str, Any], name: str, method: str, question: Any
    ) -> RulesError:
        for key, value in saved.items():
            object.__setattr__(asked, key, value)
        return self._fault(
            method,
            f"{method} changes {name}, in a position that it was only asked about. Undo the "
            "change, or work on a copy. If it is a cache, put 'cache' in its name.",
            code.line_that_changes(lambda: contents(getattr(asked, name)), question),
        )


def _each_attribute(snapshot: Snapshot) -> dict[str, bytes]:
    return {name: contents(it) for name, it in attributes(snapshot).items()}


def _changed(before: dict[str, bytes], after: dict[str, bytes]) -> list[str]:
    return [name for name in before | after if before.get(name) != after.get(name)]


def _attempt(function: Callable[..., object], *arguments: object) -> None:
    with suppress(Exception):
        function(*arguments)
