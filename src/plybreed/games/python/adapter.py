"""What each kind of Python game must answer about its positions.

A *snapshot* is the Python object that holds one position. A move is whatever the adapter likes,
and its *code* is the word that kernels know it by. Each answer must be the same in every process.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from random import Random
from typing import Any, NamedTuple

from plybreed.games.looks.look import Look
from plybreed.games.planes import Array
from plybreed.games.rules import CHANCE

Snapshot = Any


class Traits(NamedTuple):
    """What holds for a game as a whole. `survey` finds it out by playing."""

    max_moves: int
    max_plies: int
    """Both count the outcomes and the moves of chance too."""
    trail_bits: int
    """Room for a long game, in which a move takes `count.bit_length()` among `count` legal ones."""
    has_scores: bool
    """If not, the returns must be those that `fill_win` gives."""
    is_duel: bool
    snapshot_bytes: int
    """Roughly what one takes in memory."""
    alternates: bool = False
    opening_plies: int = 0
    most_samples: int = 1000
    features: Sequence[str] = ()
    array_shape: tuple[int, ...] = ()
    """Planes, height and width, or nothing if the game has no array."""
    actions: Sequence[int] = ()
    """The codes that play has met, in a network's order, unless they are small numbers."""


class Adapter(ABC):
    """Only `play` may change a snapshot. One thread at a time calls it."""

    teams: tuple[int, ...] = (0, 1)
    has_chance = False
    deals = False
    """Whether the start depends on its seed."""
    hides_information = observations_recall = False
    cannot_guess = ""
    """Where information is hidden and `guess` does not work: why not, and the cure."""
    ends_at = 0
    """The count of plies at which a game is drawn, or ends with its scores so far. 0 is none."""
    names_by_position = False
    """Whether `names` reads its snapshot. If not it is given None, which may save making one."""
    weights: Mapping[str, float] = {}
    """The hand-set ones, of any features that have them."""
    limits_cure = ""
    """A sentence for a game that outgrows its traits."""

    @abstractmethod
    def traits(self) -> Traits: ...

    @abstractmethod
    def start(self, seed: int) -> Snapshot: ...

    @abstractmethod
    def copy(self, snapshot: Snapshot) -> Snapshot: ...

    @abstractmethod
    def mover(self, snapshot: Snapshot) -> int:
        """A side or CHANCE, even once the game is over."""

    @abstractmethod
    def legal_moves(self, snapshot: Snapshot) -> tuple[Sequence[Any], list[int]]:
        """The moves and their codes, of which there are none once the game is over.

        Where CHANCE is to move they are the outcomes. A move must serve any copy of the snapshot.
        """

    def chances(self, snapshot: Snapshot) -> Sequence[float]:
        """The weight of each outcome, in the order of `legal_moves`."""
        raise NotImplementedError

    @abstractmethod
    def play(self, snapshot: Snapshot, move: Any) -> None: ...

    def play_at_random(
        self, snapshot: Snapshot, random: Random, most: int
    ) -> tuple[list[int], list[int]]:
        """Until the game ends, or for so many plies. Returns the moves' codes and their movers."""
        made, movers = [], []
        for _ in range(most):
            moves, codes = self.legal_moves(snapshot)
            if not codes:
                break
            if (mover := self.mover(snapshot)) == CHANCE:
                (index,) = random.choices(range(len(codes)), self.chances(snapshot))
            else:
                index = int(random.random() * len(codes))
            self.play(snapshot, moves[index])
            made.append(codes[index])
            movers.append(mover)
        return made, movers

    @abstractmethod
    def scores(self, snapshot: Snapshot, is_over: bool) -> Sequence[float]:
        """Each side's return, or before the end its points so far."""

    @abstractmethod
    def key(self, snapshot: Snapshot) -> int:
        """A word that only equal positions share."""

    def key_after(self, snapshot: Snapshot, key: int, code: int) -> int:
        """The same just after a move, where that is quicker to tell from the key before it."""
        return self.key(snapshot)

    def names(self, snapshot: Snapshot, moves: Sequence[Any]) -> list[str]:
        return list(map(str, moves))

    @abstractmethod
    def picture(self, snapshot: Snapshot) -> str: ...

    def look(self, snapshot: Snapshot, side: int | None) -> Look | None:
        """Its own, if it has one, with only what the side can see. None sees all."""
        return None

    def svg(self, snapshot: Snapshot, side: int | None) -> str:
        """Its own drawing likewise, made harmless."""
        return ""

    def observation(self, snapshot: Snapshot, side: int) -> str:
        """All that the side can see."""
        raise NotImplementedError

    def guess(self, snapshot: Snapshot, side: int, seed: int) -> Snapshot | None:
        """A new one that the side cannot tell from this, or None if it knows that it sees all."""
        raise NotImplementedError

    def reopened(self, snapshot: Snapshot) -> Snapshot | None:
        """A guess without its guesses at a round's other choices, or None if it has none."""
        return None

    def features(self, snapshot: Snapshot, side: int) -> Mapping[str, float]:
        """The side's own. One that is left out is 0."""
        return {}

    def fill_array(self, snapshot: Snapshot, side: int, array: Array) -> None:
        """With what the side sees. The array is flat."""
        raise NotImplementedError

    def audit(self, snapshot: Snapshot) -> None:  # noqa: B027 - only users' code needs it
        """Raise InputError if asking about the snapshot, or playing on from a copy, changes it."""

    def fault(self, error: BaseException) -> BaseException:
        """What to raise in place of an error that one of these methods has raised."""
        return error


def word_of(data: bytes) -> int:
    """A hash that is the same in every process."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "little", signed=True)


def chained(key: int, code: int) -> int:
    """For `key_after`, in a game whose positions are told apart by their moves."""
    return word_of(b"%d %d" % (key, code))
