"""What a solver has proved, and what it may spend on proving more."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.games.random_play import return_range
from plybreed.native import working_time

SEARCH, VALUE_ITERATION, CFR = "search", "value iteration", "CFR"
TIME, MEMORY, ENDLESS = "time", "memory", "endless play"  # what may stop a solver
PRECISION = 1e-9
"""Bounds that are as close as this, for their size, make a value. Dice are solved to within it."""
PYTHON_SLOWNESS = 100  # of a move, beside a compiled one
USUAL_MEGABYTES = 1024


class Bounds(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    @property
    def value(self) -> float | None:
        """If they meet. It is rounded to what they show, so that a draw is 0 and a win is 1."""
        size = max(min(abs(self.low), abs(self.high)), 1)
        if not self.high - self.low <= PRECISION * size < math.inf:
            return None
        return self.low + 0.0 if self.low == self.high else round(sum(self) / 2, 11) + 0.0

    def within(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.low, other.low), min(self.high, other.high))

    def as_data(self) -> list[float | None]:
        return [it + 0.0 if math.isfinite(it) else None for it in self]


@dataclass(frozen=True)
class Solution:
    """Partners have the mean of their returns."""

    method: str
    bounds: tuple[Bounds, ...]
    """On each side's return under best play."""
    returns: tuple[float, ...] | None = None
    """Those returns, once they are known."""
    move_bounds: Mapping[str, Bounds] = field(default_factory=dict)
    """On the mover's return after each move. There are none where chance is to move."""
    best: str | None = None
    """A move that attains the mover's return."""
    positions: int = 0
    seconds: float = 0.0
    stopped_by: str | None = None
    """What left it unsolved: time, memory or endless play."""
    is_unique: bool = True
    """False where other play may be as good for each mover, and give other returns."""
    exploitability: float | None = None
    policy: Mapping[str, float] | None = None
    """These two are from CFR. The second has the probability of each of the mover's moves."""
    brain: Brain | None = field(default=None, repr=False, compare=False)
    """One that plays so, if it was asked for."""

    @property
    def solved(self) -> bool:
        return self.returns is not None

    @property
    def moves(self) -> dict[str, float | None]:
        """The mover's return after each move, or None where that is not known."""
        return {move: it.value for move, it in self.move_bounds.items()}

    def to_json(self) -> dict[str, Any]:
        hidden = {"exploitability": self.exploitability, "policy": self.policy}
        return {
            "solved": self.solved,
            "returns": self.returns and list(self.returns),
            "moves": self.moves,
            "bounds": [it.as_data() for it in self.bounds],
            **{it: getattr(self, it) for it in ("best", "method", "is_unique", "stopped_by")},
            **(hidden if self.method == CFR else {}),
            "positions": self.positions,
            "seconds": self.seconds,
        }

    def with_proofs_of(self, earlier: "Solution") -> "Solution":
        """Another method's, for the same position."""
        base = earlier if earlier.solved and not self.solved else self
        return replace(
            base,
            bounds=tuple(map(Bounds.within, self.bounds, earlier.bounds)),
            move_bounds={
                move: it.within(earlier.move_bounds.get(move, Bounds()))
                for move, it in self.move_bounds.items()
            }
            or earlier.move_bounds,
            brain=self.brain or earlier.brain,
        )


def any_return(game: Game) -> Bounds:
    return Bounds() if game.has_scores else Bounds(*return_range(game))


def opposed_bounds(game: Game, first_team: Bounds, total: float) -> tuple[Bounds, ...]:
    """Each side's, where the sides' returns always add up to `total`."""
    first = game.teams.count(0)
    rest = max(game.players - first, 1)
    others = Bounds(*((total - first * it) / rest for it in reversed(first_team)))
    return tuple(others if team else first_team for team in game.teams)


def returns_within(bounds: tuple[Bounds, ...]) -> tuple[float, ...] | None:
    values = [value for it in bounds if (value := it.value) is not None]
    return tuple(values) if len(values) == len(bounds) else None


@dataclass(eq=False)
class Budget:
    """*Work* is counted in compiled moves. A limit on that gives the same result on any machine."""

    seconds: float = math.inf
    work: float = math.inf
    memory: int = USUAL_MEGABYTES << 20
    wants_player: bool = False
    listener: Callable[[Solution], object] | None = None
    """It hears all that is proved so far, several times a second."""
    spent: float = 0.0
    positions: int = 0
    started: float = field(default_factory=working_time)
    known: Solution | None = None
    """What earlier methods have proved."""

    @property
    def share_spent(self) -> float:
        return max(self.spent / self.work, (working_time() - self.started) / self.seconds)

    def spend(self, game: Game, moves: int) -> None:
        self.spent += moves * slowness(game)

    def report(self, found: Solution) -> Solution:
        """Returns it with what was known already."""
        found = found.with_proofs_of(self.known) if self.known else found
        self.known = replace(found, positions=self.positions, seconds=working_time() - self.started)
        if self.listener:
            self.listener(self.known)
        return self.known


def slowness(game: Game) -> float:
    """Roughly, the work in one move. Most rules look at each word of a state."""
    return PYTHON_SLOWNESS if game.is_interpreted else max(game.state_size / 32, 0.5)
