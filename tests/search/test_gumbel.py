from copy import copy

import numpy as np
import pytest

from plybreed.brains.seats import UNIT
from plybreed.native import bind
from plybreed.search.limits import Limits
from plybreed.search.mcts import gumbel, turns
from plybreed.search.mcts.memory import search_for
from plybreed.search.mcts.tree import children
from plybreed.support.cancellation import Cancellation
from tests.brains.test_resnet import random_brain
from tests.helpers import load_game, play_moves


@pytest.fixture(scope="module")
def brain():
    return random_brain(load_game("hex"), blocks=1)


def searched(brain, position, candidates, nodes, seed=1):
    """The move's index, the search, and each move's visits."""
    search = search_for(position.game, brain, Limits(nodes=nodes), Cancellation())
    root, given = gumbel.new_gumbel(search, candidates), (position.state(), position.history())
    choice = bind(gumbel.choose, root)(*given, position.move_codes(), seed)
    return choice, root, search.tree.visits[children(search.tree, search.tree.root[0])]


@pytest.mark.parametrize(
    ("candidates", "nodes", "expected"),
    [  # by mctx's get_sequence_of_considered_visits
        (8, 32, [11, 11, 3, 3, 1, 1, 1, 1]),
        (8, 26, [8, 8, 3, 3, 1, 1, 1, 1]),
        (8, 4, [1, 1, 1, 1]),
        (8, 2, [1, 1]),
        (8, 1, [1]),
        (7, 26, [10, 9, 3, 1, 1, 1, 1]),
        (3, 10, [5, 4, 1]),
        (2, 9, [5, 4]),
        (16, 200, [49, 49, 21, 21, 9, 9, 9, 9, 3, 3, 3, 3, 3, 3, 3, 3]),
    ],
)
def test_its_visits_follow_mctx_s_schedule(brain, candidates, nodes, expected):
    choice, _, visits = searched(brain, load_game("hex").position(), candidates, nodes)
    assert sorted(visits[visits > 0], reverse=True) == expected
    assert visits[choice] == expected[0]


def test_it_spends_exactly_its_budget(brain):
    for seed, (candidates, nodes) in enumerate(np.random.default_rng(1).integers(2, 100, (30, 2))):
        _, root, visits = searched(
            brain, load_game("hex").position(), int(candidates), int(nodes), seed
        )
        assert visits.sum() == root.search.turn.simulations[0] == nodes


@pytest.mark.parametrize("moves", ["e5", "e5 d4"])
def test_an_unvisited_move_has_the_mixed_value_with_the_root_s_own(brain, moves):
    position = play_moves(load_game("hex").position(), moves)
    _, root, visits = searched(brain, position, 8, 4)
    score = brain.predictor(position.game).predict(
        position.state(), position.move_codes(), priors := np.zeros(len(visits), np.float32)
    )
    own, values = 1 / (1 + np.exp(-score / UNIT)), root.values[: len(visits)]
    mean = np.average(values[visits > 0], weights=priors[visits > 0])
    assert abs(own - mean) > 0.001
    assert values[visits == 0] == pytest.approx((own + 4 * mean) / 5)


def test_a_few_candidates_stand_for_all_the_moves(brain):
    """Where no move is better than another, the improved policy is on average the brain's own."""
    position, level = load_game("hex").position(), copy(brain)
    level.weights.value[:] = 0
    level.weights.cell_outputs[:] *= 80
    priors = np.array(level.policy(position.game)(position))
    search = search_for(position.game, level, Limits(nodes=8), Cancellation())
    choose, policies = bind(gumbel.choose, root := gumbel.new_gumbel(search, 8)), []
    for seed in range(2000):
        choose(position.state(), position.history(), position.move_codes(), seed)
        policies.append(root.policy[:81].copy())
    assert np.all(np.count_nonzero(policies, axis=1) == 8)
    covered = np.mean((np.array(policies) > 0) @ priors)
    expected = priors ** (1 + covered * (1 / gumbel.TEMPERATURE - 1))
    assert expected.max() > 10 * expected.min()
    assert np.abs(np.mean(policies, axis=0) - expected / expected.sum()).sum() < 0.1


def test_with_rave_the_playouts_tell_of_moves_that_were_never_visited(brain):
    position = load_game("hex").position()
    limits = Limits(nodes=26, tree_options=(("playouts", 1), ("rave", 1)))
    search = search_for(position.game, brain, limits, Cancellation())
    bind(turns.begin, search)(brain.parameters())
    choose, total = bind(gumbel.choose, root := gumbel.new_gumbel(search, 8)), np.zeros(81)
    for seed in range(60):
        choose(position.state(), position.history(), position.move_codes(), seed)
        assert root.policy[:81].all()
        total += root.values[:81]
    board = total.reshape(9, 9) / 60
    assert board[3:6, 3:6].mean() > board[:, [0, -1]].mean() + 0.01
