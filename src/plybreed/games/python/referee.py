"""A Python game's answers about states, in the forms that kernels call."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, wraps
from random import Random
from typing import Any, TypeVar, cast

import numpy as np

from plybreed.games.looks.look import Look
from plybreed.games.python import trails
from plybreed.games.python.adapter import Adapter, Traits, word_of
from plybreed.games.python.nodes import NODE_BYTES, UNREPEATABLE, Node, Nodes
from plybreed.games.python.seals import TICKETS, Seals, is_sealed
from plybreed.games.python.trails import DEAL, KEY, PLIES, TRUE_KEY, USED, VIEWER, WORD_BITS
from plybreed.games.returns import fill_win, leader
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Singles, Words
from plybreed.support.errors import RulesError, printable

WEIGHT_SUM = 720_720_000  # which keeps the odds of most dice and packs exact
ADOPTED_KEPT = 64
NOT_WON_OR_LOST = (
    "A game ended with the scores {}, where random games had only wins, draws and losses. "
    "Set has_scores = True in the class."
)

Method = TypeVar("Method", bound=Callable[..., Any])


def _entry(method: Method) -> Method:
    """For one that may run the game's own code."""

    @wraps(method)
    def guarded(self: "Referee", *arguments: Any) -> Any:
        with self.lock:
            try:
                return method(self, *arguments)
            except BaseException as error:
                raise self.adapter.fault(error)  # noqa: B904 - it is the error, or has it as its cause

    return cast(Method, guarded)


