"""Who enters the play-off."""

from collections.abc import Iterator

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.games.game import Game
from plybreed.players.built_in import built_in_brain
from plybreed.search.limits import Limits
from plybreed.search.mcts.settings import settle
from plybreed.training.auto.methods import method_of
from plybreed.training.play_off import Contender
from plybreed.training.self_play.td.trainer import usual_searcher

CLASSIC, MCTS, RANDOM = "classic", "mcts", "random"


def method_behind(entrant: Contender) -> str:
    if isinstance(entrant.brain, PlayoutBrain):
        return MCTS
    return method_of(entrant.brain) or (CLASSIC if entrant.name == CLASSIC else entrant.brain.kind)


def contender(name: str, brain: Brain, game: Game, generation: int = 0) -> Contender:
    """Under the brain's own searcher, or else the engine wherever that can play."""
    usual = "engine" if game.is_duel or game.players == 1 else MCTS
    if isinstance(brain, TdBrain):
        usual = usual_searcher(game)
    elif Offer.MOVE_SCORES in brain.offers and Offer.VALUE not in brain.offers:
        usual = "none"
    return Contender(name, brain if brain.searcher else brain.under(usual), generation)


def other_searches(trained: Contender, game: Game) -> list[Contender]:
    """A brain that has no policy, under the other searchers that may suit it."""
    if Offer.VALUE not in trained.brain.offers:
        return []
    searchers = {"under tree search": "mcts,playouts=0.5"}
    if isinstance(trained.brain, TdBrain):
        # Its values tell more than a playout does, and open dice are best left to expectimax.
        searchers = (
            {}
            if trained.brain.searcher == "engine" and game.has_chance
            else {"under tree search": MCTS}
        )
        if game.hides_information and (game.is_duel or game.players == 1):
            searchers["under the engine"] = "engine"
    return [
        Contender(f"{trained.name} {how}", trained.brain.under(it), trained.generation)
        for how, it in searchers.items()
    ]


def untrained(game: Game) -> list[Contender]:
    """None can search a game that cannot guess at what it hides."""
    names = () if game.cannot_guess else (CLASSIC, MCTS)
    return [contender(name, built_in_brain(name, game), game) for name in names]


def other_tree_searches(game: Game) -> Iterator[Contender]:
    """Plain tree search, with RAVE or MAST switched the other way."""
    usual = settle(game, PlayoutBrain.offers, Limits(), is_ismcts=game.hides_information)
    for switch, is_on in (("rave", usual.rave), ("mast", usual.mast)):
        name = f"mcts,{switch}={not is_on}".lower()
        yield Contender(name, PlayoutBrain().under(name))
