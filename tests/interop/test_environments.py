from functools import partial
from random import Random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.classic.connect_four import connect_four
from pettingzoo.test import api_test, seed_test

import plybreed
from plybreed import InputError
from plybreed.games.catalogue import game_names
from tests.helpers import BLUFF, load_game

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the checkers' advice


@pytest.mark.parametrize("name", [*game_names(), BLUFF])
def test_the_libraries_own_checkers_pass(name):
    make = partial(plybreed.pettingzoo_env, load_game(name), render_mode="ansi")
    api_test(make(), num_cycles=200)
    seed_test(make, num_cycles=50)
    check_env(plybreed.gymnasium_env(load_game(name), render_mode="ansi"))


def test_connect_four_is_pettingzoos_own():
    ours, theirs, random = plybreed.pettingzoo_env("connect-four"), connect_four.env(), Random(1)
    for _ in range(50):
        ours.reset()
        theirs.reset()
        for agent in theirs.agent_iter():
            (mine, *own), (other, *rest) = ours.last(), theirs.last()
            assert (ours.agent_selection, own) == (agent, rest)
            assert np.array_equal(
                mine["observation"][:2, ::-1], other["observation"].transpose(2, 0, 1)
            )
            action = None
            if not own[1]:
                assert np.array_equal(mine["action_mask"], other["action_mask"])
                action = random.choice(np.flatnonzero(mine["action_mask"]).tolist())
            ours.step(action)
            theirs.step(action)
        assert ours.agents == []


@pytest.mark.parametrize("name", ["kalah", "einstein", "schnapsen"])
def test_the_agent_meets_its_opponent_from_both_sides_and_is_paid_by_the_result(name):
    env, rewards = plybreed.gymnasium_env(name, opponent="mcts,nodes=100"), {}
    for seed in range(20):
        (seen, info), over, random = env.reset(seed=seed), False, Random(seed)
        while not over:
            assert env.position.mover == info["side"]
            assert np.array_equal(seen["observation"], env.position.to_array())
            assert (
                sorted(env.legal_actions().values()) == np.flatnonzero(env.action_masks()).tolist()
            )
            move, action = random.choice(sorted(env.legal_actions().items()))
            expected = env.position.play(move)
            seen, reward, over, _, _ = env.step(action)
            assert expected in env.position.past()
        assert reward == {info["side"]: 1, None: 0}.get(env.position.outcome.winner, -1)
        rewards.setdefault(info["side"], []).append(reward)
    assert rewards.keys() == {0, 1} and sum(map(sum, rewards.values())) < 0


def test_an_illegal_action_loses_and_nonsense_is_an_error():
    env = plybreed.gymnasium_env("tictactoe", lambda position: position.legal_moves()[0], side=1)
    with pytest.raises(InputError, match="reset"):
        env.step(1)
    env.reset()
    for nonsense in ("a1", 9, -1, 0.5, None, [1]):
        with pytest.raises(InputError, match="whole number below 9"):
            env.step(nonsense)
    assert env.step(np.array(0))[1:] == (-1, True, False, {"illegal_action": True})
    with pytest.raises(InputError, match="reset"):
        env.step(1)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("plybreed.support.errors.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .*\[rl\]"):
        plybreed.pettingzoo_env("tictactoe")
