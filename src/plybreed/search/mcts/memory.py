"""All that a tree search reads and writes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.estimates import Estimator, has_own_returns, new_estimator
from plybreed.brains.predictors import guide_for, predictor_for
from plybreed.brains.seats import Guide, Predictor
from plybreed.games.game import Game
from plybreed.games.observations import Observer
from plybreed.games.random_play import Rush
from plybreed.games.rules import HISTORY_LENGTH, Rules
from plybreed.native import Floats, Ints, Singles, WordGrid, Words, mix
from plybreed.search.interface import LONGEST_LINE, Report, Task, new_report, new_task
from plybreed.search.limits import Limits
from plybreed.search.mates import MateSearch, new_mate_search
from plybreed.search.mcts.scale import new_scale
from plybreed.search.mcts.settings import GUIDED_GROWTH, settle
from plybreed.search.mcts.tree import Tree, new_tree
from plybreed.search.stopwatch import new_stopwatch
from plybreed.support.cancellation import Cancellation

MAX_PATH = LONGEST_LINE  # nodes, from the root to a leaf
MAX_PLAYOUT = 2000  # plies, after which a playout counts as a game that is cut short
MOVE_KEY_BITS = 12  # for each side
KEPT_DEALS = 512  # since each serves all of the root's moves, and may be dear to draw
DICE_KEY = -1  # of every roll, which is nobody's choice
EXPLORATION, PLAYOUT_SHARE, SHARPNESS, OPTIMISM = range(4)  # of `Search.constants`


class Simulation(NamedTuple):
    """The one under way. The first five are single words."""

    number: Words
    seed: Words
    length: Words
    """Of its path."""
    depth: Words
    """The players' moves along that."""
    plies: Words
    """Those of its path, and then of its playout."""
    path: Words
    move_keys: Words
    movers: Words
    """By ply. Only a rush fills in the second."""
    state: Words
    history: Words
    moves: Words
    weights: Words
    priors: Singles
    values: Floats
    """Those of its leaf."""
    predicted: Floats
    """The brain's, while a playout runs."""
    returns: Floats
    """By side, as are the worths."""
    worths: Floats


class MoveStatistics(NamedTuple):
    """By move key: how a move has fared, wherever it was played."""

    means: Singles
    counts: Singles
    last_played: Words
    """The number of the last simulation in which it was."""


class TreeTurn(NamedTuple):
    """What the search was asked, and what its trees found. Those before `state` are one word."""

    simulation_limit: Words
    tree_limit: Words
    """The simulations that each determinization gets."""
    depth_limit: Words
    seed: Words
    move_count: Words
    simulations: Words
    tree_end: Words
    """The count of simulations at which the present tree is finished."""
    trees: Words
    deepest: Words
    reported: Words
    """The index of the move to report on, or NO_NODE for the best."""
    exact_plies: Words
    """A root move's distance is exact if it is no more than this, and otherwise a bound."""
    cut_short: Words
    """Whether a playout stopped at the horizon, so that the next turn's would not compare."""
    assumed: Words
    """Whether an evaluation at the depth limit was taken as proven, so that no proof is one."""
    promised_plies: Words
    promised_nodes: Words
    """The distance and the cost of a win that mate search found, for the next turn to follow up."""
    state: Words
    determinization: Words
    history: Words
    moves: Words
    visits: Words
    """By move, and summed over the trees, as are the rest."""
    judges: Words
    """The trees that visited it."""
    votes: Floats
    values: Floats
    """In those trees: all of one move's, and then the next's."""


class InformationSets(NamedTuple):
    """What information-set search adds. It takes over the arrays for children and for RAVE."""

    keys: Words
    chains: Ints
    availability: Singles
    """By node: its hash, the next in its bucket, and the visits on which it could be chosen."""
    buckets: Ints
    reopen_round: Callable[[Words], None]
    awaited_priors: Words
    """One word: how many moves the leaf has, if some still need their priors."""
    kept_deals: WordGrid
    kept_samples: Words
    """The number of each."""
    deal: Words
    """The simulation's determinization."""
    observation: Words
    blank: Words
    salts: Words
    """By word of a state: what its bits are multiplied by in a key."""
    first_views: WordGrid
    """By side, as are the next two: its observation of the deal."""
    common_keys: Words
    private_keys: Words
    common: Words
    private: Words
    """By move of the side that is choosing: its node at each of that side's places."""


