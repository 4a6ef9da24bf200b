"""The settings of `auto`: those of self-play, and a table each for the other methods."""

from collections.abc import Callable
from functools import partial
from typing import Self

from pydantic import Field

from plybreed.arena.play.hosting import Conditions
from plybreed.brains.brain import Brain
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.brains.mixed.brain import MixedBrain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.brains.scripts.guide import GuideBrain
from plybreed.brains.weights import WeightsBrain
from plybreed.games.features import SENSORS
from plybreed.games.game import Game
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.search.limits import MAX_DEPTH
from plybreed.support.settings import validate
from plybreed.training.alphazero.recipe import AlphaZeroRecipe, Learner, usual_games
from plybreed.training.auto.methods import (
    CFR,
    GUIDE,
    METHODS,
    NETWORK,
    POLICY,
    SHARED_BLOCKS,
    SHARED_NTUPLES,
    TABLES,
    TD_NTUPLES,
    Method,
    methods_for,
    suits_guide,
    suits_shared_ntuples,
)
from plybreed.training.cfr.recipe import CfrLearning, CfrRecipe
from plybreed.training.guide.recipe import GuideRecipe
from plybreed.training.policy.recipe import PolicyRecipe
from plybreed.training.recipe import Recipe, Search
from plybreed.training.self_play.recipe import SelfPlayRecipe, suits_self_play
from plybreed.training.self_play.td.recipe import TdLearning, TdRecipe

SHARED = {"format", "game", "seed", "generations", "minutes", "start_from"}
SHARED_NTUPLES_NODES = 30
RECORDED_GAMES = 2000  # in a generation, where another method has the arena keep all their moves


class AlphaZeroPart(Learner):
    """As the `alphazero` trainer's settings."""

    games: int | None = Field(default=None, ge=1, le=100_000)
    """Training games in each of its generations. Unless given, that follows their length."""
    opening_plies: int = Field(default=8, ge=0, le=100)
    """Each of them starts with up to so many random moves."""
    simulations: int = Field(default=26, ge=1, le=1_000_000)
    """For each move."""


