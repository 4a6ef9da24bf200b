"""A player that `solve` wrote. It scores its move 1, and the others 0.

From a whole graph it has a list of the best move in every position. From a search it has the
dearest part of the proof, and proves the rest again as it plays.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import Explanation, MoveBrain
from plybreed.brains.seats import Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.symmetries import SYMMETRIES
from plybreed.native import (
    Floats,
    Ints,
    Nothing,
    Shorts,
    WordGrid,
    Words,
    bind,
    bind_all,
    kernel,
    random_below,
)
from plybreed.search.solving.graph import Identity
from plybreed.search.solving.keys import KEY_WORDS, add_past, fill_key, salts_for
from plybreed.search.solving.ordering import forget
from plybreed.search.solving.proof import WORK, new_proof
from plybreed.search.solving.root import Root, best_move, narrow, new_root, set_position
from plybreed.search.solving.table import ENTRY_WORDS, enter_all, new_table
from plybreed.search.solving.turns import new_turns
from plybreed.support.errors import InputError, check_keys, check_range, printable

MOST_WORK = 10**15
FEWEST_ENTRIES, MOST_ENTRIES = 1 << 12, 1 << 20


@dataclass(frozen=True, eq=False)
class SolvedBrain(MoveBrain):
    kind, searcher = "solved", "none"

    solved_game: str
    position: str
    """Where the solving began."""
    told_apart_by: Identity
    knowledge: "_List | KeptProof"

    @classmethod
    def listing(cls, start: Position, identity: Identity, keys: WordGrid, choices: Ints) -> Self:
        """One word of each key is enough, once it is seen to tell these positions apart."""
        words = [np.unique(keys[:, it], return_index=True) for it in range(KEY_WORDS)]
        word = max(range(KEY_WORDS), key=lambda it: len(words[it][0]))
        listed = _List(words[word][0], choices[words[word][1]].astype(np.int16), word)
        return cls(start.game.title, str(start), identity, listed)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        kind = KeptProof if "entries" in fields else _List
        check_keys(fields, ("solved_game", "position", "told_apart_by", *kind._fields), "key")
        if fields["solved_game"] != game.title:
            raise InputError(
                f"It knows the solution of {printable(str(fields['solved_game']))}, which is of no "
                f"use in {game.title}. Solve that game for a player of its own."
            )
        identity = Identity(check_range("told_apart_by", fields["told_apart_by"], 0, max(Identity)))
        knowledge = kind(*(fields[it] for it in kind._fields)).checked(game)
        return cls(game.title, str(fields["position"]), identity, knowledge)

    def fields(self) -> dict[str, Any]:
        own = {"solved_game": self.solved_game, "position": self.position}
        return own | {"told_apart_by": int(self.told_apart_by)} | self.knowledge._asdict()

    def size(self) -> int:
        return len(self.knowledge[0])

    def seating(self) -> Hashable:
        return self

    def seat(self, game: Game, capacity: int) -> Seat:
        return self.knowledge.seat(game, self.told_apart_by)

    def explain(self, game: Game) -> Explanation:
        is_start = self.position == str(game.position())
        start = "the start" if is_start else f"the position {printable(self.position)}"
        lines = [f"It plays perfectly from {start}.", self.knowledge.describe()]
        data = {"position": self.position, "positions": self.size()}
        return Explanation("\n".join(lines), lines, data)


class _List(NamedTuple):
    keys: Words
    """In order."""
    choices: Shorts
    key_word: int

    def checked(self, game: Game) -> "_List":
        keys = _tensor("keys", self.keys, np.int64, 1)
        choices = _tensor("choices", self.choices, np.int16, 1)
        if len(keys) != len(choices) or (keys[1:] <= keys[:-1]).any():
            raise InputError("keys must be in rising order, with one of the choices for each.")
        return _List(keys, choices, check_range("key_word", self.key_word, 0, KEY_WORDS - 1))

    def seat(self, game: Game, identity: Identity) -> Seat:
        salts, scores = salts_for(identity.words(game)), np.zeros(game.max_moves)
        key = np.zeros(KEY_WORDS, np.int64)
        choose = bind(_look_up, _Reader(self, salts, identity == Identity.PAST, key, scores))
        return Seat(bind(ignore_parameters, Nothing()), choose, scores, np.zeros(1, np.int64))

    def describe(self) -> str:
        return (
            f"It lists the best move in each of the {len(self.keys):,} positions with a choice "
            "that can follow. In any other it moves at random."
        )


class KeptProof(NamedTuple):
    entries: WordGrid
    symmetries: list[str]
    quick_work: int
    most_work: int
    """These two are for one move. After the second it plays the best that it has found."""

    def checked(self, game: Game) -> "KeptProof":
        entries = _tensor("entries", self.entries, np.int64, 2)
        if entries.shape[1] != ENTRY_WORDS:
            raise InputError(f"Each of the entries has {ENTRY_WORDS} words.")
        if game.has_chance or game.hides_information or len(set(game.teams)) != 2:
            raise InputError(f"It holds a search's proof, and no such search can solve {game}.")
        size = game.position().board()[:2]
        fitting = [name for name, it in SYMMETRIES.items() if it.fits(*size)]
        fitting *= bool(len(game.cell_bits()))
        if not isinstance(self.symmetries, list) or any(
            it not in fitting for it in self.symmetries
        ):
            raise InputError(f"symmetries lists those that fit the board of {game}.")
        work = (check_range(it, getattr(self, it), 0, MOST_WORK) for it in self._fields[2:])
        return KeptProof(entries, self.symmetries, *work)

    def seat(self, game: Game, identity: Identity) -> Seat:
        turns = new_turns(game, identity.words(game), self.symmetries, are_shared=False)
        size = min(max(4 * len(self.entries), FEWEST_ENTRIES), MOST_ENTRIES)
        root = new_root(new_proof(game.position(), turns, new_table(size)))
        scores, work = np.zeros(game.max_moves), np.zeros(1, np.int64)
        take_up, go_on = bind_all(root, set_position, narrow)
        begin, choose = bind_all(
            _Prover(
                root, take_up, go_on, self.entries, self.quick_work, self.most_work, scores, work
            ),
            _begin,
            _prove,
        )
        return Seat(begin, choose, scores, work)

    def describe(self) -> str:
        return (
            f"It keeps what was proved of the {len(self.entries):,} hardest positions, and solves "
            "the others as it meets them."
        )


def _tensor(name: str, given: object, kind: type, dimensions: int) -> Any:
    if not (isinstance(given, np.ndarray) and given.dtype == kind and given.ndim == dimensions):
        raise InputError(f"{name} must be a tensor of {kind.__name__}, in a .safetensors file.")
    return np.require(given, requirements=["C", "W"])


class _Reader(NamedTuple):
    listed: _List
    salts: WordGrid
    with_past: bool
    key: Words
    scores: Floats


@kernel
def _look_up(reader: _Reader, state: Words, history: Words, moves: Words, seed: int) -> int:
    fill_key(reader.salts, state, reader.key)
    if reader.with_past:
        add_past(state, history, reader.key)
    keys, key = reader.listed.keys, reader.key[reader.listed.key_word]
    row = np.searchsorted(keys, key)
    choice = int(reader.listed.choices[row]) if row < len(keys) and keys[row] == key else -1
    reader.scores.fill(0)
    if not 0 <= choice < len(moves):
        return random_below(seed, len(moves))
    reader.scores[choice] = 1
    return choice


class _Prover(NamedTuple):
    root: Root
    set_position: Callable[[Words, Words, int], None]
    narrow: Callable[[int], bool]
    entries: WordGrid
    quick_work: int
    most_work: int
    scores: Floats
    work: Words


@kernel
def _begin(prover: _Prover, parameters: Ints) -> None:
    proof = prover.root.proof
    proof.table.fill(0)
    proof.killers.fill(0)
    forget(proof.ordering)
    enter_all(proof.table, prover.entries)


@kernel
def _prove(prover: _Prover, state: Words, history: Words, moves: Words, seed: int) -> int:
    root, choice = prover.root, 0
    if len(moves) > 1:
        prover.set_position(state, moves, prover.quick_work)
        prover.narrow(prover.most_work)
        prover.work[0] += root.proof.counts[WORK]
        best = root.moves[best_move(root)]
        while moves[choice] != best:
            choice += 1
    prover.scores.fill(0)
    prover.scores[choice] = 1
    return choice