class Search(NamedTuple):
    rules: Rules
    position_words: int
    hides_information: bool
    is_ismcts: bool
    """Whether all determinizations share the trees. If not, each has its own, which is PIMC."""
    observer: Observer
    predictor: Predictor
    evaluates: bool
    """Whether the predictor can be asked for a value."""
    judges_afterstates: bool
    estimator: Estimator
    guide: Guide
    is_guided: bool
    """Whether the guide gives priors."""
    guides_playouts: bool
    visits_to_grow: int
    """Those that a leaf has before it gets children, unless a policy gives them at once."""
    rave: bool
    mast: bool
    rushes: bool
    rush: Rush
    solver: bool
    constants: Floats
    longest_playout: int
    horizon: int
    """The plies from the root at which a playout stops, or 0 for none."""
    samples: int
    """How many determinizations to search, or 0 to leave that to the simulations."""
    tree: Tree
    sets: InformationSets
    turn: TreeTurn
    simulation: Simulation
    statistics: MoveStatistics
    mates: MateSearch
    task: Task
    found: Report


def search_for(
    game: Game, brain: Brain, limits: Limits, cancellation: Cancellation, is_ismcts: bool = False
) -> Search:
    settings = settle(game, brain.offers, limits, is_ismcts)
    is_guided, guides_playouts = Offer.GUIDANCE in brain.offers, settings.candidates > 1
    stopwatch = new_stopwatch(cancellation)
    longest_playout = min(game.max_plies, MAX_PLAYOUT)
    state, moves, keys = game.state_size, game.max_moves, (game.players << MOVE_KEY_BITS) + 1
    scale = new_scale(game)
    tree = new_tree(limits.hash_megabytes, moves, scale, limits.nodes)
    turn_sizes = *[1] * 15, state, state, HISTORY_LENGTH, moves, moves, moves
    turn = TreeTurn._make(
        [*map(_words, turn_sizes), np.zeros(moves), np.zeros(moves * scale.width)]
    )
    plies = MAX_PATH + longest_playout
    sizes = *[1] * 5, MAX_PATH, plies, plies, state, HISTORY_LENGTH, moves, moves
    values = map(np.zeros, (scale.width, scale.width, game.players, game.players))
    return Search(
        game.rules,
        game.position_words,
        game.hides_information,
        is_ismcts,
        game.observer,
        predictor_for(brain, game),
        Offer.VALUE | Offer.COMPILED in brain.offers,
        Offer.PRIORS not in brain.offers and has_own_returns(brain, game),
        new_estimator(game),
        guide_for(brain, game, settings.candidates),
        is_guided,
        guides_playouts,
        GUIDED_GROWTH if is_guided else 1,
        settings.rave,
        settings.mast,
        game.can_rush and not settings.mast and not guides_playouts,
        game.new_rush(),
        settings.solver,
        np.array([settings.exploration, settings.playouts, *settings.calibration], float),
        longest_playout,
        settings.horizon,
        limits.samples or 0,
        tree,
        _information_sets(game, tree, is_ismcts),
        turn,
        Simulation._make([*map(_words, sizes), np.zeros(moves, np.float32), *values]),
        MoveStatistics._make([*np.zeros((2, keys), np.float32), _words(keys)]),
        new_mate_search(game, stopwatch),
        new_task(limits, stopwatch),
        new_report(),
    )


def _information_sets(game: Game, tree: Tree, is_used: bool) -> InformationSets:
    sides, state, moves = game.players, game.state_size, game.max_moves
    buckets, kept = (len(tree.moves) // 2, KEPT_DEALS) if is_used else (0, 0)
    return InformationSets._make(
        [
            *(tree.position_keys, tree.first_children, tree.rave_visits),
            *(np.zeros(buckets, np.int32), game.new_round_opener()),
            *(_words(1), np.zeros((kept, state), np.int64)),
            *map(_words, (kept, state, state, state)),
            np.array([mix(0, word) | 1 for word in range(state * is_used)], np.int64),
            np.zeros((sides, state), np.int64),
            *map(_words, (sides, sides, moves, moves)),
        ]
    )


def _words(size: int) -> Words:
    return np.zeros(size, np.int64)
