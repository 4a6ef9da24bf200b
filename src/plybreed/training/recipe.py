"""The settings that every recipe has."""

import math
from collections.abc import Mapping
from enum import IntEnum
from itertools import chain
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from plybreed.arena.play.hosting import Conditions
from plybreed.brains.brain import Brain, Offer
from plybreed.brains.weights import WeightsBrain
from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.games.titles import names_own_game
from plybreed.native import MAX_SEED
from plybreed.players.built_in import BUILT_IN, built_in_brain
from plybreed.players.searchers import strategy_for
from plybreed.players.storage import BRAINS
from plybreed.players.strategy import Strategy
from plybreed.search.alpha_beta.features import FEATURES, feature_name
from plybreed.search.limits import DEFAULT_DEPTH, MAX_DEPTH, MAX_NODES, Limits
from plybreed.support.errors import InputError, known_name
from plybreed.support.files import read_toml
from plybreed.support.settings import Settings, validate
from plybreed.training.shipped import SHIPPED
from plybreed.training.starting import Start

FORMAT = 1
LIMITS = ("generations", "minutes")

GameText = Annotated[
    str, AfterValidator(lambda text: text if names_own_game(text) else load_game(text).title)
]
Opponent = Annotated[
    str, AfterValidator(lambda name: known_name(name, BUILT_IN, "built-in player"))
]
FeatureName = Annotated[str, AfterValidator(feature_name)]


class Fit(IntEnum):
    """How well a method suits a game."""

    NONE = 0
    FAIR = 1
    GOOD = 2
    BEST = 3
    """It is offered ahead of the game's usual recipe."""


class Measure(Settings):
    """Benchmark games against fixed opponents. They are reported, and never learned from."""

    opponents: list[Opponent] = Field(default=["random"], min_length=1, max_length=10)
    """Built-in players to measure progress against. The first gives the `benchmark_score`."""
    games: int = Field(default=20, ge=2, le=10_000)
    """Games between each generation's best player and each opponent."""
    opening_plies: int = Field(default=0, ge=0, le=100)
    """Random moves at the start of each benchmark game."""
    retest_games: int = Field(default=2000, ge=2, le=100_000)
    """Fresh games between the champion and each opponent, at the end of the run."""
    balanced: bool = True
    """Whether a search picks level openings for the retest from among the random ones."""
    fitted: bool = True
    """Whether `classic` is fitted to random games where a game has no features. If not, it counts
    pieces."""

    def brains(self, game: Game) -> dict[str, Brain]:
        """The opponents', by name."""
        return {
            name: WeightsBrain.hand_set(name, game, self.fitted)
            if name in game.evaluations
            else built_in_brain(name, game)
            for name in self.opponents
        }


class Search(Settings):
    """For brains that score positions, opponents too. It stops at the first limit that it meets."""

    depth: int = Field(default=DEFAULT_DEPTH, ge=1, le=MAX_DEPTH)
    """The most plies that a search looks ahead, before quiescence."""
    nodes: int | None = Field(default=None, ge=1, le=MAX_NODES)
    """The most positions that a search visits for one move."""
    without: list[FeatureName] = Field(default=[], max_length=len(FEATURES))
    """Search features to switch off, for both sides."""

    def limits(self) -> Limits:
        return Limits(self.depth, self.nodes or MAX_NODES, without=frozenset(self.without))


class Origin(Settings):
    """In a run folder's recipe only: how the run was started."""

    shipped: str
    """The name of the shipped recipe, or "" for a file."""
    rules: int
    settings: dict[str, Any]
    """What the commands so far have laid over the recipe."""


class Recipe(Settings):
    data_trainer: ClassVar[str | None] = None
    """The trainer that takes its place when it is given `data`, which it cannot read itself."""
    usual_generations: ClassVar[int | None] = None
    """Its limit where it takes the place of a shipped recipe, unless the command gives one."""

    format: int
    """The version of the recipe format, which is 1."""
    summary: str = ""
    """One line about the recipe, for `plybreed list`."""
    game: GameText
    """The game, with any options, such as `gomoku,size=10`."""
    brain: str
    """The kind of brain that is trained."""
    trainer: str
    """The method: `evolution`, `islands`, `self-play`, `td`, `supervised`, `policy`, `alphazero`,
    `cfr`, `guide`, `styles` or `auto`."""
    seed: int = Field(default=1, ge=0, le=MAX_SEED)
    """The same seed gives the same players, with any number of workers."""
    generations: int | None = Field(default=None, ge=1, le=1_000_000_000)
    """Stop after so many generations in all."""
    minutes: float | None = Field(default=None, gt=0, le=1_000_000)
    """Stop after so many minutes of training in all, or at `generations` if that is sooner."""
    opening_plies: int = Field(default=0, ge=0, le=100)
    """Random moves at the start of each training game, so that games differ."""
    start_from: list[str] = Field(default_factory=list, max_length=10_000)
    """Saved players or runs to start from, of the same shape or a smaller one. In evolution they
    and their children are the first generation. The other methods take one."""
    search: Search = Field(default_factory=Search)
    measure: Measure = Field(default_factory=Measure)
    origin: Origin | None = None

    @model_validator(mode="before")
    @classmethod
    def _keep_stored_measure(cls, table: Any) -> Any:
        """A run whose recipe says nothing of balance or of fitting began before there was any."""
        if isinstance(table, dict) and "origin" in table and isinstance(table.get("measure"), dict):
            return table | {"measure": {"balanced": False, "fitted": False} | table["measure"]}
        return table

    @model_validator(mode="after")
    def _check_limit(self) -> Self:
        if self.generations is None and self.minutes is None:
            raise InputError("It needs a limit: generations or minutes.")
        return self

    @classmethod
    def as_shipped(cls, name: str, settings: Mapping[str, Any]) -> Self:
        """A shipped one that extends no other, with those top-level settings replaced."""
        return validate(cls, read_toml(SHIPPED[name]) | dict(settings))

    @property
    def seconds(self) -> float:
        return 60 * (self.minutes or math.inf)

    def sources(self, game: Game) -> list[str]:
        """What a run of it takes from elsewhere, oldest first."""
        each = (Start.load(text, game).sources for text in self.start_from)
        return list(dict.fromkeys(chain.from_iterable(each)))

    def conditions(self) -> Conditions:
        """What its arena must keep of each game."""
        return Conditions()

    def player(self, brain: Brain, game: Game) -> Strategy:
        """How one of its brains plays in the benchmark."""
        return strategy_for(brain, game, self.search.limits())

    def opponents(self, game: Game) -> dict[str, Strategy]:
        """Those that search do so as the recipe's own players do."""
        brains = self.measure.brains(game)
        return {name: self.player(brain, game) for name, brain in brains.items()}

    def concessions(self, game: Game) -> dict[str, object]:
        """The settings, by dotted key, that must give way for it to fit so large a game."""
        return {}

    def room_for_start(self, game: Game) -> dict[str, object]:
        """The settings, by dotted key, that must grow to hold the player that it starts from."""
        return {}

    def reads_observations(self) -> bool:
        """Whether its brain, if it does not search, looks only at what its side can see."""
        return False

    def check_game(self, game: Game) -> None:
        """Raise InputError unless every part can work with `game`."""
        if Offer.VALUE not in BRAINS[self.brain].offers and not self.reads_observations():
            game.require_perfect_information(f"A {self.brain} brain moves without searching. It")
        self.opponents(game)

    def fit(self, game: Game) -> Fit:
        """For a game that passes `check_game`. It ranks the recipes that are offered for it."""
        return Fit.FAIR