class Referee:
    """Any thread may call it. An observation answers only what its side may know."""

    def __init__(self, adapter: Adapter, traits: Traits) -> None:
        self.adapter, self._traits, self._nodes = adapter, traits, Nodes(adapter, traits)
        self.lock = threading.RLock()
        self._first: Node | None = None
        self._adopted: dict[int, Node] = {}
        self._seals = Seals()
        self._last_past: tuple[Words, list[str]] | None = None
        """A state and its past, since a game's positions are often written one after another."""
        self._judged = lru_cache(maxsize=1024)(self._judge)

    @_entry
    def start(self, state: Words, seed: int) -> None:
        state.fill(0)
        state[DEAL] = seed * self.adapter.deals
        node = self._start(state.item(DEAL))
        state[MOVER], state[KEY] = node.mover, node.key

    @_entry
    def adopt(self, state: Words, snapshot: Any) -> None:
        """Start from a snapshot that no known moves lead to. Only the latest few are kept."""
        node, deal = self._nodes.root(snapshot), min(self._adopted, default=0) - 1
        self._adopted[deal] = node
        self._adopted.pop(deal + ADOPTED_KEPT, None)
        state.fill(0)
        state[MOVER], state[KEY], state[DEAL] = node.mover, node.key, deal

    @_entry
    def legal_moves(self, state: Words, moves: Words) -> int:
        nodes = self._nodes
        node = nodes.recent.get(state.item(KEY)) or self._node(state, state.item(MOVER))
        codes = nodes.codes(node)
        moves[: len(codes)] = codes
        return len(codes)

    @_entry
    def play(self, state: Words, move: int) -> None:
        nodes = self._nodes
        node = nodes.recent.get(state.item(KEY)) or self._node(state)
        codes = node.codes or nodes.codes(node)
        index = codes.index(move)
        child = nodes.child(node, index)
        state[MOVER], state[KEY], state[PLIES] = child.mover, child.key, state.item(PLIES) + 1
        trails.extend(state, index, len(codes).bit_length())

    @_entry
    def rush(self, state: Words, seed: int, moves: Words, movers: Words) -> int:
        """The positions on the way get no nodes, and the last has no trail."""
        adapter, node, plies = self.adapter, self._node(state), state.item(PLIES)
        most = min(len(moves), adapter.ends_at - plies) if adapter.ends_at else len(moves)
        snapshot = adapter.copy(self._nodes.snapshot(node))
        codes, sides = adapter.play_at_random(snapshot, Random(seed), most)
        if count := len(codes):
            moves[:count], movers[:count] = codes, sides
            end = self._nodes.root(snapshot, hash((node.key, *codes)))
            state[MOVER], state[KEY], state[PLIES] = end.mover, end.key, plies + count
            state[USED] = trails.OVERFLOWED
        return count

    @_entry
    def chances(self, state: Words, moves: Words, weights: Words) -> int:
        count = self.legal_moves(state, moves)
        if count:
            weights[:count] = self._answer(self._node(state), "weights", self._weigh)
        return count

    @_entry
    def result(self, state: Words) -> int:
        return self._judged(self._scores(self._node(state, state.item(MOVER))))

    @_entry
    def scores(self, state: Words, scores: Floats) -> None:
        node = self._node(state, state.item(VIEWER) - 1)
        may_tell = not state.item(VIEWER) or not self._nodes.codes(node)
        scores[: len(self.adapter.teams)] = self._scores(node) if may_tell else 0

    @_entry
    def observe(self, state: Words, side: int) -> None:
        key = word_of(f"{side} {self.observation(state, side)}".encode(errors="replace"))
        if state.item(VIEWER):
            return
        node, needs_seal = self._node(state), not is_sealed(state)
        state[VIEWER], state[TRUE_KEY], state[KEY] = side + 1, node.key, key
        if needs_seal:
            codes = self._nodes.codes(node)
            shown = self._scores(node) if not codes else codes if node.mover == side else ()
            self._seal(state, hash((key, node.mover, bool(codes), *shown)))

    @_entry
    def fill_in(self, state: Words, side: int, seed: int) -> bool:
        """In a game that cannot guess, it stays an observation."""
        if self.adapter.cannot_guess:
            return True
        state[:] = self._unsealed(state)
        node = self._node(state, side)
        state[KEY], state[VIEWER], state[TRUE_KEY] = node.key, 0, 0
        in_doubt = self._go_to_guess(state, node, side, seed % trails.REOPENED)
        if in_doubt and not is_sealed(state):
            self._seal(state, state.item(KEY))
        return in_doubt

    @_entry
    def reopen_round(self, state: Words) -> None:
        self._go_to_guess(state, self._node(state), 0, trails.REOPENED)

    @_entry
    def pack(self, state: Words) -> tuple[Words, Words | None]:
        return state, self._seals.original(state.item(DEAL)) if is_sealed(state) else None

    @_entry
    def unpack(self, state: Words, original: Words | None) -> Words:
        if original is not None:
            self._seals.keep(state.item(DEAL), original)
        return state

    @_entry
    def observation(self, state: Words, side: int) -> str:
        node = self._node(state, side)
        return self._answer(node, ("observation", side), self.adapter.observation, side)

    @_entry
    def features(self, state: Words, side: int) -> Floats:
        return self._answer(self._node(state, side), side, self._count_features, side)

    @_entry
    def fill_array(self, state: Words, side: int, array: Singles) -> None:
        self.adapter.fill_array(self._nodes.snapshot(self._node(state, side)), side, array)

    @_entry
    def picture(self, state: Words) -> str:
        return self.adapter.picture(self._nodes.snapshot(self._node(state)))

    @_entry
    def look(self, state: Words) -> Look | None:
        return self.adapter.look(*self._shown(state))

    @_entry
    def svg(self, state: Words) -> str:
        return self.adapter.svg(*self._shown(state))

    def _shown(self, state: Words) -> tuple[Any, int | None]:
        """The snapshot, and the side that observes it, if any does."""
        viewer = state.item(VIEWER) - 1
        return self._nodes.snapshot(self._node(state, viewer)), viewer if viewer >= 0 else None

    @_entry
    def snapshot(self, state: Words) -> Any:
        """A copy of it."""
        return self.adapter.copy(self._nodes.snapshot(self._node(state)))

    @_entry
    def audit(self, state: Words) -> None:
        self.adapter.audit(self._nodes.snapshot(self._node(state)))

    @_entry
    def names(self, state: Words) -> dict[int, str]:
        """Of the legal moves, by their codes."""
        return self._names(self._node(state, state.item(MOVER)))

    @_entry
    def past(self, state: Words) -> Sequence[str] | None:
        """The names of the moves that led here, or None if the position follows from a guess."""
        if is_sealed(state):
            return None
        last = self._last_past
        earlier, names = last if last and trails.leads_on_from(state, last[0]) else (None, [])
        names = names.copy()
        for node, index in self._steps(state, earlier):
            if index is not None:
                if index == len(codes := self._nodes.codes(node)):
                    return None
                names.append(self._names(node)[codes[index]])
        self._last_past = state.copy(), names
        return names

    def _go_to_guess(self, state: Words, node: Node, side: int, seed: int) -> bool:
        """Unless the adapter has none to make."""
        if not (guess := self._guess(node, field := seed << trails.SIDE_BITS | side)):
            return False
        state[MOVER], state[KEY], count = guess.mover, guess.key, len(self._nodes.codes(node))
        trails.extend(state, count, count.bit_length())
        trails.extend(state, field, WORD_BITS)
        return True

    def _seal(self, state: Words, public: int) -> None:
        """The count of plies may be a secret too, and is kept only where it ends the game."""
        self._seals.seal(state, public)
        state[PLIES] *= bool(self.adapter.ends_at)

    def _unsealed(self, state: Words) -> Words:
        """An observation of a true position has no key of what it observes."""
        is_ticket = state.item(VIEWER) and not state.item(TRUE_KEY)
        return self._seals.original(state.item(DEAL)) if is_ticket else state

    def _node(self, state: Words, viewer: int | None = None) -> Node:
        """`viewer` is a side that may know what will be asked."""
        key = state.item(KEY)
        if state.item(VIEWER):
            if state.item(VIEWER) - 1 != viewer:
                raise RulesError(self.adapter.cannot_guess or "An observation cannot be played on.")
            state = self._unsealed(state)
            key = state.item(TRUE_KEY)
        if node := self._nodes.find(key):
            return node
        *_, (node, _) = self._steps(state)
        if node.key != key:
            raise RulesError(UNREPEATABLE)
        return node

    def _steps(
        self, state: Words, earlier: Words | None = None
    ) -> Iterator[tuple[Node, int | None]]:
        """Each node along its trail from any earlier state, with its choice. The last has none."""
        if state.item(USED) == trails.OVERFLOWED:
            raise RulesError(
                f"A game of {state.item(PLIES):,} plies has outgrown the room for its moves. "
                + self.adapter.limits_cure
            )
        node = self._start(state.item(DEAL)) if earlier is None else self._node(earlier)
        trail = trails.TrailReader(state, 0 if earlier is None else earlier.item(USED))
        while trail:
            count = len(self._nodes.codes(node))
            yield node, (index := trail.take(count.bit_length()))
            if index > count:
                raise RulesError(UNREPEATABLE)
            if index < count:
                node = self._nodes.child(node, index)
            else:
                node = self._guess(node, trail.take(WORD_BITS)) or node
        yield node, None

    def _start(self, seed: int) -> Node:
        if seed in TICKETS:
            return self._node(self._seals.original(seed))
        if seed in self._adopted:
            return self._adopted[seed]
        if self.adapter.deals or not (node := self._first and self._nodes.find(self._first.key)):
            node = self._first = self._nodes.root(self.adapter.start(seed))
        return node

    def _guess(self, node: Node, field: int) -> Node | None:
        seed, side = divmod(int(field), 1 << trails.SIDE_BITS)
        adapter, snapshot = self.adapter, self._nodes.snapshot(node)
        is_reopened = seed == trails.REOPENED
        guess = adapter.reopened(snapshot) if is_reopened else adapter.guess(snapshot, side, seed)
        return None if guess is None else self._nodes.root(guess)

    def _answer(self, node: Node, question: Hashable, ask: Callable[..., Any], *more: Any) -> Any:
        if question not in node.answers:
            answer = node.answers[question] = ask(self._nodes.snapshot(node), *more)
            self._nodes.count(NODE_BYTES + 16 * len(answer))
        return node.answers[question]

    def _names(self, node: Node) -> dict[int, str]:
        named: dict[int, str] | None = node.answers.get("names")
        if named is None:
            adapter, codes = self.adapter, self._nodes.codes(node)
            snapshot = self._nodes.snapshot(node) if adapter.names_by_position else None
            names = adapter.names(snapshot, node.moves)
            if not (all(names) and "".join(names).isprintable()):
                names = [printable(it) or "''" for it in names]
            named = node.answers["names"] = dict(zip(codes, names, strict=True))
            self._nodes.count(NODE_BYTES + 16 * len(named))
        return named

    def _scores(self, node: Node) -> tuple[float, ...]:
        is_over = not self._nodes.codes(node)
        return tuple(self._answer(node, "scores", self.adapter.scores, is_over))

    def _judge(self, scores: tuple[float, ...]) -> int:
        teams = np.array(self.adapter.teams, np.int64)
        if not self._traits.has_scores and not is_won_or_lost(self.adapter.teams, scores):
            raise RulesError(NOT_WON_OR_LOST.format(scores))
        return leader(teams, np.array(scores, float))

    def _weigh(self, snapshot: Any) -> list[int]:
        weights = self.adapter.chances(snapshot)
        if min(weights) == max(weights):
            return [1] * len(weights)
        scale = WEIGHT_SUM / sum(weights)
        return [max(round(it * scale), 1) for it in weights]

    def _count_features(self, snapshot: Any, side: int) -> Floats:
        counts = self.adapter.features(snapshot, side)
        return np.array([counts.get(name, 0) for name in self._traits.features], float)


def is_won_or_lost(teams: tuple[int, ...], scores: tuple[float, ...]) -> bool:
    """Whether those are the returns that a game without scores might have."""
    numbers, returns = np.array(teams, np.int64), np.zeros(len(teams))
    fill_win(numbers, leader(numbers, np.array(scores, float)), returns)
    return bool(np.allclose(returns, scores, rtol=0))
