"""A player is a brain, a searcher and limits. A brain goes with any searcher that it can serve."""

import inspect
from collections.abc import Collection, Mapping
from functools import partial
from types import MappingProxyType
from typing import ClassVar, cast

from plybreed.brains.brain import Brain, MoveBrain, Offer, ValueBrain
from plybreed.brains.ladders import TOP_LEVEL
from plybreed.brains.uniform import UniformBrain
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.options import (
    CALIBRATION,
    ENGINE_OPTIONS,
    LIMIT_OPTIONS,
    TREE_OPTIONS,
    Options,
    split_options,
)
from plybreed.players.searching import (
    AlphaBetaSearch,
    InformationSetSearch,
    PimcSearch,
    TreeSearch,
)
from plybreed.players.strategy import USE_TREE_SEARCH, MoveScoring, Scored, Strategy
from plybreed.search.levels import ALPHA_BETA, NO_SEARCH, TREE_SEARCH, Efforts
from plybreed.search.limits import DEFAULT_DEPTH, Limits
from plybreed.support.errors import InputError, known_name, quote
from plybreed.support.registry import Registry

NONE: Mapping[str, str] = MappingProxyType({})
USUAL_LIMITS = Limits(depth=DEFAULT_DEPTH)
USUAL_SEARCHERS = "engine", "none", "alphabeta", "mcts"  # a brain takes the first that fits
OPEN_SWITCHES = "rave", "solver"  # which suppose that a node is one position
MOST_DICE_NODES = 2_000_000  # where no limit is given: the usual depth can take hours with dice


