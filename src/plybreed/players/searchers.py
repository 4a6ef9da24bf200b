"""A player is a brain, a searcher and limits. A brain goes with any searcher that it can serve."""

import inspect
from collections.abc import Mapping
from functools import cache, partial
from types import MappingProxyType
from typing import ClassVar, cast

from plybreed.brains.brain import Brain, MoveBrain, Offer, ValueBrain
from plybreed.errors import InputError, known_name
from plybreed.games.game import Game, Position
from plybreed.players.options import ENGINE_OPTIONS, Options
from plybreed.players.searching import AlphaBetaSearch, PimcSearch
from plybreed.players.strategy import MoveScoring, Scored, Strategy
from plybreed.players.teaching import TeachingSearch
from plybreed.registry import Registry
from plybreed.search.limits import DEFAULT_DEPTH, Limits

NONE: Mapping[str, str] = MappingProxyType({})
USUAL_LIMITS = Limits(depth=DEFAULT_DEPTH)
USUAL_SEARCHERS = "engine", "none", "alphabeta"  # a brain plays under the first that fits it


class Searcher:
    """A way to choose a move with a brain.

    One in plain Python says what it needs and overrides `score_moves`. The `option.NAME=VALUE`
    parts of a player's text are passed to its constructor, as text.
    """

    needs: ClassVar[Offer] = Offer.VALUE
    options: ClassVar[tuple[str, ...]] = ()
    """The limits that it heeds, such as `depth`, `nodes` and `time`."""

    def score_moves(
        self, brain: Brain, position: Position, limits: Limits, seed: int
    ) -> Mapping[str, float]:
        """A score for each legal move, by its name. The highest is played."""
        raise NotImplementedError

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        return Scored(partial(self.score_moves, brain), limits)

    def settle_defaults(self, options: Options, game: Game) -> None:
        """A command's limits are meant for the compiled search, and could keep others for hours."""
        options.defaults = {key: it for key, it in options.defaults.items() if key == "search"}


class Engine(Searcher):
    """Compiled alpha-beta, and with hidden information, PIMC over it"""

    needs, options = Offer.VALUE | Offer.COMPILED, (*ENGINE_OPTIONS, "samples")

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        search = PimcSearch if game.hides_information else AlphaBetaSearch
        return search(cast(ValueBrain, brain), limits)

    def settle_defaults(self, options: Options, game: Game) -> None:
        if game.hides_information:
            options.default_to_top_level()
        elif "samples" in options:
            raise InputError(f"{game} hides nothing, so there are no samples to take.")


class NoSearch(Searcher):
    """The move that the brain scores highest"""

    needs = Offer.MOVE_SCORES

    def score_moves(
        self, brain: Brain, position: Position, limits: Limits, seed: int
    ) -> Mapping[str, float]:
        scores = brain.policy(position.game)(position)
        return dict(zip(position.legal_moves(), scores, strict=True))

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
        if Offer.COMPILED in brain.offers:
            return MoveScoring(cast(MoveBrain, brain))
        return super().strategy(brain, game, limits)

    def settle_defaults(self, options: Options, game: Game) -> None:
        """It takes none."""


class TextbookAlphaBeta(Searcher):
    """Alpha-beta as the textbook has it, in plain Python. It can record its tree"""

    options, pruning = ("depth", "ordering", "time", "clock"), True

    def strategy(self, brain: Brain, game: Game, limits: Limits) -> Strategy:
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
        "none": NoSearch,
        "alphabeta": TextbookAlphaBeta,
        "minimax": TextbookMinimax,
    },
)


def strategy_for(brain: Brain, game: Game, limits: Limits = USUAL_LIMITS) -> Strategy:
    """How a brain plays unless it is told otherwise."""
    return _usual_searcher(type(brain)).strategy(brain, game, limits)


def brain_strategy(
    name: str, brain: Brain, options: Options, game: Game, implied: Mapping[str, str] = NONE
) -> Strategy:
    """How the player `name` plays under its options, and any `implied` ones that it can take."""
    search = SEARCHERS.name(options.get("search") or options.defaults.get("search", "engine"))
    if options.lenient or "search" not in options:
        search = _first_fit(type(brain), search, *USUAL_SEARCHERS)
    kind = SEARCHERS[search]
    if missing := kind.needs & ~brain.offers:
        fitting = [each for each, it in SEARCHERS.items() if it.needs in brain.offers]
        raise InputError(
            f"search={search} cannot call on {name}: it needs {missing}, and is offered only "
            f"{brain.offers}. Try search={' or '.join(fitting)}."
        )
    parameters = inspect.signature(kind).parameters
    own = options.for_engine().items() if parameters else ()
    searcher = kind(**{known_name(key, parameters, f"{search} option"): it for key, it in own})
    searcher.settle_defaults(options, game)
    manner = "scores moves without searching" if search == "none" else f"has search={search}"
    allowed = ("search", *kind.options, *["option"] * bool(parameters))
    taken = options.allow_only(allowed, f"{name} {manner}")
    taken.update({key: it for key, it in implied.items() if key in kind.options} | taken)
    return searcher.strategy(brain, game, taken.limits())


@cache
def _usual_searcher(brain: type[Brain]) -> Searcher:
    return SEARCHERS[_first_fit(brain, *USUAL_SEARCHERS)]()


def _first_fit(brain: type[Brain], *names: str) -> str:
    return next(name for name in names if SEARCHERS[name].needs in brain.offers)
