"""A player: a strategy with a name, loaded for one game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from plybreed.brains.brain import Brain, Term
from plybreed.games.dice import require_player_to_move
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import MAX_SEED, Floats, derive_seed
from plybreed.players.casts import Style
from plybreed.players.python.file import neighbours
from plybreed.players.storage import save_player
from plybreed.players.strategy import Strategy, Trace
from plybreed.search.analysis import Analysis
from plybreed.search.teaching.minimax import MAX_RECORDED_NODES
from plybreed.support.callbacks import finite_numbers
from plybreed.support.errors import InputError, check_range, printable
from plybreed.support.files import Location, names_python_file
from plybreed.support.inputs.fingerprints import file_fingerprint, without_folders

REWEIGHTED = " (reweighted)"


@dataclass(frozen=True, repr=False)
class Player:
    """A player that is ready for one game. Its `name` is the one that results show."""

    name: str
    game: Game
    brain: Brain | None
    """None for a Python file or an outside engine."""
    strategy: Strategy
    text: str = ""
    """Its source and options, with any that a command gave it."""
    files: tuple[Path, ...] = ()
    """Those that decide its play, besides a brain's: its Python file or program, and its book."""
    strategy_of: Callable[[Brain], Strategy] | None = field(default=None, compare=False)
    """How another brain would play under the same search, limits and book."""
    extras: Mapping[str, object] = field(default_factory=dict, compare=False)
    """Whatever else decides its play, such as a user's function."""
    cast: tuple[Style, ...] = field(default=(), compare=False)
    """If it is the champion of a run of `styles`: those, which are exported with it."""

    def __repr__(self) -> str:
        return f"<{self.game} player {self.name}>"

    @property
    def weights(self) -> Floats:
        """A copy of its brain's weights, as a 1-D array."""
        return self.require_brain("has no weights to read").flat_weights()

    @property
    def weight_names(self) -> list[str] | None:
        """The feature of each weight, or None where they have no names, as in a network."""
        return self.brain.flat_names() if self.brain else None

    def with_weights(self, weights: ArrayLike, name: str | None = None) -> "Player":
        """A player with other weights in the same shape, and the same search and limits."""
        old = self.require_brain("has no weights to change")
        numbers = finite_numbers(
            weights, len(old.flat_weights()), f"{self.name} takes its weights as numbers"
        )
        with np.errstate(over="ignore"):  # a weight that large is refused
            brain = old.with_flat_weights(numbers, self.game).descended_from(old.started_from)
        if brain.searcher != old.searcher:
            brain = brain.under(old.searcher)
        assert self.strategy_of
        name = printable(name or self.name.removesuffix(REWEIGHTED) + REWEIGHTED)
        return replace(self, name=name, brain=brain, strategy=self.strategy_of(brain))

    def save(self, path: Location) -> Path:
        """Write its brain as a player file, which may replace another. Limits are not saved."""
        return save_player(
            Path(path).expanduser(), self.game, self.require_brain("cannot be saved")
        )

    def named_inputs(self) -> Mapping[str, object]:
        return {**self._fingerprints, **self.extras}

    @cached_property
    def _fingerprints(self) -> dict[str, str]:
        found = {"the options": without_folders(self.text)}
        for path in self.files:
            for each in [path, *(neighbours(path) if names_python_file(path) else ())]:
                name = each.relative_to(path.parent).as_posix()
                found[name] = found.get(name, "") + (file_fingerprint(each) or "")
        if self.brain and self.brain.ladder and ",level=" in self.text:
            found["the levels"] = repr(self.brain.ladder.levels)
        return found | {"the brain": self.brain.identity() if self.brain else ""}

    def require_brain(self, otherwise: str) -> Brain:
        if self.brain is None:
            raise InputError(f"{self.name} is code and no brain of plybreed's, so it {otherwise}.")
        return self.brain

    def analyse(self, position: Position, *, all_moves: bool = False, seed: int = 1) -> Analysis:
        """The move that this player would make. `seed` settles ties."""
        seed = self._check(position, seed)
        return self.strategy.analyse(position.determinized(seed), all_moves, seed)

    def trace(self, position: Position, seed: int, most_nodes: int = MAX_RECORDED_NODES) -> Trace:
        """As `analyse`, with the record of a teaching search."""
        self.game.require_perfect_information("A search tree")
        return self.strategy.trace(position, self._check(position, seed), most_nodes)

    def terms(self, position: Position) -> list[Term]:
        """The parts of its evaluation of a position, if it has such parts and may see them."""
        if self.game.hides_information or self.brain is None:
            return []
        return [
            it._replace(feature=self.game.label(it.feature)) for it in self.brain.terms(position)
        ]

    def check_game(self, game: Game) -> None:
        if game != self.game:
            raise InputError(
                f"{self.name} was loaded for {self.game}, not {game}. Load it for {game}."
            )

    def _check(self, position: Position, seed: int) -> int:
        """Check a request to analyse, and return the seed for it."""
        self.check_game(position.game)
        if outcome := position.outcome:
            raise InputError(f"There is nothing to analyse: the game is over ({outcome.reason}).")
        require_player_to_move(position, "Play one first, by its name, as you would a move.")
        return derive_seed(check_range("The seed", seed, 0, MAX_SEED), "analysis")