class Searcher:
    """A way to choose a move with a brain.

    One in plain Python says what it needs and overrides `score_moves`. The `option.NAME=VALUE`
    parts of a player's text are passed to its constructor, as text.
    """

    needs: ClassVar[Offer] = Offer.VALUE
    needs_duel: ClassVar[bool] = False
    """Whether it can play only a game of two opposed sides."""
    options: ClassVar[tuple[str, ...]] = ()
    """The limits that it heeds, such as `depth`, `nodes` and `time`."""
    _looks_ahead: ClassVar[bool] = True
    _efforts: ClassVar[Efforts] = ALPHA_BETA

    @classmethod
    def _can_use(cls, brain: Brain) -> bool:
        return cls.needs in brain.offers

    @classmethod
    def _can_play(cls, game: Game) -> bool:
        return game.is_duel or not cls.needs_duel

    @classmethod
    def _has_levels(cls, brain: Brain) -> bool:
        return "level" in cls.options

    @classmethod
    def _for(cls, brain: Brain, game: Game, options: Collection[str]) -> type["Searcher"]:
        """The one that its name stands for, with that brain and those options."""
        return cls

    def score_moves(
        self, brain: Brain, position: Position, limits: Limits, seed: int
    ) -> Mapping[str, float]:
        """A score for each legal move, by its name. The highest is played."""
        raise NotImplementedError

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        return Scored(partial(self.score_moves, brain), limits)

    def _strategy_with_levels(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        strategy = self.strategy(brain, game, limits)
        if self._has_levels(brain):
            strategy.efforts, strategy.ladder = self._efforts, self._efforts.ladder_of(brain)
        return strategy

    def settle_defaults(self, options: Options, game: Game) -> None:
        """A command's limits are meant for the compiled search, and could keep others for hours."""
        options.defaults = {key: it for key, it in options.defaults.items() if key == "search"}


class Engine(Searcher):
    """Compiled alpha-beta for a duel or a lone side, and with hidden information, PIMC over it"""

    needs, options = Offer.VALUE | Offer.COMPILED, (*ENGINE_OPTIONS, "samples")

    @classmethod
    def _can_play(cls, game: Game) -> bool:
        return game.is_duel or game.players == 1

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        search = PimcSearch if game.hides_information else AlphaBetaSearch
        return search(cast(ValueBrain, brain), limits)

    def settle_defaults(self, options: Options, game: Game) -> None:
        if game.hides_information:
            options.default_to_top_level()
            if options.get("threads", "1") != "1" and not options.lenient:
                raise InputError(f"{game} hides information, and that search has one thread.")
        elif game.has_chance and not (options.bounded or options.defaults.keys() & LIMIT_OPTIONS):
            nodes = MOST_DICE_NODES if game.is_plain_duel else ALPHA_BETA.full_nodes
            options.defaults = {
                **options.defaults,
                "depth": str(DEFAULT_DEPTH),
                "nodes": str(nodes),
            }
        _check_samples(options, game)


class MonteCarlo(Searcher):
    """Monte Carlo tree search, over an evaluation, a policy and value network, or playouts"""

    options, _efforts = (*LIMIT_OPTIONS, *TREE_OPTIONS, "hash", "samples"), TREE_SEARCH

    @classmethod
    def _can_use(cls, brain: Brain) -> bool:
        return bool(brain.offers & (Offer.VALUE | Offer.PLAYOUTS | Offer.GUIDANCE))

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        if Offer.VALUE not in brain.offers and dict(limits.tree_options).get("playouts", 1) < 1:
            raise InputError("With no evaluation to mix them with, playouts can only be 1.")
        if Offer.GUIDANCE not in brain.offers and "candidates" in dict(limits.tree_options):
            raise InputError("Only a script chooses among candidates in its playouts.")
        search = InformationSetSearch if self._shares_trees(game, limits) else TreeSearch
        return search(brain, limits)

    def _shares_trees(self, game: Game, limits: Limits) -> bool:
        """RAVE and the solver need a tree for each determinization."""
        tuning = dict(limits.tree_options)
        return game.hides_information and not any(map(tuning.get, OPEN_SWITCHES))

    def settle_defaults(self, options: Options, game: Game) -> None:
        options.default_to_top_level()
        _check_samples(options, game)


class InformationSets(MonteCarlo):
    """Information-set tree search, which is what mcts does where information is hidden"""

    options = tuple(it for it in MonteCarlo.options if it not in OPEN_SWITCHES)


class Pimc(MonteCarlo):
    """A search of each of several guesses at what is hidden: by the engine, or else by trees"""

    options = tuple(it for it in MonteCarlo.options if it not in CALIBRATION)

    @classmethod
    def _for(cls, brain: Brain, game: Game, options: Collection[str]) -> type[Searcher]:
        is_tuned = any(it in options for it in TREE_OPTIONS if it in cls.options)
        needs_trees = Offer.PRIORS in brain.offers or is_tuned
        return (
            cls
            if needs_trees or not (Engine._can_use(brain) and Engine._can_play(game))
            else Engine
        )

    def _shares_trees(self, game: Game, limits: Limits) -> bool:
        return False


def _check_samples(options: Options, game: Game) -> None:
    if "samples" in options and not game.hides_information:
        raise InputError(f"{game} hides nothing, so there are no samples to take.")


class NoSearch(Searcher):
    """The move that the brain scores highest"""

    needs, _looks_ahead, _efforts = Offer.MOVE_SCORES, False, NO_SEARCH

    @classmethod
    def _has_levels(cls, brain: Brain) -> bool:
        return Offer.COMPILED in brain.offers and not isinstance(brain, UniformBrain)

    def score_moves(
        self, brain: Brain, position: Position, limits: Limits, seed: int
    ) -> Mapping[str, float]:
        scores = brain.policy(position.game)(position)
        return dict(zip(position.legal_moves(), scores, strict=True))

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        if Offer.COMPILED in brain.offers:
            return MoveScoring(cast(MoveBrain, brain), limits.oversight)
        return super().strategy(brain, game, limits)

    def settle_defaults(self, options: Options, game: Game) -> None:
        """It heeds only a level."""


class TextbookAlphaBeta(Searcher):
    """Alpha-beta as the textbook has it, in plain Python. It can record its tree"""

    options, pruning = ("depth", "ordering", "time", "clock"), True
    needs_duel = True

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        from plybreed.players.teaching import TeachingSearch

        return TeachingSearch(brain, limits, self.pruning)

    def settle_defaults(self, options: Options, game: Game) -> None:
        super().settle_defaults(options, game)
        options.setdefault("ordering", "false")


class TextbookMinimax(TextbookAlphaBeta):
    """The same without pruning"""

    pruning = False


SEARCHERS = Registry[type[Searcher]](
    "searcher",
    Searcher,
    {
        "engine": Engine,
        "mcts": MonteCarlo,
        "ismcts": InformationSets,
        "pimc": Pimc,
        "none": NoSearch,
        "alphabeta": TextbookAlphaBeta,
        "minimax": TextbookMinimax,
    },
)


def strategy_for(brain: Brain, game: Game, limits: Limits = USUAL_LIMITS) -> Strategy:
    """How a brain plays unless it is told otherwise."""
    if brain.searcher:
        name, options = _own_searcher(brain)
        limits = limits._replace(tree_options=options.limits().tree_options)
    else:
        name = _usual_searcher(brain, game)
    kind = SEARCHERS[name]._for(brain, game, dict(limits.tree_options))
    return kind()._strategy_with_levels(brain, game, limits)


def brain_strategy(
    name: str, brain: Brain, options: Options, game: Game, implied: Mapping[str, str] = NONE
) -> Strategy:
    """How the player `name` plays under its options, and any `implied` ones that it can take."""
    usual, recorded = _own_searcher(brain) if brain.searcher else ("engine", Options())
    search = SEARCHERS.name(options.get("search") or options.defaults.get("search", usual))
    if options.lenient or "search" not in options:
        search = _first_fit(brain, game, search, usual, *USUAL_SEARCHERS)
    kind = SEARCHERS[search]._for(brain, game, {**recorded, **options})
    if not kind._can_use(brain):
        missing = kind.needs & ~brain.offers
        fitting = [
            each
            for each, it in SEARCHERS.items()
            if it._can_use(brain) and it._can_play(game) and it not in (InformationSets, Pimc)
        ]
        raise InputError(
            f"search={search} cannot call on {name}: it needs {missing}, and is offered only "
            f"{brain.offers}. Try search={' or '.join(fitting)}."
        )
    if kind._looks_ahead:
        game.require_guesses(f"{name} searches, and so")
    if not kind._can_play(game):
        game.require_duel(f"search={search}", USE_TREE_SEARCH)
    parameters = inspect.signature(kind).parameters
    own = options.for_engine().items() if parameters else ()
    searcher = kind(**{known_name(key, parameters, f"{search} option"): it for key, it in own})
    if brain.searcher:
        options.default_to_top_level()
    searcher.settle_defaults(options, game)
    manner = "scores moves without searching" if search == "none" else f"has search={search}"
    allowed = ("search", *kind.options, *["option"] * bool(parameters))
    if search == usual == "none" and "search" not in options:
        allowed += LIMIT_OPTIONS  # training found it best without search, which is within any limit
    elif kind._has_levels(brain):
        allowed += ("level",)
    taken = options.allow_only(allowed, f"{name} {manner}")
    taken.update(
        {key: it for key, it in {**implied, **recorded}.items() if key in kind.options} | taken
    )
    if "level" not in options and taken.get("level") == str(TOP_LEVEL):  # for want of any limit
        limits = taken.limits(kind._efforts)._replace(oversight=None)
    else:
        limits = taken.limits(kind._efforts, kind._efforts.ladder_of(brain))
    return searcher._strategy_with_levels(brain, game, limits)


def _own_searcher(brain: Brain) -> tuple[str, Options]:
    """The one that its file records. A file may tune a search, and set nothing else."""
    name, options = split_options(brain.searcher)
    if strays := options.keys() - TREE_OPTIONS:
        raise InputError(f"A player file's searcher cannot set {quote(min(strays))}.")
    return SEARCHERS.name(name), options


def _usual_searcher(brain: Brain, game: Game) -> str:
    """Evolution asks for each child's."""
    if brain.offers not in (known := _usual_searchers(game)):
        known[brain.offers] = _first_fit(brain, game, *USUAL_SEARCHERS)
    return known[brain.offers]


@kept_for_each_game
def _usual_searchers(game: Game) -> dict[Offer, str]:
    return {}


def _first_fit(brain: Brain, game: Game, *names: str) -> str:
    kinds = ((name, SEARCHERS[name]) for name in ["none"] * bool(game.cannot_guess) + [*names])
    return next(name for name, kind in kinds if kind._can_use(brain) and kind._can_play(game))
