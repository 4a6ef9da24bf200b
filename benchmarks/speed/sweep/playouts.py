"""Tree search's playouts in kit games, beside OpenSpiel's C++ bots.

Both search from the first choice of a game for a tenth of a second of the processor, with one
playout at each leaf. Where information is hidden, both use information-set search. 2048 is left
out, since the peer refuses a game that scores as it goes.
"""

import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count
from pathlib import Path
from random import Random

import plybreed
from benchmarks.speed.sweep.rows import Row, Work
from tests.open_spiel_games import GAMES

SECONDS, FIRST_SIMULATIONS = 0.1, 50
LISTS = Path(__file__).absolute().parents[1] / "lists"
EXAMPLES = GAMES | {
    "morris": "nine_mens_morris",
    "quoridor": "quoridor",
    "backgammon": "backgammon(scoring_type=full_scoring)",
    "hearts": "hearts(pass_cards=false)",
    "goofspiel": "turn_based_simultaneous_game(game=goofspiel())",
    "kuhn-poker": "kuhn_poker",
    "leduc-poker": "leduc_poker",
    "liars-dice": "liars_dice",
}
CANNOT_DEAL = "goofspiel", "liars-dice"  # so the peer searches the true state, which is less work
Search = Callable[[int, int], int]
"""(simulations, seed): make up to so many, and return how many."""


def rows() -> Iterator[Row]:
    for name, peer in EXAMPLES.items():
        yield Row(f"mcts {name}", "OpenSpiel", 3, partial(searches, name, name, peer), is_warm=True)
    for path in sorted(LISTS.glob("[a-z]*.py")):
        name = path.stem.replace("_", "-")
        prepare = partial(searches, path, name, GAMES[name])
        yield Row(f"mcts {name}, written with lists", "OpenSpiel", 2, prepare, is_warm=True)


def searches(ours: str | Path, name: str, theirs: str) -> tuple[Work, Work]:
    return paced(our_search(ours)), paced(peer_search(theirs, name not in CANNOT_DEAL))


def our_search(name: str | Path) -> Search:
    position = (game := plybreed.load_game(name)).position().rolled(0)
    while len(moves := position.legal_moves()) == 1:
        position = position.play(moves[0]).rolled(1)
    player = cache(lambda simulations: plybreed.load_player(f"mcts,nodes={simulations}", game))
    return lambda simulations, seed: player(simulations).analyse(position, seed=seed).nodes


def peer_search(name: str, can_deal: bool) -> Search:
    import pyspiel

    game, random = pyspiel.load_game(name), Random(0)
    state = game.new_initial_state()
    while state.is_chance_node() or len(state.legal_actions()) == 1:
        state.apply_action(random.choice(state.legal_actions()))
    hides = game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION

    def search(simulations: int, seed: int) -> int:
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        if hides and can_deal:
            pyspiel.ISMCTSBot(seed, evaluator, 1.0, simulations).step(state)
            return simulations
        bot = pyspiel.MCTSBot(game, evaluator, 1.0, simulations, 1000, True, seed, False)
        return bot.mcts_search(state).explore_count

    return search


def paced(search: Search) -> Work:
    """With as many simulations as take it SECONDS, and a new seed each time."""
    simulations, seeds = FIRST_SIMULATIONS, count()
    for _ in range(2):
        search(simulations, 0)  # which compiles it, and makes its memory
        started = time.process_time()
        simulations = round(SECONDS * search(simulations, 0) / (time.process_time() - started))
    search(simulations, 0)
    return lambda: search(simulations, next(seeds))