class AutoRecipe(SelfPlayRecipe):
    methods: list[Method] | None = Field(default=None, min_length=1, max_length=len(METHODS))
    """Those to try, of `alphazero`, `self-play`, `shared-ntuples`, `td`, `td-ntuples`, `cfr`,
    `policy` and `guide`. Unless given, all that suit the game."""
    device: str = Field(default="cpu", max_length=40)
    """Where `alphazero` fits. `cuda` and `mps` need PyTorch. A run may resume on another."""
    alphazero: AlphaZeroPart = Field(default_factory=AlphaZeroPart)
    td: TdLearning = Field(default_factory=TdLearning)
    """The method `td-ntuples` has the same settings, but n-tuples in place of the network."""
    cfr: CfrLearning = Field(default_factory=CfrLearning)

    def methods_to_try(self, game: Game) -> list[str]:
        suitable = methods_for(game, bool(self.minutes))
        suitable += [SHARED_NTUPLES] * suits_shared_ntuples(game, self.minutes)
        suitable += [GUIDE] * suits_guide(game, self.minutes)
        return list(dict.fromkeys(self.methods or suitable))

    @property
    def names_its_methods(self) -> bool:
        """Whether the command chose them."""
        return bool(self.start_from or (self.origin and "methods" in self.origin.settings))

    def for_learning(self, game: Game) -> Self:
        """Plain tree search, scripts and CFR's tables give nothing to start from, and nor does
        `classic` where no learned brain can hold its weights."""
        brain = start.brain if (start := self.start(game)) else None
        is_blank = isinstance(brain, PlayoutBrain | GuideBrain | MixedBrain)
        if isinstance(brain, WeightsBrain):
            is_blank = brain.evaluation == SENSORS or not suits_self_play(game)
        return self.model_copy(update={"start_from": []}) if is_blank else self

    def for_method(self, method: str, game: Game) -> Recipe:
        """As that method's own trainer takes it."""
        recipes: dict[str, Callable[[], Recipe]] = {
            NETWORK: partial(self.for_alphazero, game),
            TABLES: lambda: self,
            SHARED_NTUPLES: self.for_shared_ntuples,
            CFR: self.for_cfr,
            POLICY: self.for_policy,
            GUIDE: partial(self.for_guide, game),
        }
        return recipes[method]() if method in recipes else self.for_td(method, game)

    def for_alphazero(self, game: Game) -> AlphaZeroRecipe:
        part = self.alphazero
        table = self.model_dump(include={*SHARED, "device"}) | part.model_dump(
            exclude={"simulations"}
        )
        own = {
            "brain": "resnet",
            "trainer": "alphazero",
            "games": part.games or usual_games(game),
            "search": Search(depth=MAX_DEPTH, nodes=part.simulations),
        }
        return validate(AlphaZeroRecipe, table | own)

    def for_shared_ntuples(self) -> Self:
        """Each game teaches every place at once, so it needs no network, and little search."""
        parts = {"ntuple_blocks": SHARED_BLOCKS, "weight_sharing": True, "nnue_units": 0}
        search = self.search.model_copy(update={"nodes": SHARED_NTUPLES_NODES})
        return self.model_copy(
            update={"shape": self.shape.model_copy(update=parts), "search": search}
        )

    def for_td(self, method: str, game: Game) -> TdRecipe:
        table = self.model_dump(include={*SHARED, "td"})
        table["brain"] = table["trainer"] = "td"
        table["opening_plies"] = min(self.opening_plies, game.opening_plies)
        if method == TD_NTUPLES:
            table["td"] |= {"ntuples": True, "hidden_units": 0}
        if self.conditions().plies_kept:
            table["games"] = RECORDED_GAMES
        recipe = validate(TdRecipe, table)
        grown = {key.removeprefix("td."): it for key, it in recipe.room_for_start(game).items()}
        return recipe.model_copy(update={"td": recipe.td.model_copy(update=grown)})

    def for_cfr(self) -> CfrRecipe:
        table = self.model_dump(include={*SHARED, "cfr"} - {"start_from"})
        return validate(CfrRecipe, table | {"brain": CFR, "trainer": CFR})

    def for_policy(self) -> PolicyRecipe:
        return PolicyRecipe.as_shipped(POLICY, self.model_dump(include=SHARED))

    def for_guide(self, game: Game) -> GuideRecipe:
        recipe = GuideRecipe.as_shipped(GUIDE, self.model_dump(include=SHARED - {"start_from"}))
        return recipe.model_copy(update=recipe.concessions(game))

    def conditions(self) -> Conditions:
        """The methods share an arena, which keeps as much of a game as any of them reads."""
        readers = dict.fromkeys((TABLES, SHARED_NTUPLES), super().conditions())
        readers[POLICY] = self.for_policy().conditions()
        wanted = (readers.get(it, Conditions()) for it in self.methods or [TABLES])
        return max(wanted, key=lambda it: it.plies_kept)

    def concessions(self, game: Game) -> dict[str, object]:
        if suits_self_play(game) and self.methods_to_try(game) != [CFR]:
            return super().concessions(game)
        return {"methods": self.methods_to_try(game)}

    def player(self, brain: Brain, game: Game) -> Strategy:
        """A network's simulations are dear, so each brain searches no more than in training."""
        if isinstance(brain, TdBrain):
            return MoveScoring(brain)
        limits = self.search.limits()
        if brain.kind == "resnet":
            limits = limits._replace(nodes=self.alphazero.simulations)
        return strategy_for(brain, game, limits)

    def check_methods(self, game: Game) -> None:
        for method in self.methods_to_try(game):
            if method in (TABLES, SHARED_NTUPLES):
                own = self if method == TABLES else self.for_shared_ntuples()
                SelfPlayRecipe.check_methods(own, game)
            else:
                self.for_method(method, game).check_game(game)
